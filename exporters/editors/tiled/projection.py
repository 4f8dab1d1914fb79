"""From Tiled's pixels to cells."""

import math
from dataclasses import dataclass

from ..draft import Pair


@dataclass(frozen=True)
class Projection:
    is_isometric: bool
    tile_width: int
    tile_height: int

    @property
    def keeps_angles(self) -> bool:
        return not self.is_isometric and self.tile_width == self.tile_height

    def cells(self, x: float, y: float) -> Pair:
        """Convert an object's coordinates. On an isometric map both run along the grid, in tile heights."""
        return (x / (self.tile_height if self.is_isometric else self.tile_width), y / self.tile_height)

    def from_screen(self, x: float, y: float) -> Pair:
        across, down = x / self.tile_width, y / self.tile_height
        return (down + across, down - across) if self.is_isometric else (across, down)

    def turned(self, offset: Pair, clockwise: float) -> Pair:
        """Turn an offset in cells as Tiled does: on the screen."""
        i, j = offset
        across, down = ((i - j) / 2, (i + j) / 2) if self.is_isometric else offset
        x, y = across * self.tile_width, down * self.tile_height
        sine, cosine = math.sin(math.radians(clockwise)), math.cos(math.radians(clockwise))
        return self.from_screen(x * cosine - y * sine, x * sine + y * cosine)

    def layer_offset(self, x: float, y: float) -> tuple[Pair, float]:
        """Return a layer's shift and height in cells. Isometric maps stack their storeys by moving them up."""
        if self.is_isometric:
            return self.from_screen(x, 0), -y / self.tile_height
        return self.from_screen(x, y), 0
