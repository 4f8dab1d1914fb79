"""The rows of the entity list, cached so that no redraw walks the scene."""

from dataclasses import dataclass, field
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_UNDO
from ...core.errors import LevelError
from ...core.model.query import Query, Searchable
from ...core.project.settings import Project
from ...exporters.format import LevelFile
from ..objects.members import Member, expand, prefab_of
from ..reading import link_index
from ..reading.entity_columns import EntityReader
from ..reading.open_levels import open_levels
from ..runtime.lifecycle import Update
from ..storage import entities, levels


@dataclass(eq=False, slots=True)
class Row:
    name: str
    kind: str
    id: str
    tags: tuple[str, ...]
    member: Member | None
    """None if its level is only a file."""
    other_level: str = ""
    """Its level's name, unless that is the current one."""
    values: Searchable | None = None
    """Read only when a search or a column needs them."""

    @property
    def words(self) -> str:
        instances = (instancer.name for instancer in (self.member.instancers if self.member else ()))
        return " ".join((self.name, self.kind, self.id, *self.tags, *instances))

    @property
    def member_here(self) -> Member | None:
        return None if self.other_level else self.member


class Filter(NamedTuple):
    search: str = ""
    kind: str = ""
    tag: str = ""
    columns: tuple[str, ...] = ()
    sorted_by: str = ""
    is_reversed: bool = False


@dataclass
class Listing:
    made_for: object
    object_count: int
    rows: list[Row]
    looks: dict[bpy.types.Object, object]
    """What the rows took from each object, to tell an edit that changes them from a move."""
    filter: Filter | None = None
    shown: list[Row] = field(default_factory=list)
    positions: dict[bpy.types.Object, int] = field(default_factory=dict)
    """The first of the shown rows that each object of the scene stands for."""
    has_values: bool = False
    problem: str = ""
    """Why nothing is shown."""


_listings: list[Listing] = UNTIL_UNDO.keep([])


def listing_for(context: bpy.types.Context, wanted: Filter, in_project: bool = False) -> Listing:
    """List the view layer's entities by name, with those of its prefab instances, and then the other levels'."""
    scene, project = context.scene, levels.project_of(context.scene)
    scenes = [it for it in open_levels(project) if it != scene] if in_project else []
    files = link_index.closed_files() if in_project else []
    made_for = [scene.session_uid, context.view_layer.name, id(project), scenes, list(map(id, files))]
    if not _listings or _listings[0].made_for != made_for:
        members = list(expand(obj for obj in context.view_layer.objects if obj))
        rows = _rows_of(members, "")
        rows += (row for it in scenes for row in _rows_of(list(expand(it.objects)), levels.name_of(it)))
        rows += (row for file in files for row in _rows_in(file, project))
        looks = {member.obj: _look(member.obj) for member in members}
        _listings[:] = [Listing(made_for, len(bpy.data.objects), rows, looks)]
    listing = _listings[0]
    if listing.filter != wanted:
        try:
            listing.shown, listing.problem = _shown(listing, wanted, [scene, *scenes]), ""
        except LevelError as error:
            listing.shown, listing.problem = [], str(error)
        here = ((at, row.member_here) for at, row in reversed(list(enumerate(listing.shown))))
        listing.filter, listing.positions = wanted, {member.selectable: at for at, member in here if member}
    return listing


def _shown(listing: Listing, wanted: Filter, scenes: list[bpy.types.Scene]) -> list[Row]:
    query = Query.parse(wanted.search)
    if (query.conditions or wanted.columns) and not listing.has_values:
        for scene in scenes:
            name = "" if scene == scenes[0] else levels.name_of(scene)
            _read_values(scene, [row for row in listing.rows if row.other_level == name and not row.values])
        listing.has_values = True
    rows = [row for row in listing.rows if wanted.kind in ("", row.kind) and wanted.tag in ("", *row.tags)]
    if query.words:
        rows = [row for row in rows if query.has_its_words_in(row.words)]
    if query.conditions:
        rows = [row for row in rows if row.values and query.holds_for(row.values)]
    if wanted.sorted_by in wanted.columns:
        rows.sort(key=lambda row: row.values.order_at(wanted.sorted_by) if row.values else ())
    return rows[::-1] if wanted.is_reversed else rows


def _read_values(scene: bpy.types.Scene, rows: list[Row]) -> None:
    project, name = levels.project_of(scene), levels.name_of(scene)
    found = EntityReader(scene, project, name).read([row.member for row in rows if row.member])
    for row, entity in zip(rows, found, strict=True):
        row.values = Searchable(entity, name, project.kind(entity.kind))


def _rows_of(members: list[Member], other_level: str) -> list[Row]:
    found = [it for it in members if entities.is_entity(it.obj)]
    found.sort(key=lambda it: (entities.name_of(it.obj).casefold(), it.selectable.name))
    return [
        Row(entities.name_of(it.obj), entities.kind_name(it.obj), it.entity_id, _tags(it.obj), it, other_level)
        for it in found
    ]


def _rows_in(file: LevelFile, project: Project) -> list[Row]:
    level, project = file.level, project.in_space(file.level.space)
    subjects = (Searchable(it, level.name, project.kind(it.kind)) for it in level.entities)
    return [
        Row(it.entity.name, it.entity.kind, it.entity.id, tuple(it.entity.tags), None, level.name, it)
        for it in sorted(subjects, key=lambda it: it.entity.name.casefold())
    ]


def _tags(obj: bpy.types.Object) -> tuple[str, ...]:
    return tuple(map(str, entities.get_tags(obj)))


def _look(obj: bpy.types.Object) -> object:
    return obj.name, obj.get(entities.KIND), _tags(obj), prefab_of(obj)


def note_update(update: Update) -> None:
    if not _listings:
        return
    listing = _listings[0]
    if (
        update.may_add_or_remove
        or len(bpy.data.objects) != listing.object_count
        or any(obj in listing.looks and listing.looks[obj] != _look(obj) for obj in update.objects)
    ):
        _listings.clear()
    elif listing.has_values and (edited := set(update.edited)):
        for row in listing.rows:
            if row.member and not edited.isdisjoint((row.member.obj, *row.member.instancers)):
                row.values = None
        listing.filter, listing.has_values = None, False
