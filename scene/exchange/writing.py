"""Writes a Level into a Scene, in place: entities keep their objects, and the level's art is left alone."""

from dataclasses import replace

import bpy
from mathutils import Matrix, Quaternion

from ...core import progress, rotations
from ...core.garbage import without_garbage_collection
from ...core.kinds import Kind
from ...core.level import Entity, Level, Values
from ...core.project import Project
from ...core.space import Space
from .. import entities, identity, levels, placing, primitives, storage
from ..matrices import worlds_of
from ..members import Member, exported_members
from ..removing import remove_keeping_children
from ..solid import solids
from ..tiles.exchange import write_layers
from ..values import data_fields, defaults


@without_garbage_collection()
def write_level(scene: bpy.types.Scene, level: Level, project: Project) -> None:
    """Make a scene hold a level. Members of prefab instances are the prefab's to define, and are skipped."""
    levels.mark(scene, project)
    identity.settle(scene)
    scene.levelsmith.level_id, scene.levelsmith.level_name = level.id, level.name
    levels.set_space(scene, level.space, project)
    storage.replace_fields(scene, entities.to_stored(level.settings, level.name), {})
    write_layers(scene, level, project)
    storage.put_or_drop(scene, levels.EXTRAS, level.extras)
    project = project.in_space(level.space)

    defaults.note_omitted_settings(scene, level.settings, project)

    members = exported_members(scene)
    derived = solids.derived_ids(members)
    level = replace(level, entities=[entity for entity in level.entities if entity.id not in derived])
    present = {member.entity_id: member for member in members if entities.is_entity(member.obj)}
    objects = _objects_for(scene, level, project, present)
    wanted = {entity.id: entity for entity in level.entities if entity.id in objects}
    kept = set(objects.values())
    remove_keeping_children(
        scene, [member.obj for member in present.values() if _is_ours(member) and member.obj not in kept]
    )
    earlier = {member.obj for member in present.values()}
    for entity in progress.counted(wanted.values(), "Setting fields"):
        obj, kind = objects[entity.id], project.kind(entity.kind)
        if obj in earlier or kind.aimed:
            _write_data(obj, entity, kind, scene, level.name)
        else:
            _write_first_data(obj, entity, kind, level.name)
        if obj in earlier or entity.components:
            defaults.note_omitted_in_components(obj, entity.components, project)
    _write_transforms(scene, wanted, objects, project, earlier)
    for entity in wanted.values():
        if (kind := project.kind(entity.kind)).aimed:  # Only now is it settled which camera is the scene's.
            entities.remember_readings(objects[entity.id], kind, scene)


def _is_ours(member: Member) -> bool:
    return not member.instancers and member.obj.is_editable


def _objects_for(
    scene: bpy.types.Scene, level: Level, project: Project, present: dict[str, Member]
) -> dict[str, bpy.types.Object]:
    objects = {}
    # Blender makes objects many times faster in the order of their names.
    for entity in progress.counted(sorted(level.entities, key=lambda entity: entity.name), "Making objects"):
        member, kind = present.get(entity.id), project.kind(entity.kind)
        if member and not _is_ours(member):
            continue
        if member and data_fields.suits(member.obj, kind) and primitives.suits(member.obj, entity, kind):
            objects[entity.id] = member.obj
            entities.set_name(member.obj, entity.name)
        else:
            obj = objects[entity.id] = primitives.new_object(entity, kind) or placing.new_object(kind, entity.name)
            entities.remember_name(obj, entity.name)
            scene.collection.objects.link(obj)
    return objects


def _write_data(obj: bpy.types.Object, entity: Entity, kind: Kind, scene: bpy.types.Scene, level_name: str) -> None:
    values = kind.defaults | entities.to_stored(entity.fields, level_name)
    if entities.is_entity(obj):
        for name in storage.fields(obj).keys() - values.keys():
            storage.drop_field(obj, name)
        obj.update_tag()
    entities.stamp(obj, kind, entity.id)
    entities.store_values(obj, kind, scene, values)
    for key, value in _optional_data(entity, kind, level_name).items():
        storage.put_or_drop(obj, key, value)


def _write_first_data(obj: bpy.types.Object, entity: Entity, kind: Kind, level_name: str) -> None:
    """As `_write_data`, for a new object, which has nothing to take away or to keep."""
    optional = {key: value for key, value in _optional_data(entity, kind, level_name).items() if value}
    values = kind.defaults | entities.to_stored(entity.fields, level_name)
    storage.put_first(obj, entities.stamp_of(kind, entity.id) | optional, values, kind.fields)


def _optional_data(entity: Entity, kind: Kind, level_name: str) -> Values:
    return {
        entities.OMITTED: [name for name in kind.fields if name not in entity.fields],
        entities.TAGS: entity.tags,
        entities.COMPONENTS: entity.components and entities.to_stored(entity.components, level_name),
        entities.EXTRAS: entity.extras,
    }


def _write_transforms(
    scene: bpy.types.Scene,
    wanted: dict[str, Entity],
    objects: dict[str, bpy.types.Object],
    project: Project,
    earlier: set[bpy.types.Object],
) -> None:
    """Give each object its world transform as its own, with a parent inverse that cancels its parent's."""
    parents = _parents_without_loops(wanted)
    for obj in objects.values():
        if entities.is_entity(obj.parent):
            obj.parent = None
    # An entity that hangs from a piece of art stays there, unless the file gives it an entity as its parent.
    on_art = [objects[id] for id in wanted if objects[id].parent and id not in parents]
    above = worlds_of(scene, {obj.parent for obj in on_art})
    for obj in on_art:
        obj.matrix_parent_inverse = Matrix(above[obj.parent]).inverted_safe()
    for entity in progress.counted(wanted.values(), "Placing objects"):
        obj = objects[entity.id]
        _set_basis(obj, entity, project.kind(entity.kind), project.space, is_new=obj not in earlier)
    for entity in wanted.values():
        obj = objects[entity.id]
        if entity.id in parents:
            obj.parent = objects[parents[entity.id]]
            obj.matrix_parent_inverse = obj.parent.matrix_basis.inverted_safe()
        storage.put_or_drop(obj, entities.LOOSE_PARENT, None if entity.id in parents else entity.parent)


def _set_basis(obj: bpy.types.Object, entity: Entity, kind: Kind, space: Space, is_new: bool) -> None:
    position = space.point_to_blender(entity.position)
    rotation = rotations.unit(space.rotation_to_blender(entity.rotation, kind.aimed))
    scale = space.local_axes(kind.aimed).swap(entity.scale)
    if not is_new and (_has_deltas(obj) or obj.rotation_mode not in rotations.EULER_ORDERS):
        obj.matrix_basis = Matrix.LocRotScale(position, Quaternion((rotation[3], *rotation[:3])), scale)
    else:
        obj.location, obj.scale = position, scale
        obj.rotation_euler = rotations.to_euler(rotation, obj.rotation_mode)


def _has_deltas(obj: bpy.types.Object) -> bool:
    return bool(any(obj.delta_location) or any(obj.delta_rotation_euler) or obj.delta_scale[:] != (1, 1, 1))


def _parents_without_loops(wanted: dict[str, Entity]) -> dict[str, str]:
    parents: dict[str, str] = {}
    for entity in wanted.values():
        if entity.parent in wanted:
            top = entity.parent
            while top in parents:
                top = parents[top]
            if top != entity.id:
                parents[entity.id] = entity.parent
    return parents
