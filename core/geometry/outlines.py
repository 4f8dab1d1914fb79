"""Closed outlines in a plane: the convex one of some points, and what lies in or crosses any."""

import itertools
import math
from collections.abc import Iterable, Sequence

Point = tuple[float, float]

_TOUCHING = 1e-6
_SAME_CORNER = 1e-4


def convex_outline(points: Iterable[Point], decimals: int) -> list[Point]:
    """Return the corners anticlockwise, rounded. Points that 32-bit noise lifts off an edge don't split it."""
    ordered = sorted({(round(u, decimals), round(v, decimals)) for u, v in points})
    outline = _lower_side(ordered) + _lower_side(reversed(ordered)) or ordered
    for point in list(outline):
        index = outline.index(point)
        if len(outline) > 3 and not _turns_left(outline[index - 1], point, outline[(index + 1) % len(outline)], 1e-5):
            del outline[index]
    return outline


def edges_of(outline: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(itertools.pairwise((*outline, outline[0])))


def bounds_of(outline: Sequence[Point]) -> tuple[Point, Point]:
    us, vs = zip(*outline, strict=True)
    return (min(us), min(vs)), (max(us), max(vs))


def centered(outline: Sequence[Point]) -> tuple[Point, tuple[Point, ...]]:
    """Return the middle of an outline's bounds, and its corners from there."""
    u, v = _between(*bounds_of(outline), 0.5)
    return (u, v), tuple((a - u, b - v) for a, b in outline)


def without_repeats(outline: Sequence[Point]) -> list[Point]:
    return [a for a, b in edges_of(outline) if math.dist(a, b) > _SAME_CORNER]


def crossings(outline: Sequence[Point], start: Point, heading: Point) -> list[tuple[float, float]]:
    """Return where a whole line crosses an outline, in order and in lengths of `heading`, each with how squarely."""
    found, ahead = [], (start[0] + heading[0], start[1] + heading[1])
    sides = [_turn(start, ahead, corner) for corner in outline]
    for (a, b), side_a, side_b in zip(edges_of(outline), sides, sides[1:] + sides[:1], strict=True):
        if (side_a > 0) != (side_b > 0):
            u, v = _between(a, b, side_a / (side_a - side_b))
            along = ((u - start[0]) * heading[0] + (v - start[1]) * heading[1]) / math.hypot(*heading) ** 2
            found.append((along, abs(side_a - side_b) / math.dist(a, b)))
    return sorted(found)


def is_inside(outline: Sequence[Point], point: Point) -> bool:
    return sum(along > 0 for along, _ in crossings(outline, point, (1, 0))) % 2 == 1


def nearest_on_outline(outline: Sequence[Point], point: Point) -> Point:
    return min((nearest_on_edge(a, b, point) for a, b in edges_of(outline)), key=lambda it: math.dist(it, point))


def fault_of(outline: Sequence[Point]) -> str | None:
    """Say what keeps an outline from being a simple polygon. A corner that is given twice in a row is no fault."""
    edges = [(a, b) for a, b in edges_of(outline) if a != b]
    # From left to right, so that only edges above or below each other are compared.
    ordered = sorted((min(a[0], b[0]), max(a[0], b[0]), index) for index, (a, b) in enumerate(edges))
    for place, (_, right, first) in enumerate(ordered):
        for left, _, second in ordered[place + 1 :]:
            if left > right + _TOUCHING:
                break
            if 1 < abs(second - first) < len(edges) - 1 and _meet(*edges[first], *edges[second]):
                return "crosses itself"
    return None if abs(sum(_turn(outline[0], a, b) for a, b in edges)) > _TOUCHING else "has no area"


def _meet(a: Point, b: Point, c: Point, d: Point) -> bool:
    if _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0:
        return True
    ends = ((a, b, c), (a, b, d), (c, d, a), (c, d, b))
    return any(math.dist(nearest_on_edge(start, end, point), point) < _TOUCHING for start, end, point in ends)


def nearest_on_edge(a: Point, b: Point, point: Point) -> Point:
    along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])
    return _between(a, b, min(max(along / (math.dist(a, b) ** 2 or 1), 0), 1))


def _between(a: Point, b: Point, share: float) -> Point:
    return (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)


def _lower_side(ordered: Iterable[Point]) -> list[Point]:
    kept: list[Point] = []
    for point in ordered:
        while len(kept) > 1 and not _turns_left(kept[-2], kept[-1], point):
            kept.pop()
        kept.append(point)
    return kept[:-1]


def _turns_left(a: Point, b: Point, c: Point, margin: float = 0) -> bool:
    return _turn(a, b, c) > margin * math.dist(a, c)


def _turn(a: Point, b: Point, c: Point) -> float:
    """Return twice the triangle's area, which is below zero if it runs clockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
