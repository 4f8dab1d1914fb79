"""Answers "can one walk here, and at what height". Points and lengths are the game's."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..geometry.grid import Cell
from ..geometry.space import Space
from ..model.level import Level
from ..values import RawMap
from ..vectors import Vec3
from .edges import Edge, Spot
from .layer import EMPTY, GRIDS, Extent, Layer, Tile, default_tile_of, is_walkable, read_edges

_ROUNDING = 1e-4


class Footing(NamedTuple):
    """The tile that decides what a place is like."""

    height: float
    walkable: bool
    name: str
    layer: str
    cell: Cell
    is_standing: bool = False
    """The tile blocks by its shape, and leaves the rest of its cell to what lies under it."""


class Floor:
    """One layer, read straight from its rows, so that asking about a few cells costs nothing for the rest."""

    def __init__(self, layer: RawMap, default_tile: float) -> None:
        self.name: str = layer.get("name") or "layer"
        self.height: float = layer.get("height") or 0
        self.tile: float = layer.get("tile") or default_tile
        self.extent = Extent.of(layer)
        self.rows: list[list[int]] = layer.get("rows") or []
        self.palette: list[RawMap] = layer.get("palette") or []
        self.header = Layer(self.name, self.height, self.tile, self.palette)
        self.is_drawn = layer.get("visible") is not False
        self.edges = read_edges(layer)
        self.standing: set[int] = set()
        """The numbers of the types that are known to block by their shape."""
        self._grids: list[list[list[int]] | None] = [layer.get(key) for key in GRIDS]

    def tile_at(self, spot: Spot) -> Tile:
        if isinstance(spot, Edge):
            return self.edges.get(spot, EMPTY)
        if not self.number_at(*spot):
            return EMPTY
        row, column = spot.j - self.extent.origin.j, spot.i - self.extent.origin.i
        return Tile(*(int(grid[row][column]) if grid else 0 for grid in self._grids))

    def number_at(self, i: int, j: int) -> int:
        row, column = j - self.extent.origin.j, i - self.extent.origin.i
        return int(self.rows[row][column]) if 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row]) else 0

    def footing_at(self, u: float, v: float) -> Footing | None:
        i, j = math.floor(u / self.tile), math.floor(v / self.tile)
        if number := self.number_at(i, j):
            entry = self.palette[number - 1]
            return Footing(
                self.height, is_walkable(entry), entry["name"], self.name, Cell(i, j), number in self.standing
            )
        return None


class Ground:
    """Where layers overlap, the highest filled one within a step's height decides; of equally high ones, the last."""

    def __init__(self, level: Level, step: float) -> None:
        self.space: Space = level.space
        self.step = step + _ROUNDING
        floors = [Floor(layer, default_tile_of(level)) for layer in level.layers]
        self.lay([floor for floor in floors if floor.edges or any(map(any, floor.rows))])

    def lay(self, floors: list[Floor]) -> None:
        """Take the layers that have tiles, in the file's order. `floors` has them in the order in which they decide."""
        self.floors = sorted(floors, key=lambda floor: floor.height)[::-1]

    def footing_near(self, u: float, v: float, height: float) -> Footing | None:
        """Return what someone with their feet at a height stands on, or None if no tile is within a step."""
        return self._deciding(
            floor.footing_at(u, v) for floor in self.floors if abs(floor.height - height) <= self.step
        )

    def footing_below(self, point: Vec3) -> Footing | None:
        """Return what someone who is dropped at a point lands on."""
        u, v, height = self.space.ground_coordinates(point)
        return self._deciding(floor.footing_at(u, v) for floor in self.floors if floor.height <= height + self.step)

    def is_covered(self, u: float, v: float, height: float, room: float, step: float) -> bool:
        """Tell whether a floor lies more than `step`, but no more than `room`, over someone's feet."""
        footings = (floor.footing_at(u, v) for floor in self.floors if step < floor.height - height <= room)
        return any(footing and not footing.is_standing for footing in footings)

    def _deciding(self, from_the_top: Iterator[Footing | None]) -> Footing | None:
        """A wall that stands on nothing bears those who walk up to it."""
        footings = filter(None, from_the_top)
        top = next(footings, None)
        if top is None or not top.is_standing:
            return top
        under = (it for it in footings if not it.is_standing and top.height - it.height <= self.step)
        return next(under, top._replace(walkable=True))
