"""Reads a Scene into a Level."""

from collections.abc import Sequence
from pathlib import Path

import bpy

from ...core import progress
from ...core.continuity import continue_from
from ...core.conversion import convert_level
from ...core.errors import LevelError
from ...core.garbage import without_garbage_collection
from ...core.level import Entity, Level, Value, Values, map_refs, same_value
from ...core.project import Project
from ...exporters.syntax.values import Memo
from .. import entities, identity, levels, storage
from ..decomposing import decompose
from ..game_parts import game_parts
from ..matrices import world_matrices
from ..members import Member, exported_members
from ..solid import solids
from ..tiles.exchange import read_layers
from ..values import defaults
from ..values.field_access import project_path

_MOST_PROBLEMS_SHOWN = 10


class WrongLevelError(LevelError):
    """No file can say what the scene holds. Each fault is an entity's id, its description, and the cause."""

    def __init__(self, level_name: str, faults: list[tuple[str, str, str]]) -> None:
        self.faults = faults
        lines = [f"{subject}: {cause}" for _, subject, cause in faults[:_MOST_PROBLEMS_SHOWN]]
        more = [f"and {len(faults) - len(lines)} more"] * (len(faults) > len(lines))
        super().__init__("\n".join([f'Level "{level_name}" can\'t be exported:', *lines, *more]))


@without_garbage_collection()
def read_level(scene: bpy.types.Scene, project: Project, previous: Level | None) -> Level:
    """Read a marked scene. `previous`, the level as its file holds it, lends its order and its exact numbers.

    Raises if the level would be wrong, naming each object at fault.
    """
    identity.settle(scene)
    everything = exported_members(scene)
    members = [member for member in everything if entities.KIND in member.obj]
    parts = decompose(world_matrices(scene, members))
    space, name = project.space, levels.name_of(scene)
    reader = _EntityReader(scene, project, name)
    found = [reader.read(member) for member in progress.counted(members, "Reading the scene")]
    aimed = {kind.name for kind in project.kinds.values() if kind.aimed}
    for entity, transform in zip(found, game_parts(parts, [e.kind in aimed for e in found], space), strict=True):
        entity.position, entity.rotation, entity.scale = transform
    _refuse_wrong_level(name, members, found, parts.problems, reader.too_new)
    _find_parents(members, found)
    maybe_solid = [member for member in everything if solids.SOLID in member.obj]
    # An object that was made from a derived collider, while its mesh wasn't solid, gives way to the mesh's own.
    derived = {entity.id: entity for entity in solids.derived_entities(scene, maybe_solid, project)}
    found = [entity for entity in found if entity.id not in derived] + list(derived.values())
    level = Level(
        id=scene.levelsmith.level_id,
        name=name,
        space=space,
        settings=entities.from_stored(defaults.settings_for_export(scene, project), name),
        entities=found,
        layers=read_layers(scene, previous),
        extras=storage.get(scene, levels.EXTRAS, {}),
    )
    return continue_from(level, previous and convert_level(previous, space, project))


class _EntityReader:
    """Reads all but the transforms. What entities have in common is worked out once."""

    def __init__(self, scene: bpy.types.Scene, project: Project, level_name: str) -> None:
        self.scene, self.project, self.level_name = scene, project, level_name
        self.too_new: set[Member] = set()
        self._stored = storage.Reader()
        self._with_links = storage.Reader(lambda value: entities.from_stored(value, level_name))
        self._kinds = Memo(project.kind)
        self._file_fields: Memo[str, list[str]] = Memo(
            lambda kind: [name for name, spec in project.kind(kind).fields.items() if spec.type == "file"]
        )
        self._paths: Memo[str, Value] = Memo(lambda path: _from_project_root(path, project))

    def read(self, member: Member) -> Entity:
        obj, instancers = member
        values, stored = (self._stored if instancers else self._with_links).read(obj)
        kind = self._kinds[str(stored[entities.KIND])]
        if isinstance(version := stored.get(entities.VERSION), int) and version > storage.STORAGE_VERSION:
            self.too_new.add(member)
        values = entities.completed(values, obj, kind, self.scene)
        for name in stored.get(entities.OMITTED, ()):
            if name in kind.fields and same_value(values[name], kind.defaults[name]):
                del values[name]
        for name in self._file_fields[kind.name]:
            if isinstance(path := values.get(name), str):
                values[name] = self._paths[path]
        components = {}
        if entities.COMPONENTS in stored:
            omitted = stored.get(entities.OMITTED_IN_COMPONENTS, {})
            components = defaults.components_for_export(stored[entities.COMPONENTS], omitted, self.project)
        entity = Entity(
            str(stored.get(entities.ID, "")),
            kind.name,
            entities.chosen_name(obj.name, stored.get(entities.NAME)),
            parent=stored.get(entities.LOOSE_PARENT),
            tags=stored.get(entities.TAGS, []),
            fields=values,
            components=components,
            extras=storage.get(obj, entities.EXTRAS) if entities.EXTRAS in stored else {},
        )
        return self._in_instance(entity, member) if instancers else entity

    def _in_instance(self, entity: Entity, member: Member) -> Entity:
        prefix = member.id_prefix

        def in_this_level(ref: Values) -> Values:
            if ref["level"] != entities.THIS_LEVEL:
                return ref
            return ref | {"level": self.level_name, "entity": _target_id(member, prefix, ref["entity"])}

        entity.id = prefix + entity.id
        entity.fields = {name: map_refs(value, in_this_level) for name, value in entity.fields.items()}
        entity.components = map_refs(entity.components, in_this_level)
        return entity


def _target_id(member: Member, prefix: str, target: str) -> str:
    """A prefab member's link to a fellow member stays inside the instance; any other leaves it."""
    fellows = member.instancers[-1].instance_collection.all_objects
    return prefix + target if any(f"{target}/".startswith(f"{entities.id_of(obj)}/") for obj in fellows) else target


def _from_project_root(path: Value, project: Project) -> Value:
    """A file that was chosen before there was a project is still stored with its whole path."""
    inside = project.root and isinstance(path, str) and Path(path).is_relative_to(project.root)
    return project_path(path, project) if inside else path


def _find_parents(members: Sequence[Member], found: Sequence[Entity]) -> None:
    """An entity's parent is the nearest entity above it; other objects in between don't count."""
    children = [pair for pair in zip(members, found, strict=True) if pair[0].instancers or pair[0].obj.parent]
    ids = {member: entity.id for member, entity in zip(members, found, strict=True)} if children else {}
    for member, entity in children:
        above = _above(member)
        while above is not None and above not in ids:
            above = _above(above)
        if above is not None:
            entity.parent = ids[above]


def _above(member: Member) -> Member | None:
    if member.obj.parent:
        return Member(member.obj.parent, member.instancers)
    return Member(member.instancers[-1], member.instancers[:-1]) if member.instancers else None


def _refuse_wrong_level(
    name: str, members: Sequence[Member], found: Sequence[Entity], causes: dict[int, str], too_new: set[Member]
) -> None:
    causes = dict(causes)
    first_with_id: dict[str, int] = {}
    for index, entity in enumerate(found):
        first = first_with_id.setdefault(entity.id, index)
        if first != index:
            causes[index] = f'it has the id of "{found[first].name}", and both are linked. Make one of them local'
        if too_new and members[index] in too_new:
            causes[index] = "it was saved by a newer Levelsmith. Upgrade Levelsmith"
    if causes:
        faults = [(found[index].id, entities.describe(members[index].obj), causes[index]) for index in sorted(causes)]
        raise WrongLevelError(name, faults)
