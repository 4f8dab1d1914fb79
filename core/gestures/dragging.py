"""Turns mouse rays into snapped movement. Everything is in Blender's axes and metres.

Each game axis lies along one of Blender's, so the game's grid is Blender's too, with the step in metres.
"""

import math
from dataclasses import dataclass, replace

from ..geometry.grid import snapped
from ..geometry.rays import Ray
from ..vectors import UNIT_AXES, UP, ZERO, Vec3, add, cross, dot, normalized, scaled, subtract, vec3

_NOISE = 1e-5
_ALONG_GROUND = 0.15
"""The sine of the angle below which a view looks along the ground."""


@dataclass(frozen=True)
class Slide:
    """A point that follows the mouse along a line or in a plane, keeping the offset at which it was grabbed."""

    origin: Vec3
    direction: Vec3
    """The line's direction or the plane's normal, of unit length."""
    in_plane: bool
    grab: Vec3
    axes: tuple[Vec3, ...]
    """The directions, at right angles to each other, along which it moves in steps."""

    @classmethod
    def begin(cls, origin: Vec3, direction: Vec3, in_plane: bool, ray: Ray) -> "Slide | None":
        """A plane steps along each of the world's axes that it isn't square to."""
        direction = without_noise(direction)
        axes = tuple(axis for axis in UNIT_AXES if abs(dot(axis, direction)) < 1) if in_plane else (direction,)
        slide = cls(origin, direction, in_plane, origin, axes)
        grab = slide._under(ray)
        return grab and replace(slide, grab=grab)

    @classmethod
    def spanned_by(cls, origin: Vec3, axes: tuple[Vec3, ...], ray: Ray) -> "Slide | None":
        """Begin along one axis, or in the plane of two."""
        if len(axes) == 1:
            return cls.begin(origin, axes[0], in_plane=False, ray=ray)
        slide = cls.begin(origin, cross(*axes), in_plane=True, ray=ray)
        return slide and replace(slide, axes=tuple(map(without_noise, axes)))

    def offset(self, ray: Ray, step: float | None) -> Vec3 | None:
        """Return how far the point has moved, or None if this ray gives no sensible place.

        With a step, the point lands on the absolute grid. Along a slanted axis, which meets no grid, it goes
        a whole number of steps.
        """
        under = self._under(ray)
        if under is None:
            return None
        free, offset = subtract(under, self.grab), ZERO
        for axis in self.axes:
            distance = dot(free, axis)
            if step is not None:
                start = dot(self.origin, axis) if is_world_axis(axis) else 0.0
                distance = snapped(start + distance, step) - start
            offset = add(offset, scaled(axis, distance))
        return offset

    def _under(self, ray: Ray) -> Vec3 | None:
        if self.in_plane:
            return ray.meets_plane(self.origin, self.direction)
        along = ray.along_line(self.origin, self.direction)
        return None if along is None else add(self.origin, scaled(self.direction, along))


def without_noise(direction: Vec3) -> Vec3:
    """Return a unit direction less what 32-bit rotations add, so that a top view moves on exactly two axes."""
    return normalized(vec3(part if abs(part) > _NOISE else 0.0 for part in direction))


def is_world_axis(direction: Vec3) -> bool:
    return direction.count(0) == 2


def nearest_axis(direction: Vec3) -> Vec3:
    return max(UNIT_AXES, key=lambda axis: abs(dot(axis, direction)))


def sliding_normal(view: Vec3, up: Vec3 = UP) -> Vec3:
    """Return the plane to slide in: the ground, or in a view along the ground, the upright one most face-on."""
    ground = nearest_axis(up)
    return ground if abs(dot(ground, view)) > _ALONG_GROUND else nearest_axis(view)


def screen_axes(right: Vec3, forward: Vec3) -> tuple[Vec3, Vec3]:
    """Return the world axes that lead right and up on screen: both on the ground, unless the view is along it."""
    # An isometric view is halfway between two axes; the tilt keeps rounding from choosing.
    quarter = round(math.atan2(right[1], right[0]) / (math.pi / 2) + 0.01) % 4
    across: Vec3 = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (-1.0, 0.0, 0.0), (0.0, -1.0, 0.0))[quarter]
    if abs(forward[2]) <= _ALONG_GROUND:
        return across, UP
    return across, cross(scaled(UP, -math.copysign(1, forward[2])), across)
