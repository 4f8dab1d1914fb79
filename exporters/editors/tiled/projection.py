"""From the pixels of a Tiled map to its cells."""

import math
from dataclasses import dataclass
from typing import Self

from ....core.geometry.grid import Cell
from ....core.parsing.expected import one_of
from ....core.values import spell
from ..draft import Pair
from ..nodes import Node


@dataclass(frozen=True)
class Projection:
    orientation: str
    tile_width: int
    tile_height: int
    staggers_columns: bool = False
    staggers_even: bool = False

    @classmethod
    def of(cls, root: Node) -> Self:
        orientation, width, height = root.text("orientation"), root.count("tilewidth"), root.count("tileheight")
        if orientation in ("orthogonal", "isometric"):
            return cls(orientation, width, height)
        if orientation != "staggered":
            cause = f"the map is {spell(orientation)}. Only orthogonal, isometric and staggered maps have square cells"
            raise root.error(cause, "orientation")
        axis = root.value("staggeraxis", "y", one_of(("x", "y"), '"x" or "y"'))
        index = root.value("staggerindex", "odd", one_of(("odd", "even"), '"odd" or "even"'))
        # Tiled steps by half a tile in whole pixels.
        return cls(orientation, max(width // 2, 1) * 2, max(height // 2, 1) * 2, axis == "x", index == "even")

    @property
    def is_isometric(self) -> bool:
        """The cells are diamonds on the screen, staggered or not."""
        return self.orientation != "orthogonal"

    @property
    def is_staggered(self) -> bool:
        return self.orientation == "staggered"

    @property
    def keeps_angles(self) -> bool:
        return not self.is_isometric and self.tile_width == self.tile_height

    def cells(self, x: float, y: float) -> Pair:
        """Convert an offset within an object. On an isometric map both parts run along the grid, in tile heights."""
        if self.orientation == "isometric":
            return (x / self.tile_height, y / self.tile_height)
        return self.from_screen(x, y)

    def place(self, x: float, y: float) -> Pair:
        """Convert an object's position."""
        return self.cells(x - self.origin_x(0), y)

    def origin_x(self, rows: int) -> float:
        """Return how far from the left edge of a map of some rows the corner of the cell 0, 0 is drawn."""
        if self.is_staggered:
            return 0 if self.staggers_even else self.tile_width / 2
        return rows * self.tile_width / 2 if self.is_isometric else 0

    def unstaggered(self, column: int, row: int) -> Cell:
        """Return the cell of a staggered map's tile, along the same axes as an isometric map has."""
        shift = (column if self.staggers_columns else row) % 2 ^ self.staggers_even
        # The top of its diamond, in half tiles.
        x, y = (column, 2 * row + shift) if self.staggers_columns else (2 * column + shift, row)
        x += self.staggers_even
        return Cell((y + x) // 2, (y - x) // 2)

    def from_screen(self, x: float, y: float) -> Pair:
        across, down = x / self.tile_width, y / self.tile_height
        return (down + across, down - across) if self.is_isometric else (across, down)

    def to_screen(self, i: float, j: float) -> Pair:
        across, down = ((i - j) / 2, (i + j) / 2) if self.is_isometric else (i, j)
        return (across * self.tile_width, down * self.tile_height)

    def turned(self, offset: Pair, clockwise: float) -> Pair:
        """Turn an offset in cells as Tiled does: on the screen."""
        x, y = self.to_screen(*offset)
        sine, cosine = math.sin(math.radians(clockwise)), math.cos(math.radians(clockwise))
        return self.from_screen(x * cosine - y * sine, x * sine + y * cosine)

    def layer_offset(self, x: float, y: float) -> tuple[Pair, float]:
        """Return a layer's shift and height in cells. Isometric maps stack their storeys by moving them up."""
        if self.is_isometric:
            return self.from_screen(x, 0), -y / self.tile_height
        return self.from_screen(x, y), 0
