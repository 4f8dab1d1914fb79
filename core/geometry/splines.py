"""Points along Bézier and NURBS curves, and the handles that Blender works out by itself."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..vectors import ZERO, Vec3, add, length, lerp, scaled, subtract, vec3

_SMOOTHNESS = 2.5614
"""Blender's divisor for automatic handles, with which four points make a near circle."""
_MOST_UNEVEN = 5
"""How many times longer one automatic handle of a point may be than the other."""

_Parts = Sequence[float]


def automatic_handles(before: Vec3, after: Vec3) -> tuple[Vec3, Vec3]:
    """Return a point's smooth handles, given the steps that lead to it and away from it."""
    behind, ahead = length(before) or 1, length(after) or 1
    tangent = add(scaled(before, 1 / behind), scaled(after, 1 / ahead))
    size = length(tangent) * _SMOOTHNESS
    if size == 0:
        return ZERO, ZERO
    behind, ahead = min(behind, _MOST_UNEVEN * ahead), min(ahead, _MOST_UNEVEN * behind)
    return scaled(tangent, -behind / size), scaled(tangent, ahead / size)


def steps_around(points: Sequence[Vec3], index: int, is_closed: bool) -> tuple[Vec3, Vec3]:
    """Return the step that leads to a point, and the one that leads away. An open end has its one step twice."""
    before = subtract(points[index], points[index - 1])
    after = subtract(points[(index + 1) % len(points)], points[index])
    if not is_closed and index == 0:
        return after, after
    if not is_closed and index == len(points) - 1:
        return before, before
    return before, after


def along_bezier(controls: Sequence[Vec3], share: float) -> Vec3:
    while len(controls) > 1:
        controls = [lerp(start, end, share) for start, end in pairwise(controls)]
    return controls[0]


@dataclass(frozen=True)
class Nurbs:
    points: Sequence[Vec3]
    weights: Sequence[float]
    order: int
    is_closed: bool
    reaches_ends: bool
    has_bezier_knots: bool

    def samples(self, resolution: int) -> list[Vec3]:
        """Return points at even steps of the parameter, `resolution` for each gap between control points."""
        count, order = len(self.points), min(self.order, len(self.points))
        weighted = [(*scaled(point, weight), weight) for point, weight in zip(self.points, self.weights, strict=True)]
        if self.is_closed:
            weighted += weighted[: order - 1]
        knots = self._knots(order)
        start, end = knots[order - 1], knots[len(weighted)]
        is_uneven = self.is_closed and self.has_bezier_knots and count % (order - 1)
        if start == end or is_uneven:  # The points don't suit the knots, and Blender only joins them.
            return list(self.points)
        steps = resolution * count if self.is_closed else max(resolution * (count - 1) - 1, 1)
        places = (start + (end - start) * step / steps for step in range(steps + (not self.is_closed)))
        return [_de_boor(weighted, knots, order, place) for place in places]

    def _knots(self, order: int) -> list[int]:
        count = len(self.points)
        repeats = order - 1 if self.has_bezier_knots else 1
        if self.reaches_ends:
            opening = [0] + [1] * (order - 1) if self.is_closed else [0] * order
        else:
            opening = [0] * min(repeats, 2)
        knots = opening + [opening[-1] + 1 + step // repeats for step in range(count + order)]
        if self.is_closed:  # The gaps of the start come round again.
            knots = knots[: count + 1]
            for at in range(1, 2 * order - 1):
                knots.append(knots[count] + knots[at])
            return knots
        return knots[:count] + [knots[count]] * order if self.reaches_ends else knots[: count + order]


def _de_boor(weighted: Sequence[_Parts], knots: Sequence[int], order: int, place: float) -> Vec3:
    span = min(bisect_right(knots, place), len(weighted)) - 1
    while knots[span] == knots[span + 1]:
        span -= 1
    first = span - order + 1
    parts = list(weighted[first : span + 1])
    for depth in range(1, order):
        for at in range(order - 1, depth - 1, -1):
            low, high = knots[first + at], knots[first + at + order - depth]
            parts[at] = _between(parts[at - 1], parts[at], (place - low) / (high - low))
    *point, weight = parts[-1]
    return scaled(vec3(point), 1 / (weight or 1))


def _between(start: _Parts, end: _Parts, share: float) -> _Parts:
    return [low + (high - low) * share for low, high in zip(start, end, strict=True)]
