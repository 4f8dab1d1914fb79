"""A rectangle of a level, and its contents once they have been picked up. Lengths are in metres."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from ..errors import LevelError
from ..geometry.grid import Cell
from ..geometry.numbers import show
from ..geometry.space import Space
from ..tiles.editing import Clip
from ..tiles.strokes import corners
from ..values import RawMap
from ..vectors import Vec3
from ..wording import counted

Matrix = list[list[float]]
"""Four rows, in Blender's axes."""

_MOST_TILES_PER_STEP = 16
_FINEST = 10_000


class Area(NamedTuple):
    """A rectangle of cells, which are counted as a layer's are."""

    step: float
    """The side of its cells."""
    low: Cell
    size: tuple[int, int]

    @classmethod
    def between(cls, step: float, a: Cell, b: Cell) -> "Area":
        low, high = corners(a, b)
        return cls(step, low, (high.i - low.i + 1, high.j - low.j + 1))

    @property
    def high(self) -> Cell:
        return Cell(self.low.i + self.size[0] - 1, self.low.j + self.size[1] - 1)

    def contains(self, cell: Cell) -> bool:
        return all(0 <= at - first < count for at, first, count in zip(cell, self.low, self.size, strict=True))

    def in_cells_of(self, step: float) -> "Area":
        """Return the cells of another size that it touches."""
        ratio = self.step / step
        i, j = (math.floor(round(index * ratio, 3)) for index in self.low)
        end_i, end_j = (math.ceil(round((index + 1) * ratio, 3)) for index in self.high)
        return Area(step, Cell(i, j), (max(end_i - i, 1), max(end_j - j, 1)))

    def middle(self, space: Space) -> tuple[float, float]:
        """In Blender's X and Y."""
        x, y = ((first + count / 2) * self.step for first, count in zip(self.low, self.size, strict=True))
        return x, y * space.row_direction

    def turned(self) -> "Area":
        """Turn it about its middle. Rounding towards zero brings it back to its place after two turns."""
        width, depth = self.size
        shift = int((width - depth) / 2)
        return Area(self.step, Cell(self.low.i + shift, self.low.j - shift), (depth, width))


class RoomLayer(NamedTuple):
    name: str
    rise: float
    """Its height above the room's floor."""
    clip: Clip

    @property
    def entries(self) -> list[RawMap]:
        """Those of its palette that it uses."""
        return [self.clip.palette[number - 1] for number in {tile.number for tile in self.clip.cells.values()}]


class Thing(NamedTuple):
    """An object, as it stood when the room was picked up."""

    name: str
    matrix: Matrix
    center: Vec3
    size: Vec3
    """`center` and `size` give its box in its own axes."""
    collection: str
    is_editor_only: bool


class Source(NamedTuple):
    """Where a room was picked up."""

    level_id: str
    level_name: str
    space: Space
    middle: Vec3
    """Of its floor, in Blender's axes."""


@dataclass(frozen=True, eq=False)
class Room:
    step: float
    size: tuple[int, int]
    layers: tuple[RoomLayer, ...]
    """They and the size are as the room lies now, turned and mirrored."""
    things: tuple[Thing, ...]
    source: Source
    blend: bytes = b""
    """A .blend file with the things, once they have been copied."""
    is_loose: bool = False
    """It is only some tiles of the active layer, and is pasted on whichever layer is active."""
    stamp: str = ""
    """The name of the stamp that it was read from."""
    is_mirrored: bool = False
    turns: int = 0
    """Quarter turns, anticlockwise, after the mirroring."""

    def turned(self, turns: int = 1) -> "Room":
        if turns % 4 == 0:
            return self
        layers = tuple(layer._replace(clip=layer.clip.turned()) for layer in self.layers)
        return replace(self, size=self.size[::-1], layers=layers, turns=(self.turns + 1) % 4).turned(turns - 1)

    def mirrored(self, axis: str = "X") -> "Room":
        """Reverse Blender's X or Y."""
        layers = tuple(layer._replace(clip=layer.clip.mirrored()) for layer in self.layers)
        room = replace(self, layers=layers, is_mirrored=not self.is_mirrored, turns=-self.turns % 4)
        return room if axis == "X" else room.turned(2)

    def area_at(self, low: Cell) -> Area:
        return Area(self.step, low, self.size)

    def matrix_to(self, middle: Vec3) -> Matrix:
        """Return what takes its things from where they were picked up to the room with its floor's middle here."""
        cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[self.turns]
        flip = -1 if self.is_mirrored else 1
        rows = ((cos * flip, -sin, 0), (sin * flip, cos, 0), (0, 0, 1))
        shifts = (sum(a * b for a, b in zip(row, self.source.middle, strict=True)) for row in rows)
        return [*([*row, to - shift] for row, to, shift in zip(rows, middle, shifts, strict=True)), [0, 0, 0, 1]]

    def summary(self) -> str:
        tiles = sum(len(layer.clip.cells) for layer in self.layers)
        parts = (counted(count, noun) for count, noun in ((tiles, "tile"), (len(self.things), "object")) if count)
        return " and ".join(parts) or "nothing"


def common_step(tiles: Iterable[float]) -> float:
    """Return the smallest length that is a whole number of each of these tile sizes."""
    sizes = sorted(set(tiles))
    ratios = (Fraction(sizes[-1] / size).limit_denominator(_FINEST) for size in sizes)
    count = math.lcm(*(ratio.denominator for ratio in ratios))
    if count > _MOST_TILES_PER_STEP:
        raise LevelError(
            f"Tiles of {' and '.join(map(show, sizes))} m share no grid, so they can't be moved together. "
            "Lock or hide one of their layers"
        )
    return sizes[-1] * count
