"""What dragging a field's handle does to its value."""

from collections.abc import Sequence

from ..grid import snapped
from ..rays import Ray
from ..vectors import UNIT_AXES, ZERO, Vec3, add, dot, length, scaled, subtract

_EDGE_ON = 0.15
_SAME_PLACE = 1e-6


def dragged_length(start: float, travel: float, step: float | None, least: float) -> float:
    """Return a size or radius after its handle has travelled. Snapping never takes it below a step, or `least`."""
    if step is None:
        return max(start + travel, least)
    return max(snapped(start + travel, step), step if least else 0)


def nearest_axis(direction: Vec3) -> Vec3:
    return max(UNIT_AXES, key=lambda axis: abs(dot(axis, direction)))


def point_plane(up: Vec3, ray: Ray) -> Vec3:
    """Return the normal of the plane that a point slides in: its floor, or if that is edge-on, the one most face-on."""
    floor = nearest_axis(up)
    return floor if abs(dot(floor, ray.direction)) > _EDGE_ON else nearest_axis(ray.direction)


def insertion_point(points: Sequence[Vec3], index: int, stride: Vec3, origin: Vec3 = ZERO) -> Vec3:
    """Return where a new point of a path goes: between its neighbours, or a stride on from the last or the origin."""
    if index < len(points):
        return scaled(add(points[max(index - 1, 0)], points[index]), 0.5)
    if len(points) > 1 and length(heading := subtract(points[-1], points[-2])) > _SAME_PLACE:
        stride = scaled(heading, length(stride) / length(heading))
    return add(points[-1] if points else origin, stride)
