"""The values of a prefab's member in one instance: its own, under the overrides of each instance that it is in.

The outermost instance has the last word. Links come out as an entity of the level would store them.
"""

from collections.abc import Sequence
from dataclasses import replace

import bpy

from ...core.edits.reshaping import agreeing, tied_names
from ...core.model.level import Entity, Ref, V, map_refs
from ...core.model.shape_fields import OUTLINE, SHAPE
from ...core.values import Values
from ..storage import entities, id_properties, instance_overrides, levels
from .members import Member, expand, prefab_of


def members_of(instance: bpy.types.Object) -> list[Member]:
    """Return the entities in an instance, also those of the prefabs that it holds."""
    if prefab_of(instance) is None:
        return []
    return [member for member in expand([instance]) if member.instancers and entities.is_entity(member.obj)]


def id_in_prefab(member: Member, depth: int = 0) -> str:
    """Return a member's id within the prefab of one of its instancers, of which the outermost is number 0."""
    return Member(member.obj, member.instancers[depth + 1 :], member.copies[depth + 1 :]).entity_id


def override_of(member: Member, depth: int = 0) -> Entity:
    """Return what one instancer overrides. What it kept from when the member had another kind doesn't count."""
    id, kind = id_in_prefab(member, depth), entities.kind_name(member.obj)
    override = instance_overrides.read(member.instancers[depth]).get(id)
    return override if override and override.kind == kind else Entity(id, kind, "")


def is_overridden(member: Member) -> bool:
    """Tell quickly whether any of a member's instancers has overrides."""
    return any(entities.OVERRIDES in instancer for instancer in member.instancers)


def in_instance(member: Member, entity: Entity, from_depth: int = 0) -> Entity:
    """Given a member with the values that its object stores, return it with those that it has in the instance."""
    fields, components = _in_level(member, entity.fields), _in_level(member, entity.components)
    overridden: set[str] = set()
    for depth in reversed(range(from_depth, len(member.instancers))) if is_overridden(member) else ():
        override = override_of(member, depth)
        instance = Member(member.instancers[depth], member.instancers[:depth], member.copies[:depth])
        fields = fields | _in_level(instance, override.fields)
        overridden.update(override.fields)
        changed = _in_level(instance, override.components)
        components = {name: values | changed.get(name, {}) for name, values in components.items()}
    if overridden and fields.keys() & {SHAPE, OUTLINE}:
        project = levels.project_of(levels.scene_of(member.selectable))
        kind = project.kind(entities.kind_name(member.obj))
        if overridden.intersection(tied_names(kind)):
            fields = agreeing(kind, fields, project.space)
    return replace(entity, id=member.entity_id, fields=fields, components=components)


def stored_fields(member: Member) -> Values:
    """As `id_properties.fields`, with the overrides. This is for measuring, so links may be left as they are."""
    fields = id_properties.fields(member.obj)
    return in_instance(member, Entity("", "", "", fields=fields)).fields if is_overridden(member) else fields


def _in_level(holder: Member, values: dict[str, V]) -> dict[str, V]:
    """A link to a fellow member stays inside the instance; any other leaves it."""
    if not holder.instancers:
        return values

    def followed(ref: Ref) -> Ref:
        is_inside = ref["level"] == entities.THIS_LEVEL and _is_among(ref["entity"], _fellows(holder))
        return ref | {"entity": holder.id_prefix + ref["entity"]} if is_inside else ref

    return {name: map_refs(value, followed) for name, value in values.items()}


def _fellows(member: Member) -> Sequence[bpy.types.Object]:
    copy = member.last_copy
    return list(copy.fellows if copy else member.instancers[-1].instance_collection.all_objects)


def _is_among(target: str, objects: Sequence[bpy.types.Object]) -> bool:
    return any(f"{target}/".startswith(f"{entities.id_of(obj)}/") for obj in objects)
