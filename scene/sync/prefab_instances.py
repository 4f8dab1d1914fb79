"""Makes prefab instances agree with a level file that was loaded, in which they are only separate entities."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import bpy
import numpy as np

from ...core.errors import LevelError
from ...core.model.level import Entity, Level, same_entity
from ...core.model.places import COMPONENTS, FIELDS, Place, value_at
from ...core.model.prefab_names import without_prefab_name
from ...core.project.settings import Project
from ...core.values import Value, same_value
from ..editing import overriding, value_editing
from ..migration import sharing
from ..objects.decomposing import matrix_of
from ..objects.matrices import world_matrices, worlds_of
from ..objects.members import Member, placed_members
from ..objects.repositioning import inverse, move_to
from ..prefabs.unpacking import unpack
from ..reading.scene_to_level import read_level
from ..storage import entities
from . import set_aside


def follow_level(scene: bpy.types.Scene, level: Level, project: Project) -> bool:
    """Give each instance its members' values as overrides, and move it to where they are. If all are gone, so is it.

    One whose members were changed in any other way is unpacked, or the next export would undo those changes.
    Return whether any was, since its members then have yet to be given their values.
    """
    by_instance = defaultdict(list)
    for member in placed_members(scene):
        if member.instancers and entities.is_entity(member.obj) and member.selectable.is_editable:
            by_instance[member.selectable].append(member)
    wanted = level.by_id()
    gone = [
        instance
        for instance, members in by_instance.items()
        if not entities.is_entity(instance) and not any(member.entity_id in wanted for member in members)
    ]
    by_instance = defaultdict(list, {obj: members for obj, members in by_instance.items() if obj not in gone})
    set_aside.take_out(scene, gone, level)

    differing = _differing(scene, level, project, by_instance)
    if sharing.separate(scene, differing, level):
        return follow_level(scene, level, project)
    if _take_values([member for instance in differing for member in by_instance[instance]], level, project):
        differing = _differing(scene, level, project, {instance: by_instance[instance] for instance in differing})
    before = worlds_of(scene, differing)
    # Entities that hang from an instance are where the file has them already.
    children = worlds_of(scene, {it for obj in differing for it in obj.children_recursive if entities.is_entity(it)})
    for instance in before:
        first = next((member for member in by_instance[instance] if member.entity_id in wanted), None)
        if first and not entities.is_entity(instance):
            _carry(scene, first, wanted[first.entity_id], project)
    still = _differing(scene, level, project, {instance: by_instance[instance] for instance in before})
    move_to(scene, children | {instance: before[instance] for instance in still})
    local = [instance for instance in still if not instance.override_library]
    return bool(local and unpack(scene, local))


def _take_values(members: list[Member], level: Level, project: Project) -> bool:
    """Override the fields that a level has otherwise. Return whether there were any.

    A curve is no override, since an instance could only go on showing the prefab's.
    """
    wanted = {entity.id: _completed(entity, project) for entity in level.entities} if members else {}
    has_taken = False
    for member in members:
        entity = wanted.get(member.entity_id)
        if entity and entity.kind == entities.kind_name(member.obj):
            entity = replace(entity, fields=overriding.with_shape(entity.fields, project.kind(entity.kind)))
            for field, value in _changed_fields(member, entities.entity_to_stored(entity, level.name)):
                spec = value_editing.spec_of(member, field)
                if not (spec and spec.is_curve):
                    overriding.store(member, field, value)
                    has_taken = True
    return has_taken


def _changed_fields(member: Member, wanted: Entity) -> Iterator[tuple[Place, Value]]:
    groups = {Place(FIELDS): wanted.fields} | {Place(COMPONENTS, (name,)): it for name, it in wanted.components.items()}
    for group, values in groups.items():
        shown = value_at(overriding.values_of(member, group.part), group.path)
        if not isinstance(shown, dict):  # Only the prefab can give a member a component.
            continue
        for name, value in values.items():
            if name not in shown or not same_value(shown[name], value):
                yield group / name, value


def _differing(
    scene: bpy.types.Scene, level: Level, project: Project, by_instance: dict[bpy.types.Object, list[Member]]
) -> list[bpy.types.Object]:
    if not by_instance:
        return []
    try:
        shown = read_level(scene, project, level).by_id()
    except LevelError:  # Nothing can be exported until that is mended, so nothing can be undone by it.
        return []
    agreeing = {
        entity.id
        for entity in level.entities
        if entity.id in shown and same_entity(_completed(entity, project), _completed(shown[entity.id], project))
    }
    return [obj for obj, members in by_instance.items() if any(member.entity_id not in agreeing for member in members)]


def _completed(entity: Entity, project: Project) -> Entity:
    """A field that the project added since the file was written is no difference, nor is the name of the prefab."""
    return replace(without_prefab_name(entity), fields=project.kind(entity.kind).defaults | entity.fields)


def _carry(scene: bpy.types.Scene, member: Member, wanted: Entity, project: Project) -> None:
    """Move an instance so that one of its members comes to lie where the file has it."""
    instance, target = member.selectable, matrix_of(wanted, project)
    now, outer = world_matrices(scene, [member, Member(instance)])
    move_to(scene, {instance: np.array(target) @ inverse(now) @ outer})
