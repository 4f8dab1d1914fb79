"""The game's side, in Python: the model that the generated loaders are held to."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ...core.errors import NewerVersionError
from ...core.tiles.edges import Edge
from ...core.tiles.layer import Tile, read_edges
from ...core.values import RawMap
from .files import LIVE_VERSION, VERSION_KEY
from .grids import Cells, without_cells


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


@dataclass
class LiveReader:
    path: Path
    header: bytes = b""
    offset: int = 0

    def read(self) -> list[RawMap]:
        """Return the changes that have been written whole since the last call."""
        try:
            with self.path.open("rb", buffering=0) as stream:
                stream.seek(self.offset)
                fresh = stream.readall()
                # Read last: if it is still the same, what was just read belongs to it.
                stream.seek(0)
                header = stream.readline()
        except OSError:
            return []
        if not header.endswith(b"\n"):
            return []
        if header != self.header:
            if (version := json.loads(header)[VERSION_KEY]) > LIVE_VERSION:
                raise NewerVersionError(f"live version {version} is newer than {LIVE_VERSION}", file=self.path)
            self.header, self.offset = header, len(header)
            return self.read()
        whole = fresh[: fresh.rfind(b"\n") + 1]
        self.offset += len(whole)
        return list(map(json.loads, whole.splitlines()))
