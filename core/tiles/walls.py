"""Strokes along the edges of cells, and the walls that a room needs. Points are in cells; whole numbers are corners."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, product

from ..geometry.grid import Cell
from .edges import Edge, Spot, edges_in, spot_at
from .strokes import STEPS, line, rectangle

Point = tuple[float, float]

MAX_ROOM_CELLS = 10_000
"""A larger enclosure counts as open ground, which a new room doesn't join."""

_NEAR_CORNER = 0.25


def cell_at(point: Point) -> Cell:
    return Cell(math.floor(point[0]), math.floor(point[1]))


def nearest_edge(point: Point) -> Edge:
    (u, v), cell, corner = point, cell_at(point), _nearest_corner(point)
    return Edge(cell.i, corner.j, 0) if abs(v - corner.j) <= abs(u - corner.i) else Edge(corner.i, cell.j, 1)


def edge_between(a: Cell, b: Cell) -> Edge:
    """The cells share a side."""
    return Edge(max(a.i, b.i), max(a.j, b.j), int(a.j == b.j))


def edges_along(trail: Sequence[Point]) -> list[Edge]:
    """Go from corner to corner, so that a shaky hand leaves no stubs across the wall."""
    corners = map(_nearest_corner, trail)
    steps = (step for pair in pairwise(corners) for step in pairwise(line(*pair)))
    edges = [Edge(*min(a, b), int(a.i == b.i)) for a, b in steps]
    ends = []
    for point, index in ((trail[0], 0), (trail[-1], -1)):
        edge = nearest_edge(point)
        is_well_along = abs(point[edge.axis] - _nearest_corner(point)[edge.axis]) > _NEAR_CORNER
        if is_well_along and (not edges or edges[index].axis == edge.axis):
            ends.append(edge)
    return list(dict.fromkeys([*edges, *ends])) or [nearest_edge(trail[0])]


def edges_picked(trail: Sequence[Point]) -> list[Edge]:
    """Return the edge at each point, and those that a fast drag skipped along one wall."""
    edges = list(map(nearest_edge, trail))
    in_line = ((a, b) for a, b in pairwise(edges) if a.axis == b.axis and a[1 - a.axis] == b[1 - a.axis])
    between = (Edge(*cell, a.axis) for a, b in in_line for cell in line(a.ends[0], b.ends[0]))
    return list(dict.fromkeys([*edges, *between]))


def outline(cells: Iterable[Cell]) -> dict[Edge, Cell]:
    """Return the edges round a patch of cells, each with the cell outside it."""
    patch = dict.fromkeys(cells)
    return {edge_between(cell, near): near for cell in patch for near in _beside(cell) if near not in patch}


def walls_crossed(start: Point, end: Point) -> list[Spot]:
    """Return, nearest the start first, each edge that a line crosses and each cell whose middle lines it crosses."""
    crossings = []
    for axis in (0, 1):
        low, high = sorted((start[axis], end[axis]))
        for halves in range(math.ceil(low * 2), math.ceil(high * 2)):
            share = (halves / 2 - start[axis]) / (end[axis] - start[axis])
            across = math.floor(start[1 - axis] + share * (end[1 - axis] - start[1 - axis])) + 0.5
            crossings.append((share, spot_at(across, halves / 2) if axis else spot_at(halves / 2, across)))
    return [spot for _, spot in sorted(crossings)]


class Rooms:
    """The rooms that are there: patches of one floor that walls close in, on edges or on cells."""

    def __init__(self, has_floor: Callable[[Cell], bool], has_wall: Callable[[Spot], bool]) -> None:
        self._has_floor, self._has_wall = has_floor, has_wall
        self._found: dict[Cell, bool] = {}

    def edge_walls(self, low: Cell, high: Cell, erases: bool = False) -> dict[Spot, bool]:
        """Tell for each edge of a rectangle whether it needs a wall, once that is added to the rooms or cut out."""
        around = outline(rectangle(low, high)).items()
        walls: dict[Spot, bool] = dict.fromkeys(filter(self._has_wall, edges_in(low, high)), False)
        return walls | {edge: self._is_inside(outside) == erases for edge, outside in around}

    def cell_walls(self, low: Cell, high: Cell, erases: bool = False) -> dict[Spot, bool]:
        """The same for walls that take up cells: a room's outermost ones."""
        own = set(rectangle(low, high))
        near = rectangle(Cell(low.i - 1, low.j - 1), Cell(high.i + 1, high.j + 1))
        old = {cell for cell in near if any(map(self._is_inside, _block(cell)))}

        def is_covered(cell: Cell) -> bool:
            return not erases if cell in own else any(map(self._is_inside, _block(cell)))

        return {
            cell: is_covered(cell) and not all(map(is_covered, _block(cell)))
            for cell in near
            if cell in own or cell in old
        }

    def _is_inside(self, start: Cell) -> bool:
        """Tell whether a cell is within a room's walls. Going deep first soon finds a way out of open ground."""
        if start in self._found:
            return self._found[start]
        seen, waiting = {start}, [start]
        is_closed = not self._has_wall(start)
        while waiting and is_closed:
            cell = waiting.pop()
            is_closed = cell not in self._found and self._has_floor(cell) and len(seen) <= MAX_ROOM_CELLS
            for near in _beside(cell) if is_closed else ():
                if near not in seen and not (self._has_wall(edge_between(cell, near)) or self._has_wall(near)):
                    seen.add(near)
                    waiting.append(near)
        self._found |= dict.fromkeys(seen, is_closed)
        return self._found[start]


def _nearest_corner(point: Point) -> Cell:
    return cell_at((point[0] + 0.5, point[1] + 0.5))


def _beside(cell: Cell) -> Iterator[Cell]:
    return (Cell(cell.i + i, cell.j + j) for i, j in STEPS)


def _block(cell: Cell) -> Iterator[Cell]:
    """Yield a cell and the eight round it."""
    return (Cell(cell.i + i, cell.j + j) for i, j in product((0, -1, 1), repeat=2))
