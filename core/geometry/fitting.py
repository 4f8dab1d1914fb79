"""Fits a collider to a mesh's points: the tightest box, or a slab under its slope. Z is up, and lengths are metres."""

import math
from collections.abc import Iterable, Sequence

from ..vectors import UNIT_AXES, ZERO, Vec3, add, cross, dot, normalized, scaled, subtract, vec3
from .outlines import convex_outline, edges_of
from .rays import Box

Frame = tuple[Vec3, Vec3, Vec3]
"""Three right-handed axes of unit length."""

THINNEST = 0.01
"""A flat mesh's collider is this thick."""
SLAB = 0.1
"""The thickness of a slope's collider. A thicker one would stand out behind the ramp's high end."""
_DECIMALS = 7
_WORTH_TURNING = 0.8
"""A box leaves the mesh's own axes only for one this much smaller, so that a rock's doesn't lean for a trifle."""


def tightest_frame(points: Sequence[Vec3], normals: Iterable[Vec3] = ()) -> Frame:
    """Return the axes of the smallest box that has a face across an axis or one of `normals`."""
    best, least = UNIT_AXES, _volume(points, UNIT_AXES)
    for normal in (*reversed(UNIT_AXES), *normals):
        frame = _tightest_about(points, normal)
        if (volume := _volume(points, frame)) < least * (_WORTH_TURNING if best is UNIT_AXES else 1 - 1e-6):
            best, least = frame, volume
    return _least_turned(best)


def box_between(frame: Frame, low: Vec3, high: Vec3) -> Box:
    """Return the box that spans these distances along a frame's axes. A flat one grows down, so a floor stays put."""
    center, half = ZERO, []
    for axis, start, end in zip(frame, low, high, strict=True):
        extent = max(end - start, THINNEST)
        center = add(center, scaled(axis, (start + end - axis[2] * (extent - (end - start))) / 2))
        half.append(extent / 2)
    return Box(center, frame, vec3(half))


def slope_box(points: Sequence[Vec3]) -> Box | None:
    """Return a slab whose top is the slope of a ramp or a flight of stairs, or None if nothing slopes."""
    first, second, up = _tightest_about(points, UNIT_AXES[2])
    slopes = [
        ((start[0] - end[0]) * abs(start[1] - end[1]), along, start, end)
        for along in (first, second)
        for start, end in edges_of(convex_outline(((dot(point, along), point[2]) for point in points), _DECIMALS))
    ]
    # The outline runs anticlockwise, so only edges on its upper side have a positive weight.
    weight, along, start, end = max(slopes, key=lambda slope: slope[0])
    if weight < THINNEST**2:
        return None
    start3, end3 = (add(scaled(along, run), scaled(up, rise)) for run, rise in (start, end))
    uphill = normalized(subtract(end3, start3) if start[1] < end[1] else subtract(start3, end3))
    across = normalized(cross(uphill, up))
    normal = cross(across, uphill)
    left, right = _span(points, across)
    foot, head = _span((start3, end3), uphill)
    top = dot(start3, normal)
    return box_between((across, uphill, normal), (left, foot, top - SLAB), (right, head, top))


def _tightest_about(points: Sequence[Vec3], normal: Vec3) -> Frame:
    """The smallest rectangle round a convex outline has a side along one of its edges."""
    x = normalized(cross(min(UNIT_AXES, key=lambda axis: abs(dot(axis, normal))), normal))
    y = cross(normal, x)
    outline = convex_outline(((dot(point, x), dot(point, y)) for point in points), _DECIMALS)
    flat = [(u, v, 0.0) for u, v in outline]

    def area(angle: float) -> float:
        cosine, sine = math.cos(angle), math.sin(angle)
        return round(_volume(flat, ((cosine, sine, 0), (-sine, cosine, 0))), _DECIMALS)

    angles = {math.atan2(end[1] - start[1], end[0] - start[0]) % (math.pi / 2) for start, end in edges_of(outline)}
    angle = min((0.0, *sorted(angles)), key=area)
    side = add(scaled(x, math.cos(angle)), scaled(y, math.sin(angle)))
    return (side, cross(normal, side), normal)


def _least_turned(frame: Frame) -> Frame:
    """Of the 24 ways to name a box's axes, choose the one nearest to the mesh's own."""
    directions = [scaled(axis, sign) for axis in frame for sign in (1, -1)]
    z = max(directions, key=lambda axis: round(axis[2], 5))
    x = max((axis for axis in directions if abs(dot(axis, z)) < 0.5), key=lambda axis: (round(axis[0], 5), axis[1]))
    return (x, cross(z, x), z)


def _span(points: Iterable[Vec3], axis: Vec3) -> tuple[float, float]:
    distances = [dot(point, axis) for point in points]
    return min(distances), max(distances)


def _volume(points: Sequence[Vec3], axes: Iterable[Vec3]) -> float:
    return math.prod(max(high - low, THINNEST) for low, high in (_span(points, axis) for axis in axes))
