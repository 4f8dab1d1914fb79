"""Completes an entity that the layout has read: its kind by its tags, its links, and the components that follow it."""

from collections.abc import Container

from ....core.geometry import rotations
from ....core.geometry.numbers import are_numbers
from ....core.model.curve_field import curve_key
from ....core.model.curves import is_sampled_curve
from ....core.model.kinds import Kind
from ....core.model.level import Entity
from ....core.project.layout_tables import class_name
from ....core.project.settings import Project
from ....core.values import Values, same_value
from ....core.vectors import ZERO, subtract, vec3
from ...values import MapReader
from ..editing import as_decimal
from ..layouts.placement import read_numbers
from ..layouts.tree import Node
from ..losses import near
from ..transforms import plain_euler, upright_bounds
from . import cameras
from .components import (
    FIRST_PERSON,
    GROUND_POINTS,
    LINKS,
    MODEL,
    PLACED,
    PRIMITIVE,
    anchor_of,
    extents,
    field_key,
    is_centred_box,
    model_path,
    usual_components,
)

_COUNTS = ("segments", "tessellation", "subdivisions", "shadowMapSize", "maxSimultaneousLights", "maxAlive", "count")


def refine(entity: Entity, node: Node, level_name: str, project: Project) -> None:
    """An orbiting camera is left at the origin, until its target has been read."""
    reader = node.reader()
    parts = reader.map("components")
    # An anchor stays even if nothing is left in it, since it says which of the layout's lists applies.
    components = entity.components = {name: dict(entity.components.get(name, {})) for name in parts.data}
    entity.id = entity.name = str(node.key)
    entity.extras = reader.others(frozenset(("tags", "components")))
    anchor = anchor_of(components)
    _refuse_other_shapes(parts)
    if anchor == FIRST_PERSON:
        cameras.read_first_person(entity, parts.map(anchor))
    elif anchor == MODEL:
        entity.scale = vec3([parts.map(MODEL).number("scale", 1)] * 3)
    elif anchor == "Movement" and parts.values(anchor).get("position") is None:
        entity.position = (0, parts.map(anchor).number("feetOffset", 1), 0)
    _read_companions(entity, anchor, node)
    for component, key in LINKS:
        if isinstance(target := components.get(component, {}).get(key), str) and target:
            components[component][key] = {"level": level_name, "entity": target}
    if anchor in (PRIMITIVE, MODEL):
        _read_obstacle(entity)
        if tag := next((tag for tag in entity.tags if _is_marker_kind(tag, entity, project)), None):
            _read_marker(entity, project.kinds[tag], level_name)
    source = components.get(MODEL, {}).get("src")
    if isinstance(source, str) and (model := model_path(source)) and "model" in project.kind(entity.kind).fields:
        entity.fields["model"] = model
        del components[MODEL]["src"]
    for component, values in components.items():
        typed = ("size",) if component in ("Pool", "EntityPool") else project.component(component).fields
        components[component] = _with_decimals(values, typed)


def _refuse_other_shapes(parts: MapReader) -> None:
    """The engine takes three numbers or a map, but not the short lists and the texts that a layout does."""
    for name, placed in PLACED.items():
        for slot in (placed.position, placed.rotation) if name in parts.data else ():
            if slot.keys and not isinstance(parts.values(name).get(slot.keys[-1]), dict):
                parts.map(name).vector(slot.keys[-1], ZERO)


def _with_decimals(values: Values, defined: Container[str] = ()) -> Values:
    """JavaScript has one type of number, so any that isn't known as a count may be given a fraction."""
    return values | {
        key: _with_decimals(value) if isinstance(value, dict) else as_decimal(value)
        for key, value in values.items()
        if key not in _COUNTS and key not in defined
    }


def _is_marker_kind(tag: str, entity: Entity, project: Project) -> bool:
    kind = project.kinds.get(tag)
    if kind is None or tag == "prop" or kind.aimed:
        return False
    key = curve_key(kind.fields)  # A game may use the tag "spline" for something of its own.
    return key not in kind.fields or any(is_sampled_curve(values.get(key)) for values in entity.components.values())


def _read_companions(entity: Entity, anchor: str, node: Node) -> None:
    """Each component has a place of its own in the world. Make those relative, so that they follow the entity."""
    undo = rotations.inverse(entity.rotation)

    def keep(values: Values, key: str, local_key: str, local: tuple[float, ...]) -> None:
        values.pop(key, None)
        if any(rounded := [round(part, 7) + 0.0 for part in local]):
            values[local_key] = rounded

    for name, placed in PLACED.items():
        values = entity.components.get(name)
        if values is None or name == anchor or (name == MODEL and values.get("follow")):
            continue
        position, aim = (vec3(read_numbers(node, slot, "xyz", ZERO)) for slot in (placed.position, placed.rotation))
        keep(values, "position", "localPosition", rotations.rotate(undo, subtract(position, entity.position)))
        if placed.is_direction:
            keep(values, "direction", "localDirection", rotations.rotate(undo, aim))
        elif placed.rotation.keys:
            turn = rotations.compose(undo, rotations.from_euler(aim, placed.euler_order))
            keep(values, "rotation", "localRotation", plain_euler(turn, placed.euler_order))
    for name, key, local_key in GROUND_POINTS:
        if are_numbers(point := entity.components.get(name, {}).get(key), 2):
            del entity.components[name][key]
            x, _, z = rotations.rotate(undo, subtract((point[0], entity.position[1], point[1]), entity.position))
            entity.components[name][local_key] = [round(x, 7), round(z, 7)]


def _read_obstacle(entity: Entity) -> None:
    """A footprint that fits its primitive is left out, and so goes on fitting it."""
    obstacle, primitive = entity.components.get("Obstacle"), entity.components.get(PRIMITIVE)
    if obstacle is None or primitive is None:
        return
    bounds = upright_bounds(extents(primitive), entity.rotation)
    for key, extent in (("halfWidth", bounds[0]), ("halfDepth", bounds[2])):
        if near(obstacle.setdefault(key, 1), extent / 2):
            del obstacle[key]


def _read_marker(entity: Entity, kind: Kind, level_name: str) -> None:
    components = entity.components
    entity.kind = kind.name
    entity.tags = [tag for tag in entity.tags if tag != kind.name]
    primitive = components.get(PRIMITIVE)
    if kind.size_field and primitive is not None and is_centred_box(primitive):
        entity.fields[kind.size_field.name] = list(extents(primitive))
        for key in ("width", "height", "depth"):
            primitive.pop(key, None)
    values = components.get(class_name(kind.name), {})
    if kind.name == "door" and isinstance(door := values.get("targetDoor", ""), str):
        level = values.get("targetScene", "")
        if isinstance(level, str) and values.keys() & {"targetDoor", "targetScene"}:
            entity.fields["target"] = {"level": level or level_name, "entity": door} if door or level else None
            values.pop("targetDoor", None)
            values.pop("targetScene", None)
    for name in kind.fields:
        if name not in entity.fields and (key := field_key(kind.name, name)) in values:
            entity.fields[name] = values.pop(key)
    if not values:
        components.pop(class_name(kind.name), None)
    usual = usual_components(entity)
    if same_value(usual, {name: components.get(name) for name in usual}):
        for name in usual:
            del components[name]
