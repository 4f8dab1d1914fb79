"""Turns mouse rays into snapped movement. Everything is in Blender's axes and metres.

Each game axis lies along one of Blender's, so the game's grid is Blender's too, with the step in metres.
"""

from dataclasses import dataclass

from .grid import snapped
from .rays import Ray
from .vectors import Vec3, add, dot, scaled, subtract, vec3

_MOVED = 1e-6


@dataclass(frozen=True)
class Slide:
    """A point that follows the mouse along a line or in a plane, keeping the offset at which it was grabbed."""

    origin: Vec3
    direction: Vec3
    """The line's direction or the plane's normal, of unit length."""
    in_plane: bool
    grab: Vec3

    @classmethod
    def begin(cls, origin: Vec3, direction: Vec3, in_plane: bool, ray: Ray) -> "Slide | None":
        grab = cls(origin, direction, in_plane, origin)._under(ray)
        return grab and cls(origin, direction, in_plane, grab)

    def offset(self, ray: Ray, step: float | None) -> Vec3 | None:
        """Return how far the point has moved, or None if this ray gives no sensible place.

        With a step, the point lands on the absolute grid on each axis that it is free to move along.
        """
        under = self._under(ray)
        if under is None:
            return None
        offset = subtract(under, self.grab)
        if step is None:
            return offset
        target = add(self.origin, offset)
        return vec3(
            snapped(target[axis], step) - self.origin[axis] if self._is_free(axis) else 0.0 for axis in range(3)
        )

    def _is_free(self, axis: int) -> bool:
        share = abs(self.direction[axis])
        return share < 1 - _MOVED if self.in_plane else share > _MOVED

    def _under(self, ray: Ray) -> Vec3 | None:
        if self.in_plane:
            return ray.meets_plane(self.origin, self.direction)
        along = ray.along_line(self.origin, self.direction)
        return None if along is None else add(self.origin, scaled(self.direction, along))


def sliding_normal(view: Vec3) -> Vec3:
    """Return the plane to slide in: the ground, or in a view along the ground, the upright one most face-on."""
    if abs(view[2]) > 0.15:
        return (0.0, 0.0, 1.0)
    return max(((1.0, 0.0, 0.0), (0.0, 1.0, 0.0)), key=lambda normal: abs(dot(normal, view)))
