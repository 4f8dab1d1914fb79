"""Tiles and entities that are an image, or a part of a sheet: what their keys mean, and the faces that show them."""

import math
from itertools import pairwise
from typing import NamedTuple

from ..colors import from_hex
from ..geometry.numbers import are_numbers, is_integer
from ..parsing.expected import (
    FLAG,
    INTEGER,
    PAIR,
    POSITIVE,
    TEXT,
    Expected,
    array_schema,
    first_misfit,
    integer_from,
    number_from,
    one_of,
)
from ..parsing.tables import Table
from ..values import Raw, RawMap, Values
from ..vectors import Vec3

FLAT, ISOMETRIC, UPRIGHT = PROJECTIONS = ("flat", "isometric", "upright")
MAX_PIXELS = 1e9
QUARTER_TURNS = integer_from(0, 3, "a number of quarter turns from 0 to 3")
FIELD_PREFIX = "picture_"
"""An entity has the keys of a picture as fields: `picture_image` and so on."""

_ELEVATION = math.radians(30)
"""Of the 2:1 isometric view, which sprites are laid out for."""
_TO_VIEWER = (math.cos(_ELEVATION) / math.sqrt(2), -math.cos(_ELEVATION) / math.sqrt(2), math.sin(_ELEVATION))
RISE = _TO_VIEWER[0] / _TO_VIEWER[2]
"""How far one cell of height moves a sprite up the screen, in heights of a cell's diamond."""

LAYER_LIFT = 0.012
"""In tiles: how far a layer is drawn above an earlier one of the same height, which would otherwise show through."""
_ROW_BIAS, _COLUMN_BIAS = 0.0016, 0.0003
"""Pictures overlap like roof tiles: lower rows on top, then those to the right. Too slight to reach the next layer."""
_STEEPNESS = 0.9
"""An upright sprite leans back a little, or that of a later layer would be in the very same plane."""

Pair = tuple[float, float]


def _are_pixels(value: Raw, count: int, least: float) -> bool:
    return are_numbers(value, count) and all(least <= part <= MAX_PIXELS for part in value)


def _is_region(value: Raw) -> bool:
    return _are_pixels(value, 4, 0) and all(map(is_integer, value)) and min(value[2:]) > 0


PICTURE_KEYS = {
    "image": Expected("a path", lambda it: isinstance(it, str) and it.isprintable(), TEXT.schema),
    "region": Expected(
        "x, y, width and height in whole pixels", _is_region, array_schema(INTEGER.schema | {"minimum": 0}, 4)
    ),
    "projection": one_of(PROJECTIONS),
    "cell_pixels": Expected(
        "two numbers above 0", lambda it: _are_pixels(it, 2, 1e-3), array_schema(POSITIVE.schema, 2)
    ),
    "pixel_offset": Expected("two numbers", lambda it: _are_pixels(it, 2, -MAX_PIXELS), PAIR.schema),
    "mirrored": FLAG,
    "image_turns": QUARTER_TURNS,
    "opacity": number_from(0, 1, "a number from 0 to 1"),
    "color_key": Expected(
        'a colour such as "#ff00ff"', lambda it: isinstance(it, str) and from_hex(it) is not None, TEXT.schema
    ),
}
"""The same in `[tiles.NAME]` and in a palette entry."""


class Corner(NamedTuple):
    point: Vec3
    """In cells from the middle of the cell, along Blender's axes."""
    pixel: Pair
    """Of the image, from its top left."""


class Picture(NamedTuple):
    image: str
    region: tuple[int, ...] = ()
    """Empty for the whole image."""
    projection: str = FLAT
    cell_pixels: tuple[float, ...] = ()
    pixel_offset: tuple[float, ...] = (0, 0)
    mirrored: bool = False
    image_turns: int = 0
    opacity: float = 1
    color_key: str = ""

    @property
    def is_sprite(self) -> bool:
        """A sprite faces the isometric view, however its tile is turned."""
        return self.projection != FLAT

    def region_in(self, image_size: tuple[int, int]) -> tuple[int, ...]:
        return tuple(map(int, self.region)) or (0, 0, *image_size)

    def faces(self, image_size: tuple[int, int]) -> list[list[Corner]]:
        """Return one quad, or two for a sprite that is folded upright at the far corner of its cell."""
        x, y, width, height = self.region_in(image_size)
        shown = (height, width) if self.image_turns % 2 else (width, height)
        cell = self.cell_pixels or ((shown[0], shown[0] / 2) if self.is_sprite else shown)
        left, bottom = self.pixel_offset[0] / cell[0] - 0.5, -self.pixel_offset[1] / cell[1] - 0.5
        right, top = left + shown[0] / cell[0], bottom + shown[1] / cell[1]
        overlaps = max(-left, -bottom, right, top) > 0.5

        def corner(across: float, up: float) -> Corner:
            u, v = (across - left) / (right - left), (up - bottom) / (top - bottom)
            for _ in range(int(self.image_turns)):
                u, v = v, 1 - u
            pixel = (x + (1 - u if self.mirrored else u) * width, y + (1 - v) * height)
            bias = _ROW_BIAS * up - _COLUMN_BIAS * across
            return Corner(self._on_sprite(across, up, bias) if self.is_sprite else (across, up, bias * overlaps), pixel)

        edges = (bottom, 0.5, top) if self.projection == UPRIGHT and bottom < 0.5 < top else (bottom, top)
        return [[corner(left, a), corner(right, a), corner(right, b), corner(left, b)] for a, b in pairwise(edges)]

    def _on_sprite(self, across: float, up: float, bias: float) -> Vec3:
        """Find the ground beneath a point of the screen, and slide towards the viewer, which the viewer can't see."""
        nearer = bias
        if self.projection == UPRIGHT:
            nearer += max(up - 0.5, 0) / _TO_VIEWER[0] * _STEEPNESS
        return (across - up + nearer * _TO_VIEWER[0], across + up + nearer * _TO_VIEWER[1], nearer * _TO_VIEWER[2])


def read_picture(table: Table) -> Values:
    """Return the keys that a type of tile gives."""
    keys = {key: table.value(key, None, expected) for key, expected in PICTURE_KEYS.items() if key in table}
    if keys and not keys.get("image"):
        raise table.error(next(iter(keys)), 'it needs an "image"')
    return keys | {"image": table.file_path("image")} if keys else {}


def picture_in(fields: Values) -> Picture | None:
    """Return the picture that an entity's fields describe. An empty one is not given."""
    given = {key: fields.get(FIELD_PREFIX + key) for key in PICTURE_KEYS}
    return picture_of({key: list(it) if isinstance(it, tuple) else it for key, it in given.items() if it or it == 0})


def picture_of(entry: RawMap) -> Picture | None:
    """A game may have keys of these names for ends of its own, so a fault is for the checks, and stops no import."""
    if not entry.get("image") or first_misfit(entry, PICTURE_KEYS):
        return None
    given: RawMap = {key: entry[key] for key in PICTURE_KEYS if entry.get(key) is not None}
    given |= {key: tuple(value) for key, value in given.items() if isinstance(value, list)}
    return Picture(**given)
