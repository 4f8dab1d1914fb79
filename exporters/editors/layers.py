"""Makes a tile layer from rows of a map's own numbers."""

from collections import Counter
from collections.abc import Callable
from itertools import chain

from ...core.geometry.grid import Cell
from ...core.geometry.numbers import round_length, round_lengths
from ...core.project.sections.tiles import Tiles
from ...core.tiles.layer import GRIDS, Extent, Layer, Rows
from ...core.tiles.validation import size_problem
from ...core.values import RawMap
from .draft import Draft, Pair
from .nodes import Node

MAX_PALETTE = 2**16

FLIP_ACROSS, FLIP_DOWN, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
TILE_BITS = (1 << 28) - 1
"""A cell's number is as Tiled has it: 0 is empty, and the top four bits are flags."""

_POSES = {
    0: (0, False),
    FLIP_DIAGONAL | FLIP_DOWN: (1, False),
    FLIP_ACROSS | FLIP_DOWN: (2, False),
    FLIP_DIAGONAL | FLIP_ACROSS: (3, False),
    FLIP_ACROSS: (0, True),
    FLIP_DIAGONAL: (1, True),
    FLIP_DOWN: (2, True),
    FLIP_DIAGONAL | FLIP_ACROSS | FLIP_DOWN: (3, True),
}


def pose_of(number: int) -> tuple[int, bool]:
    """Return a tile's quarter turns, anticlockwise, and whether it is mirrored left to right before them."""
    return _POSES[number & (FLIP_ACROSS | FLIP_DOWN | FLIP_DIAGONAL)]


def reserve(draft: Draft, node: Node, name: str, origin: Cell, width: int, depth: int) -> None:
    """Refuse a rectangle of cells that is beyond the limits, before anything of its size is made."""
    if problem := size_problem(*origin, width, depth):
        raise node.error(f'layer "{name}": {problem}')
    draft.spend(max(width, 1) * depth, node)


def whole_cells(offset: Pair) -> tuple[Cell, Pair]:
    """Split a layer's offset into whole cells and the rest, which only pictures can follow."""
    shift = Cell(round(offset[0]), round(offset[1]))
    return shift, (offset[0] - shift.i, offset[1] - shift.j)


def note_plain_tiles(draft: Draft, layer: Layer, rest: Pair, opacity: float) -> None:
    """Name what a layer's tiles lose if they have no pictures."""
    if not all("image" in entry for entry in layer.palette):
        if any(rest):
            draft.lose("the part of a tile layer's offset that is less than a cell", layer.name)
        if opacity != 1:
            draft.lose("the opacity of tiles without pictures", layer.name)


def with_opacity(picture: RawMap, opacity: float) -> RawMap:
    return picture | {"opacity": round(max(opacity, 0), 3)} if picture and opacity < 1 else picture


def placement(size: Pair, cell: Pair, offset: Pair, turns: int, is_sprite: bool = False) -> RawMap:
    """Return the keys that put the bottom left corner of a picture, once turned, at an offset from that of its cell."""
    keys: RawMap = {"image_turns": turns} if is_sprite and turns else {}
    if turns and not is_sprite:
        # A flat picture will be turned about the middle of its cell, so its own middle is turned back.
        shown = size[::-1] if turns % 2 else size
        across, up = (offset[0] + shown[0] / 2) / cell[0] - 0.5, (shown[1] / 2 - offset[1]) / cell[1] - 0.5
        for _ in range(turns):
            across, up, cell = up, -across, cell[::-1]
        offset = ((across + 0.5) * cell[0] - size[0] / 2, size[1] / 2 - (up + 0.5) * cell[1])
    if is_sprite or cell != size:
        keys["cell_pixels"] = round_lengths(cell)
    return keys | ({"pixel_offset": round_lengths(offset)} if any(round_lengths(offset)) else {})


def project_entry(draft: Draft, name: str) -> RawMap:
    """Return the palette entry of the project's tile type of a name, in any letter case. Empty if it has none."""
    types = draft.project.in_space(draft.space).section(Tiles).types
    known = types.get(name) or types.get(name.lower())
    return known.palette_entry() | {"color": list(known.color)} if known else {}


def build_layer(
    draft: Draft,
    node: Node,
    layer: Layer,
    origin: Cell,
    rows: Rows,
    entry_of: Callable[[int], RawMap],
    is_isometric: bool = False,
) -> RawMap:
    """Return the file form of a layer whose height and tile are given in cells."""
    width = len(rows[0]) if rows else 0
    used = sorted(set(chain.from_iterable(rows)), key=lambda number: (number & TILE_BITS, number))
    if problem := size_problem(*origin, width, len(rows)):
        raise node.error(f'layer "{layer.name}": {problem}')
    if len(used) > MAX_PALETTE:
        raise node.error(f'layer "{layer.name}" has more than the limit of {MAX_PALETTE:,} different tiles')
    numbers, turns = dict.fromkeys(used, 0), dict.fromkeys(used, 0)
    entries: dict[str, int] = {}
    namesakes: Counter[str] = Counter()
    for number in filter(TILE_BITS.__and__, used):
        turn, is_mirrored = pose_of(number)
        entry = entry_of(number)
        if is_mirrored:
            entry |= {"name": f"{entry['name']} mirrored", "mirrored": True}
        if (key := repr(entry)) not in entries:
            # One tile may be drawn in several ways, and painting goes by name.
            namesakes[name := entry["name"]] += 1
            layer.palette.append(entry | {"name": f"{name} ({namesakes[name]})"} if namesakes[name] > 1 else entry)
            entries[key] = len(layer.palette)
        # An isometric picture is flipped about the cell's diagonal.
        numbers[number], turns[number] = entries[key], (turn + (is_mirrored and is_isometric)) % 4
    grids = [[list(map(table.__getitem__, row)) for row in rows] for table in (numbers, turns)]
    layer.height, layer.tile = round_length(layer.height * draft.cell), layer.tile * draft.cell
    grids += ([[] for _ in rows] for _ in GRIDS[2:])
    return layer.with_grids(Extent(origin, (width,) * len(rows)), grids, draft.cell)
