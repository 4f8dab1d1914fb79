"""Turns an entry into an entity. What the transform and the fields say is taken out of the components."""

import math
from collections.abc import Container

from ....core import rotations
from ....core.kinds import Kind
from ....core.level import Entity, Values, same_value
from ....core.numbers import are_numbers
from ....core.project import Project
from ....core.rotations import Quat
from ....core.vectors import ZERO, Vec3, scaled, subtract, vec3
from ...values import MapReader
from ..editing import as_decimal
from ..entries import class_name
from ..losses import near
from ..transforms import looking_along, plain_euler, upright_bounds
from . import cameras
from .components import (
    EULER_ORDER,
    FIRST_PERSON,
    GROUND_POINTS,
    LIGHTS,
    LINKS,
    MODEL,
    ORBIT,
    PLACED,
    PRIMITIVE,
    SKY_LIGHT,
    anchor_of,
    extents,
    field_key,
    is_centred_box,
    model_path,
    usual_components,
)

_COUNTS = ("segments", "tessellation", "subdivisions", "shadowMapSize", "maxSimultaneousLights", "maxAlive", "count")
_INTENSITIES = {"DirectionalLight": 0.8, SKY_LIGHT: 0.3}


def read_entity(reader: MapReader, name: str, level_name: str, project: Project) -> Entity:
    """An orbiting camera is left at the origin, until its target has been read."""
    parts = reader.map("components")
    components = {component: dict(parts.values(component)) for component in parts.data}
    entity = Entity(name, "prop", name, tags=reader.texts("tags"), components=components)
    entity.extras = reader.others(frozenset(("tags", "components")))
    anchor = anchor_of(components)
    _read_place(entity, anchor, parts)
    _read_companions(entity, anchor, parts)
    for component, key in LINKS:
        if isinstance(target := components.get(component, {}).get(key), str) and target:
            components[component][key] = {"level": level_name, "entity": target}
    if anchor in LIGHTS:
        _read_light(entity, anchor, parts.map(anchor))
    elif anchor in (ORBIT, FIRST_PERSON):
        entity.kind = "camera"
    elif anchor in (PRIMITIVE, MODEL):
        _read_obstacle(entity)
        if tag := next((tag for tag in entity.tags if _is_marker_kind(tag, project)), None):
            _read_marker(entity, project.kinds[tag], level_name)
    source = components.get(MODEL, {}).get("src")
    if isinstance(source, str) and (model := model_path(source)) and "model" in project.kind(entity.kind).fields:
        entity.fields["model"] = model
        del components[MODEL]["src"]
    for component, values in components.items():
        typed = ("size",) if component in ("Pool", "EntityPool") else project.component(component).fields
        components[component] = _with_decimals(values, typed)
    return entity


def _with_decimals(values: Values, defined: Container[str] = ()) -> Values:
    """JavaScript has one type of number, so any that isn't known as a count may be given a fraction."""
    return values | {
        key: _with_decimals(value) if isinstance(value, dict) else as_decimal(value)
        for key, value in values.items()
        if key not in _COUNTS and key not in defined
    }


def vector(reader: MapReader, key: str, default: Vec3) -> Vec3:
    if isinstance(reader.data.get(key), dict):
        parts = reader.map(key)
        return vec3(parts.number(axis, 0) for axis in "xyz")
    return reader.vector(key, default)


def _is_marker_kind(tag: str, project: Project) -> bool:
    return tag != "prop" and tag in project.kinds and not project.kinds[tag].aimed


def _rotation(reader: MapReader) -> Quat:
    return rotations.from_euler(vector(reader, "rotation", ZERO), EULER_ORDER)


def _direction(reader: MapReader, default: Vec3) -> Vec3:
    wanted = "a direction: three numbers, not all 0"
    return vec3(reader.value("direction", default, lambda value: are_numbers(value, 3) and any(value), wanted))


def _read_place(entity: Entity, anchor: str | None, parts: MapReader) -> None:
    if anchor is None:
        return
    reader, values = parts.map(anchor), entity.components[anchor]
    if anchor == FIRST_PERSON:
        cameras.read_first_person(entity, reader)
    elif anchor == SKY_LIGHT:
        entity.rotation = looking_along(scaled(_direction(reader, (0, 1, 0)), -1))
        values.pop("direction", None)
    elif anchor == "Obstacle":
        x, z = reader.value("center", (0, 0), lambda value: are_numbers(value, 2), "two numbers")
        entity.position = (x, 0, z)
        values.pop("center", None)
    elif anchor == "Movement":
        entity.position = vector(reader, "position", (0, reader.number("feetOffset", 1), 0))
        values.pop("position", None)
    elif placed := PLACED.get(anchor):
        entity.position = vector(reader, "position", placed.position)
        values.pop("position", None)
        if placed.turns:
            entity.rotation = _rotation(reader)
            values.pop("rotation", None)
        elif placed.direction:
            entity.rotation = looking_along(_direction(reader, placed.direction))
            values.pop("direction", None)
        if anchor == MODEL:
            entity.scale = vec3([reader.number("scale", 1)] * 3)
            values.pop("scale", None)


def _read_companions(entity: Entity, anchor: str | None, parts: MapReader) -> None:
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
        reader = parts.map(name)
        offset = subtract(vector(reader, "position", placed.position), entity.position)
        keep(values, "position", "localPosition", rotations.rotate(undo, offset))
        if placed.turns:
            turn = plain_euler(rotations.compose(undo, _rotation(reader)), EULER_ORDER)
            keep(values, "rotation", "localRotation", turn)
        elif placed.direction:
            keep(values, "direction", "localDirection", rotations.rotate(undo, _direction(reader, placed.direction)))
    for name, key, local_key in GROUND_POINTS:
        if are_numbers(point := entity.components.get(name, {}).get(key), 2):
            del entity.components[name][key]
            x, _, z = rotations.rotate(undo, subtract((point[0], entity.position[1], point[1]), entity.position))
            entity.components[name][local_key] = [round(x, 7), round(z, 7)]


def _read_light(entity: Entity, component: str, reader: MapReader) -> None:
    values = entity.components[component]
    entity.kind = "light"
    entity.fields = {
        "type": LIGHTS[component],
        "color": list(reader.vector("diffuse", (1, 1, 1))),
        "intensity": reader.number("intensity", _INTENSITIES.get(component, 1)),
    }
    taken = ["diffuse", "intensity"]
    if LIGHTS[component] != "directional":
        entity.fields["range"] = reader.number("range", 10)
        taken.append("range")
    if component == "SpotLight":
        entity.fields["angle"] = round(math.degrees(reader.number("angle", math.pi / 3)), 4)
        taken.append("angle")
    for key in taken:
        values.pop(key, None)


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
