"""Rotations as quaternions in the level file's order, (x, y, z, w). Angles are in radians."""

import math
from collections.abc import Iterable

from ..vectors import UNIT_AXES, Vec3, add, cross, dot, scaled, vec3

Quat = tuple[float, float, float, float]

IDENTITY: Quat = (0.0, 0.0, 0.0, 1.0)
EULER_ORDERS = ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")


def quat(values: Iterable[float]) -> Quat:
    x, y, z, w = values
    return (x, y, z, w)


def unit(rotation: Quat) -> Quat:
    norm = math.hypot(*rotation)
    return quat(part / norm for part in rotation)


def axes_of(rotation: Quat) -> tuple[Vec3, Vec3, Vec3]:
    """Return where a rotation of any length takes X, Y and Z."""
    if rotation == IDENTITY:
        return UNIT_AXES
    x, y, z, w = rotation
    k = 2 / (x * x + y * y + z * z + w * w)
    return (
        (1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)),
        (k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)),
        (k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)),
    )


def from_axes(x: Vec3, y: Vec3, z: Vec3) -> Quat:
    """Invert `axes_of`."""
    rows = multiples_of(x, y, z)
    return unit(rows[max(range(4), key=lambda part: rows[part][part])])


def multiples_of(x: Vec3, y: Vec3, z: Vec3) -> tuple[Quat, Quat, Quat, Quat]:
    """Return the rotation that has these axes, times each of its own parts. The largest is the most exact."""
    return (
        (1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]),
        (x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]),
        (z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]),
        (y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]),
    )


def about_axis(axis: Vec3, angle: float) -> Quat:
    return (*scaled(axis, math.sin(angle / 2)), math.cos(angle / 2))


def compose(second: Quat, first: Quat) -> Quat:
    """Return the rotation that applies `first` and then `second`."""
    ax, ay, az, aw = second
    bx, by, bz, bw = first
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def inverse(rotation: Quat) -> Quat:
    x, y, z, w = rotation
    return (-x, -y, -z, w)


def rotate(rotation: Quat, vector: Vec3) -> Vec3:
    axis = rotation[:3]
    twice = scaled(cross(axis, vector), 2)
    return add(add(vector, scaled(twice, rotation[3])), cross(axis, twice))


def from_euler(angles: Vec3, order: str = "XYZ") -> Quat:
    """`angles` are about X, Y and Z. `order` names the axes first to last, as Blender does."""
    rotation = IDENTITY
    for axis in map("XYZ".index, order):
        rotation = compose(about_axis(UNIT_AXES[axis], angles[axis]), rotation)
    return rotation


def to_euler(rotation: Quat, order: str = "XYZ") -> Vec3:
    """Invert `from_euler`, keeping full precision at gimbal lock, where mathutils loses three digits."""
    x, y, z, w = rotation = unit(rotation)
    if x == y == 0 and order == "XYZ":  # Most things only turn about the vertical.
        return (0.0, 0.0, math.atan2(2 * w * z, 1 - 2 * z * z) + 0.0)
    first, middle, last = map("XYZ".index, order)
    # The first turn leaves its own axis alone, so that axis's image gives the other two angles.
    image = rotate(rotation, UNIT_AXES[first])
    parity = dot(cross(UNIT_AXES[first], UNIT_AXES[middle]), UNIT_AXES[last])
    reach = math.hypot(image[first], image[middle])
    angles = [0.0, 0.0, 0.0]
    angles[middle] = math.atan2(-parity * image[last], reach)
    angles[last] = math.atan2(parity * image[middle], image[first]) if reach > 1e-9 else 0.0
    rest = compose(inverse(from_euler(vec3(angles), order)), rotation)
    angles[first] = math.remainder(2 * math.atan2(rest[first], rest[3]), math.tau)
    return vec3(angle + 0.0 for angle in angles)


def euler_solutions(rotation: Quat, order: str) -> tuple[Vec3, Vec3]:
    """Return both sets of angles that spell a rotation, each angle within half a turn."""
    first, middle = to_euler(rotation, order), "XYZ".index(order[1])
    flipped = (math.pi - angle if axis == middle else angle + math.pi for axis, angle in enumerate(first))
    return first, vec3(math.remainder(angle, math.tau) for angle in flipped)
