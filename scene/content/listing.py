"""The rows of the entity list, cached so that no redraw walks the scene."""

from dataclasses import dataclass, field
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_UNDO
from ...core.names import matches
from ..objects.members import Member, expand, prefab_of
from ..runtime.lifecycle import Update
from ..storage import entities, id_properties


class Row(NamedTuple):
    name: str
    kind: str
    tags: tuple[str, ...]
    member: Member


class Filter(NamedTuple):
    search: str = ""
    kind: str = ""
    tag: str = ""

    def keeps(self, row: Row) -> bool:
        if (self.kind and row.kind != self.kind) or (self.tag and self.tag not in row.tags):
            return False
        if not self.search:
            return True
        instances = (instancer.name for instancer in row.member.instancers)
        return matches(self.search, " ".join((row.name, row.kind, row.member.entity_id, *row.tags, *instances)))


@dataclass
class Listing:
    scene_uid: int
    view_layer: str
    object_count: int
    rows: list[Row]
    looks: dict[bpy.types.Object, object]
    """What the rows took from each object, to tell an edit that changes them from a move."""
    filter: Filter | None = None
    shown: list[Row] = field(default_factory=list)
    positions: dict[bpy.types.Object, int] = field(default_factory=dict)
    """The first of the shown rows that each object of the scene stands for."""


_listings: list[Listing] = UNTIL_UNDO.keep([])


def listing_for(context: bpy.types.Context, wanted: Filter) -> Listing:
    """List the view layer's entities by name, with those of its prefab instances."""
    key = context.scene.session_uid, context.view_layer.name
    if not _listings or (_listings[0].scene_uid, _listings[0].view_layer) != key:
        members = list(expand(obj for obj in context.view_layer.objects if obj))
        rows = [_row(member) for member in members if entities.is_entity(member.obj)]
        rows.sort(key=lambda row: (row.name.casefold(), row.member.selectable.name))
        looks = {member.obj: _look(member.obj) for member in members}
        _listings[:] = [Listing(*key, len(bpy.data.objects), rows, looks)]
    listing = _listings[0]
    if listing.filter != wanted:
        listing.filter, listing.shown = wanted, list(filter(wanted.keeps, listing.rows))
        listing.positions = {row.member.selectable: at for at, row in reversed(list(enumerate(listing.shown)))}
    return listing


def _row(member: Member) -> Row:
    return Row(entities.name_of(member.obj), entities.kind_name(member.obj), _tags(member.obj), member)


def _tags(obj: bpy.types.Object) -> tuple[str, ...]:
    tags = id_properties.get(obj, entities.TAGS, ())
    return tuple(map(str, tags)) if isinstance(tags, list) else ()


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
