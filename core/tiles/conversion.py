"""Expresses layers in another space, leaving every tile where it is in the world."""

from ..geometry.grid import flips_rows
from ..geometry.numbers import round_length
from ..geometry.space import Space
from ..project.sections.tiles import Tiles
from ..project.settings import Project
from ..values import RawMap
from .layer import GRIDS, Extent

_LENGTHS = ("height", "tile")


def convert_layers(layers: list[RawMap], old: Space, new: Space, project: Project) -> list[RawMap]:
    """Turns and pieces are seen from above, so no change of axes touches them."""
    return [_convert_layer(layer, old, new, project.section(Tiles)) for layer in layers]


def _convert_layer(layer: RawMap, old: Space, new: Space, tiles: Tiles) -> RawMap:
    ratio = old.ratio_to(new)
    changed: RawMap = {}
    if ratio != 1:
        changed |= {key: round_length(layer[key] * ratio) or layer[key] * ratio for key in _LENGTHS if layer.get(key)}
    if layer.get("palette"):
        changed["palette"] = [_convert_entry(entry, old, new, tiles) for entry in layer["palette"]]
    if layer.get("rows") and flips_rows(old, new):
        extent = Extent.of(layer)
        changed["origin"] = [extent.origin.i, -extent.last.j - 1]
        changed |= {key: layer[key][::-1] for key in GRIDS if layer.get(key)}
    return layer | changed


def _convert_entry(entry: RawMap, old: Space, new: Space, tiles: Tiles) -> RawMap:
    if not entry.get("fields") or entry["name"] not in tiles.types:
        return entry
    specs = tiles.types[entry["name"]].fields
    values = entry["fields"].items()
    return entry | {"fields": {key: specs[key].converted(it, old, new) if key in specs else it for key, it in values}}
