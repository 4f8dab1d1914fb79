"""Expresses layers in another space, leaving every tile where it is in the world."""

from ..geometry.numbers import round_length
from ..geometry.space import Space
from ..project.sections.tiles import LENGTHS, Tiles
from ..project.settings import Project
from ..project.tile_parts import Piece
from ..values import RawMap
from .edges import Edge
from .layer import GRIDS, Extent, edge_rows, read_edges

_LENGTHS = ("height", "tile")


def convert_layers(layers: list[RawMap], old: Space, new: Space, project: Project) -> list[RawMap]:
    """Turns and pieces are seen from above, so no change of axes touches them."""
    return [_convert_layer(layer, old, new, project.section(Tiles)) for layer in layers]


def _convert_layer(layer: RawMap, old: Space, new: Space, tiles: Tiles) -> RawMap:
    changed = _lengths(layer, _LENGTHS, old.ratio_to(new))
    flips_rows = old.row_direction != new.row_direction
    if layer.get("palette"):
        changed["palette"] = [_convert_entry(entry, old, new, tiles) for entry in layer["palette"]]
    if layer.get("rows") and flips_rows:
        extent = Extent.of(layer)
        changed["origin"] = [extent.origin.i, -extent.last.j - 1]
        changed |= {key: layer[key][::-1] for key in GRIDS if layer.get(key)}
    if layer.get("edges") and flips_rows:
        edges = read_edges(layer).items()
        changed["edges"] = edge_rows({Edge(i, -j - axis, axis): tile for (i, j, axis), tile in edges})
    return layer | changed


def _lengths(values: RawMap, keys: tuple[str, ...], ratio: float) -> RawMap:
    lengths = {key: values[key] * ratio for key in keys if values.get(key) and ratio != 1}
    return {key: round_length(length) or length for key, length in lengths.items()}


def _convert_piece(values: RawMap, old: Space, new: Space) -> RawMap:
    converted = Piece.of(values).converted(old, new).to_values()
    return values | {key: converted[key] for key in ("offset", "scale") if key in converted}


def _convert_entry(entry: RawMap, old: Space, new: Space, tiles: Tiles) -> RawMap:
    entry = entry | _lengths(entry, LENGTHS, old.ratio_to(new))
    if parts := entry.get("parts"):
        entry["parts"] = {name: [_convert_piece(piece, old, new) for piece in parts[name]] for name in parts}
    if not entry.get("fields") or entry["name"] not in tiles.types:
        return entry
    specs = tiles.types[entry["name"]].fields
    values = entry["fields"].items()
    return entry | {"fields": {key: specs[key].converted(it, old, new) if key in specs else it for key, it in values}}
