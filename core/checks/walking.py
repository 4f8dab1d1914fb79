"""Where someone on foot can get to, over tiles and walkable colliders. The level's art is not known here."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ..geometry.rays import Ray
from ..project.sections.tiles import Tiles
from ..tiles.ground import Ground
from ..tiles.strokes import STEPS
from ..vectors import ZERO, Vec3, length, normalized, subtract, with_component
from .boxes import EntityBox
from .subjects import Subject

MOST_PLACES = 1_000_000
"""A walk gives up after this many, and then takes everything to be within reach."""

_BUCKET = 8
_MOST_BUCKETS = 256
_ROUNDING = 1e-4


class Place(NamedTuple):
    """A cell, of the size of the finest layer's, and the height at which it is stood on."""

    i: int
    j: int
    height: float


class Terrain:
    def __init__(self, subject: Subject) -> None:
        self.space = subject.level.space
        self.ground = Ground(subject.level, subject.project.section(Tiles).step)
        self.tile = min((floor.tile for floor in self.ground.floors), default=self.space.units_per_meter)
        self._boxes: dict[tuple[int, int] | None, list[tuple[EntityBox, bool]]] = defaultdict(list)
        """With whether each is walkable, by square of cells. Those too large to list in each are under None."""
        for collider in subject.of_kind("collider") if self.ground.floors else ():
            box = subject.box_of(collider)
            across, along = (range((it.start - 1) // _BUCKET, it.stop // _BUCKET + 1) for it in self.cells_of(box))
            is_huge = (across.stop - across.start) * (along.stop - along.start) > _MOST_BUCKETS
            for key in [None] if is_huge else product(across, along):
                self._boxes[key].append((box, subject.value(collider, "walkable") is True))

    def cells_of(self, box: EntityBox) -> list[range]:
        """Return the `i` and the `j` of the cells that a box reaches into."""
        middle, reach = box.entity.position, box.reach()
        spans = (
            ((middle[a] - reach[a]) / self.tile, (middle[a] + reach[a]) / self.tile) for a in self.space.ground_axes
        )
        return [
            range(math.floor(low + _ROUNDING), math.floor(max(high - _ROUNDING, low + _ROUNDING)) + 1)
            for low, high in spans
        ]

    def height_at(self, u: float, v: float, height: float) -> float | None:
        """Return the height at which someone who comes from `height` stands here, or None if they can't."""
        footing, step = self.ground.footing_near(u, v, height), self.ground.step
        tops = [
            height + step * (1 - 2 * entry)
            for box, walkable in self._boxes_near(u, v)
            if walkable and (entry := _entry(box, self._point(u, v, height + step), self._point(u, v, height - step)))
        ]
        if tops and (footing is None or max(tops) >= footing.height - _ROUNDING):
            return round(max(tops), 3)
        return footing.height if footing and footing.walkable else None

    def place_at(self, i: int, j: int, height: float) -> Place | None:
        found = self.height_at((i + 0.5) * self.tile, (j + 0.5) * self.tile, height)
        return None if found is None else Place(i, j, found)

    def place_under(self, feet: Vec3) -> Place | None:
        """Return where someone who appears at a point stands, after any fall."""
        u, v = (feet[axis] for axis in self.space.ground_axes)
        height = self.height_at(u, v, feet[self.space.up_axis])
        if height is None and (below := self.ground.footing_below(feet)):
            height = self.height_at(u, v, below.height)
        return None if height is None else Place(math.floor(u / self.tile), math.floor(v / self.tile), height)

    def is_open(self, start: Place, end: Place) -> bool:
        """Tell whether no wall lies between two neighbouring places, just above the height of a step."""
        if not self._boxes:
            return True
        knee = max(start.height, end.height) + self.ground.step
        ends = [((place.i + 0.5) * self.tile, (place.j + 0.5) * self.tile) for place in (start, end)]
        walls = (box for box, walkable in self._boxes_near(*ends[1]) if not walkable or box.is_mesh)
        return all(_entry(box, self._point(*ends[0], knee), self._point(*ends[1], knee)) is None for box in walls)

    def _boxes_near(self, u: float, v: float) -> Iterator[tuple[EntityBox, bool]]:
        if self._boxes:
            yield from self._boxes.get((int(u / self.tile // _BUCKET), int(v / self.tile // _BUCKET)), ())
            yield from self._boxes.get(None, ())

    def _point(self, u: float, v: float, height: float) -> Vec3:
        first, second = self.space.ground_axes
        return with_component(with_component(with_component(ZERO, first, u), second, v), self.space.up_axis, height)


class Walk:
    """Explores only as far as each question needs, heading for its goal, and keeps what it has seen for the next."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self._seen: set[Place] = set()
        self._frontier: list[Place] = []

    def start_at(self, place: Place) -> None:
        self._seen.add(place)
        self._frontier.append(place)

    def reaches(self, goals: set[Place]) -> bool:
        if not goals or not self._seen.isdisjoint(goals):
            return bool(goals)
        i, j, _ = min(goals)
        waiting = sorted((abs(place.i - i) + abs(place.j - j), place) for place in self._frontier)
        is_found = False
        while waiting and not is_found and len(self._seen) < MOST_PLACES:
            _, place = heapq.heappop(waiting)
            for step_i, step_j in STEPS:
                beside = self.terrain.place_at(place.i + step_i, place.j + step_j, place.height)
                if beside and beside not in self._seen and self.terrain.is_open(place, beside):
                    self._seen.add(beside)
                    heapq.heappush(waiting, (abs(beside.i - i) + abs(beside.j - j), beside))
                    is_found |= beside in goals
        self._frontier = [place for _, place in waiting]
        return is_found or bool(waiting)


def _entry(box: EntityBox, start: Vec3, end: Vec3) -> float | None:
    """Return the share of the way from `start` to `end` at which it enters a shape, or None if it doesn't."""
    way = subtract(end, start)
    distance = length(way)
    if not distance:
        return 0 if box.shape.contains(start) else None
    spans = box.shape.spans(Ray(start, normalized(way)))
    return next((max(span.enter, 0) / distance for span in spans if span.leave >= 0 and span.enter <= distance), None)
