"""Answers "can one walk here, and at what height". Points and lengths are the game's."""

import math
from typing import NamedTuple

from ..geometry.grid import Cell
from ..geometry.space import Space
from ..model.level import Level
from ..values import RawMap
from ..vectors import Vec3
from .layer import Extent, default_tile_of, is_walkable

_ROUNDING = 1e-4


class Footing(NamedTuple):
    """The tile that decides what a place is like."""

    height: float
    walkable: bool
    name: str
    layer: str
    cell: Cell


class Floor:
    """One layer, read straight from its rows, so that asking about a few cells costs nothing for the rest."""

    def __init__(self, layer: RawMap, default_tile: float) -> None:
        self.name: str = layer.get("name") or "layer"
        self.height: float = layer.get("height") or 0
        self.tile: float = layer.get("tile") or default_tile
        self.extent = Extent.of(layer)
        self.rows: list[list[int]] = layer.get("rows") or []
        self.palette: list[RawMap] = layer.get("palette") or []

    def number_at(self, i: int, j: int) -> int:
        row, column = j - self.extent.origin.j, i - self.extent.origin.i
        return int(self.rows[row][column]) if 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row]) else 0

    def footing_at(self, u: float, v: float) -> Footing | None:
        i, j = math.floor(u / self.tile), math.floor(v / self.tile)
        if number := self.number_at(i, j):
            entry = self.palette[number - 1]
            return Footing(self.height, is_walkable(entry), entry["name"], self.name, Cell(i, j))
        return None


class Ground:
    """Where layers overlap, the highest filled one within a step's height decides; of equally high ones, the last."""

    def __init__(self, level: Level, step: float) -> None:
        self.space: Space = level.space
        self.step = step + _ROUNDING
        floors = [Floor(layer, default_tile_of(level)) for layer in level.layers]
        self.lay([floor for floor in floors if any(map(any, floor.rows))])

    def lay(self, floors: list[Floor]) -> None:
        """Take the layers that have tiles, in the file's order. `floors` has them in the order in which they decide."""
        self.floors = sorted(floors, key=lambda floor: floor.height)[::-1]

    def footing_at(self, point: Vec3) -> Footing | None:
        """Return what someone whose feet are at a point stands on, or None if no tile is within a step."""
        first, second = self.space.ground_axes
        return self.footing_near(point[first], point[second], point[self.space.up_axis])

    def footing_near(self, u: float, v: float, height: float) -> Footing | None:
        """The same, from the two ground coordinates and a height."""
        for floor in self.floors:
            if abs(floor.height - height) <= self.step and (footing := floor.footing_at(u, v)):
                return footing
        return None

    def footing_below(self, point: Vec3) -> Footing | None:
        """Return what someone who is dropped at a point lands on."""
        first, second = self.space.ground_axes
        highest = point[self.space.up_axis] + self.step
        found = (floor.footing_at(point[first], point[second]) for floor in self.floors if floor.height <= highest)
        return next(filter(None, found), None)
