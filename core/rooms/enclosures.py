"""Finds walled rooms: the one round a cell, and those outside a rectangle that share its walls.

A room is a floor that ends at walls more than it just ends, which tells it from a lawn that a house stands on.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ..geometry.grid import Cell
from ..tiles.edges import Edge, Spot

_LARGEST_ROOM = 4096
"""In cells. A larger floor counts as open ground."""
_AROUND = tuple((i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)


@dataclass
class Enclosures:
    is_wall: Callable[[Spot], bool]
    has_floor: Callable[[Cell], bool]
    is_left_out: Callable[[Cell], bool] = lambda _cell: False
    _rooms: dict[Cell, list[Cell]] = field(default_factory=dict)

    def room_at(self, start: Cell) -> list[Cell]:
        """Return the cells of the room that a cell is in, with those that its walls take, or none."""
        if self.is_left_out(start) or self.is_wall(start) or not self.has_floor(start):
            return []
        if start not in self._rooms:
            self._explore(start)
        return self._rooms[start]

    def borders_room(self, wall: Spot) -> bool:
        beside: Iterable[Cell] = (
            wall.cells if isinstance(wall, Edge) else (Cell(wall.i + i, wall.j + j) for i, j in _AROUND)
        )
        return any(map(self.room_at, beside))

    def _explore(self, start: Cell) -> None:
        floor, found, walls, gaps = [start], {start}, list[Spot](), 0
        for i, j in floor:
            for edge, near in (
                (Edge(i, j, 0), Cell(i, j - 1)),
                (Edge(i, j + 1, 0), Cell(i, j + 1)),
                (Edge(i, j, 1), Cell(i - 1, j)),
                (Edge(i + 1, j, 1), Cell(i + 1, j)),
            ):
                if near in found or self.is_left_out(near):
                    continue
                if self.is_wall(edge) or self.is_wall(near):
                    walls.append(edge if self.is_wall(edge) else near)
                elif not self.has_floor(near):
                    gaps += 1
                elif near in self._rooms or len(floor) == _LARGEST_ROOM:  # Only open ground is left half explored.
                    self._rooms |= {cell: [] for cell in floor}
                    return
                else:
                    floor.append(near)
                    found.add(near)
        room = [*floor, *(wall for wall in walls if isinstance(wall, Cell))] if len(walls) > gaps else []
        self._rooms |= dict.fromkeys(floor, room)
