"""What can be done with an instance's overrides as a whole: finding, resetting, and handing them to the prefab."""

import bpy

from ...core.errors import LevelError, suggest
from ...core.model.level import Entity, Ref, map_refs
from ...core.model.places import Place
from ..editing import overriding, shape_overriding, value_editing
from ..objects import member_values
from ..objects.members import Member
from ..storage import entities, id_properties, instance_overrides, unique_ids


def member_named(instance: bpy.types.Object, name: str) -> Member:
    """Find a member by its id within the prefab, or else by its name."""
    members = member_values.members_of(instance)
    by_id = [member for member in members if member_values.id_in_prefab(member) == name]
    found = by_id or [member for member in members if entities.name_of(member.obj) == name]
    if not found:
        hint = suggest(name, (entities.name_of(member.obj) for member in members))
        raise LevelError(f'"{instance.name}" has no member "{name}". {hint}')
    if len(found) > 1:
        ids = ", ".join(map(member_values.id_in_prefab, found))
        raise LevelError(f'"{instance.name}" has several members named "{name}". Give one of their ids: {ids}')
    return found[0]


def apply_to_prefab(member: Member, field: Place) -> None:
    """Make an override the value of the instance's prefab. For a prefab within that, it becomes an override there.

    A shape, its size and its outline go together.
    """
    instance, overridden = member.selectable, overriding.overridden(member)
    if field not in overridden:
        raise LevelError(f'"{instance.name}" does not override "{field.name}" of {entities.describe(member.obj)}')
    original = Member(member.obj, member.instancers[1:])
    if not original.selectable.is_editable:
        library = bpy.path.abspath(original.selectable.library.filepath)
        raise LevelError(f'Prefab "{instance.instance_collection.name}" is linked. Change it in {library}')
    id_properties.require_editable(instance)
    prefix = f"{unique_ids.instance_id(instance)}/"

    def within_prefab(ref: Ref) -> Ref:
        return ref | {"entity": ref["entity"].removeprefix(prefix)} if ref["level"] == entities.THIS_LEVEL else ref

    tied = shape_overriding.tied_fields(member)
    applied = tied if field in tied else [field]
    for each, value in shape_overriding.to_hand_over(member).items():
        if each in applied:
            value_editing.store(value_editing.holder_for(original), each, map_refs(value, within_prefab))
    for each in applied:
        overriding.reset(member, each)


def unused(instance: bpy.types.Object) -> list[Entity]:
    """Return the overrides of members that have left the prefab or changed their kind. They wait for their return."""
    stored = instance_overrides.read(instance)
    members = member_values.members_of(instance) if stored else []
    kinds = {member_values.id_in_prefab(member): entities.kind_name(member.obj) for member in members}
    return [override for override in stored.values() if kinds.get(override.id) != override.kind]


def drop_unused(instance: bpy.types.Object) -> None:
    id_properties.require_editable(instance)
    gone = unused(instance)
    instance_overrides.write(instance, [it for it in instance_overrides.read(instance).values() if it not in gone])
