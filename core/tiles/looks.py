"""What a palette entry looks like. The level file names its models; the project knows the rest."""

import colorsys
import zlib
from typing import NamedTuple

from ..colors import from_hex
from ..geometry.numbers import are_numbers
from ..project.sections.tiles import Tiles, TileType
from ..values import RawMap
from ..vectors import Vec3, vec3


class Look(NamedTuple):
    shape: str
    color: Vec3
    """sRGB."""
    models: tuple[str, ...]
    """The model of each piece, or "" where `shape` is drawn."""
    joins: bool


def look_of(entry: RawMap, tiles: Tiles) -> Look:
    name, model = entry["name"], entry.get("model") or ""
    known = tiles.types.get(name) or TileType(name, name, color=_color_from_name(name))
    joins = bool(entry.get("models")) or (known.joins and (not model or model == known.model))
    return Look(known.shape, _own_color(entry) or known.color, tuple(entry.get("models") or [model] * 6), joins)


def _own_color(entry: RawMap) -> Vec3 | None:
    color = entry.get("color")
    if isinstance(color, str):
        return from_hex(color)
    return vec3(min(max(part, 0), 1) for part in color) if are_numbers(color, 3) else None


def _color_from_name(name: str) -> Vec3:
    """Tiles that nothing describes can still be told apart."""
    return colorsys.hsv_to_rgb(zlib.crc32(name.encode("utf-8", "replace")) % 360 / 360, 0.4, 0.8)
