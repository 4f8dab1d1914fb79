"""A level's grid of cells, and snapping. Points and lengths are the game's."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeGuard

from ..values import Value, Values
from ..vectors import Vec3
from .bounds import UNBOUNDED, Bounds
from .numbers import are_numbers, is_integer, is_positive, round_length
from .space import Space

MAX_GRID_CELLS = 1_000_000
"""Along one side, and from the origin."""


class Cell(NamedTuple):
    i: int
    j: int


def corners_around(low: Cell, high: Cell) -> list[Cell]:
    """Return the corners of a rectangle of cells in turn. Each has the numbers of the cell whose lowest it is."""
    return [low, Cell(high.i + 1, low.j), Cell(high.i + 1, high.j + 1), Cell(low.i, high.j + 1)]


@dataclass(frozen=True)
class Grid:
    tile: float = 1
    origin: Cell = Cell(0, 0)  # noqa: RUF009 (a tuple)
    size: tuple[int, int] | None = None
    """In cells; None for an unbounded grid."""

    @classmethod
    def centered(cls, tile: float, size: tuple[int, int] | None) -> "Grid":
        return cls(tile, Cell(-(size[0] // 2), -(size[1] // 2)), size) if size else cls(tile)

    @classmethod
    def from_setting(cls, setting: Value, fallback: "Grid") -> "Grid":
        """Read a level's `grid` setting. What is missing or unusable comes from `fallback`."""
        if not isinstance(setting, dict):
            return fallback
        tile, origin, size = (setting.get(key) for key in ("tile", "origin", "size"))
        tile = tile if is_positive(tile) else fallback.tile
        if size is None or not is_grid_size(size):
            return cls(tile)
        grid = cls.centered(tile, (int(size[0]), int(size[1])))
        return replace(grid, origin=Cell(*map(int, origin))) if origin and _are_cell_numbers(origin) else grid

    def to_setting(self) -> Values:
        bounds = {"origin": list(self.origin), "size": list(self.size)} if self.size else {}
        return {"tile": self.tile, **bounds}

    def cell_at(self, point: Vec3, space: Space) -> Cell:
        """Return the cell under a point, ignoring height. A border belongs to the cell with the higher index."""
        return Cell(*(math.floor(point[axis] / self.tile) for axis in space.ground_axes))

    def clamped(self, cell: Cell) -> Cell:
        if self.size is None:
            return cell
        spans = zip(cell, self.origin, self.size, strict=True)
        return Cell(*(min(max(index, first), first + count - 1) for index, first, count in spans))

    def contains(self, cell: Cell) -> bool:
        return self.clamped(cell) == cell

    def point_at(self, i: float, j: float, height: float, space: Space) -> Vec3:
        """Return the point at fractional cell coordinates; whole numbers are corners."""
        return space.ground_point(i * self.tile, j * self.tile, height)

    def center(self, cell: Cell, height: float, space: Space) -> Vec3:
        return self.point_at(cell.i + 0.5, cell.j + 0.5, height, space)

    def outline(self, low: Cell, high: Cell, height: float, space: Space) -> list[Vec3]:
        """Return the points round a rectangle of cells."""
        return [self.point_at(*corner, height, space) for corner in corners_around(low, high)]

    def border(self, height: float, space: Space) -> list[Vec3]:
        """Return the points round all its cells, or none if it is unbounded."""
        if self.size is None:
            return []
        last = Cell(self.origin.i + self.size[0] - 1, self.origin.j + self.size[1] - 1)
        return self.outline(self.origin, last, height, space)

    def bounds(self, space: Space, reach: float = math.inf) -> Bounds:
        """Return the box over its cells, as far as `reach` above and below the ground."""
        return Bounds.around(self.border(-reach, space) + self.border(reach, space)) if self.size else UNBOUNDED

    def side_middle(self, axis: int, far_side: bool, space: Space) -> Vec3:
        """Return the middle of one of the bounds' four sides, on the ground."""
        shares = [float(far_side) if index == axis else 0.5 for index in (0, 1)]
        size = self.size or (0, 0)
        return self.point_at(self.origin.i + size[0] * shares[0], self.origin.j + size[1] * shares[1], 0, space)

    def with_side_moved(self, axis: int, far_side: bool, cells: int) -> "Grid":
        """Move one side of the bounds. The opposite one stays, and at least one cell is left."""
        if self.size is None:
            return self
        origin, size = list(self.origin), list(self.size)
        size[axis] = min(max(size[axis] + (cells if far_side else -cells), 1), MAX_GRID_CELLS)
        if not far_side:
            origin[axis] += self.size[axis] - size[axis]
        return Grid(self.tile, Cell(*origin), (size[0], size[1]))

    def converted(self, old: Space, new: Space) -> "Grid":
        """Return the grid that covers the same ground in another space."""
        tile = round_length(self.tile * old.ratio_to(new))
        origin = self.origin
        if self.size and old.row_direction != new.row_direction:
            origin = Cell(origin.i, -origin.j - self.size[1])
        return Grid(tile, origin, self.size)


def is_grid_size(value: Value) -> bool:
    return _are_cell_numbers(value) and min(value) > 0


def _are_cell_numbers(value: Value) -> TypeGuard[list[float]]:
    return are_numbers(value, 2) and all(is_integer(part) and abs(part) <= MAX_GRID_CELLS for part in value)


def snapped(value: float, step: float) -> float:
    """Return the nearest multiple of a step. A tie goes up, so both sides of zero behave alike."""
    return math.floor(value / step + 0.5) * step
