"""Three-component vectors as plain tuples."""

import math
from collections.abc import Iterable

Vec3 = tuple[float, float, float]

ZERO: Vec3 = (0.0, 0.0, 0.0)
ONES: Vec3 = (1.0, 1.0, 1.0)
UNIT_AXES: tuple[Vec3, Vec3, Vec3] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
UP: Vec3 = (0.0, 0.0, 1.0)
DOWN: Vec3 = (0.0, 0.0, -1.0)
"""In Blender's axes."""


def vec3(values: Iterable[float]) -> Vec3:
    x, y, z = values
    return (x, y, z)


def add(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def subtract(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def multiply(a: Vec3, b: Vec3) -> Vec3:
    return (a[0] * b[0], a[1] * b[1], a[2] * b[2])


def scaled(vector: Vec3, factor: float) -> Vec3:
    return (vector[0] * factor, vector[1] * factor, vector[2] * factor)


def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec3, b: Vec3) -> Vec3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def length(vector: Vec3) -> float:
    return math.hypot(*vector)


def normalized(vector: Vec3) -> Vec3:
    """Return the vector at unit length. The zero vector stays zero."""
    return scaled(vector, 1 / (length(vector) or 1))


def rounded(vector: Iterable[float], decimals: int) -> Vec3:
    """No part is left as -0."""
    return vec3(round(part, decimals) + 0.0 for part in vector)


def lerp(start: Vec3, end: Vec3, share: float) -> Vec3:
    return add(start, scaled(subtract(end, start), share))


def with_component(vector: Vec3, axis: int, value: float) -> Vec3:
    return vec3(value if index == axis else old for index, old in enumerate(vector))
