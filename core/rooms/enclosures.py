"""Finds walled rooms, and the walls that a rectangle needs once it is added to them or cut out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

from ..geometry.grid import Cell
from ..tiles.edges import Edge, Spot, edges_in
from ..tiles.strokes import rectangle
from ..tiles.walls import beside, edge_between, outline

MAX_ROOM_CELLS = 10_000
"""A larger enclosure counts as open ground."""


@dataclass
class Enclosures:
    """Patches of floor that walls close in, on edges or on cells."""

    is_wall: Callable[[Spot], bool]
    has_floor: Callable[[Cell], bool]
    may_have_gaps: bool = False
    """A room is then a floor that ends at walls more than it just ends, which tells it from a lawn round a house."""
    is_left_out: Callable[[Cell], bool] = lambda _cell: False
    _rooms: dict[Cell, list[Cell]] = field(default_factory=dict)

    def room_at(self, start: Cell) -> list[Cell]:
        """Return the cells of the room that a cell is in, with those that its walls take, or none."""
        if start not in self._rooms:
            if self.is_left_out(start) or self.is_wall(start) or not self.has_floor(start):
                return []
            floor, room = self._explore(start)
            self._rooms |= dict.fromkeys(floor, room)
        return self._rooms[start]

    def borders_room(self, wall: Spot) -> bool:
        near: Iterable[Cell] = wall.cells if isinstance(wall, Edge) else _block(wall)
        return any(map(self.room_at, near))

    def edge_walls(self, low: Cell, high: Cell, erases: bool = False) -> dict[Spot, bool]:
        """Tell for each edge of a rectangle whether it needs a wall, once that is added to the rooms or cut out."""
        around = outline(rectangle(low, high)).items()
        walls: dict[Spot, bool] = dict.fromkeys(filter(self.is_wall, edges_in(low, high)), False)
        return walls | {edge: bool(self.room_at(outside)) == erases for edge, outside in around}

    def cell_walls(self, low: Cell, high: Cell, erases: bool = False) -> dict[Spot, bool]:
        """The same for walls that take up cells: a room's outermost ones."""
        own = set(rectangle(low, high))
        near = rectangle(Cell(low.i - 1, low.j - 1), Cell(high.i + 1, high.j + 1))

        def is_covered(cell: Cell) -> bool:
            return not erases if cell in own else self.borders_room(cell)

        return {
            cell: is_covered(cell) and not all(map(is_covered, _block(cell)))
            for cell in near
            if cell in own or self.borders_room(cell)
        }

    def _explore(self, start: Cell) -> tuple[set[Cell], list[Cell]]:
        """Return the floor that was walked, and its room. Going deep first soon finds a way out of open ground."""
        floor, waiting, walls, gaps = {start}, [start], list[Spot](), 0
        while waiting:
            cell = waiting.pop()
            for near in beside(cell):
                if near in floor or self.is_left_out(near):
                    continue
                if self.is_wall(edge := edge_between(cell, near)):
                    walls.append(edge)
                elif self.is_wall(near):
                    walls.append(near)
                elif not self.has_floor(near):
                    gaps += 1
                elif near in self._rooms or len(floor) == MAX_ROOM_CELLS:  # Only open ground is left half explored.
                    return floor, []
                else:
                    floor.add(near)
                    waiting.append(near)
            if gaps and not self.may_have_gaps:
                return floor, []
        return floor, [*floor, *(wall for wall in walls if isinstance(wall, Cell))] if len(walls) > gaps else []


def _block(cell: Cell) -> Iterator[Cell]:
    """Yield a cell and the eight round it."""
    return (Cell(cell.i + i, cell.j + j) for i, j in product((0, -1, 1), repeat=2))
