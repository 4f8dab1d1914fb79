"""Where a stroke of the prop brush puts its copies, as seen from above. Points are in Blender's axes and metres."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

from ..errors import LevelError
from ..vectors import Vec3, add, lerp, scaled, subtract

MOST_COPIES = 5000
"""In one stroke."""
_MOST_DABS = _MOST_SEEDS = 4 * MOST_COPIES


def too_many() -> LevelError:
    return LevelError(f"One stroke can place up to {MOST_COPIES} copies. Make it shorter, or less dense")


class Seed(NamedTuple):
    """A place where a scatter may put a copy."""

    x: float
    y: float
    dice: Random
    """For all else that is random about that copy."""


class JitteredGrid:
    """Each square of a fixed lattice holds one seed, so the result depends on the area covered and not on the speed."""

    def __init__(self, density: float, seed: int) -> None:
        """`density` is in copies to the square metre."""
        self.side, self.seed = density**-0.5, seed
        self.sown: set[tuple[int, ...]] = set()

    def about(self, center: Vec3, radius: float) -> Iterator[Seed]:
        """Yield the seeds in a circle that no earlier circle has had."""
        if math.pi * (radius / self.side) ** 2 > MOST_COPIES or len(self.sown) > _MOST_SEEDS:
            raise too_many()
        spans = (
            range(math.floor((part - radius) / self.side), math.floor((part + radius) / self.side) + 1)
            for part in center[:2]
        )
        for square in product(*spans):
            if square not in self.sown:
                dice = Random(f"{self.seed} {square}")
                x, y = ((index + dice.random()) * self.side for index in square)
                if math.dist((x, y), center[:2]) <= radius:
                    self.sown.add(square)
                    yield Seed(round(x, 3), round(y, 3), dice)


class SpacedPoints:
    """Points that keep a distance from each other, in space or on the screen."""

    def __init__(self, spacing: float, points: Iterable[Sequence[float]] = ()) -> None:
        self.spacing = spacing
        self._cubes: dict[tuple[int, ...], list[Sequence[float]]] = defaultdict(list)
        for point in points if spacing else ():
            self.add(point)

    def add(self, point: Sequence[float]) -> None:
        self._cubes[self._cube_of(point)].append(point)

    def is_near(self, point: Sequence[float]) -> bool:
        around = product(*((index - 1, index, index + 1) for index in self._cube_of(point)))
        return any(math.dist(point, other) < self.spacing for near in around for other in self._cubes.get(near, ()))

    def admits(self, point: Sequence[float]) -> bool:
        """Take in a point, unless another is too near."""
        if self.spacing:
            if self.is_near(point):
                return False
            self.add(point)
        return True

    def _cube_of(self, point: Sequence[float]) -> tuple[int, ...]:
        return tuple(math.floor(part / self.spacing) for part in point)


def dabs(start: Vec3, end: Vec3, radius: float) -> list[Vec3]:
    """Return centres after `start`, close enough for their circles to cover the way to `end`."""
    count = max(1, math.ceil(math.dist(start, end) / radius * 3))
    if count > _MOST_DABS:
        raise too_many()
    return [lerp(start, end, (number + 1) / count) for number in range(count)]


class Post(NamedTuple):
    point: Vec3
    angle: float
    """Of the way that the row runs there, from Blender's X axis."""


def row_along(path: Sequence[Vec3], spacing: float, end_to_end: bool) -> list[Post]:
    """Return posts at even distances, the first at the path's start.

    With `end_to_end` they are the middles of pieces of that length, as many as come nearest to the path's.
    """
    legs = [(start, end) for start, end in pairwise(path) if start[:2] != end[:2]]
    if not legs:
        return [Post(path[0], 0.0)]
    if sum(math.dist(start[:2], end[:2]) for start, end in legs) / spacing > MOST_COPIES:
        raise too_many()
    start, end = legs[-1]
    beyond = spacing / 2 if end_to_end else spacing / 1000
    legs[-1] = (start, lerp(start, end, 1 + beyond / math.dist(start[:2], end[:2])))
    joints = list(_joints(legs, spacing))
    if len(joints) == 1:
        angle = _angle(joints[0], end)
        half = scaled((math.cos(angle), math.sin(angle), 0), spacing / 2 * end_to_end)
        return [Post(add(joints[0], half), angle)]
    if end_to_end:
        return [Post(lerp(one, other, 0.5), _angle(one, other)) for one, other in pairwise(joints)]
    neighbours = zip(joints, joints[:1] + joints[:-1], joints[1:] + joints[-1:], strict=True)
    return [Post(joint, _angle(before, after)) for joint, before, after in neighbours]


def _joints(legs: list[tuple[Vec3, Vec3]], spacing: float) -> Iterator[Vec3]:
    """Distances are straight ones, so that rigid pieces meet also on a bend."""
    last = legs[0][0]
    yield last
    for start, end in legs:
        (dx, dy, _), reach = subtract(end, start), math.dist(start[:2], end[:2])
        while math.dist(last[:2], end[:2]) >= spacing:
            x, y, _ = subtract(last, start)
            along, aside = (x * dx + y * dy) / reach, (x * dy - y * dx) / reach
            last = lerp(start, end, (along + math.sqrt(max(spacing**2 - aside**2, 0))) / reach)
            yield last


def _angle(start: Vec3, end: Vec3) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])
