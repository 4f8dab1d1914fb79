"""Turns mouse rays into snapped angles and scale factors. Angles are in radians, anticlockwise about their axis."""

import math
from dataclasses import dataclass

from ..geometry.grid import snapped
from ..geometry.rays import Ray
from ..geometry.rotations import Quat, about_axis, euler_solutions, rotate
from ..vectors import Vec3, add, cross, dot, length, normalized, scaled, subtract, vec3
from .dragging import Slide

_EDGE_ON = 0.25
"""The sine of the angle below which a ring is too flat on screen to be gone round."""
SMALLEST_SCALE = 0.01


@dataclass
class Dial:
    """A ring that the mouse goes round, any number of times. One that is seen edge-on is rolled like a wheel."""

    center: Vec3
    axis: Vec3
    radius: float
    spoke: Vec3
    """The direction from the centre in which it was grabbed."""
    roll: Slide | None = None
    angle: float = 0

    @classmethod
    def begin(cls, center: Vec3, axis: Vec3, radius: float, ray: Ray) -> "Dial":
        slope = dot(ray.direction, axis)
        if abs(slope) >= _EDGE_ON and (point := ray.meets_plane(center, axis)):
            return cls(center, axis, radius, normalized(subtract(point, center)))
        nearest = normalized(subtract(scaled(axis, slope), ray.direction))
        return cls(center, axis, radius, nearest, Slide.begin(center, cross(axis, nearest), in_plane=False, ray=ray))

    def follow(self, ray: Ray) -> float:
        """Return the angle turned since the grab. A ray that misses the ring's plane leaves it as it was."""
        if self.roll:
            if offset := self.roll.offset(ray, None):
                self.angle = dot(offset, self.roll.direction) / self.radius
        elif point := ray.meets_plane(self.center, self.axis):
            spoke = subtract(point, self.center)
            angle = math.atan2(dot(cross(self.spoke, spoke), self.axis), dot(self.spoke, spoke))
            self.angle += math.remainder(angle - self.angle, math.tau)
        return self.angle

    def arc(self, angle: float) -> tuple[Vec3, ...]:
        """Return points on the ring from the grab through an angle, of at most one turn."""
        angle = min(max(angle, -math.tau), math.tau)
        count = math.ceil(abs(angle) / 0.1) + 1
        turns = (about_axis(self.axis, angle * done / count) for done in range(count + 1))
        return tuple(add(self.center, scaled(rotate(turn, self.spoke), self.radius)) for turn in turns)


def twist(rotation: Quat, axis: Vec3) -> float:
    """Return how far a rotation turns about an axis: about the up axis, its heading."""
    along = dot(rotation[:3], axis)
    if math.hypot(along, rotation[3]) < 1e-4:  # Upside down, where any heading is as true as another.
        return 0.0
    return math.remainder(2 * math.atan2(along, rotation[3]), math.tau)


def snapped_turn(start: float, angle: float, step: float) -> float:
    """Return the turn nearest to `angle` that ends on a multiple of the step, so a misaligned entity aligns."""
    turn = snapped(start + angle, step) - start
    return turn if abs(turn) > 1e-5 else 0.0


def snapped_factor(start: float, factor: float, step: float | None) -> float:
    """Return the factor nearest to `factor` that takes a scale to a multiple of the step, and never to zero."""
    size = abs(start)
    if size == 0:
        return 1.0
    wanted = max(snapped(size * factor, step), step) if step else max(size * factor, min(size, SMALLEST_SCALE))
    return wanted / size if abs(wanted - size) > 1e-6 * size else 1.0


def nearest_euler(rotation: Quat, order: str, near: Vec3) -> Vec3:
    """Of all the angles that spell a rotation, return those nearest to others: 135° about Y stays just that."""
    spellings = (
        vec3(
            round(old + math.remainder(angle - old, math.tau), 9) + 0.0 for angle, old in zip(angles, near, strict=True)
        )
        for angles in euler_solutions(rotation, order)
    )
    return min(spellings, key=lambda angles: length(subtract(angles, near)))
