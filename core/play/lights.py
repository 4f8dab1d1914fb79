"""The light that a level is played in: its own lights and ambient colour, over a fill that leaves nothing black."""

import heapq
import math
from typing import NamedTuple

from ..colors import to_linear
from ..geometry.rotations import rotate, unit
from ..model.level import Entity
from ..values import Value, as_number, as_vec3
from ..vectors import ONES, Vec3, scaled
from .stage import Stage

MOST_LIGHTS = 16
_FILL_BESIDE_LIGHTS = 0.45


class Light(NamedTuple):
    position: Vec3
    reach: float
    """0 for a directional light, which is as bright everywhere."""
    color: Vec3
    """Linear: how bright it makes a white surface a metre away."""
    direction: Vec3
    cone: float
    """The cosine of half its angle."""


class Lighting(NamedTuple):
    ambient: Vec3 = ONES
    lights: tuple[Light, ...] = ()

    @classmethod
    def of(cls, stage: Stage) -> "Lighting":
        entities = (it for name, group in stage.by_kind.items() for it in group if _is_light(stage, name))
        lights = tuple(_light_of(stage, entity) for entity in entities)
        if stage.level.settings.keys().isdisjoint(("ambient_color", "ambient_strength")):
            return cls(scaled(ONES, _FILL_BESIDE_LIGHTS if lights else 1), lights)
        color, strength = as_vec3(stage.setting("ambient_color")), as_number(stage.setting("ambient_strength"))
        return cls(scaled(to_linear(color), strength), lights)

    def near(self, point: Vec3, ceiling: float) -> "Lighting":
        """Keep the directional lights and the nearest others, less those over a ceiling."""
        below = (light for light in self.lights if not light.reach or light.position[2] < ceiling)
        nearest = heapq.nsmallest(MOST_LIGHTS, below, key=lambda it: it.reach and math.dist(it.position, point))
        return Lighting(self.ambient, tuple(nearest))


def _is_light(stage: Stage, kind: str) -> bool:
    return stage.project.kind(kind).object_type == "light"


def _light_of(stage: Stage, entity: Entity) -> Light:
    def value(name: str) -> Value:
        """A project's own kind of light may lack the field."""
        return stage.project.kind("light").fields[name].or_default(stage.value(entity, name))

    is_sun = value("type") == "directional"
    power = max(as_number(value("intensity")), 0) / (math.pi if is_sun else 4 * math.pi)
    angle = {"spot": as_number(value("angle")), "area": 180}.get(str(value("type")))
    return Light(
        entity.position,
        0 if is_sun else max(as_number(value("range")), 1e-3),
        scaled(to_linear(as_vec3(value("color"))), power),
        rotate(unit(entity.rotation), (0, 0, -1)),
        -2 if angle is None else math.cos(math.radians(angle) / 2),
    )
