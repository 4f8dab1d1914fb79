"""Reads a Scene into a Level."""

from collections.abc import Sequence
from pathlib import Path

import bpy

from ..core.continuity import continue_from
from ..core.conversion import convert_level
from ..core.errors import LevelError
from ..core.kinds import Kind
from ..core.level import Entity, Level, Value, Values, map_refs, same_value
from ..core.numbers import round_lengths, round_rotation
from ..core.project import Project
from ..core.rotations import quat
from ..core.vectors import vec3
from . import defaults, entities, identity, levels, solids, storage
from .decomposing import decompose
from .field_access import project_path
from .matrices import world_matrices
from .members import Member, exported_members
from .tiles.exchange import read_layers

_MOST_PROBLEMS_SHOWN = 10


class WrongLevelError(LevelError):
    """No file can say what the scene holds. Each fault is an entity's id, its description, and the cause."""

    def __init__(self, level_name: str, faults: list[tuple[str, str, str]]) -> None:
        self.faults = faults
        lines = [f"{subject}: {cause}" for _, subject, cause in faults[:_MOST_PROBLEMS_SHOWN]]
        more = [f"and {len(faults) - len(lines)} more"] * (len(faults) > len(lines))
        super().__init__("\n".join([f'Level "{level_name}" can\'t be exported:', *lines, *more]))


def read_level(scene: bpy.types.Scene, project: Project, previous: Level | None) -> Level:
    """Read a marked scene. `previous`, the level as its file holds it, lends its order and its exact numbers.

    Raises if the level would be wrong, naming each object at fault.
    """
    identity.settle(scene)
    everything = exported_members(scene)
    members = [member for member in everything if entities.KIND in member.obj]
    parts = decompose(world_matrices(scene, members))
    space, name = project.space, levels.name_of(scene)
    found = []
    for member, position, rotation, scale in zip(
        members, parts.positions.tolist(), parts.rotations.tolist(), parts.scales.tolist(), strict=True
    ):
        kind = project.kind(entities.kind_name(member.obj))
        entity = _read_entity(member, kind, scene, project, name)
        entity.position = vec3(round_lengths(space.point_to_game(position), space.units_per_meter))
        entity.rotation = round_rotation(space.rotation_to_game(quat(rotation), kind.aimed))
        entity.scale = vec3(round_lengths(space.local_axes(kind.aimed).swap(scale)))
        found.append(entity)
    _refuse_wrong_level(name, members, found, parts.problems)
    _find_parents(members, found)
    # An object that was made from a derived collider, while its mesh wasn't solid, gives way to the mesh's own.
    derived = {entity.id: entity for entity in solids.derived_entities(scene, everything, project)}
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


def _read_entity(member: Member, kind: Kind, scene: bpy.types.Scene, project: Project, level_name: str) -> Entity:
    obj, prefix = member.obj, member.id_prefix

    def in_this_level(ref: Values) -> Values:
        if ref["level"] != entities.THIS_LEVEL:
            return ref
        return ref | {"level": level_name, "entity": _target_id(member, prefix, ref["entity"])}

    values = entities.values_of(obj, kind, scene)
    for name in storage.get(obj, entities.OMITTED, ()):
        if name in kind.fields and same_value(values[name], kind.defaults[name]):
            del values[name]
    for name, value in values.items():
        if isinstance(value, list | dict):
            values[name] = map_refs(value, in_this_level)
        elif value and name in kind.fields and kind.fields[name].type == "file":
            values[name] = _from_project_root(value, project)
    return Entity(
        id=prefix + entities.id_of(obj),
        kind=kind.name,
        name=entities.name_of(obj),
        tags=storage.get(obj, entities.TAGS, []),
        fields=values,
        components=map_refs(defaults.components_for_export(obj, project), in_this_level),
        extras=storage.get(obj, entities.EXTRAS, {}),
    )


def _target_id(member: Member, prefix: str, target: str) -> str:
    """A prefab member's link to a fellow member stays inside the instance; any other leaves it."""
    if not prefix:
        return target
    fellows = member.instancers[-1].instance_collection.all_objects
    return prefix + target if any(f"{target}/".startswith(f"{entities.id_of(obj)}/") for obj in fellows) else target


def _from_project_root(path: Value, project: Project) -> Value:
    """A file that was chosen before there was a project is still stored with its whole path."""
    inside = project.root and isinstance(path, str) and Path(path).is_relative_to(project.root)
    return project_path(path, project) if inside else path


def _find_parents(members: Sequence[Member], found: Sequence[Entity]) -> None:
    """An entity's parent is the nearest entity above it; other objects in between don't count."""
    ids = {member: entity.id for member, entity in zip(members, found, strict=True)}
    for member, entity in zip(members, found, strict=True):
        above = _above(member)
        while above is not None and above not in ids:
            above = _above(above)
        entity.parent = storage.get(member.obj, entities.LOOSE_PARENT) if above is None else ids[above]


def _above(member: Member) -> Member | None:
    if member.obj.parent:
        return Member(member.obj.parent, member.instancers)
    return Member(member.instancers[-1], member.instancers[:-1]) if member.instancers else None


def _refuse_wrong_level(name: str, members: Sequence[Member], found: Sequence[Entity], causes: dict[int, str]) -> None:
    causes = dict(causes)
    first_with_id: dict[str, int] = {}
    for index, entity in enumerate(found):
        first = first_with_id.setdefault(entity.id, index)
        if first != index:
            causes[index] = f'it has the id of "{found[first].name}", and both are linked. Make one of them local'
        if members[index].obj.get(entities.VERSION, 0) > storage.STORAGE_VERSION:
            causes[index] = "it was saved by a newer Levelsmith. Upgrade Levelsmith"
    if causes:
        faults = [(found[index].id, entities.describe(members[index].obj), causes[index]) for index in sorted(causes)]
        raise WrongLevelError(name, faults)
