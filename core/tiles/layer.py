"""A tile layer as cells, and the way between that and its form in the level file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, count
from typing import NamedTuple, Self

from ..errors import LevelError
from ..geometry.grid import Cell, Grid
from ..model.level import Level
from ..values import Raw, RawMap
from .edges import Edge, Spot
from .validation import size_problem

BLOCK = 16
"""Extents grow to multiples of this, so that most edits leave the other rows as they are."""

GRIDS = ("rows", "turns", "pieces", "variants")
"""The keys that hold a number for each cell, in the order of `Tile`'s parts."""

GROUND = "ground"
STRAIGHT = 2
"""The piece of every tile on an edge."""

Rows = list[list[int]]


@dataclass(frozen=True)
class Extent:
    origin: Cell = Cell(0, 0)  # noqa: RUF009 (a tuple)
    widths: tuple[int, ...] = ()
    """Of each row. A file may leave a row's empty end out."""

    @classmethod
    def of(cls, layer: RawMap) -> Self:
        return cls(Cell(*map(int, layer.get("origin") or (0, 0))), tuple(map(len, layer.get("rows") or ())))

    @property
    def size(self) -> tuple[int, int]:
        return (max(self.widths, default=0), len(self.widths))

    @property
    def last(self) -> Cell:
        width, depth = self.size
        return Cell(self.origin.i + width - 1, self.origin.j + depth - 1)

    def covers(self, other: "Extent") -> bool:
        return not any(other.widths) or (any(self.widths) and self.spanning(other.origin, other.last) is self)

    def spanning(self, low: Cell, high: Cell) -> "Extent":
        """Grow to reach a rectangle of cells. Only the sides that have to move do."""
        first = Cell(*(index // BLOCK * BLOCK for index in low))
        last = Cell(*(index // BLOCK * BLOCK + BLOCK - 1 for index in high))
        if any(self.widths):
            first = Cell(*(old if old <= at else new for old, at, new in zip(self.origin, low, first, strict=True)))
            last = Cell(*(old if old >= at else new for old, at, new in zip(self.last, high, last, strict=True)))
            if (first, last) == (self.origin, self.last):
                return self
        return Extent(first, (last.i - first.i + 1,) * (last.j - first.j + 1))


class Tile(NamedTuple):
    number: int
    """Of its entry in the layer's palette, from 1."""
    turns: int = 0
    """Quarter turns, anticlockwise from above."""
    piece: int = 0
    variant: int = 0


EMPTY = Tile(0)


@dataclass
class Layer:
    """To make one, give the first five; `to_values` then gives what goes into `Level.layers`."""

    name: str
    height: float
    tile: float
    palette: list[RawMap] = field(default_factory=list)
    """Each entry has a `name`, and may have `color` and the keys of `TileType.palette_entry`."""
    cells: dict[Cell, Tile] = field(default_factory=dict)
    """Only the filled ones."""
    extent: Extent = field(default_factory=Extent)
    """What the rows cover at the least."""
    spelling: RawMap | None = None
    """The file's map less its cells: the keys' order, the absent and the unknown ones. See `_spelling`."""
    edges: dict[Edge, Tile] = field(default_factory=dict)
    """Only those with a wall. They need not be within the extent."""

    @classmethod
    def read(cls, values: RawMap, default_tile: float = 1, *, with_cells: bool = True) -> Self:
        """Read a valid layer. `default_tile` is that of the level's grid."""
        defaults = _defaults(default_tile)
        name, height, tile = (_given(values, key, defaults) for key in ("name", "height", "tile"))
        cells, edges = (_read_cells(values), read_edges(values)) if with_cells else ({}, {})
        palette = list(values.get("palette") or ())
        return cls(name, height, tile, palette, cells, Extent.of(values), _spelling(values), edges)

    def tile_at(self, spot: Spot) -> Tile:
        return self.edges.get(spot, EMPTY) if isinstance(spot, Edge) else self.cells.get(spot, EMPTY)

    def to_values(self, default_tile: float = 1) -> RawMap:
        """Return the file form. A layer that was read and not changed comes back as it was."""
        extent = self.extent
        if self.cells:
            columns, rows = zip(*self.cells, strict=True)
            extent = self.spanning(Cell(min(columns), min(rows)), Cell(max(columns), max(rows)))
        width, depth = extent.size
        grids = [[[0] * width for _ in range(depth)] for _ in GRIDS]
        numbers, turns, pieces, variants = grids
        for (i, j), tile in self.cells.items():
            row, column = j - extent.origin.j, i - extent.origin.i
            numbers[row][column], turns[row][column], pieces[row][column], variants[row][column] = tile
        return self.with_grids(extent, grids, default_tile)

    def spanning(self, low: Cell, high: Cell) -> Extent:
        """Return the extent that also reaches a rectangle of cells, or raise if no layer can be that large."""
        extent = self.extent.spanning(low, high)
        if problem := size_problem(*extent.origin, *extent.size):
            raise LevelError(f'Layer "{self.name}": {problem}')
        return extent

    def with_grids(self, extent: Extent, grids: list[Rows], default_tile: float) -> RawMap:
        """Return the file form around the `GRIDS`, which fill the extent's rectangle and are used up."""
        defaults = _defaults(default_tile)
        _cut_short_rows(grids, extent.widths)
        own = {"name": self.name, "height": self.height, "tile": self.tile, "origin": list(extent.origin)}
        own |= {"palette": self.palette, "rows": grids[0]}
        spelling = own if self.spelling is None else self.spelling
        values = spelling | {key: it for key, it in own.items() if spelling.get(key) is not None or it != defaults[key]}
        for key, grid in zip(GRIDS[1:], grids[1:], strict=True):
            kept = values.get(key)
            for i, j, value in kept["strays"] if isinstance(kept, dict) else ():
                row, column = j - extent.origin.j, i - extent.origin.i
                if not grids[0][row][column]:
                    grid[row][column] = value
            if any(map(any, grid)) or (isinstance(kept, dict) and kept["unused"]):
                values[key] = grid
            elif isinstance(kept, dict):
                del values[key]
        if self.edges:
            values["edges"] = edge_rows(self.edges)
        elif values.get("edges"):
            del values["edges"]
        return values

    def number_of(self, entry: RawMap) -> int:
        """Return the number of the palette's entry of this name, adding this one if there is none."""
        names = [known["name"] for known in self.palette]
        if entry["name"] in names:
            return names.index(entry["name"]) + 1
        self.palette = [*self.palette, entry]
        return len(self.palette)


def with_short_rows(layer: RawMap) -> RawMap:
    """Return a layer's file form with each row cut after its last tile, which every reader has to allow for."""
    ends = [len(row) - next(compress(count(), reversed(row)), len(row)) for row in layer.get("rows") or ()]
    grids = (key for key in GRIDS if layer.get(key))
    return layer | {key: [row[:end] for row, end in zip(layer[key], ends, strict=True)] for key in grids}


def without_cells(layer: RawMap) -> RawMap:
    return {key: it for key, it in layer.items() if key not in ("origin", "edges", *GRIDS)}


def default_tile_of(level: Level) -> float:
    """Return the tile size of a layer that states none."""
    return Grid.from_setting(level.settings.get("grid"), Grid(level.space.units_per_meter)).tile


def layers_of(level: Level) -> list[Layer]:
    return [Layer.read(values, default_tile_of(level)) for values in level.layers]


def read_edges(values: RawMap) -> dict[Edge, Tile]:
    rows = (map(int, row) for row in values.get("edges") or ())
    return {Edge(i, j, axis): Tile(number, turns, STRAIGHT, variant) for i, j, axis, number, turns, variant in rows}


def edge_rows(edges: dict[Edge, Tile]) -> Rows:
    rows = ([*edge, tile.number, tile.turns, tile.variant] for edge, tile in edges.items())
    return sorted(rows, key=lambda row: (row[1], row[0], row[2]))


def purpose_of(entry: RawMap) -> str:
    """Name the layer that a type of tile belongs on. A wall on an edge takes no cell, so it goes with the floor."""
    purposes = {"wall": "walls", "stairs": "stairs", "prop": "props"}
    return GROUND if entry.get("on") == "edge" else purposes.get(entry.get("role") or "", GROUND)


def is_walkable(entry: RawMap) -> bool:
    return entry.get("walkable") is not False


def _defaults(tile: float) -> RawMap:
    return {"name": "layer", "height": 0, "tile": tile, "origin": [0, 0], "palette": [], "rows": []}


def _given(values: RawMap, key: str, defaults: RawMap) -> Raw:
    return defaults[key] if values.get(key) is None else values[key]


def _spelling(values: RawMap) -> RawMap:
    """In place of the later `GRIDS` stands what filled cells can't tell: values on empty ones, or none at all."""
    spelling: RawMap = values | {key: [] for key in ("palette", "rows") if values.get(key)}
    if values.get("edges"):
        spelling["edges"] = True
    i, j = Extent.of(values).origin
    for key in GRIDS[1:]:
        if grid := values.get(key):
            strays = [
                [i + column, j + index, value]
                for index, (row, numbers) in enumerate(zip(grid, values["rows"], strict=True))
                if any(row)
                for column, value in enumerate(row)
                if value and not numbers[column]
            ]
            spelling[key] = {"strays": strays, "unused": not any(map(any, grid))}
    return spelling


@cache
def _tile(*parts: float) -> Tile:
    return Tile(*map(int, parts))


def _read_cells(values: RawMap) -> dict[Cell, Tile]:
    rows = values.get("rows") or []
    blank = [[0] * len(row) for row in rows]
    first_i, first_j = Extent.of(values).origin
    grids = zip(rows, *(values.get(key) or blank for key in GRIDS[1:]), strict=True)
    return {
        Cell(i, j): _tile(*parts)
        for j, row in enumerate(grids, first_j)
        for i, parts in enumerate(zip(*row, strict=True), first_i)
        if parts[0]
    }


def _cut_short_rows(grids: list[Rows], widths: Iterable[int]) -> None:
    """A row that the file cut short stays so until its end is painted."""
    for index, width in enumerate(widths):
        if not any(grids[0][index][width:]):
            for grid in grids:
                del grid[index][width:]
