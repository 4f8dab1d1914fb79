"""A layer's cells by the names of their tiles, since two versions may number their palettes differently."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from ..project.sections.tiles import Tiles
from ..project.settings import Project
from ..tiles.edges import Edge, Spot
from ..tiles.layer import Layer, Tile, without_cells
from ..tiles.looks import Look, look_of
from ..values import RawMap, Values
from .parts import by_name


class NamedTile(NamedTuple):
    name: str
    turns: int
    piece: int
    variant: int


@dataclass(frozen=True)
class NamedLayer:
    layer: Layer
    header: RawMap
    """Everything but the cells and their extent, with the palette by name."""
    cells: dict[Spot, NamedTile]
    """With the edges."""
    joining: dict[str, Look]

    @classmethod
    def read(cls, values: Values, project: Project) -> Self:
        layer = Layer.read(values, project.grid.tile)
        palette = by_name(layer.palette)
        names = ["", *palette]
        tiles: list[tuple[Spot, Tile]] = [*layer.cells.items(), *layer.edges.items()]
        named = {tile: NamedTile(names[tile.number], *tile[1:]) for tile in {tile for _, tile in tiles}}
        header = without_cells(values) | {"palette": palette}
        looks = {name: look_of(entry, project.section(Tiles)) for name, entry in palette.items()}
        joining = {name: look for name, look in looks.items() if look.joins}
        return cls(layer, header, {spot: named[tile] for spot, tile in tiles}, joining)

    def painted_at(self, spot: Spot) -> NamedTile | None:
        """Return what someone chose for a spot. Its variant was chance, and how it joins up its neighbours' doing."""
        if (tile := self.cells.get(spot)) is None:
            return None
        if isinstance(spot, Edge):
            return NamedTile(tile.name, tile.turns & 2, 0, 0)
        return NamedTile(tile.name, 0, 0, 0) if tile.name in self.joining else tile._replace(variant=0)

    def cells_unlike(self, other: "NamedLayer") -> set[Spot]:
        return {spot for spot, _ in self.cells.items() ^ other.cells.items()}
