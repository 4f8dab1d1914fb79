"""Keeps what someone else did to a solid's collider in the level file, which the next export would otherwise undo."""

from collections.abc import Container, Mapping
from dataclasses import replace

import bpy

from ...core.console import log
from ...core.errors import LevelError
from ...core.geometry import rotations
from ...core.model.colliders import COLLIDER
from ...core.model.level import Entity, Level, same_entity
from ...core.project.settings import Project
from ...core.values import Value
from ...core.vectors import ONES, multiply, scaled
from ...exporters.engines.losses import near
from ...exporters.glb.collision import CollisionFile
from ..migration import sharing
from ..models import display, library
from ..objects.members import Member, exported_members, placed_members
from ..prefabs.unpacking import unpack
from ..solid import collider_triangles, solids
from ..storage import marks, own_file


def colliders_in(scene: bpy.types.Scene, level: Level | None, project: Project) -> dict[str, Entity | None]:
    """Return each solid's collider as a version of the level has it, or None if that lacks it."""
    known: dict[str, Entity | None] = dict.fromkeys(solids.derived_ids(placed_members(scene), project))
    return known | {entity.id: entity for entity in level.entities if entity.id in known} if level and known else known


def untouched(known: Mapping[str, Entity | None], level: Level) -> set[str]:
    """Return the known colliders that a level has as they were. If one doesn't fit its mesh, the mesh has changed."""
    now = {entity.id: entity for entity in level.entities if entity.id in known}
    pairs = ((id, was, now.get(id)) for id, was in known.items())
    # An unnamed entry is called after its place in a list, which shifts.
    return {id for id, was, it in pairs if was is it or (was and it and same_entity(was, replace(it, name=was.name)))}


def not_yet_solid(level: Level, project: Project) -> set[str]:
    """Return the colliders that a level lacks because it is from before their whole kind became solid."""
    expected = solids.ids_from_kinds(level.entities, project)
    # In an engine's file, only its name tells whose a collider is.
    known = {key for it in (level.entities if expected else ()) if it.kind == COLLIDER for key in (it.id, it.name)}
    solid_already = {it.kind for id, it in expected.items() if id in known or solids.collider_name(it.name) in known}
    return {id for id, entity in expected.items() if entity.kind not in solid_already}


def keep_triangles(scene: bpy.types.Scene, level: Level, file: CollisionFile, project: Project) -> None:
    """Store in the .blend the triangles of the colliders that no solid here gives."""
    kind = project.kind(COLLIDER)
    meshes = [it for it in level.entities if it.kind == COLLIDER and kind.is_mesh(it.fields)]
    derived = solids.derived_ids(exported_members(scene), project) if meshes else ()
    for collider in meshes:
        if collider.id not in derived and (triangles := file(collider.id, collider.fields)):
            collider_triangles.keep(triangles)


def release_edited(scene: bpy.types.Scene, level: Level, project: Project, untouched: Container[str]) -> bool:
    """Take the mark off each solid whose collider the level has changed or deleted. Return whether there was any."""
    members = [
        it for it in solids.solids_among(placed_members(scene), project) if solids.collider_id(it) not in untouched
    ]
    display.show({member.obj for member in members}, scene)  # A prop's collider is its model's, which may be new.
    try:
        if any(marks.is_model(member.obj.instance_collection) for member in members):
            library.refresh_all()
        derived = solids.derived_entities(solids.fit_solids(scene, members, project), project)
    except LevelError:  # Nothing can be exported until that is mended, so nothing can be undone by it.
        return False
    wanted = level.by_id() if derived else {}
    # An engine's file gives every collider components of its own.
    is_native = not own_file.uses_file_ids(scene, project)
    edited = {
        collider.id
        for collider in derived
        if not (it := wanted.get(collider.id)) or not _agree(collider, it, project) or (is_native and it.components)
    }
    sharing.separate(
        scene, {member.selectable for member in _own_solids(scene, edited, project)}, level, is_wanted_here_only=True
    )
    # The mark of a prefab's member is that of every instance.
    while instances := {member.selectable for member in _own_solids(scene, edited, project) if member.instancers}:
        try:
            unpack(scene, list(instances))
        except LevelError:
            break
    for member in _own_solids(scene, edited, project):
        if not member.instancers:
            solids.mark(member.obj, "", project)
            log.add(f'"{member.obj.name}" is no longer solid: the level file changed or deleted its collider', "warn")
    return bool(edited)


def _own_solids(scene: bpy.types.Scene, collider_ids: set[str], project: Project) -> list[Member]:
    return [
        member
        for member in solids.solids_among(placed_members(scene) if collider_ids else (), project)
        if solids.collider_id(member) in collider_ids
        and member.selectable.is_editable
        and not member.selectable.override_library
    ]


def _agree(derived: Entity, wanted: Entity, project: Project) -> bool:
    """A collider that was only carried along by its prop is the same box, but for rounding."""
    kind, per_unit = project.kind(COLLIDER), 1 / project.space.units_per_meter

    def box(entity: Entity) -> Value:
        extents = multiply(kind.size_in(entity.fields) or ONES, entity.scale)
        return [scaled(entity.position, per_unit), scaled(extents, per_unit)]

    def rest(entity: Entity) -> object:
        fields = {name: value for name, value in (kind.defaults | entity.fields).items() if name != "size"}
        return [entity.kind, fields, entity.tags, entity.extras]

    turn = rotations.compose(rotations.unit(wanted.rotation), rotations.inverse(derived.rotation))
    return near(box(derived), box(wanted)) and near(turn[:3], (0, 0, 0)) and rest(derived) == rest(wanted)
