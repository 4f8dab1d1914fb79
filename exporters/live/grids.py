"""A layer's grids of numbers, read and written by the rectangle."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ...core.tiles.layer import GRIDS, Rows
from ...core.values import Raw, RawMap

Grids = dict[str, Rows]


class Box(NamedTuple):
    """A rectangle of cells, from its lowest."""

    i: int = 0
    j: int = 0
    width: int = 0
    depth: int = 0

    @property
    def area(self) -> int:
        return self.width * self.depth

    def joined(self, other: "Box") -> "Box":
        if not (self.area and other.area):
            return other if other.area else self
        i, j = min(self.i, other.i), min(self.j, other.j)
        end_i, end_j = max(self.i + self.width, other.i + other.width), max(self.j + self.depth, other.j + other.depth)
        return Box(i, j, end_i - i, end_j - j)


@dataclass
class Cells:
    """Each grid fills the box. Outside it, and in a grid that isn't there, every cell is 0."""

    box: Box = field(default_factory=Box)
    grids: Grids = field(default_factory=dict)

    @classmethod
    def of(cls, origin: Raw, grids: Grids) -> Self:
        width = max((len(row) for grid in grids.values() for row in grid), default=0)
        box = Box(int(origin[0]), int(origin[1]), width, max(map(len, grids.values()), default=0))
        return cls(box, {key: _cut(grid, box, box) for key, grid in grids.items()})

    @classmethod
    def of_layer(cls, layer: RawMap) -> Self:
        return cls.of(layer.get("origin") or (0, 0), {key: layer[key] for key in GRIDS if layer.get(key)})

    def rows(self, key: str, box: Box) -> Rows:
        return _cut(self.grids.get(key, []), self.box, box)

    def within(self, box: Box) -> "Cells":
        """Return a copy of a rectangle, without the grids that are all 0 there."""
        grids = {key: self.rows(key, box) for key in self.grids}
        return Cells(
            box, {"rows": self.rows("rows", box)} | {key: it for key, it in grids.items() if any(map(any, it))}
        )

    def paste(self, patch: "Cells") -> None:
        """Replace all that the patch's rectangle holds, and grow to reach it."""
        if not patch.box.area:
            return
        if (box := self.box.joined(patch.box)) != self.box:
            self.box, self.grids = box, {key: self.rows(key, box) for key in self.grids}
        left = patch.box.i - box.i
        for key in self.grids | patch.grids:
            grid = self.grids[key] = self.grids.get(key) or self.rows(key, box)
            for index, row in enumerate(patch.rows(key, patch.box), patch.box.j - box.j):
                grid[index][left : left + len(row)] = row

    def differences(self, patch: "Cells") -> set[tuple[int, int]]:
        """Return the cells that pasting a patch would change."""
        box = patch.box
        return {
            (i, j)
            for key in self.grids | patch.grids
            for j, (old, new) in enumerate(zip(self.rows(key, box), patch.rows(key, box), strict=True), box.j)
            if old != new
            for i, (was, now) in enumerate(zip(old, new, strict=True), box.i)
            if was != now
        }


def _cut(grid: Rows, covered: Box, wanted: Box) -> Rows:
    """Copy `wanted` out of a grid that starts where `covered` does, with 0 wherever it has nothing."""
    start = wanted.i - covered.i
    before, end = [0] * min(max(-start, 0), wanted.width), max(start + wanted.width, 0)
    indices = range(wanted.j - covered.j, wanted.j - covered.j + wanted.depth)
    rows = (before + (grid[index][max(start, 0) : end] if 0 <= index < len(grid) else []) for index in indices)
    return [row + [0] * (wanted.width - len(row)) for row in rows]
