"""The edges between cells, on which thin walls stand."""

from collections.abc import Iterator
from typing import NamedTuple

from ..geometry.grid import Cell


class Edge(NamedTuple):
    """It starts at the lowest corner of cell (i, j), and runs one cell along `i` (axis 0) or along `j` (axis 1)."""

    i: int
    j: int
    axis: int

    @property
    def ends(self) -> tuple[Cell, Cell]:
        """A corner has the numbers of the cell whose lowest corner it is."""
        return Cell(self.i, self.j), Cell(self.i + 1 - self.axis, self.j + self.axis)

    @property
    def cells(self) -> tuple[Cell, Cell]:
        """The two that it parts."""
        return Cell(self.i - self.axis, self.j - 1 + self.axis), Cell(self.i, self.j)

    def heading(self, turns: int) -> int:
        """Return the turns that lay a straight piece along it, facing one way for 0 or 1 and the other for 2 or 3."""
        return turns & 2 | 1 - self.axis


Spot = Cell | Edge
"""Where a tile can be."""


def middle_of(spot: Spot) -> tuple[float, float]:
    """In cells. Whole numbers are corners."""
    if isinstance(spot, Edge):
        return spot.i + (1 - spot.axis) / 2, spot.j + spot.axis / 2
    return spot[0] + 0.5, spot[1] + 0.5


def place_name(spot: Spot) -> str:
    """Return "3, 4" for a cell, and "3, 4 | 4, 4" for the edge between two."""
    return " | ".join(f"{i}, {j}" for i, j in (spot.cells if isinstance(spot, Edge) else [spot]))


def spot_at(u: float, v: float) -> Spot:
    """Return the cell or the edge that has this middle."""
    i, j = int(u // 1), int(v // 1)
    return Edge(i, j, 1) if u == i else Edge(i, j, 0) if v == j else Cell(i, j)


def edges_at(corner: Cell) -> tuple[Edge, Edge, Edge, Edge]:
    """Return the four that meet at a corner, in the order in which the level file lists edges."""
    i, j = corner
    return Edge(i, j - 1, 1), Edge(i - 1, j, 0), Edge(i, j, 0), Edge(i, j, 1)


def edges_in(low: Cell, high: Cell) -> Iterator[Edge]:
    """Yield the edges of a rectangle's cells, those of its outline too."""
    for j in range(low.j, high.j + 2):
        for i in range(low.i, high.i + 2):
            if i <= high.i:
                yield Edge(i, j, 0)
            if j <= high.j:
                yield Edge(i, j, 1)
