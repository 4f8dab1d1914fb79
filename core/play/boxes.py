"""What a sphere, and a line straight down, meet of turned boxes and other shapes."""

import math
from typing import NamedTuple

from ..checks.boxes import EntityBox
from ..geometry.rays import Box, Ray
from ..geometry.shapes import compass, exits
from ..geometry.space import Space
from ..vectors import UNIT_AXES, Vec3, add, scaled

BLENDER_SPACE = Space("z", "right", 1)


class Top(NamedTuple):
    height: float
    flatness: float
    """The cosine of its slope."""


def tops_of(box: EntityBox, x: float, y: float) -> list[Top]:
    """Return each place where a line straight down through a spot enters an entity's shape, highest first."""
    if box.inner:
        return [Top(-span.enter, span.facing) for span in box.inner.spans(Ray((x, y, 0), (0, 0, -1)))]
    top = _top_of_box(box, x, y)
    return [top] if top else []


def top_over(box: EntityBox, point: Vec3) -> Top | None:
    """Return the top of the part of a shape that a point is in."""
    tops = tops_of(box, *point[:2])
    return next((top for top in reversed(tops) if top.height >= point[2] - 1e-3), tops[0] if tops else None)


def _top_of_box(box: Box, x: float, y: float) -> Top | None:
    """It allows for rounding, so that nobody falls through the seam between two floors."""
    up = box.along_axes(UNIT_AXES[2])
    top, bottom = Top(math.inf, 1), -math.inf
    for start, rate, half in zip(box.to_local((x, y, 0)), up, box.half, strict=True):
        if abs(rate) > 1e-5:
            low, high = sorted(((-half - start) / rate, (half - start) / rate))
            top, bottom = min(top, Top(high, abs(rate))), max(bottom, low)
        elif abs(start) > half + 1e-4:
            return None
    return top if bottom <= top.height + 1e-4 else None


def nearest_on_slope(box: EntityBox, x: float, y: float, inset: float = 0) -> Vec3 | None:
    """Return the point of a tilted box's upper face that is nearest to a spot, as seen from above."""
    up = box.along_axes(UNIT_AXES[2])
    if box.inner or not 0.1 < abs(up[2]) < 0.9999:
        return None
    start, face = box.to_local((x, y, 0)), math.copysign(box.half[2], up[2])
    above = add(start, scaled(up, (face - start[2]) / up[2]))
    reach = (max(half - inset, 0) for half in box.half)
    u, v, _ = (min(max(part, -half), half) for part, half in zip(above, reach, strict=True))
    return box.to_world((u, v, face))


def way_out(box: EntityBox, point: Vec3, radius: float) -> Vec3:
    """Return the shortest level move that takes a sphere whose centre is inside a box clear of one of its faces."""
    if box.inner:
        return exits(box.inner, point, compass(2), radius)[0]
    moves = []
    for (x, y, _), part, half in zip(box.axes, box.to_local(point), box.half, strict=True):
        if (share := x * x + y * y) > 1e-2:
            moves.append(scaled((x, y, 0), math.copysign(half - abs(part) + radius, part) / share))
    return min(moves, key=lambda move: math.hypot(*move))
