"""What a palette entry looks like. The level file names its models; the project knows the rest."""

import colorsys
import zlib
from typing import NamedTuple

from ..colors import from_hex
from ..geometry.numbers import are_numbers
from ..project.sections.tiles import Tiles, TileType
from ..project.tile_parts import PIECES, Parts, Piece, parts_from_values
from ..project.tile_pictures import Picture, picture_of
from ..values import RawMap
from ..vectors import Vec3, vec3

_ROLES_OF_SHAPES = {"path": "road", "wall": "wall", "doorway": "wall", "window": "wall"}


class Look(NamedTuple):
    shape: str
    color: Vec3
    """sRGB."""
    models: tuple[str, ...]
    """The model of each piece, or "" where `shape` is drawn."""
    joins: bool
    name: str
    family: str
    """The type that it counts as when joining."""
    parts: Parts
    role: str
    on_edge: bool
    random_turns: bool
    border_against: tuple[str, ...]
    side_height: float
    rise: float
    picture: Picture | None
    """Drawn in place of `shape`."""

    def variants_of(self, part: str) -> tuple[Piece, ...]:
        return self.parts.get(part) or (self.parts.get("model", ()) if part in PIECES else ())

    @property
    def has_post(self) -> bool:
        """Built-in walls have a built-in post."""
        return "post" in self.parts or not any(self.models)

    def borders(self, other: "Look") -> bool:
        return other.name in self.border_against if self.border_against else other.family != self.family


def look_of(entry: RawMap, tiles: Tiles) -> Look:
    name, model, models = entry["name"], entry.get("model") or "", entry.get("models") or ()
    known = tiles.types.get(name) or TileType(name, name, color=_color_from_name(name))
    paths = zip(("model", *PIECES), (model, *models), strict=False)
    return Look(
        shape=known.shape,
        color=_own_color(entry) or known.color,
        models=tuple(models or [model] * 6),
        joins=bool(models or entry.get("joins_as")) or (known.joins and (not model or model == known.model)),
        name=name,
        family=entry.get("joins_as") or name,
        parts={part: (Piece(path),) for part, path in paths if path} | parts_from_values(entry.get("parts") or {}),
        role=entry.get("role") or _ROLES_OF_SHAPES.get(known.shape, "floor"),
        on_edge=entry.get("on") == "edge",
        random_turns=bool(entry.get("random_turns")),
        border_against=tuple(entry.get("border_against") or ()),
        side_height=entry.get("side_height") or 0,
        rise=entry.get("rise") or 0,
        picture=picture_of(entry),
    )


def looks_of(palette: list[RawMap], tiles: Tiles) -> dict[int, Look]:
    """Return the look of each entry, by the number that tiles know it by."""
    return {number: look_of(entry, tiles) for number, entry in enumerate(palette, 1)}


def _own_color(entry: RawMap) -> Vec3 | None:
    color = entry.get("color")
    if isinstance(color, str):
        return from_hex(color)
    return vec3(min(max(part, 0), 1) for part in color) if are_numbers(color, 3) else None


def _color_from_name(name: str) -> Vec3:
    """Tiles that nothing describes can still be told apart."""
    return colorsys.hsv_to_rgb(zlib.crc32(name.encode("utf-8", "replace")) % 360 / 360, 0.4, 0.8)
