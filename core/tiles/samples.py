"""Small patches of one type of tile, for pictures of it."""

from ..geometry.grid import Cell, Grid
from ..geometry.space import Space
from ..project.sections.tiles import Tiles
from ..values import RawMap
from .edges import Edge, Spot
from .editing import Changes, Editor
from .layer import STRAIGHT, Layer, Tile
from .looks import look_of
from .placements import Placement, placements
from .strokes import rectangle

_NETWORK = ("#o##.", "o.#..", "####.", "..#.#")
"""From the back to the front. It has each of the six pieces, and a doorway would be at the rings."""
_ROOMS = ("+-+o+-+", "|.|.|..", "+o+-+..")
"""Corners, with the edges and the cells between them."""


def lone_tile(entry: RawMap, tiles: Tiles, space: Space) -> list[Placement]:
    layer, look = _layer(entry, space), look_of(entry, tiles)
    spot = Edge(0, 0, 0) if look.on_edge else Cell(0, 0)
    is_straight = look.joins or look.on_edge
    _put(layer, {spot: Tile(1, int(is_straight), STRAIGHT if is_straight else 0)})
    return list(placements(layer, tiles, space))[:1]


def joined_patch(entry: RawMap, tiles: Tiles, space: Space) -> list[Placement]:
    """Paint a patch that shows how the pieces meet. A doorway or window is shown in its wall."""
    layer, look = _layer(entry, space), look_of(entry, tiles)
    host = tiles.types[look.family].palette_entry() if look.family in tiles.types else entry
    direction = space.row_direction
    spots: dict[Spot, str] = {}
    if look.on_edge:
        for x, y, mark in _marks(_ROOMS):
            if mark != "+":
                spots[Edge(x // 2, -y * direction // 2, y % 2)] = mark
    elif look.joins:
        spots = {Cell(x, -y * direction): mark for x, y, mark in _marks(_NETWORK)}
    else:
        spots = dict.fromkeys(rectangle(Cell(0, 0), Cell(2, 2)) if look.role == "floor" else [Cell(0, 0)], "o")
    editor = Editor(layer, layer.tile_at, Grid(layer.tile), tiles, space)
    for brush, where in ((host, spots), (entry, [spot for spot, mark in spots.items() if mark == "o"])):
        _put(layer, editor.painted(where, brush))
    return list(placements(layer, tiles, space))


def _layer(entry: RawMap, space: Space) -> Layer:
    return Layer("sample", 0, entry.get("size") or space.units_per_meter, [entry])


def _put(layer: Layer, changes: Changes) -> None:
    layer.edges |= {spot: tile for spot, tile in changes.items() if isinstance(spot, Edge)}
    layer.cells |= {spot: tile for spot, tile in changes.items() if not isinstance(spot, Edge)}


def _marks(rows: tuple[str, ...]) -> list[tuple[int, int, str]]:
    return [(x, y, mark) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."]
