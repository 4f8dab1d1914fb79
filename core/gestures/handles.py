"""A field's handles: where they find room on the screen, and what dragging one does to its value."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..geometry.grid import snapped
from ..geometry.outlines import nearest_on_edge
from ..vectors import ZERO, Vec3, add, length, scaled, subtract
from .strokes import SpacedPoints

Pixel = tuple[float, float]

_TURNS = [side * math.radians(degrees) for degrees in (0, 25, 50) for side in (1, -1)][1:]
_ROW_SPACING = 1.05

_SAME_PLACE = 1e-6


@dataclass(frozen=True)
class Capsule:
    start: Pixel
    end: Pixel
    radius: float = 0

    def distance(self, pixel: Pixel) -> float:
        """Return how far a pixel is outside it."""
        return math.dist(pixel, nearest_on_edge(self.start, self.end, pixel)) - self.radius


class HandlePacker:
    """Gives out places to handles of one radius, first come, first served. Lengths are pixels."""

    def __init__(self, obstacles: Iterable[Capsule], radius: float) -> None:
        self.obstacles, self.radius = list(obstacles), radius
        self._taken = SpacedPoints(2 * radius)

    def is_blocked(self, pixel: Pixel) -> bool:
        return any(obstacle.distance(pixel) < self.radius for obstacle in self.obstacles)

    def is_taken(self, pixel: Pixel) -> bool:
        return self._taken.is_near(pixel)

    def is_free(self, pixel: Pixel) -> bool:
        return not (self.is_blocked(pixel) or self.is_taken(pixel))

    def take(self, pixel: Pixel) -> bool:
        """Take a place if it is free."""
        return not self.is_blocked(pixel) and self._taken.admits(pixel)

    def take_beside(self, pixel: Pixel, angle: float) -> Pixel:
        """Take the nearest free place from a pixel in roughly one direction."""
        places = (
            (pixel[0] + math.cos(angle + turn) * reach, pixel[1] + math.sin(angle + turn) * reach)
            for reach in itertools.count(0, self.radius / 2)
            for turn in _TURNS
        )
        return next(filter(self.take, places))

    def take_column(self, top: Pixel, rows: int, width: float) -> list[Pixel]:
        """Take places one below the other, as little left of `top` as leaves each `width` free for a label."""
        step = 2 * self.radius
        spans = range(math.ceil(width / step) + 1)
        for x in itertools.count(top[0], -self.radius / 2):
            column = [(x, top[1] - row * step * _ROW_SPACING) for row in range(rows)]
            needed = [(x - span * step, y) for _, y in column for span in spans]
            if all(map(self.is_free, needed)):
                break
        for pixel in needed:
            self._taken.add(pixel)
        return column


def dragged_length(start: float, travel: float, step: float | None, least: float) -> float:
    """Return a size or radius after its handle has travelled. Snapping never takes it below a step, or `least`."""
    if step is None:
        return max(start + travel, least)
    return max(snapped(start + travel, step), step if least else 0)


def insertion_point(points: Sequence[Vec3], index: int, stride: Vec3, origin: Vec3 = ZERO) -> Vec3:
    """Return where a new point of a path goes: between its neighbours, or a stride on from the last or the origin."""
    if index < len(points):
        return scaled(add(points[max(index - 1, 0)], points[index]), 0.5)
    if len(points) > 1 and length(heading := subtract(points[-1], points[-2])) > _SAME_PLACE:
        stride = scaled(heading, length(stride) / length(heading))
    return add(points[-1] if points else origin, stride)
