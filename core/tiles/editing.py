"""Works out what an edit changes, without making it. The preview shows the same changes that the edit then stores."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..geometry.grid import Cell, Grid
from ..geometry.space import Space
from ..project.sections.tiles import Tiles
from ..values import Values
from .layer import Layer, Tile
from .looks import look_of
from .pieces import neighbours, piece_for, row_direction
from .strokes import cell_ranges, corners, rectangle

EMPTY = Tile(0)

Changes = dict[Cell, Tile]
"""`EMPTY` erases."""


@dataclass(frozen=True)
class Clip:
    """A copied region. It has its own palette and counts rows along Blender's Y, so it suits any layer and level."""

    size: tuple[int, int]
    palette: list[Values]
    cells: dict[Cell, Tile]

    def turned(self) -> "Clip":
        width, depth = self.size
        cells = {Cell(depth - 1 - y, x): _turned(tile) for (x, y), tile in self.cells.items()}
        return Clip((depth, width), self.palette, cells)

    def far_corner(self, low: Cell) -> Cell:
        return Cell(low.i + self.size[0] - 1, low.j + self.size[1] - 1)


@dataclass
class Editor:
    layer: Layer
    """For its palette, which grows with what is painted. Its cells come through `tile_at`."""
    tile_at: Callable[[Cell], Tile]
    grid: Grid
    """The bounds, in the layer's cells."""
    tiles: Tiles
    space: Space

    def painted(self, cells: Iterable[Cell], entry: Values | None, turns: int = 0) -> Changes:
        """Without an entry, erase."""
        tile = Tile(self.layer.number_of(entry), turns % 4) if entry else EMPTY
        return self._settled(dict.fromkeys(cells, tile))

    def turned(self, cells: Iterable[Cell]) -> Changes:
        """Tiles that join up are turned by their neighbours alone."""
        return self._settled({cell: _turned(tile) for cell in cells if (tile := self.tile_at(cell)).number})

    def copied(self, a: Cell, b: Cell) -> Clip:
        low, high = corners(a, b)
        first_row = low.j if row_direction(self.space) > 0 else high.j
        found = ((cell, self.tile_at(cell)) for cell in rectangle(low, high))
        cells = {Cell(cell.i - low.i, abs(cell.j - first_row)): tile for cell, tile in found if tile.number}
        return Clip((high.i - low.i + 1, high.j - low.j + 1), self.layer.palette, cells)

    def pasted(self, clip: Clip, low: Cell, cleared: Iterable[Cell] = ()) -> Changes:
        """A clip's empty cells leave what is there. `cleared` is erased first."""
        return self._settled(dict.fromkeys(cleared, EMPTY) | self.placed(clip, low))

    def placed(self, clip: Clip, low: Cell) -> Changes:
        """Return a clip's tiles with its lowest corner at a cell, before bounds and neighbours have their say."""
        direction = row_direction(self.space)
        first_row = low.j if direction > 0 else clip.far_corner(low).j
        used = sorted({tile.number for tile in clip.cells.values()})
        is_own = clip.palette == self.layer.palette[: len(clip.palette)]  # Two of its entries may share a name.
        numbers = {number: number if is_own else self.layer.number_of(clip.palette[number - 1]) for number in used}
        return {
            Cell(low.i + x, first_row + y * direction): Tile(numbers[tile.number], tile.turns, tile.piece)
            for (x, y), tile in clip.cells.items()
        }

    def _settled(self, wanted: Changes) -> Changes:
        """Keep within the bounds, join up what joins, and leave out what stays as it is."""
        columns, rows = cell_ranges(self.grid)
        wanted = {cell: it for cell, it in wanted.items() if not it.number or (cell.i in columns and cell.j in rows)}
        entries = enumerate(self.layer.palette, 1)
        joining = {number for number, entry in entries if look_of(entry, self.tiles).joins}

        def number_at(cell: Cell) -> int:
            return (wanted.get(cell) or self.tile_at(cell)).number

        unsettled: set[Cell] = set()
        for cell, tile in wanted.items() if joining else ():
            if touched := joining & {tile.number, self.tile_at(cell).number}:
                unsettled.update(near for near in (cell, *neighbours(cell, self.space)) if number_at(near) in touched)
        for cell in unsettled:
            number = number_at(cell)
            sides = (side for side, near in enumerate(neighbours(cell, self.space)) if number_at(near) == number)
            piece, turns = piece_for(sides)
            wanted[cell] = Tile(number, turns, piece)
        return {cell: tile for cell, tile in wanted.items() if tile != self.tile_at(cell)}


def _turned(tile: Tile) -> Tile:
    return tile._replace(turns=(tile.turns + 1) % 4)
