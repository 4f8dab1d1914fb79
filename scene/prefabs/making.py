"""Turns objects of a level into a prefab, and leaves an instance of it in their place."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import bpy
import numpy as np
from mathutils import Matrix

from ...core.errors import LevelError
from ...core.ids import new_id
from ...core.project import Project
from ...core.vectors import Vec3
from .. import entities, identity, storage
from ..matrices import Array, world_matrices, worlds_of
from ..members import Member, expand, placed_members
from ..preparing import prepare
from ..removing import unparent
from ..viewport.markers import marker_for
from . import catalog, relinking


def make_prefab(scene: bpy.types.Scene, chosen: Sequence[bpy.types.Object], name: str) -> bpy.types.Object:
    """Return the instance. Children come along, nothing moves, and links to the entities follow them."""
    objects = _with_descendants(scene, chosen)
    members = [member for member in expand(objects) if entities.is_entity(member.obj)]
    if not members:
        raise LevelError("A prefab needs at least one entity. Select one")
    _require_movable(scene, objects)
    project = prepare(scene)
    identity.settle(scene)
    instance_id = new_id()
    relinking.move_into_instance(scene, {member.entity_id for member in members}, instance_id)

    inside = set(objects)
    roots = [obj for obj in objects if obj.parent not in inside]
    parents = {obj.parent for obj in roots}
    home = roots[0].users_collection[0]
    origin = _origin(members, world_matrices(scene, members), project)
    prefab = bpy.data.collections.new(entities.object_name(name) or "Prefab")
    prefab[catalog.PREFAB], prefab.instance_offset = True, origin
    prefab.asset_mark()
    instance = catalog.new_instance(prefab)
    storage.put(instance, entities.ID, instance_id)
    instance.location = origin
    if len(parents) == 1 and (parent := parents.pop()):
        instance.parent = parent
        instance.matrix_parent_inverse = Matrix(worlds_of(scene, [parent])[parent]).inverted_safe()
    unparent(scene, (obj for obj in roots if obj.parent))
    _move_objects(scene, inside, prefab)
    catalog.shelve(scene, prefab)
    home.objects.link(instance)
    return instance


def _require_movable(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> None:
    in_prefabs = {obj for prefab in bpy.data.collections if catalog.PREFAB in prefab for obj in prefab.objects}
    elsewhere = {obj for other in bpy.data.scenes if other != scene for obj in other.objects}
    for obj in objects:
        storage.require_editable(obj)
        if obj.override_library:
            raise LevelError(f'"{obj.name}" is a library override. Make it local to put it in a prefab')
        if obj in in_prefabs:
            raise LevelError(f'"{obj.name}" is in a prefab already. Finish editing that, and select an instance')
        if obj in elsewhere:
            raise LevelError(f'"{obj.name}" is in another scene too. Make it single-user to put it in a prefab')


def _with_descendants(scene: bpy.types.Scene, chosen: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    children = defaultdict(list)
    for obj in scene.objects:
        children[obj.parent].append(obj)
    found = list(chosen)
    for obj in found:
        found += children.pop(obj, ())
    return list(dict.fromkeys(found))


def _move_objects(scene: bpy.types.Scene, objects: set[bpy.types.Object], prefab: bpy.types.Collection) -> None:
    exported = {member.obj for member in placed_members(scene)}
    for obj in sorted(objects, key=lambda obj: obj.name):
        obj.levelsmith_editor_only = obj not in exported
        prefab.objects.link(obj)
    for collection in (scene.collection, *scene.collection.children_recursive):
        for obj in objects.intersection(collection.objects):
            collection.objects.unlink(obj)


def _origin(members: Sequence[Member], matrices: Array, project: Project) -> Vec3:
    """Return the floor below the first entity, so that an instance stands on the point where it is placed."""
    floors = []
    for member, matrix in zip(members, np.nan_to_num(matrices, posinf=0, neginf=0), strict=True):
        marker = marker_for(member, project.kind(entities.kind_name(member.obj)), matrix, project.space)
        box = marker.box
        depth = sum(abs(axis[2]) * half for axis, half in zip(box.axes, box.half, strict=True))
        floors.append(box.center[2] - depth if marker.kind.size_field else float(matrix[2, 3]))
    return float(matrices[0, 0, 3]), float(matrices[0, 1, 3]), round(min(floors), 4)
