"""Spells rotations and sizes as engines want them."""

import math

from ...core.geometry import rotations
from ...core.geometry.numbers import round_length
from ...core.geometry.rays import Box
from ...core.geometry.rotations import Quat
from ...core.vectors import ZERO, Vec3, add, vec3

_ANGLE_DECIMALS = 5


def round_angle(radians: float) -> float:
    return round(radians, _ANGLE_DECIMALS) + 0.0


def plain_euler(rotation: Quat, order: str) -> Vec3:
    """Of the two triples that spell a rotation, return the smaller, so that a turn about one axis looks like one."""
    return min(rotations.euler_solutions(rotation, order), key=lambda angles: round(sum(map(abs, angles)), 4))


def nearest_euler(rotation: Quat, order: str, old: Vec3) -> Vec3:
    """Return the angles that spell a rotation with the least change to the old ones."""
    solutions = [*rotations.euler_solutions(rotation, order)]
    # At gimbal lock the first and the last angle share one turn, so either may stay as it was.
    first, middle, last = map("XYZ".index, order)
    if abs(math.cos(solutions[0][middle])) < 1e-5:
        for kept, other in ((last, first), (first, last)):
            for sign in (1, -1):
                angles = list(solutions[0])
                angles[other] += sign * (old[kept] - angles[kept])
                angles[kept] = old[kept]
                turn = rotations.compose(rotations.inverse(rotations.from_euler(vec3(angles), order)), rotation)
                solutions += [vec3(angles)] * (math.hypot(*turn[:3]) < 1e-5)
    steps = [[math.remainder(new - was, math.tau) for new, was in zip(it, old, strict=True)] for it in solutions]
    return add(old, vec3(min(steps, key=lambda step: round(sum(map(abs, step)), 4))))


def forward(rotation: Quat) -> Vec3:
    """Return the way that a camera or light points in a right-handed space."""
    return rotations.rotate(rotations.unit(rotation), (0, 0, -1))


def looking_along(direction: Vec3) -> Quat:
    """Invert `forward`, with Y up."""
    x, y, z = direction
    yaw = math.atan2(-x, -z) if x or z else 0
    return rotations.from_euler((math.atan2(y, math.hypot(x, z)), yaw, 0))


def scaled_length(length: float, factor: float) -> float:
    """Bake a scale into a length. An unscaled one keeps all its digits."""
    return length if abs(factor) == 1 else round_length(length * abs(factor))


def scaled_size(size: Vec3, scale: Vec3) -> Vec3:
    return vec3(map(scaled_length, size, scale))


def upright_bounds(size: Vec3, rotation: Quat) -> Vec3:
    """Return the size of the unturned box that encloses a turned one."""
    if not any(rotation[:3]):
        return size
    return vec3(round_length(2 * reach) for reach in Box.turned(ZERO, rotation, size).reach())
