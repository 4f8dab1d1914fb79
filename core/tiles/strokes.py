"""The cells that a line, a rectangle, a fill or a routed path covers."""

import heapq
import math
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..errors import LevelError
from ..geometry.grid import Cell, Grid
from .edges import Edge, Spot

MAX_STROKE_CELLS = 512 * 512
FILL_REACH = 32
"""How many cells from the click a fill of empty ground goes, where the grid has no bounds to stop it."""

STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


MAX_SEARCHED_CELLS = 20_000
_STEP_COST = 1 << 20
"""A bend costs 1, so bends only choose between ways that are equally short."""

_State = tuple[Cell, int]
"""A cell, and the step by which it was entered."""


class Flood(NamedTuple):
    cells: list[Cell]
    limit: str
    """Says what stopped it, if anything did but other tiles and the grid's bounds."""


def line(start: Cell, end: Cell) -> list[Cell]:
    """Each cell shares a side with the next, so that a path joins up and no fill leaks through."""
    across, along = abs(end.i - start.i), abs(end.j - start.j)
    _refuse_too_many(across + along + 1)
    step_i, step_j = (1 if end.i > start.i else -1), (1 if end.j > start.j else -1)
    cells, i, j = [start], 0, 0
    while (i, j) != (across, along):
        if (2 * i + 1) * along < (2 * j + 1) * across:
            i += 1
        else:
            j += 1
        cells.append(Cell(start.i + i * step_i, start.j + j * step_j))
    return cells


def corners(a: Cell, b: Cell) -> tuple[Cell, Cell]:
    """Return the lowest and the highest cell of the rectangle between two."""
    return Cell(min(a.i, b.i), min(a.j, b.j)), Cell(max(a.i, b.i), max(a.j, b.j))


def rectangle(a: Cell, b: Cell, hollow: bool = False) -> list[Cell]:
    low, high = corners(a, b)
    _refuse_too_many((high.i - low.i + 1) * (high.j - low.j + 1))
    columns = range(low.i, high.i + 1)
    edges = sorted({low.i, high.i})
    rows = range(low.j, high.j + 1)
    return [Cell(i, j) for j in rows for i in (edges if hollow and low.j < j < high.j else columns)]


def flood(start: Cell, number_at: Callable[[Cell], int], grid: Grid, most: int = MAX_STROKE_CELLS) -> Flood:
    """Return the cells that hold what `start` does and are joined to it by their sides, nearest first."""
    wanted, limit = number_at(start), ""
    reach = FILL_REACH if grid.size is None and not wanted else math.inf
    columns, rows = cell_ranges(grid)
    cells: list[Cell] = []
    seen, waiting = {start}, deque([start])
    while waiting:
        cell = waiting.popleft()
        if cell.i not in columns or cell.j not in rows or number_at(cell) != wanted:
            continue
        if max(abs(cell.i - start.i), abs(cell.j - start.j)) > reach:
            limit = f"stopped {FILL_REACH} cells from the click, because the grid has no bounds"
            continue
        if len(cells) == most:
            return Flood(cells, f"stopped at {most:,} cells")
        cells.append(cell)
        for i, j in STEPS:
            if (beside := Cell(cell.i + i, cell.j + j)) not in seen:
                seen.add(beside)
                waiting.append(beside)
    return Flood(cells, limit)


def cell_ranges(grid: Grid) -> tuple[range, range]:
    """Return the `i` and the `j` that a grid contains, for testing many cells quickly."""
    origin, size = (grid.origin, grid.size) if grid.size else ((-(2**62), -(2**62)), (2**63, 2**63))
    return range(origin[0], origin[0] + size[0]), range(origin[1], origin[1] + size[1])


def within(grid: Grid) -> Callable[[Spot], bool]:
    """Return a quick test of whether a grid contains a cell, or a cell beside an edge."""
    columns, rows = cell_ranges(grid)

    def is_inside(spot: Spot) -> bool:
        return (spot.i in columns and spot.j in rows) or (isinstance(spot, Edge) and is_inside(spot.cells[0]))

    return is_inside


def grid_for_layer(grid: Grid, tile: float) -> Grid:
    """Return the level's bounds in the cells of a layer with its own tile size: those that lie wholly inside."""
    if grid.size is None:
        return Grid(tile)
    ratio = grid.tile / tile
    first = [math.ceil(index * ratio - 1e-6) for index in grid.origin]
    end = [math.floor((index + count) * ratio + 1e-6) for index, count in zip(grid.origin, grid.size, strict=True)]
    return Grid(tile, Cell(*first), (max(end[0] - first[0], 0), max(end[1] - first[1], 0)))


def _refuse_too_many(count: int) -> None:
    if count > MAX_STROKE_CELLS:
        raise LevelError(f"{count:,} cells are more than the {MAX_STROKE_CELLS:,} that one stroke can cover")


def route(
    start: Cell, end: Cell, is_free: Callable[[Cell], bool], is_walled: Callable[[Cell, Cell], bool] | None = None
) -> list[Cell]:
    """Return the shortest way over free cells, with the fewest bends. Raises if there is none."""
    is_free = cache(is_free)
    for cell in (start, end):
        if not is_free(cell):
            raise LevelError(f"Cell {cell.i}, {cell.j} can't be walked on, so no path can end there")
    came_from: dict[_State, _State | None] = {}
    searched = set()
    # The cost is negated so that, of equally good states, the one nearest the end is taken first.
    waiting: list[tuple[int, int, _State, _State | None]] = [(0, 0, (start, -1), None)]
    while waiting:
        _, negated_cost, state, before = heapq.heappop(waiting)
        if state in came_from:
            continue
        came_from[state] = before
        cell, entered = state
        if cell == end:
            return _way_to(state, came_from)
        searched.add(cell)
        if len(searched) > MAX_SEARCHED_CELLS:
            raise LevelError(f"No way was found among the nearest {MAX_SEARCHED_CELLS:,} cells. Lay the path in parts")
        for step, (i, j) in enumerate(STEPS):
            beside = Cell(cell.i + i, cell.j + j)
            if (beside, step) not in came_from and is_free(beside) and not (is_walled and is_walled(cell, beside)):
                cost = _STEP_COST + (entered not in (step, -1)) - negated_cost
                heapq.heappush(waiting, (cost + _least_cost(beside, end), -cost, (beside, step), state))
    raise LevelError(f"There is no way on foot from {start.i}, {start.j} to {end.i}, {end.j}")


def _least_cost(cell: Cell, end: Cell) -> int:
    return (abs(end.i - cell.i) + abs(end.j - cell.j)) * _STEP_COST + (end.i != cell.i and end.j != cell.j)


def _way_to(last: _State, came_from: dict[_State, _State | None]) -> list[Cell]:
    cells = []
    state: _State | None = last
    while state:
        cells.append(state[0])
        state = came_from[state]
    return cells[::-1]
