"""Strokes along the edges of cells. Points are in cells; whole numbers are corners."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..geometry.grid import Cell
from .edges import Edge, Spot, spot_at
from .strokes import STEPS, line

Point = tuple[float, float]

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
    return {edge_between(cell, near): near for cell in patch for near in beside(cell) if near not in patch}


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


def _nearest_corner(point: Point) -> Cell:
    return cell_at((point[0] + 0.5, point[1] + 0.5))


def beside(cell: Cell) -> Iterator[Cell]:
    return (Cell(cell.i + i, cell.j + j) for i, j in STEPS)
