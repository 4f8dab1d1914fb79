"""LDtk's IntGrid, Tiles and AutoLayer layers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ....core.bulk import Memo
from ....core.geometry.grid import Cell
from ....core.tiles.layer import Layer, Rows
from ....core.values import RawMap
from ..draft import Draft, Pair
from ..layers import (
    FLIP_ACROSS,
    FLIP_DOWN,
    TILE_BITS,
    build_layer,
    note_plain_tiles,
    placement,
    pose_of,
    project_entry,
    reserve,
    whole_cells,
    with_opacity,
)
from ..nodes import Node

_MAX_STACK = 256


class _Drawn(NamedTuple):
    """One way that a layer draws a tile, but for its flips."""

    id: int
    offset: Pair
    """From its cell, in pixels."""
    opacity: float


class TileLayers:
    def __init__(self, draft: Draft, defs: Node) -> None:
        self.draft, self.defs = draft, defs
        self.definitions = {it.integer("uid"): it for it in defs.children("layers")}
        self.tilesets = {it.integer("uid"): it for it in defs.children("tilesets")}
        self._notes: Memo[int, dict[int, RawMap]] = Memo(lambda uid: _notes_of(self.tilesets.get(uid, defs.holding())))

    def read(self, node: Node, grid: int) -> Iterator[RawMap]:
        """Yield a layer for each depth of stacked tiles, and then an IntGrid's values. `grid` is a cell in pixels."""
        draft, name, size = self.draft, node.text("__identifier"), node.count("__gridSize")
        origin, rest = whole_cells((node.pixels("__pxTotalOffsetX") / size, node.pixels("__pxTotalOffsetY") / size))
        definition = self.definitions.get(node.integer("layerDefUid", -1), node.holding())
        if any(definition.number(f"parallaxFactor{axis}", 0) for axis in "XY"):
            draft.lose("the parallax of layers", name)
        is_visible, has_values = node.flag("visible", True), node.text("__type") == "IntGrid"

        def built(title: str, rows: Rows, entry_of: Callable[[int], RawMap], is_shown: bool) -> RawMap:
            layer = Layer(title, 0, size / grid)
            values = build_layer(draft, node, layer, origin, rows, entry_of)
            if is_shown:
                note_plain_tiles(draft, layer, rest, node.number("__opacity", 1))
            return values if is_shown else values | {"visible": False}

        has_tiles = not has_values or bool(node.items("autoLayerTiles"))
        # Without their pictures, the tiles over an IntGrid would say less than its values do.
        shows_tiles = has_tiles and (not has_values or bool(self._image(node)))
        if has_tiles:
            stack, drawn = self._tiles(node, name, size, (rest[0] * size, rest[1] * size))
            title = f"{name} tiles" if has_values else name
            for depth, rows in enumerate(stack, 1):
                entry_of = partial(self._tile_entry, node, drawn)
                yield built(f"{title} {depth}" if depth > 1 else title, rows, entry_of, is_visible and shows_tiles)
        if has_values:  # They come last, so that they say where one can walk.
            values = {it.integer("value"): it for it in definition.children("intGridValues")}
            entry_of = partial(self._value_entry, values, name)
            yield built(name, self._values(node, name), entry_of, is_visible and not shows_tiles)

    def _reserved(self, node: Node, name: str) -> tuple[int, int]:
        width, depth = node.count("__cWid"), node.count("__cHei")
        reserve(self.draft, node, name, Cell(0, 0), width, depth)
        return width, depth

    def _values(self, node: Node, name: str) -> Rows:
        width, depth = self._reserved(node, name)
        if "intGridCsv" not in node:
            raise node.error(f'layer "{name}" has no "intGridCsv". Open the project in LDtk 1.0 or later, and save it')
        cells = node.cells("intGridCsv")
        if len(cells) != width * depth:
            raise node.error(f'layer "{name}" has {len(cells)} cells, not {width} by {depth}', "intGridCsv")
        if set(map(type, cells)) != {int} or min(cells) < 0 or max(cells) > TILE_BITS:
            raise node.error(f'layer "{name}" has a cell that is not a whole number from 0 up', "intGridCsv")
        return [cells[start : start + width] for start in range(0, len(cells), width)]

    def _tiles(self, node: Node, name: str, size: int, shift: Pair) -> tuple[list[Rows], list[_Drawn]]:
        """Return rows for each depth, whose numbers count from 1 in the list that comes with them."""

        def blank() -> Rows:
            width, depth = self._reserved(node, name)
            return [[0] * width for _ in range(depth)]

        stack, is_automatic = [blank()], node.text("__type") != "Tiles"
        width, depth = len(stack[0][0]), len(stack[0])
        if is_automatic:
            self.draft.lose("the rules of auto-layers: their tiles stay as they were drawn", name)
        placed: list[tuple[int, int, int, _Drawn, int]] = []
        pile = _Pile(size)
        for tile in node.children("autoLayerTiles" if is_automatic else "gridTiles"):
            (x, y), flips = tile.pair("px"), tile.integer("f", 0)
            if not (-size < x < width * size and -size < y < depth * size):
                self.draft.lose("tiles outside their level", name)
                continue
            i, j = min(max(round(x / size), 0), width - 1), min(max(round(y / size), 0), depth - 1)
            offset = (x - i * size + shift[0], y - j * size + shift[1])
            drawn = _Drawn(tile.count("t", least=0), offset, tile.number("a", 1) * node.number("__opacity", 1))
            if drawn.id >= TILE_BITS:
                raise tile.error(f"there is no tile {drawn.id}", "t")
            if (x % size or y % size or tile.number("a", 1) != 1) and not self._image(node):
                self.draft.lose("the offsets and opacity of single tiles without pictures", name)
            if (level := pile.add(x, y, Cell(i, j))) == len(stack):
                if level == _MAX_STACK:
                    raise tile.error(f'layer "{name}" stacks tiles deeper than the limit of {_MAX_STACK}')
                stack.append(blank())
            placed.append((level, j, i, drawn, (flips & 1 and FLIP_ACROSS) | (flips & 2 and FLIP_DOWN)))
        numbers = {drawn: number for number, drawn in enumerate(sorted({it[3] for it in placed}), 1)}
        for level, j, i, drawn, flags in placed:
            stack[level][j][i] = numbers[drawn] | flags
        return stack, list(numbers)

    def _tileset(self, layer: Node) -> Node:
        return self.tilesets.get(layer.integer("__tilesetDefUid", -1), layer.holding())

    def _image(self, layer: Node) -> str:
        tileset = self._tileset(layer)
        if tileset.text("relPath", ""):
            return self.draft.image_path(tileset, "relPath")
        self.draft.lose("the pictures of tilesets that name no image file", tileset.text("identifier", ""))
        return ""

    def _picture(self, layer: Node, drawn: _Drawn, turns: int) -> RawMap:
        if not (image := self._image(layer)):
            return {}
        tileset, cell = self._tileset(layer), layer.count("__gridSize")
        size, padding = tileset.count("tileGridSize"), tileset.count("padding", 0, least=0)
        step = size + tileset.count("spacing", 0, least=0)
        row, column = divmod(drawn.id, tileset.count("__cWid"))
        keys = {"image": image, "region": [padding + column * step, padding + row * step, size, size]}
        # A tile of another size than its cell stands on the layer's pivot.
        definition = self.definitions.get(layer.integer("layerDefUid", -1), layer.holding())
        x = drawn.offset[0] + (cell - size) * definition.number("tilePivotX", 0)
        y = drawn.offset[1] + (size - cell) * (1 - definition.number("tilePivotY", 0))
        return with_opacity(keys | placement((size, size), (cell, cell), (x, y), turns), drawn.opacity)

    def _value_entry(self, values: dict[int, Node], layer: str, value: int) -> RawMap:
        node = values.get(value, self.defs.holding())
        name = node.text("identifier", "") or f"{layer} {value}"
        color = {"color": node.text("color")} if "color" in node else {}
        return {"name": name, "walkable": True} | project_entry(self.draft, name) | color | {"value": value}

    def _tile_entry(self, layer: Node, ways: list[_Drawn], number: int) -> RawMap:
        drawn, tileset = ways[(number & TILE_BITS) - 1], self._tileset(layer)
        uid, id, name = layer.integer("__tilesetDefUid", -1), drawn.id, tileset.text("identifier", "tile")
        entry = {"name": f"{name} {id}", "walkable": True, "tileset": name, "id": id}
        # LDtk keeps each tile's average colour as four hexadecimal digits: alpha, red, green, blue.
        average = tileset.child("cachedPixelData").text("averageColors", "")[id * 4 + 1 : id * 4 + 4]
        if re.fullmatch("[0-9a-fA-F]{3}", average):
            entry["color"] = "#" + "".join(digit * 2 for digit in average)
        entry |= self._picture(layer, drawn, pose_of(number)[0])
        return entry | ({"fields": self._notes[uid][id]} if id in self._notes[uid] else {})


class _Pile:
    """Finds each tile the lowest layer in which its cell is free and it lies over all that it overlaps."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._touching: dict[tuple[float, ...], list[tuple[float, float, Cell, int]]] = defaultdict(list)

    def add(self, x: float, y: float, cell: Cell) -> int:
        size = self.size
        lists = [self._touching[key] for key in product(*({at // size, -(-at // size)} for at in (x, y)))]
        beneath = (
            level
            for others in lists
            for other_x, other_y, other_cell, level in others
            if other_cell == cell or (abs(other_x - x) < size and abs(other_y - y) < size)
        )
        level = max(beneath, default=-1) + 1
        for others in lists:
            others.append((x, y, cell, level))
        return level


def _notes_of(tileset: Node) -> dict[int, RawMap]:
    notes: dict[int, RawMap] = defaultdict(dict)
    for tag in tileset.children("enumTags"):
        for id in tag.items("tileIds"):
            notes[tag.holding(tileIds=id).integer("tileIds")].setdefault("tags", []).append(tag.text("enumValueId"))
    for custom in tileset.children("customData"):
        notes[custom.integer("tileId")]["data"] = custom.text("data")
    return notes
