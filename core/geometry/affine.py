"""Affine transforms, for hierarchies in which a position, a rotation and a scale are not enough."""

import math
from typing import NamedTuple

from ..vectors import UNIT_AXES, ZERO, Vec3, add, cross, dot, length, normalized, scaled, subtract, vec3
from . import rotations
from .rotations import Quat


class Affine(NamedTuple):
    """The images of the three axes, and of the origin."""

    x: Vec3 = UNIT_AXES[0]
    y: Vec3 = UNIT_AXES[1]
    z: Vec3 = UNIT_AXES[2]
    origin: Vec3 = ZERO

    @classmethod
    def of(cls, position: Vec3, rotation: Quat, scale: Vec3) -> "Affine":
        x, y, z = map(scaled, rotations.axes_of(rotation), scale)
        return cls(x, y, z, position)

    @property
    def axes(self) -> tuple[Vec3, Vec3, Vec3]:
        return (self.x, self.y, self.z)

    def vector(self, vector: Vec3) -> Vec3:
        (a, b, c), x, y, z = vector, self.x, self.y, self.z
        return (a * x[0] + b * y[0] + c * z[0], a * x[1] + b * y[1] + c * z[1], a * x[2] + b * y[2] + c * z[2])

    def point(self, point: Vec3) -> Vec3:
        return add(self.origin, self.vector(point))

    def after(self, inner: "Affine") -> "Affine":
        return Affine(self.vector(inner.x), self.vector(inner.y), self.vector(inner.z), self.point(inner.origin))

    def inverse(self) -> "Affine | None":
        rows = (cross(self.y, self.z), cross(self.z, self.x), cross(self.x, self.y))
        volume = dot(self.x, rows[0])
        if not volume or not math.isfinite(1 / volume):
            return None
        x, y, z = (vec3(row[axis] / volume for row in rows) for axis in range(3))
        return Affine(x, y, z, scaled(Affine(x, y, z).vector(self.origin), -1))

    def shear(self) -> float:
        """Return the cosine of the angle between two axes that is farthest from a right one."""
        x, y, z = map(normalized, self.axes)
        return max(abs(dot(x, y)), abs(dot(y, z)), abs(dot(z, x)))

    def rotation_and_scale(self, signs: Vec3 = (1, 1, 1)) -> tuple[Quat, Vec3]:
        """Split the axes, leaving out any shear. The scale has the given `signs` unless that would mirror it."""
        flips = [math.copysign(1, sign) for sign in signs]
        if dot(self.x, cross(self.y, self.z)) * math.prod(flips) < 0:
            flips[0] *= -1
        x, y, z = (scaled(axis, flip) for axis, flip in zip(self.axes, flips, strict=True))
        # An axis of no length points wherever the other two leave room.
        x = normalized(x if any(x) else cross(y, z))
        y = y if any(y) else cross(z, x)
        y = normalized(subtract(y, scaled(x, dot(x, y))))
        turn = rotations.from_axes(x, y, cross(x, y)) if any(x) and any(y) else rotations.IDENTITY
        return turn, vec3(length(axis) * flip for axis, flip in zip(self.axes, flips, strict=True))
