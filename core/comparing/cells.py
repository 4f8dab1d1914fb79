"""A layer's cells by the names of their tiles, since two versions may number their palettes differently."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from ..geometry.grid import Cell
from ..project.sections.tiles import Tiles
from ..project.settings import Project
from ..tiles.layer import GRIDS, Layer
from ..tiles.looks import look_of
from ..values import RawMap, Values
from .parts import by_name


class NamedTile(NamedTuple):
    name: str
    turns: int
    piece: int


@dataclass(frozen=True)
class NamedLayer:
    layer: Layer
    header: RawMap
    """Everything but the cells and their extent, with the palette by name."""
    cells: dict[Cell, NamedTile]
    joining: frozenset[str]

    @classmethod
    def read(cls, values: Values, project: Project) -> Self:
        layer = Layer.read(values, project.grid.tile)
        palette = by_name(layer.palette)
        names = ["", *palette]
        named = {tile: NamedTile(names[tile.number], tile.turns, tile.piece) for tile in set(layer.cells.values())}
        header = {key: value for key, value in values.items() if key not in (*GRIDS, "origin")} | {"palette": palette}
        joining = frozenset(name for name, entry in palette.items() if look_of(entry, project.section(Tiles)).joins)
        return cls(layer, header, {cell: named[tile] for cell, tile in layer.cells.items()}, joining)

    def painted_at(self, cell: Cell) -> NamedTile | None:
        """Return what someone chose for a cell. How a path or wall joins up was its neighbours' doing."""
        tile = self.cells.get(cell)
        return NamedTile(tile.name, 0, 0) if tile and tile.name in self.joining else tile

    def cells_unlike(self, other: "NamedLayer") -> set[Cell]:
        return {cell for cell, _ in self.cells.items() ^ other.cells.items()}
