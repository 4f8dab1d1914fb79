"""Gives a prefab's member values of its own in one instance, and knows which member of an instance is being edited."""

from dataclasses import replace

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.geometry.shapes import BOX
from ...core.model.kinds import Kind
from ...core.model.level import Entity
from ...core.model.places import ABSENT, COMPONENTS, FIELDS, Absent, Place, value_at, with_value_at
from ...core.model.shape_fields import SHAPE
from ...core.values import Value, Values, same_value
from ..objects import member_values
from ..objects.members import Member
from ..storage import defaults, entities, id_properties, instance_overrides, levels

_chosen: dict[int, str] = UNTIL_LOAD.keep({})
"""By the `session_uid` of a prefab: the id of a member. So all instances show the same one, and can be compared."""


def choose(member: Member) -> None:
    """Show a member in the inspector while its instance is active. An entity that shows a prefab may be chosen too."""
    if prefab := member.selectable.instance_collection:
        _chosen[prefab.session_uid] = member_values.id_in_prefab(member) if member.instancers else ""


def chosen_in(instance: bpy.types.Object) -> Member | None:
    members = member_values.members_of(instance)
    if not members:
        return None
    wanted = _chosen.get(instance.instance_collection.session_uid)
    first = None if entities.is_entity(instance) else members[0]
    return next((member for member in members if member_values.id_in_prefab(member) == wanted), first)


def twin_in(instance: bpy.types.Object, member: Member) -> Member | None:
    """Return the same member in another instance of its prefab."""
    is_alike = instance.instance_collection == member.selectable.instance_collection
    return member._replace(instancers=(instance, *member.instancers[1:])) if is_alike else None


def values_of(member: Member, part: str) -> Values:
    """Return a member's fields or components as they would be stored, with defaults for what isn't."""
    return _part(_entity(member, from_depth=0), part)


def with_shape(fields: Values, kind: Kind) -> Values:
    """A box has no shape in a file, but an instance needs one to override."""
    return fields | {SHAPE: fields.get(SHAPE, BOX)} if kind.shape_fields else fields


def inherited(member: Member, field: Place) -> Value | Absent:
    """Return what the prefab gives, whatever this instance makes of it."""
    return value_at(_part(_entity(member, from_depth=1), field.part), field.path)


def overridden(member: Member) -> dict[Place, Value]:
    """Return the fields that the member's outermost instance overrides, with their stored values."""
    override = member_values.override_of(member)
    found = {Place(FIELDS, (name,)): value for name, value in override.fields.items()}
    for component in override.components.keys() & entities.components_of(member.obj).keys():
        found |= {Place(COMPONENTS, (component, name)): it for name, it in override.components[component].items()}
    return found


def store(member: Member, field: Place, stored: Value | Absent) -> None:
    """Override a whole field. The prefab's own value is no override."""
    if (field.part, len(field.path)) not in ((FIELDS, 1), (COMPONENTS, 2)):
        raise LevelError(f'"{field.name}" is no field, so "{member.selectable.name}" can\'t override it')
    given = inherited(member, field)
    if stored is ABSENT and given is not ABSENT:
        raise LevelError(f'"{field.name}" comes from the prefab, so one instance can\'t do without it. Edit the prefab')
    is_inherited = stored is ABSENT or (given is not ABSENT and same_value(stored, given))
    _put(member, field, ABSENT if is_inherited else stored)


def reset(member: Member, field: Place) -> None:
    _put(member, field, ABSENT)


def _put(member: Member, field: Place, stored: Value | Absent) -> None:
    instance, override = member.selectable, member_values.override_of(member)
    id_properties.require_editable(instance)
    if field.part == FIELDS:
        override = replace(override, fields=with_value_at(override.fields, field.path, stored))
    else:
        components: dict[str, Values] = {str(field.path[0]): {}} | override.components
        override = replace(override, components=with_value_at(components, field.path, stored))
    instance_overrides.write(instance, (instance_overrides.read(instance) | {override.id: override}).values())


def _entity(member: Member, from_depth: int) -> Entity:
    scene = levels.scene_of(member.selectable)
    project = levels.project_of(scene)
    kind = project.kind(entities.kind_name(member.obj))
    components = defaults.components_for_export(entities.components_of(member.obj), {}, project)
    own = Entity("", kind.name, "", fields=entities.values_of(member.obj, kind, scene), components=components)
    entity = defaults.with_records_completed(member_values.in_instance(member, own, from_depth), project)
    return replace(entity, fields=with_shape(entity.fields, kind))


def _part(entity: Entity, part: str) -> Values:
    return dict(entity.fields if part == FIELDS else entity.components)
