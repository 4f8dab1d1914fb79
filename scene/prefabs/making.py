"""Turns objects of a level into a prefab, and leaves an instance of it in their place."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

import bpy
import numpy as np
from mathutils import Matrix

from ...core.edits.relabelling import redirect, refs_of, relabelled, with_level_refs
from ...core.errors import LevelError
from ...core.model.ids import new_id
from ...core.model.level import Level
from ...core.project.settings import Project
from ...core.vectors import Vec3
from ...exporters.project.levels import Change, plan_rewrites, require_project_files
from .. import projects
from ..migration import sharing, stored_levels
from ..migration.preparing import prepare
from ..objects.matrices import Array, world_matrices, worlds_of
from ..objects.members import Member, expand, placed_members
from ..objects.repositioning import unparent
from ..reading import open_levels
from ..runtime import file_steps
from ..storage import entities, id_properties, levels, own_file, unique_ids
from ..viewport.markers import marker_for
from . import catalog


def make_prefab(scene: bpy.types.Scene, chosen: Sequence[bpy.types.Object], name: str) -> bpy.types.Object:
    """Return the instance. Children come along, nothing moves, and links to the entities follow them."""
    objects = _with_descendants(scene, chosen)
    members = [member for member in expand(objects) if entities.is_entity(member.obj)]
    if not members:
        raise LevelError("A prefab needs at least one entity. Select one")
    _require_movable(scene, objects)
    project = prepare(scene)
    unique_ids.ensure(scene)
    instance_id = new_id()
    _relink_into_instance(scene, {member.entity_id for member in members}, instance_id)

    inside = set(objects)
    roots = [obj for obj in objects if obj.parent not in inside]
    parents = {obj.parent for obj in roots}
    home = roots[0].users_collection[0]
    origin = _origin(members, world_matrices(scene, members), project)
    prefab = bpy.data.collections.new(entities.object_name(name) or "Prefab")
    prefab[catalog.PREFAB], prefab.instance_offset = True, origin
    prefab.asset_mark()
    instance = catalog.new_instance(prefab)
    id_properties.put(instance, entities.ID, instance_id)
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
        id_properties.require_editable(obj)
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
    sharing.unlink(scene, objects, is_everywhere=True)


def _origin(members: Sequence[Member], matrices: Array, project: Project) -> Vec3:
    """Return the floor below the first entity, so that an instance stands on the point where it is placed."""
    floors = []
    for member, matrix in zip(members, np.nan_to_num(matrices, posinf=0, neginf=0), strict=True):
        marker = marker_for(member, matrix, project)
        box = marker.box
        floors.append(box.center[2] - box.reach()[2] if marker.kind.size_field else float(matrix[2, 3]))
    return float(matrices[0, 0, 3]), float(matrices[0, 1, 3]), round(min(floors), 4)


def _relink_into_instance(scene: bpy.types.Scene, ids: Iterable[str], instance_id: str) -> None:
    """Entities that go into a prefab get their instance's id before their own. Links to them follow, in every level.

    Files are rewritten only if another level links here. If they can't be, this raises and changes nothing.
    """
    project, name, level_id = projects.require(scene), levels.name_of(scene), scene.levelsmith.level_id
    new_ids = {id: f"{instance_id}/{id}" for id in ids}
    if own_file.uses_file_ids(scene, project):
        _relink_named(scene, project, new_ids)
        return
    change = _change(level_id, name, new_ids)
    files = require_project_files(project, open_levels.own_files(project))
    refs = (ref for file in files if file.level.id != level_id for _, ref in refs_of(file.level))
    if any(ref["level"] == name and ref["entity"] in new_ids for ref in refs):
        open_levels.rewrite_project(scene, change)
        back = _change(level_id, name, {new: old for old, new in new_ids.items()})
        file_steps.note(partial(_rewrite_files, project, change), partial(_rewrite_files, project, back))
    else:
        stored_levels.apply(open_levels.open_levels(project), change)


def _relink_named(scene: bpy.types.Scene, project: Project, new_ids: dict[str, str]) -> None:
    """An engine's file knows its entities by name, which stays. So no file changes, only which entity each name is."""
    table, in_file = own_file.scene_ids(scene), own_file.ids_in_file(scene)
    base = own_file.base_of(scene, project)
    written = {entity.id for entity in base.level.entities} if base else set()
    table |= {in_file.get(old, old): new for old, new in new_ids.items() if old in written}
    # A level that is written with ids gets no names looked up for it, so its links stay as they are.
    scenes = [it for it in open_levels.open_levels(project) if own_file.uses_file_ids(it, project)]
    stored_levels.apply(scenes, _change(scene.levelsmith.level_id, levels.name_of(scene), new_ids))
    own_file.set_scene_ids(scene, table)


def _rewrite_files(project: Project, change: Change) -> None:
    open_levels.write_files(project, plan_rewrites(project, change, open_levels.own_files(project)))


def _change(level_id: str, level_name: str, new_ids: dict[str, str]) -> Change:
    """`stored_levels` passes over an entity whose id changes, so the members' links to each other stay unprefixed."""
    follow = redirect(level_name, new_ids)

    def change(level: Level) -> Level:
        return relabelled(level, new_ids) if level.id == level_id else with_level_refs(level, follow)

    return change
