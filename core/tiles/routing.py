"""Finds the way for a path between two cells."""

import heapq
from collections.abc import Callable
from functools import cache

from ..errors import LevelError
from ..grid import Cell
from .strokes import STEPS

MAX_SEARCHED_CELLS = 20_000
_STEP_COST = 1 << 20
"""A bend costs 1, so bends only choose between ways that are equally short."""

_State = tuple[Cell, int]
"""A cell, and the step by which it was entered."""


def route(start: Cell, end: Cell, is_free: Callable[[Cell], bool]) -> list[Cell]:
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
            if (beside, step) not in came_from and is_free(beside):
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
