"""The engine's cameras, which have no transform: one orbits a point, and one stands on the ground."""

import math

from ....core.geometry.numbers import are_numbers, is_number, round_length, round_lengths
from ....core.model.level import Entity, is_ref
from ....core.parsing.expected import PAIR
from ....core.values import RawMap
from ....core.vectors import ZERO, Vec3, add, length, scaled, subtract, vec3
from ...values import MapReader
from ..editing import value_at
from ..layouts.context import Context
from ..transforms import forward, looking_along, round_angle
from .components import AIM_TAG, FIRST_PERSON, MARKER, ORBIT, PRIMITIVE

_ORBIT_FOV = round(math.degrees(0.8), 4)
_LIMITS = (("distance", "Distance", 5, 50), ("beta", "Beta", 0.1, math.pi / 2 - 0.1))
_USUAL_DISTANCE, _FARTHEST_AIM = 10, 50


def read_first_person(entity: Entity, reader: MapReader) -> None:
    x, z = reader.value("position", (0, 0), PAIR)
    yaw = reader.number("yaw", 0)
    entity.position = (x, reader.number("eyeHeight", 1.7), z)
    entity.rotation = looking_along((math.sin(yaw), 0, math.cos(yaw)))
    entity.fields["active"] = True
    for key in ("position", "eyeHeight", "yaw"):
        entity.components[FIRST_PERSON].pop(key, None)


def write_first_person(entity: Entity) -> RawMap:
    x, height, z = entity.position
    ahead = forward(entity.rotation)
    yaw = round_angle(math.atan2(ahead[0], ahead[2]))
    return entity.components[FIRST_PERSON] | {"position": [x, z], "eyeHeight": height, "yaw": yaw}


def read_orbit(entity: Entity, reader: MapReader, entities: dict[str, Entity], aims: dict[str, Vec3]) -> None:
    """Put the camera at its eye. It is the child of what it orbits, so that the two move together."""
    values = entity.components[ORBIT]
    alpha, beta = reader.number("alpha", math.pi / 2), reader.number("beta", math.pi / 3)
    distance = reader.number("distance", 15)
    for key in ("alpha", "beta", "distance"):
        values.pop(key, None)
    if (target := _target(values)) in aims:
        centre = aims[target]
        values.pop("target", None)
        values["distance"] = distance
    else:
        centre = _centre(values, entities)
        entity.parent = target if target in entities and target != entity.id else None
    outwards = (math.cos(alpha) * math.sin(beta), math.cos(beta), math.sin(alpha) * math.sin(beta))
    entity.position = add(centre, scaled(outwards, distance))
    entity.rotation = looking_along(scaled(outwards, -1))
    entity.fields = {"fov": _ORBIT_FOV, "active": True}


def aims_freely(entity: Entity) -> bool:
    """A camera with no target of the game's looks at a marker that is written with it, `distance` ahead."""
    if entity.kind != "camera" or FIRST_PERSON in entity.components:
        return False
    values = entity.components.get(ORBIT, {"distance": None})
    return "distance" in values and _target(values) is None


def aim_name(camera_id: str) -> str:
    return f"{camera_id}_Aim"


def borrowed_targets(entries: RawMap) -> set[str]:
    """Return what cameras orbit besides their own aims. An aim among these is an entity like any other."""
    borrowed = set()
    for key, entry in entries.items():
        if isinstance(orbit := value_at(entry, ("components", ORBIT)), dict):
            target, rest = orbit.get("target"), orbit.get("restTarget")
            if rest or target != aim_name(key):
                borrowed |= {name for name in (target, rest) if isinstance(name, str)}
    return borrowed


def aim_entry(entity: Entity) -> RawMap:
    point = subtract(entity.position, _arm(entity, {}))
    return {"tags": [AIM_TAG], "components": {PRIMITIVE: MARKER | {"position": round_lengths(point)}}}


def write_orbit(entity: Entity, context: Context) -> RawMap:
    values: RawMap = dict(entity.components.get(ORBIT, {}))
    x, y, z = arm = _arm(entity, context.entities)
    if aims_freely(entity):
        values = {"target": ""} | values | {"target": aim_name(entity.id)}
    values |= {
        "alpha": round_angle(math.atan2(z, x)),
        "beta": round_angle(math.atan2(math.hypot(x, z), y)),
        "distance": round_length(length(arm)),
    }
    for key, name, low, high in _LIMITS:
        for limit, default, pick in ((f"min{name}", low, min), (f"max{name}", high, max)):
            if is_number(given := values.get(limit, default)) and pick(given, values[key]) != given:
                values[limit] = values[key]
    if values["beta"] > math.pi / 2:
        values["allowBelowGround"] = True
    return values


def orbits_alike(was: Entity, entity: Entity, old: Context, context: Context) -> bool:
    """Tell whether a camera has only been carried along by its target."""
    return math.dist(_arm(was, old.entities), _arm(entity, context.entities)) < 3e-4


def _arm(entity: Entity, entities: dict[str, Entity]) -> Vec3:
    """Return the way from the point that a camera orbits to its eye."""
    values = entity.components.get(ORBIT, {})
    if not aims_freely(entity):
        return subtract(entity.position, _centre(values, entities))
    ahead, distance = forward(entity.rotation), values.get("distance")
    if not is_number(distance) or distance <= 0:
        to_ground = -entity.position[1] / ahead[1] if ahead[1] else 0
        distance = round_length(to_ground) if 1 <= to_ground <= _FARTHEST_AIM else _USUAL_DISTANCE
    return scaled(ahead, -distance)


def _target(values: RawMap) -> str | None:
    keys = ("target", "restTarget") if values.get("follow", True) else ("restTarget",)
    names = (value["entity"] if is_ref(value := values.get(key)) else value for key in keys)
    return next((name for name in names if name and isinstance(name, str)), None)


def _centre(values: RawMap, entities: dict[str, Entity]) -> Vec3:
    """Without a target the engine orbits the origin, and ignores the offset."""
    target, offset = entities.get(_target(values) or ""), values.get("targetOffset")
    if target is None or target.kind == "camera":
        return ZERO
    return add(target.position, vec3(offset) if are_numbers(offset, 3) else ZERO)
