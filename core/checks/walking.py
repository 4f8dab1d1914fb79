"""Where someone on foot can get to, over the shapes of tiles and walkable colliders. The art is not known here."""

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from ..geometry.rays import Ray
from ..project.sections.player import Player
from ..tiles.strokes import STEPS
from ..vectors import Vec3, length, normalized, subtract
from .boxes import BoxHash, EntityBox
from .plots import Plot, Point, patch_around, points_across
from .subjects import Subject
from .tile_solids import TileSolids

MOST_PLACES = 1_000_000
"""A walk gives up after this many, and then takes everything to be within reach."""

_ROUNDING = 1e-4


class Place(NamedTuple):
    """A cell, of the size of the finest layer's, and the height at which it is stood on."""

    i: int
    j: int
    height: float
    patch: int = -1
    """Where walls or stairs divide the cell, the number of the part that is meant. It has its own heights."""


class Terrain:
    def __init__(self, subject: Subject) -> None:
        self.space = subject.level.space
        self._solids = TileSolids(subject.level, subject.project, subject.game.read_model)
        self.ground, self._radius = self._solids.ground, subject.project.section(Player).radius
        self.tile = min((floor.tile for floor in self.ground.floors), default=self.space.units_per_meter)
        self._across = points_across(self.tile, self._radius)
        self._plots: dict[tuple[int, int], Plot | None] = {}
        self._layouts: dict[tuple[int, int], int] = {}
        self._layout_numbers: dict[object, int] = {}
        self._patches: list[set[Point]] = []
        self._patch_of: dict[tuple[int, Point], int] = {}
        """By the layout of a cell. Most cells are like others, and are explored once for all."""
        self._crossings: dict[object, set[tuple[float, int]]] = {}
        floors, walls = [], []
        for collider in subject.of_kind("collider") if self.ground.floors else ():
            box, is_walkable = subject.box_of(collider), subject.value(collider, "walkable") is True
            if is_walkable:
                floors.append(box)
            if box.is_mesh or not is_walkable:
                walls.append(box)
        half_a_cell = self.tile * (0.5 + _ROUNDING)
        self._floors, self._walls = BoxHash(floors, self.space, half_a_cell), BoxHash(walls, self.space, half_a_cell)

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
        flat = self._flat_height_at(u, v, height)
        if (plot := self._plot_at(math.floor(u / self.tile), math.floor(v / self.tile))) is None:
            return flat
        units = self.space.units_per_meter
        x, y, z = self.space.point_to_blender(self.space.ground_point(u, v, height))
        tops = [round(top * units, 3) for top in plot.tops_near((x, y, z))]
        top = max(tops if flat is None else [flat, *tops], default=None)
        if top is None or plot.blocks((x, y, top / units)):
            return None
        step = plot.step_at(top / units) * units
        is_climbing = step > self.ground.step + _ROUNDING and top != flat
        return None if is_climbing and self.ground.is_covered(u, v, top, 2 * step, step) else top

    def _flat_height_at(self, u: float, v: float, height: float) -> float | None:
        footing, step = self.ground.footing_near(u, v, height), self.ground.step
        high, low = self.space.ground_point(u, v, height + step), self.space.ground_point(u, v, height - step)
        tops = [height + step * (1 - 2 * entry) for box in self._floors.near(u, v) if (entry := _entry(box, high, low))]
        if tops and (footing is None or max(tops) >= footing.height - _ROUNDING):
            return round(max(tops), 3)
        return footing.height if footing and footing.walkable else None

    def places_in(self, i: int, j: int, height: float, around: Vec3, reach: Vec3) -> set[Place]:
        """Return a cell's places near a height. Of a divided cell, only the parts within reach of a point count."""
        if self._plot_at(i, j) is None:
            return set(filter(None, [self._place_at(i, j, 0, 0, height)]))
        slack = self._radius + self.tile / self._across
        across, along = (
            [it for it in range(self._across) if abs(self._along(first, it) - around[axis]) <= reach[axis] + slack]
            for first, axis in zip((i, j), self.space.ground_axes, strict=True)
        )
        return set(filter(None, (self._place_at(i, j, a, b, height) for a, b in product(across, along))))

    def place_under(self, feet: Vec3) -> Place | None:
        """Return where someone who appears at a point stands, after any fall."""
        u, v, start = self.space.ground_coordinates(feet)
        height = self.height_at(u, v, start)
        if height is None and (below := self.ground.footing_below(feet)):
            height = self.height_at(u, v, below.height)
        if height is None:
            return None
        i, j = math.floor(u / self.tile), math.floor(v / self.tile)
        if self._plot_at(i, j) is None:
            return Place(i, j, height)
        points = product(range(self._across), repeat=2)
        nearest = heapq.nsmallest(4, points, key=lambda it: math.dist(self._spot(i, j, *it), (u, v)))
        return next(filter(None, (self._place_at(i, j, a, b, height) for a, b in nearest)), None)

    def places_beside(self, place: Place) -> Iterator[Place]:
        """Yield where one can get to in the four cells around."""
        for step_i, step_j in STEPS:
            i, j = place.i + step_i, place.j + step_j
            if place.patch < 0 and self._plot_at(i, j) is None:
                found = self._cross(place, step_i, step_j)
            else:
                key = (*place[2:], step_i, step_j, self._layout_of(place.i, place.j), self._layout_of(i, j))
                if key not in self._crossings:
                    self._crossings[key] = self._cross(place, step_i, step_j)
                found = self._crossings[key]
            yield from (Place(i, j, *rest) for rest in found)

    def _cross(self, place: Place, step_i: int, step_j: int) -> set[tuple[float, int]]:
        """Return the height and the patch of each place that is entered over one side of a cell."""
        i, j, count = place.i + step_i, place.j + step_j, self._across
        points: Iterable[Point]
        if place.patch >= 0:
            points = self._patches[place.patch]
        elif self._plot_at(i, j):
            points = (Point(a, b, place.height) for a, b in product(range(count), repeat=2))
        else:
            points = [Point((count - 1) * (step_i > 0), (count - 1) * (step_j > 0), place.height)]
        found = set()
        for a, b, height in points:
            if not (0 <= a + step_i < count and 0 <= b + step_j < count):
                entry = ((a + step_i) % count, (b + step_j) % count)
                start = (*self._spot(place.i, place.j, a, b), height)
                if (end := self._step_to(start, i, j, *entry)) is not None:
                    found.add(self._place_of(i, j, Point(*entry, end))[2:])
        return found

    def _step_to(self, start: Vec3, i: int, j: int, a: int, b: int) -> float | None:
        """Return the height at which someone from `start`, two ground coordinates and a height, reaches a point."""
        end = self._spot(i, j, a, b)
        middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
        height = self.height_at(*end, start[2])
        if height is None and (plot := self._plot_at(i, j)) and any(box.is_stairs for box in plot.boxes):
            # The lattice of a large player may have two steps between its points.
            halfway = self.height_at(*middle, start[2])
            height = None if halfway is None else self.height_at(*end, halfway)
        if height is None or not (walls := self._walls.near(*middle)):
            return height
        knee = max(start[2], height) + self.ground.step
        here, there = self.space.ground_point(*start[:2], knee), self.space.ground_point(*end, knee)
        return height if all(_entry(box, here, there) is None for box in walls) else None

    def _place_at(self, i: int, j: int, a: int, b: int, height: float) -> Place | None:
        found = self.height_at(*self._spot(i, j, a, b), height)
        return None if found is None else self._place_of(i, j, Point(a, b, found))

    def _place_of(self, i: int, j: int, point: Point) -> Place:
        if self._plot_at(i, j) is None:
            return Place(i, j, point.height)

        def walk(start: Point, a: int, b: int) -> Point | None:
            height = self._step_to((*self._spot(i, j, start.a, start.b), start.height), i, j, a, b)
            return None if height is None else Point(a, b, height)

        layout = self._layout_of(i, j)
        if (layout, point) not in self._patch_of:
            self._patches.append(patch_around(point, self._across, walk))
            for member in self._patches[-1]:
                self._patch_of.setdefault((layout, member), len(self._patches) - 1)
        return Place(i, j, 0, self._patch_of[layout, point])

    def _spot(self, i: int, j: int, a: int, b: int) -> tuple[float, float]:
        """Return the ground coordinates of a point of a lattice. An undivided cell has only its middle."""
        if self._plot_at(i, j) is None:
            return (i + 0.5) * self.tile, (j + 0.5) * self.tile
        return self._along(i, a), self._along(j, b)

    def _along(self, cell: int, point: int) -> float:
        return (cell + (point + 0.5) / self._across) * self.tile

    def _plot_at(self, i: int, j: int) -> Plot | None:
        """Return None for a cell in which nothing stands."""
        if self._solids.is_empty:
            return None
        if (i, j) not in self._plots:
            units = self.space.units_per_meter
            x, y, _ = self._middle_in_blender(i, j)
            reach, step = (self.tile / 2 + self._radius) / units, self.ground.step / units
            near = self._solids.within((x - reach, y - reach), (x + reach, y + reach))
            # Rubble on a floor bars no way, and would make each cell unlike all others.
            boxes = [box for box in near if box.is_wall or box.is_stairs or box.top > box.floor + 2 * step]
            self._plots[i, j] = Plot(boxes, step, self._radius / units) if boxes else None
        return self._plots[i, j]

    def _layout_of(self, i: int, j: int) -> int:
        """Return a number that is the same for cells which are walked alike."""
        if (i, j) not in self._layouts:
            u, v = (i + 0.5) * self.tile, (j + 0.5) * self.tile
            plot = self._plot_at(i, j)
            footings = (floor.footing_at(u, v) for floor in self.ground.floors)
            colliders = map(self.cells_of, self._floors.near(u, v) + self._walls.near(u, v))
            layout = (
                plot and plot.layout_about(self._middle_in_blender(i, j)),
                *((it.height, it.walkable, it.is_standing) for it in footings if it),
                any(i in across and j in along for across, along in colliders) and (i, j),
            )
            self._layouts[i, j] = self._layout_numbers.setdefault(layout, len(self._layout_numbers))
        return self._layouts[i, j]

    def _middle_in_blender(self, i: int, j: int) -> Vec3:
        return self.space.point_to_blender(self.space.ground_point((i + 0.5) * self.tile, (j + 0.5) * self.tile, 0))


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
        i, j = min(goals)[:2]
        waiting = sorted((abs(place.i - i) + abs(place.j - j), place) for place in self._frontier)
        is_found = False
        while waiting and not is_found and len(self._seen) < MOST_PLACES:
            _, place = heapq.heappop(waiting)
            for beside in self.terrain.places_beside(place):
                if beside not in self._seen:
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
