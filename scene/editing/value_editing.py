"""Reads and changes any value of an entity or a level by its place, for one entity or a whole selection."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import bpy

from ...core.errors import LevelError, suggest
from ...core.geometry.grid import Grid
from ...core.model.field_types import field_like
from ...core.model.fields import Field, defaults_of
from ...core.model.places import (
    ABSENT,
    COMPONENTS,
    FIELDS,
    SETTINGS,
    Absent,
    Place,
    value_at,
    with_value_at,
)
from ...core.model.records import all_fields, completed
from ...core.project.settings import Project
from ...core.values import Value, Values, same_value
from ..migration import world
from ..migration.preparing import prepare
from ..objects.members import Member
from ..storage import entities, id_properties, levels
from . import field_access, overriding, shape_overriding

Holder: TypeAlias = bpy.types.Object | Member | bpy.types.Scene
"""An entity's Object, a prefab's member in one instance, or a level's Scene."""


def holder_of(context: bpy.types.Context, place: Place) -> Holder | None:
    """Return what the panels show at a place: the level, the active entity, or a member of the active instance."""
    if place.is_in_level:
        return context.scene
    obj = context.view_layer.objects.active if context.view_layer else None
    member = overriding.chosen_in(obj) if obj else None
    return member or (obj if entities.is_entity(obj) else None)


def holder_for(member: Member) -> Holder:
    return member if member.instancers else member.obj


def owner_of(holder: Holder) -> bpy.types.Object | bpy.types.Scene:
    """Return what stores a holder's edits."""
    return holder.selectable if isinstance(holder, Member) else holder


def entity_id_of(holder: Holder) -> str:
    """Return the id by which links know a holder. A level has none."""
    if isinstance(holder, Member):
        return holder.entity_id
    return entities.id_of(holder) if isinstance(holder, bpy.types.Object) else ""


def values_in(holder: Holder, part: str) -> Values:
    """Return all of one part as the level file would spell it, with defaults for what isn't stored."""
    scene = _scene_of(holder)
    project = levels.project_of(scene)
    if isinstance(holder, Member):
        values = overriding.values_of(holder, part) if part in (FIELDS, COMPONENTS) else {}
    elif part == FIELDS:
        obj = _entity(holder)
        values = entities.values_of(obj, project.kind(entities.kind_name(obj)), scene)
    elif part == SETTINGS:
        values = _with_defaults(id_properties.fields(holder), project.level_fields)
    elif part == COMPONENTS:
        stored = entities.components_of(holder)
        values = {name: _with_defaults(own, project.component(name).fields) for name, own in stored.items()}
    else:
        return dict(entities.readable(holder, entities.EXTRAS))
    return dict(entities.from_stored(values, levels.name_of(scene)))


def get(holder: Holder, place: Place) -> Value | Absent:
    """Return a value, or `ABSENT`."""
    return value_at(values_in(holder, place.part), place.path)


def require(holder: Holder, place: Place) -> Value:
    value = get(holder, place)
    if value is ABSENT or not place.path:
        beside = get(holder, place.parent)
        hint = suggest(place.name.rpartition(".")[2], beside if isinstance(beside, dict) else ())
        raise LevelError(f'{_describe(holder)} has no "{place.name}". {hint}')
    return value


def spec_of(holder: Holder, place: Place) -> Field | None:
    """Return the project's definition of the innermost field that a place is, or is in."""
    kind = entities.kind_name(_entity(holder)) if place.part == FIELDS else ""
    return levels.project_of(_scene_of(holder)).field_at(place, kind)


def with_roles(obj: bpy.types.Object, project: Project, *roles: str) -> Iterator[tuple[Place, Field, Value]]:
    """Yield an entity's sound values that have one of these roles, also in its components and inside records."""
    owners = {Place(FIELDS): project.kind(entities.kind_name(obj)).fields}
    owners |= {Place(COMPONENTS, (name,)): project.component(name).fields for name in entities.components_of(obj)}
    for owner, specs in owners.items():
        wanted = {name: spec for name, spec in specs.items() if spec.role in roles or spec.record}
        values = get(obj, owner) if wanted else None
        for path, spec, value in all_fields(wanted, values if isinstance(values, dict) else {}, owner.path):
            if spec.role in roles and not spec.type_problem(value):
                yield Place(owner.part, path), spec, value


def put(holder: Holder, place: Place, value: object) -> None:
    """Change a value, or remove it with `ABSENT`. Raise if it isn't there, or the new one isn't of its field's type."""
    _update(holder, place, lambda _old: value)


def store(holder: Holder, field: Place, value: Value | Absent) -> None:
    """Store a whole field or component unchecked, or remove it with `ABSENT`."""
    scene, name = _scene_of(holder), str(field.path[0])
    stored = ABSENT if value is ABSENT else entities.to_stored(value, levels.name_of(scene))
    if isinstance(holder, Member):
        shape_overriding.store(holder, field, stored)
        return
    if field.part == COMPONENTS:
        entities.require_readable(holder, entities.COMPONENTS)
        components = entities.components_of(holder)
        if value is not ABSENT or value_at(components, field.path) is not ABSENT:
            id_properties.put_or_drop(holder, entities.COMPONENTS, with_value_at(components, field.path, stored))
    elif field.part not in (FIELDS, SETTINGS):
        entities.require_readable(holder, entities.EXTRAS)
        extras = with_value_at(values_in(holder, field.part), field.path, value)
        id_properties.put_or_drop(holder, entities.EXTRAS, extras)
    elif stored is ABSENT:
        id_properties.drop_field(holder, name)
    elif field.part == FIELDS:
        field_access.store_field(_entity(holder), name, stored)
    else:
        id_properties.put_field(holder, name, stored, spec_of(holder, field))
    if field.part == SETTINGS:
        world.follow(scene)
    holder.update_tag()


def store_part(holder: Holder, place: Place, value: Value) -> None:
    """Store a value unchecked, however deep in its field it lies, unless it is there already."""
    values = values_in(holder, place.part)
    if not same_value(value, value_at(values, place.path)):
        store(holder, place.field, value_at(with_value_at(values, place.path, value), place.field.path))


def edit(context: bpy.types.Context, place: Place, change: Callable[[Value], object], in_list: bool = False) -> None:
    """Change a value in the level, or in each selected entity that has one like the active entity's.

    A list is changed only where it is the same list, since an item's number means nothing in another.
    """
    for holder in _holders(context, place, place.outermost_list or (place if in_list else None)):
        _update(holder, place, change)


def reset(context: bpy.types.Context, place: Place) -> None:
    """Give a field its default: in a selection of several kinds, each kind's own."""
    while isinstance(place.path[-1], int):
        place = place.parent
    for holder in _holders(context, place, place.outermost_list):
        require(holder, place)
        spec = spec_of(holder, place)
        if spec is None:
            raise LevelError(f'{_describe(holder)}: the project doesn\'t define "{place.name}", so it has no default')
        put(holder, place, spec.default)


def peers(holder: Holder, place: Place, others: Iterable[Holder]) -> list[Holder]:
    """Return the other entities that have the same sort of value at a place, and can be edited."""
    sort = _sort_at(holder, place)
    editable = (other for other in others if other != holder and owner_of(other).is_editable)
    return [other for other in editable if _sort_at(other, place) == sort]


def edited_with(holder: Holder, selected: Iterable[bpy.types.Object]) -> list[Holder]:
    """Return the other selected entities, or for a member its twins in the other selected instances."""
    others = (obj for obj in selected if obj != owner_of(holder))
    if isinstance(holder, Member):
        return [twin for obj in others if (twin := overriding.twin_in(obj, holder))]
    return [obj for obj in others if entities.is_entity(obj)]


def get_setting(scene: bpy.types.Scene, name: str) -> Value:
    return require(scene, Place(SETTINGS, (name,)))


def set_setting(scene: bpy.types.Scene, name: str, value: object) -> None:
    put(scene, Place(SETTINGS, (name,)), value)


def edit_grid(scene: bpy.types.Scene, change: Callable[[Grid], Grid]) -> None:
    prepare(scene)
    levels.set_grid(scene, change(levels.grid_of(scene)))


def add_tag(context: bpy.types.Context, tag: str) -> None:
    """Give each selected entity a tag."""
    if not tag.strip():
        raise LevelError("A tag can't be empty")
    for obj in selected_entities(context):
        entities.set_tags(obj, [*entities.get_tags(obj), tag.strip()])


def selected_entities(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in context.view_layer.objects.selected if entities.is_entity(obj) and obj.is_editable]


def _update(holder: Holder, place: Place, change: Callable[[Value], object]) -> None:
    id_properties.require_editable(owner_of(holder))
    if isinstance(holder, bpy.types.Scene) and not levels.is_level(holder):
        prepare(holder)
    values, field = values_in(holder, place.part), place.field
    old = value_at(values, place.path)
    new = change(old if old is not ABSENT and place.path else require(holder, place))
    whole = value_at(with_value_at(values, place.path, new), field.path)
    if whole is not ABSENT:
        try:
            whole = _checked(holder, field, whole, value_at(values, field.path))
        except LevelError as error:
            raise LevelError(f"{_describe(holder)}: {field.name}: {error}") from None
    store(holder, field, whole)


def _with_defaults(values: Values, specs: dict[str, Field]) -> Values:
    return completed(defaults_of(specs) | values, specs)


def _holders(context: bpy.types.Context, place: Place, shared_list: Place | None) -> list[Holder]:
    holder = holder_of(context, place)
    if holder is None:
        raise LevelError("Select an entity first")
    require(holder, place)
    if place.is_in_level:
        return [holder]
    others = peers(holder, place, edited_with(holder, context.view_layer.objects.selected))
    if shared_list:
        items = get(holder, shared_list)
        others = [other for other in others if same_value(get(other, shared_list), items)]
    return [holder, *others]


def _entity(holder: Holder) -> bpy.types.Object:
    if isinstance(holder, Member):
        return holder.obj
    assert isinstance(holder, bpy.types.Object), "Only an entity has fields"
    return holder


def _scene_of(holder: Holder) -> bpy.types.Scene:
    owner = owner_of(holder)
    return owner if isinstance(owner, bpy.types.Scene) else levels.scene_of(owner)


def _describe(holder: Holder) -> str:
    if isinstance(holder, Member):
        return f'{entities.describe(holder.obj)} in "{holder.selectable.name}"'
    return f'Level "{levels.name_of(holder)}"' if isinstance(holder, bpy.types.Scene) else entities.describe(holder)


def _sort_at(holder: Holder, place: Place) -> object:
    values = values_in(holder, place.part)
    value = value_at(values, place.path)
    if value is ABSENT:
        return ABSENT
    if spec := spec_of(holder, place):
        whole, outermost = value_at(values, place.field.path), spec_of(holder, place.field) or spec
        fits = whole is not ABSENT and not outermost.type_problem(whole)
        return spec.type, spec.is_list, spec.role, spec.values, spec.kinds, spec.axes, outermost.record, fits
    like = field_like("", value)
    return like.type if like else type(value)


def _checked(holder: Holder, field: Place, value: object, old: Value | Absent) -> Value:
    spec, project = spec_of(holder, field), levels.project_of(_scene_of(holder))
    if field.part == COMPONENTS and len(field.path) == 1 and not isinstance(value, dict):
        raise LevelError("a component is a map of values")
    return field_access.checked_value(value, spec, project, None if old is ABSENT else old)
