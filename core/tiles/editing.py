"""Works out what an edit changes, without making it. The preview shows the same changes that the edit then stores."""

import zlib
from bisect import bisect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate

from ..geometry.grid import Cell, Grid
from ..geometry.space import Space
from ..project.sections.tiles import Tiles
from ..project.tile_parts import PIECES
from ..values import Values
from .edges import Edge, Spot, edges_in, middle_of, spot_at
from .layer import EMPTY, STRAIGHT, Layer, Tile
from .looks import Look, look_of, looks_of
from .pieces import neighbours, piece_for
from .strokes import corners, rectangle, within

Changes = dict[Spot, Tile]
"""`EMPTY` erases."""


@dataclass(frozen=True)
class Clip:
    """A copied region. It has its own palette and counts rows along Blender's Y, so it suits any layer and level."""

    size: tuple[int, int]
    palette: list[Values]
    cells: dict[Spot, Tile]
    """With the walls on its cells' edges, those of its outline too."""
    tile: float = 0
    """The size of the cells that it was copied from, in metres."""

    def turned(self) -> "Clip":
        width, depth = self.size
        cells = {_mapped(spot, lambda x, y: (depth - y, x)): _turned(tile) for spot, tile in self.cells.items()}
        return Clip((depth, width), self.palette, cells, self.tile)

    def mirrored(self) -> "Clip":
        """Left for right. No model is mirrored: each is turned to face the way that its mirror image would."""
        cells = {
            _mapped(spot, lambda x, y: (self.size[0] - x, y)): _mirrored(spot, tile)
            for spot, tile in self.cells.items()
        }
        return Clip(self.size, self.palette, cells, self.tile)


@dataclass
class Editor:
    layer: Layer
    """For its palette, which grows with what is painted. Its cells and edges come through `tile_at`."""
    tile_at: Callable[[Spot], Tile]
    grid: Grid
    """The bounds, in the layer's cells."""
    tiles: Tiles
    space: Space

    def painted(self, spots: Iterable[Spot], entry: Values | None, turns: int = 0) -> Changes:
        """Without an entry, erase."""
        return self.autotiled(self.filled(spots, entry, turns) if entry else dict.fromkeys(spots, EMPTY))

    def filled(self, spots: Iterable[Spot], entry: Values, turns: int = 0) -> Changes:
        """Return the tiles that a brush lays, before bounds and neighbours have their say."""
        number = self.layer.number_of(entry)
        look = look_of(self.layer.palette[number - 1], self.tiles)
        if not (look.on_edge or look.random_turns or len(look.variants_of("single")) > 1):
            return dict.fromkeys(spots, Tile(number, turns % 4))
        return {spot: self._varied(spot, number, look, turns) for spot in spots}

    def turned(self, spots: Iterable[Spot]) -> Changes:
        """Tiles that join up are turned by their neighbours alone. A wall on an edge gets a half turn."""
        found = ((spot, self.tile_at(spot)) for spot in spots)
        return self.autotiled(
            {spot: _turned(it, 2 if isinstance(spot, Edge) else 1) for spot, it in found if it.number}
        )

    def spots_in(self, a: Cell, b: Cell) -> list[Spot]:
        """Return a rectangle's cells, and those of their edges that have a wall."""
        cells = rectangle(a, b)
        has_walls = any(entry.get("on") == "edge" for entry in self.layer.palette)
        return [
            *cells,
            *(edge for edge in (edges_in(*corners(a, b)) if has_walls else ()) if self.tile_at(edge).number),
        ]

    def copied(self, a: Cell, b: Cell) -> Clip:
        low, high = corners(a, b)
        direction = self.space.row_direction
        start = low.j if direction > 0 else high.j + 1
        cells = {
            _mapped(spot, lambda u, v: (u - low.i, (v - start) * direction)): tile
            for spot in self.spots_in(low, high)
            if (tile := self.tile_at(spot)).number
        }
        size = (high.i - low.i + 1, high.j - low.j + 1)
        return Clip(size, self.layer.palette, cells, self.layer.tile / self.space.units_per_meter)

    def placed(self, clip: Clip, low: Cell) -> Changes:
        """Return a clip's tiles with its lowest corner at a cell, before bounds and neighbours have their say."""
        direction = self.space.row_direction
        start = low.j if direction > 0 else low.j + clip.size[1]
        used = sorted({tile.number for tile in clip.cells.values()})
        is_own = clip.palette == self.layer.palette[: len(clip.palette)]  # Two of its entries may share a name.
        numbers = {number: number if is_own else self.layer.number_of(clip.palette[number - 1]) for number in used}
        return {
            _mapped(spot, lambda x, y: (low.i + x, start + y * direction)): Tile(numbers[tile.number], *tile[1:])
            for spot, tile in clip.cells.items()
        }

    def autotiled(self, wanted: Changes) -> Changes:
        """Keep within the bounds, join up what joins, and leave out what stays as it is."""
        is_inside = within(self.grid)
        wanted = {spot: tile for spot, tile in wanted.items() if not tile.number or is_inside(spot)}
        looks = looks_of(self.layer.palette, self.tiles)
        families = {number: look.family for number, look in looks.items() if look.joins}

        def tile_at(cell: Cell) -> Tile:
            return wanted.get(cell) or self.tile_at(cell)

        def family_at(cell: Cell) -> str | None:
            return families.get(tile_at(cell).number)

        rejoining: set[Cell] = set()
        for spot, tile in wanted.items() if families else ():
            touched = families.keys() & {tile.number, self.tile_at(spot).number}
            if touched and not isinstance(spot, Edge):
                names = {families[number] for number in touched}
                rejoining.update(near for near in (spot, *neighbours(spot, self.space)) if family_at(near) in names)
        for cell in rejoining:
            tile, around = tile_at(cell), map(family_at, neighbours(cell, self.space))
            piece, turns = piece_for(side for side, family in enumerate(around) if family == families[tile.number])
            keeps_variant = piece and piece == tile.piece
            variant = tile.variant if keeps_variant else variant_at(cell, looks[tile.number], piece)
            wanted[cell] = Tile(tile.number, turns, piece, variant)
        return {spot: tile for spot, tile in wanted.items() if tile != self.tile_at(spot)}

    def _varied(self, spot: Spot, number: int, look: Look, turns: int) -> Tile:
        if isinstance(spot, Edge) and not turns:  # A doorway faces as the wall did that it replaces.
            turns = self.tile_at(spot).turns // 2
        turns = (turns + int(_chance(spot, "turns") * 4) * look.random_turns) % 4
        turns, piece = (spot.heading(turns * 2 % 4), STRAIGHT) if isinstance(spot, Edge) else (turns, 0)
        return Tile(number, turns, piece, variant_at(spot, look, piece))


def variant_at(spot: Spot, look: Look, piece: int) -> int:
    """Choose by weight. A spot always gets the same one, so painting over it changes nothing."""
    variants = look.variants_of(PIECES[piece])
    if len(variants) < 2:
        return 0
    ends = list(accumulate(variant.weight for variant in variants))
    return bisect(ends, _chance(spot, look.name) * ends[-1], hi=len(ends) - 1)


def _chance(spot: Spot, purpose: str) -> float:
    """Return a number from 0 up to 1 that is the same on every machine. A CRC alone would draw stripes."""
    bits = zlib.crc32(f"{purpose!a} {tuple(spot)}".encode())
    return (bits ^ bits >> 15) * 0x9E3779B1 % 2**32 / 2**32


def _mapped(spot: Spot, move: Callable[[float, float], tuple[float, float]]) -> Spot:
    return spot_at(*move(*middle_of(spot)))


def _turned(tile: Tile, turns: int = 1) -> Tile:
    return tile._replace(turns=(tile.turns + turns) % 4)


def _mirrored(spot: Spot, tile: Tile) -> Tile:
    """A wall on an edge faces sideways from its heading."""
    return tile._replace(turns=((2 if isinstance(spot, Edge) else 0) - tile.turns) % 4)
