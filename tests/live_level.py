"""A game that applies live changes, in Python: the model that the generated loaders are held to."""

from dataclasses import dataclass
from typing import Self

from levelsmith.core.tiles.edges import Edge
from levelsmith.core.tiles.layer import Tile, read_edges, without_cells
from levelsmith.core.values import RawMap
from levelsmith.exporters.live.grids import Cells


@dataclass
class LiveLevel:
    settings: RawMap
    entities: dict[str, RawMap]
    layers: list[RawMap]
    """Without their cells and edges."""
    cells: list[Cells]
    edges: list[dict[Edge, Tile]]

    @classmethod
    def of(cls, data: RawMap) -> Self:
        """Take a parsed level file."""
        entities, layers = {it["id"]: it for it in data.get("entities") or ()}, data.get("layers") or ()
        cells, edges = list(map(Cells.of_layer, layers)), list(map(read_edges, layers))
        return cls(data.get("settings") or {}, entities, list(map(without_cells, layers)), cells, edges)

    def apply(self, change: RawMap) -> None:
        match change:
            case {"op": "set", "entity": entity}:
                self.entities[entity["id"]] = entity
            case {"op": "remove", "id": id}:
                self.entities.pop(id, None)
            case {"op": "settings", "settings": settings}:
                self.settings = settings
            case {"op": "layers", "layers": layers}:
                self.layers = layers
                self.cells = self.cells[: len(layers)] + [Cells() for _ in layers[len(self.cells) :]]
                self.edges = self.edges[: len(layers)] + [{} for _ in layers[len(self.edges) :]]
            case {"op": "tiles", "layer": index, "origin": origin, "grids": grids} if index < len(self.cells):
                self.cells[index].paste(Cells.of(origin, grids))
            case {"op": "edges", "layer": index} if index < len(self.edges):
                edges = self.edges[index] | read_edges(change)
                self.edges[index] = {edge: tile for edge, tile in edges.items() if tile.number}
