"""Makes a tile layer from rows of a map's own numbers."""

from collections.abc import Callable
from itertools import chain

from ...core.geometry.grid import Cell
from ...core.geometry.numbers import round_length
from ...core.project.sections.tiles import Tiles
from ...core.tiles.layer import Extent, Layer, Rows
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


def whole_cells(draft: Draft, name: str, offset: Pair) -> Cell:
    shift = Cell(round(offset[0]), round(offset[1]))
    if shift != offset:
        draft.lose("the part of a tile layer's offset that is less than a cell", name)
    return shift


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
    """Return the file form of a layer whose height and tile are given in cells. `entry_of` gets no flags."""
    width = len(rows[0]) if rows else 0
    used = sorted(set(chain.from_iterable(rows)), key=lambda number: (number & TILE_BITS, number))
    if problem := size_problem(*origin, width, len(rows)):
        raise node.error(f'layer "{layer.name}": {problem}')
    if len(used) > MAX_PALETTE:
        raise node.error(f'layer "{layer.name}" has more than the limit of {MAX_PALETTE:,} different tiles')
    numbers, turns = dict.fromkeys(used, 0), dict.fromkeys(used, 0)
    entries: dict[tuple[int, bool], int] = {}
    for number in filter(TILE_BITS.__and__, used):
        turn, is_mirrored = pose_of(number)
        key = (number & TILE_BITS, is_mirrored)
        if key not in entries:
            entry = entry_of(key[0])
            mirror = {"name": f"{entry['name']} mirrored", "mirrored": True} if is_mirrored else {}
            layer.palette.append(entry | mirror)
            entries[key] = len(layer.palette)
        # An isometric picture is flipped about the cell's diagonal.
        numbers[number], turns[number] = entries[key], (turn + (is_mirrored and is_isometric)) % 4
    grids = [[list(map(table.__getitem__, row)) for row in rows] for table in (numbers, turns)]
    layer.height, layer.tile = round_length(layer.height * draft.cell), layer.tile * draft.cell
    return layer.with_grids(Extent(origin, (width,) * len(rows)), [*grids, [[] for _ in rows]], draft.cell)
