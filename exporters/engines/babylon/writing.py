"""Turns an entity into an entry."""

import math

from ....core import rotations
from ....core.level import Entity, Values, is_ref
from ....core.numbers import are_numbers, is_number, round_lengths
from ....core.rotations import Quat
from ....core.vectors import ZERO, Vec3, add, multiply, scaled, vec3
from ..context import Context
from ..editing import with_extras
from ..entries import class_name
from ..transforms import forward, plain_euler, round_angle, scaled_length, upright_bounds
from . import cameras, variants
from .components import (
    EULER_ORDER,
    FIRST_PERSON,
    GROUND_POINTS,
    LIGHTS,
    LINKS,
    MARKER,
    MODEL,
    ORBIT,
    PLACED,
    PRIMITIVE,
    SKY_LIGHT,
    anchor_of,
    baked,
    extents,
    field_key,
    is_centred_box,
    model_url,
    shape_of,
    usual_components,
)

Components = dict[str, Values]

_LIGHT_COMPONENTS = {"point": "PointLight", "spot": "SpotLight", "directional": "DirectionalLight"}


def write_entity(entity: Entity, context: Context) -> Values:
    components = {name: dict(values) for name, values in entity.components.items()}
    kind, tags = context.kind(entity), entity.tags
    if entity.fields.get("model"):
        components[MODEL] = {"src": ""} | components.get(MODEL, {}) | {"src": _model_url(entity, context)}
    if kind.object_type == "light":
        anchor: str | None = _write_light(entity, components, context)
    elif kind.object_type == "camera":
        anchor = FIRST_PERSON if FIRST_PERSON in components else ORBIT
        write = cameras.write_orbit if anchor == ORBIT else cameras.write_first_person
        components[anchor] = write(entity, context)
    else:
        if entity.kind != "prop":
            tags = [entity.kind, *(tag for tag in tags if tag != entity.kind)]
            components = _as_marker(entity, components, context)
        components = components or {PRIMITIVE: dict(MARKER)}
        anchor = anchor_of(components)
    _write_place(entity, anchor, components, context)
    _write_companions(entity, anchor, components)
    _write_bodies(entity, components)
    for component, key in LINKS:
        values = components.get(component, {})
        if is_ref(target := values.get(key, "")):
            values[key] = target["entity"]
        elif target is None:
            del values[key]
    return with_extras(({"tags": tags} if tags else {}) | {"components": components}, entity.extras)


def _model_url(entity: Entity, context: Context) -> str:
    path = context.value(entity, "model", "")
    if not path.lower().endswith((".glb", ".gltf")):
        context.note(entity, "model: the engine loads only .glb and .gltf files")
    return model_url(str(path))


def _write_light(entity: Entity, components: Components, context: Context) -> str:
    type = context.value(entity, "type", "point")
    old = next((name for name in LIGHTS if name in components), "")
    name = old if LIGHTS.get(old) == type else _LIGHT_COMPONENTS.get(type, "PointLight")
    values = components.pop(old, {}) if old != name else components[name]
    values |= {"intensity": context.value(entity, "intensity"), "diffuse": context.value(entity, "color")}
    if LIGHTS[name] != "directional":
        values["range"] = context.value(entity, "range")
    if name == "SpotLight":
        values["angle"] = round_angle(math.radians(context.value(entity, "angle")))
    components[name] = values
    return name


def _as_marker(entity: Entity, components: Components, context: Context) -> Components:
    """Doors and the like are a tag, an invisible box and a component of the game's own."""
    kind = context.kind(entity)
    if PRIMITIVE not in components and MODEL not in components:
        components = {name: dict(values) for name, values in usual_components(entity).items()} | components
    fields = {name: value for name, value in entity.fields.items() if name in kind.fields and name != "model"}
    if (size := kind.size_field) and PRIMITIVE in components:
        fields.pop(size.name, None)
        if is_centred_box(components[PRIMITIVE]):
            components[PRIMITIVE] |= zip(("width", "height", "depth"), context.value(entity, size.name), strict=True)
    values = {}
    if entity.kind == "door" and (is_ref(target := fields.get("target", "")) or target is None):
        del fields["target"]
        values = {"targetScene": target["level"] if target else "", "targetDoor": target["entity"] if target else ""}
    if values := values | {field_key(entity.kind, name): value for name, value in fields.items()}:
        components[class_name(entity.kind)] = components.get(class_name(entity.kind), {}) | values
    return components


def _euler(rotation: Quat) -> list[float]:
    return [round_angle(angle) for angle in plain_euler(rotation, EULER_ORDER)]


def _write_place(entity: Entity, anchor: str | None, components: Components, context: Context) -> None:
    values = components.get(anchor or "", {})
    if anchor == SKY_LIGHT:
        values["direction"] = round_lengths(scaled(forward(entity.rotation), -1))
    elif anchor == "Obstacle":
        values["center"] = [entity.position[0], entity.position[2]]
    elif anchor == "Movement":
        values["position"] = list(entity.position)
    elif anchor and (placed := PLACED.get(anchor)):
        if anchor == PRIMITIVE:
            scaled_values, is_exact = baked(values, entity.scale)
            values |= scaled_values
            if not is_exact:
                context.note(entity, f"scale: a {shape_of(values)} can't be stretched so. The largest factor was taken")
        values["position"] = list(entity.position)
        if placed.turns and any(angles := _euler(entity.rotation)):
            values["rotation"] = angles
        elif placed.direction:
            values["direction"] = round_lengths(forward(entity.rotation))
        # The look goes last, as in the engine's templates, so that a first position needs no comma on the line above.
        values |= {key: values.pop(key) for key in ("color", "material", "skin") if key in values}
    if MODEL in components:
        _write_model_scale(entity, components[MODEL], context, is_anchor=anchor == MODEL)


def _write_model_scale(entity: Entity, values: Values, context: Context, *, is_anchor: bool) -> None:
    own = 1 if is_anchor else values.get("scale", 1)
    if max(entity.scale) - min(entity.scale) > 1e-4:
        values["src"] = variants.stretched(entity, values.get("src", ""), context)
    elif is_number(own) and entity.scale[0] != 1:
        values["scale"] = entity.scale[0] if own == 1 else round(own * entity.scale[0], 6)


def _write_companions(entity: Entity, anchor: str | None, components: Components) -> None:
    rotation = rotations.unit(entity.rotation)

    def local(values: Values, key: str) -> Vec3:
        return vec3(value) if are_numbers(value := values.pop(key, None), 3) else ZERO

    def in_world(offset: Vec3) -> list[float]:
        return round_lengths(add(entity.position, rotations.rotate(rotation, multiply(offset, entity.scale))))

    for name, placed in PLACED.items():
        values = components.get(name)
        if values is None or name == anchor or (name == MODEL and values.get("follow")):
            continue
        values["position"] = in_world(local(values, "localPosition"))
        if placed.turns:
            turn = rotations.from_euler(local(values, "localRotation"), EULER_ORDER)
            values["rotation"] = _euler(rotations.compose(rotation, turn))
        elif any(direction := local(values, "localDirection")):
            values["direction"] = round_lengths(rotations.rotate(rotation, direction))
    for name, key, local_key in GROUND_POINTS:
        if are_numbers(point := components.get(name, {}).pop(local_key, None), 2):
            components[name][key] = in_world((point[0], 0, point[1]))[::2]


def _write_bodies(entity: Entity, components: Components) -> None:
    """Physics would default to a falling sphere, and an Obstacle never takes its primitive's size by itself."""
    primitive = components.get(PRIMITIVE)
    if primitive is None:
        return
    if (physics := components.get("Physics")) is not None and not physics.keys() >= {"shapeType", "motionType"}:
        physics.setdefault("shapeType", shape if (shape := shape_of(primitive)) in ("sphere", "capsule") else "box")
        physics.setdefault("motionType", "dynamic" if physics.get("mass") else "static")
    if (obstacle := components.get("Obstacle")) is not None:
        width, _, depth = upright_bounds(extents(primitive), entity.rotation)
        obstacle.setdefault("halfWidth", scaled_length(width, 0.5))
        obstacle.setdefault("halfDepth", scaled_length(depth, 0.5))
