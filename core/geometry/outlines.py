"""The convex outline of points in a plane."""

import math
from collections.abc import Iterable

Point = tuple[float, float]


def convex_outline(points: Iterable[Point], decimals: int) -> list[Point]:
    """Return the corners anticlockwise, rounded. Points that 32-bit noise lifts off an edge don't split it."""
    ordered = sorted({(round(u, decimals), round(v, decimals)) for u, v in points})
    outline = _lower_side(ordered) + _lower_side(reversed(ordered)) or ordered
    for point in list(outline):
        index = outline.index(point)
        if len(outline) > 3 and not _turns_left(outline[index - 1], point, outline[(index + 1) % len(outline)], 1e-5):
            del outline[index]
    return outline


def _lower_side(ordered: Iterable[Point]) -> list[Point]:
    kept: list[Point] = []
    for point in ordered:
        while len(kept) > 1 and not _turns_left(kept[-2], kept[-1], point):
            kept.pop()
        kept.append(point)
    return kept[:-1]


def _turns_left(a: Point, b: Point, c: Point, margin: float = 0) -> bool:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) > margin * math.dist(a, c)
