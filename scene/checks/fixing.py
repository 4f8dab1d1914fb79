"""Applies quick fixes to a scene."""

from collections.abc import Iterable

import bpy
from mathutils import Matrix, Vector

from ...core.checks.findings import Finding
from ...core.checks.fixes import Add, Delete, DropValue, Fix, Move, SetValue
from ...core.errors import LevelError
from ...core.level import refs_in
from .. import entities, levels, placing, selection, storage
from ..matrices import view_layer_of, world_matrices
from ..members import Member
from .showing import members_by_id


def suits_a_prefab(fix: Fix) -> bool:
    """A member's values are those of every instance. Its place and its links differ from one to the next."""
    return isinstance(fix, DropValue) or (isinstance(fix, SetValue) and not any(refs_in(fix.value)))


def apply_fixes(scene: bpy.types.Scene, fixes: Iterable[tuple[Finding, Fix]]) -> None:
    """Apply fixes to the entities that their findings name, or raise and change nothing."""
    storage.require_editable(scene)
    members = members_by_id(scene)
    planned = [(_object_for(finding, fix, members), fix) for finding, fix in fixes]
    _move(scene, {obj: fix for obj, fix in planned if obj and isinstance(fix, Move)})
    for obj, fix in planned:
        if isinstance(fix, SetValue | DropValue):
            _change_value(scene, obj, fix)
        elif isinstance(fix, Add):
            added = placing.place(scene, scene.collection, fix.kind, "", selection.picked_point(scene), standing=True)
            view_layer_of(scene).update()
            selection.select_only(view_layer_of(scene), [added])
    _delete(scene, {obj for obj, fix in planned if obj and isinstance(fix, Delete)})


def _object_for(finding: Finding, fix: Fix, members: dict[str, Member]) -> bpy.types.Object | None:
    if finding.entity_id is None:
        return None
    member = members[finding.entity_id]
    if member.instancers and not suits_a_prefab(fix):
        raise LevelError(f"{finding.title} is part of a prefab instance. Edit the prefab, or unpack the instance")
    storage.require_editable(member.obj)
    return member.obj


def _change_value(scene: bpy.types.Scene, obj: bpy.types.Object | None, fix: SetValue | DropValue) -> None:
    owner = obj or scene
    value = entities.to_stored(fix.value, levels.name_of(scene)) if isinstance(fix, SetValue) else None
    if fix.component is not None:
        components = storage.get(owner, entities.COMPONENTS, {})
        if isinstance(fix, SetValue):
            components[fix.component][fix.field] = value
        elif fix.field is None:
            components.pop(fix.component, None)
        else:
            components[fix.component].pop(fix.field, None)
        storage.put_or_drop(owner, entities.COMPONENTS, components)
    elif isinstance(fix, DropValue):
        storage.drop_field(owner, fix.field or "")
    elif obj:
        entities.store_values(obj, levels.project_of(scene).kind(entities.kind_name(obj)), scene, {fix.field: value})
    else:
        storage.put_field(scene, fix.field, value, levels.project_of(scene).level_fields.get(fix.field))
    owner.update_tag()


def _move(scene: bpy.types.Scene, moves: dict[bpy.types.Object, Move]) -> None:
    """Only `location` changes, so that the rotation and scale keep their exact numbers."""
    for obj, world in _worlds(scene, list(moves)).items():
        offset = Vector(levels.space_of(scene).point_to_blender(moves[obj].position)) - world.translation
        obj.location += (obj.matrix_basis @ world.inverted_safe()).to_3x3() @ offset


def _delete(scene: bpy.types.Scene, doomed: set[bpy.types.Object]) -> None:
    """Children stay where they are."""
    if not doomed:
        return
    orphans = [obj for obj in scene.objects if obj.parent in doomed and obj not in doomed and obj.is_editable]
    for obj, world in _worlds(scene, orphans).items():
        obj.parent, obj.matrix_basis = None, world
    bpy.data.batch_remove(doomed)


def _worlds(scene: bpy.types.Scene, objects: list[bpy.types.Object]) -> dict[bpy.types.Object, Matrix]:
    matrices = world_matrices(scene, [Member(obj) for obj in objects])
    return dict(zip(objects, map(Matrix, matrices.tolist()), strict=True))
