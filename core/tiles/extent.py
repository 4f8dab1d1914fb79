"""The cells that a layer's rows cover."""

from dataclasses import dataclass
from typing import Self

from ..grid import Cell
from ..values import RawMap

BLOCK = 16
"""Extents grow to multiples of this, so that most edits leave the other rows as they are."""


@dataclass(frozen=True)
class Extent:
    origin: Cell = Cell(0, 0)  # noqa: RUF009 (a tuple)
    widths: tuple[int, ...] = ()
    """Of each row. A file may leave a row's empty end out."""

    @classmethod
    def of(cls, layer: RawMap) -> Self:
        return cls(Cell(*map(int, layer.get("origin") or (0, 0))), tuple(map(len, layer.get("rows") or ())))

    @property
    def size(self) -> tuple[int, int]:
        return (max(self.widths, default=0), len(self.widths))

    @property
    def last(self) -> Cell:
        width, depth = self.size
        return Cell(self.origin.i + width - 1, self.origin.j + depth - 1)

    def covers(self, other: "Extent") -> bool:
        return not any(other.widths) or (any(self.widths) and self.spanning(other.origin, other.last) is self)

    def spanning(self, low: Cell, high: Cell) -> "Extent":
        """Grow to reach a rectangle of cells. Only the sides that have to move do."""
        first = Cell(*(index // BLOCK * BLOCK for index in low))
        last = Cell(*(index // BLOCK * BLOCK + BLOCK - 1 for index in high))
        if any(self.widths):
            first = Cell(*(old if old <= at else new for old, at, new in zip(self.origin, low, first, strict=True)))
            last = Cell(*(old if old >= at else new for old, at, new in zip(self.last, high, last, strict=True)))
            if (first, last) == (self.origin, self.last):
                return self
        return Extent(first, (last.i - first.i + 1,) * (last.j - first.j + 1))
