"""Finds the walls that a rectangle shares with rooms outside it, which have to stay when it is taken away."""

from collections.abc import Callable, Iterable

from ..geometry.grid import Cell
from ..tiles.edges import Edge, Spot
from .room import Area

_LARGEST_ROOM = 4096
"""In cells. A larger floor counts as open ground."""
_AROUND = tuple((i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)


def shared_walls(
    area: Area, walls: Iterable[Spot], is_wall: Callable[[Spot], bool], has_floor: Callable[[Cell], bool]
) -> set[Spot]:
    """A room is a floor that ends at walls more than it just ends, which tells it from a lawn that a house is on."""
    verdicts: dict[Cell, bool] = {}

    def is_in_room(start: Cell) -> bool:
        if area.contains(start) or is_wall(start) or not has_floor(start):
            return False
        if start not in verdicts:
            cells, is_room = _floor_from(start, area, is_wall, has_floor, verdicts)
            verdicts.update(dict.fromkeys(cells, is_room))
        return verdicts[start]

    def beside(wall: Spot) -> Iterable[Cell]:
        return wall.cells if isinstance(wall, Edge) else (Cell(wall.i + i, wall.j + j) for i, j in _AROUND)

    return {wall for wall in walls if any(map(is_in_room, beside(wall)))}


def _floor_from(
    start: Cell,
    area: Area,
    is_wall: Callable[[Spot], bool],
    has_floor: Callable[[Cell], bool],
    verdicts: dict[Cell, bool],
) -> tuple[list[Cell], bool]:
    cells, found, walled, unwalled = [start], {start}, 0, 0
    for i, j in cells:
        for edge, near in (
            (Edge(i, j, 0), Cell(i, j - 1)),
            (Edge(i, j + 1, 0), Cell(i, j + 1)),
            (Edge(i, j, 1), Cell(i - 1, j)),
            (Edge(i + 1, j, 1), Cell(i + 1, j)),
        ):
            if near in found or area.contains(near):
                continue
            if is_wall(edge) or is_wall(near):
                walled += 1
            elif not has_floor(near):
                unwalled += 1
            elif near in verdicts or len(cells) == _LARGEST_ROOM:  # Only open ground is ever left half explored.
                return cells, False
            else:
                cells.append(near)
                found.add(near)
    return cells, walled > unwalled
