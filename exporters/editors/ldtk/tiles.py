"""LDtk's IntGrid, Tiles and AutoLayer layers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from ....core.geometry.grid import Cell
from ....core.tiles.layer import Layer, Rows
from ....core.values import RawMap
from ..draft import Draft
from ..layers import FLIP_ACROSS, FLIP_DOWN, TILE_BITS, build_layer, project_entry, reserve, whole_cells
from ..nodes import Node


class TileLayers:
    def __init__(self, draft: Draft, defs: Node) -> None:
        self.draft, self.defs = draft, defs
        self.definitions = {it.integer("uid"): it for it in defs.children("layers")}
        self.tilesets = {it.integer("uid"): it for it in defs.children("tilesets")}
        self._notes: dict[int, dict[int, RawMap]] = {}

    def read(self, node: Node, grid: int) -> Iterator[RawMap]:
        """Yield a layer, and one more for each time that tiles are stacked in it. `grid` is a cell in pixels."""
        draft, name, size = self.draft, node.text("__identifier"), node.count("__gridSize")
        offset = (node.pixels("__pxTotalOffsetX") / size, node.pixels("__pxTotalOffsetY") / size)
        origin = whole_cells(draft, name, offset)
        definition = self.definitions.get(node.integer("layerDefUid", -1), node.holding())
        if node.number("__opacity", 1) != 1 or any(definition.number(f"parallaxFactor{axis}", 0) for axis in "XY"):
            draft.lose("the opacity and parallax of layers", name)
        if node.text("__type") == "IntGrid":
            values = {it.integer("value"): it for it in definition.children("intGridValues")}
            stack, entry_of = [self._values(node, name)], partial(self._value_entry, values, name)
        else:
            stack, entry_of = self._tiles(node, name, size), partial(self._tile_entry, node)
        hidden = {} if node.flag("visible", True) else {"visible": False}
        for index, rows in enumerate(stack):
            layer = Layer(f"{name} {index + 1}" if index else name, 0, size / grid)
            yield build_layer(draft, node, layer, origin, rows, entry_of) | hidden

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
        if node.items("autoLayerTiles"):
            self.draft.lose("the tiles that rules draw over an IntGrid's values", name)
        return [cells[start : start + width] for start in range(0, len(cells), width)]

    def _tiles(self, node: Node, name: str, size: int) -> list[Rows]:
        def blank() -> Rows:
            width, depth = self._reserved(node, name)
            return [[0] * width for _ in range(depth)]

        stack, is_automatic = [blank()], node.text("__type") == "AutoLayer"
        heights: Counter[Cell] = Counter()
        if is_automatic:
            self.draft.lose("the rules of auto-layers: their tiles stay as they were drawn", name)
        for tile in node.children("autoLayerTiles" if is_automatic else "gridTiles"):
            x, y = tile.pair("px")
            cell, flips = Cell(round(x / size), round(y / size)), tile.integer("f", 0)
            if not (0 <= cell.j < len(stack[0]) and 0 <= cell.i < len(stack[0][0])):
                self.draft.lose("tiles outside their level", name)
                continue
            if x % size or y % size or tile.number("a", 1) != 1:
                self.draft.lose("the offsets and opacity of single tiles", name)
            if is_automatic and heights.pop(cell, 0):
                self.draft.lose("tiles that lie under others in an auto-layer", name)
            if heights[cell] == len(stack):
                stack.append(blank())
            number = tile.count("t", least=0) + 1
            if number > TILE_BITS:
                raise tile.error(f"there is no tile {number - 1}", "t")
            stack[heights[cell]][cell.j][cell.i] = number | (flips & 1 and FLIP_ACROSS) | (flips & 2 and FLIP_DOWN)
            heights[cell] += 1
        return stack

    def _value_entry(self, values: dict[int, Node], layer: str, value: int) -> RawMap:
        node = values.get(value, self.defs.holding())
        name = node.text("identifier", "") or f"{layer} {value}"
        color = {"color": node.text("color")} if "color" in node else {}
        return {"name": name, "walkable": True} | project_entry(self.draft, name) | color | {"value": value}

    def _tile_entry(self, layer: Node, number: int) -> RawMap:
        uid, id = layer.integer("__tilesetDefUid", -1), number - 1
        tileset = self.tilesets.get(uid, layer.holding())
        name = tileset.text("identifier", "tile")
        self.draft.lose("the pictures of tilesets: each tile has a plain colour", name)
        entry = {"name": f"{name} {id}", "walkable": True, "tileset": name, "id": id}
        # LDtk keeps each tile's average colour as four hexadecimal digits: alpha, red, green, blue.
        average = tileset.child("cachedPixelData").text("averageColors", "")[id * 4 + 1 : id * 4 + 4]
        if re.fullmatch("[0-9a-fA-F]{3}", average):
            entry["color"] = "#" + "".join(digit * 2 for digit in average)
        if uid not in self._notes:
            self._notes[uid] = _notes_of(tileset)
        return entry | ({"fields": self._notes[uid][id]} if id in self._notes[uid] else {})


def _notes_of(tileset: Node) -> dict[int, RawMap]:
    notes: dict[int, RawMap] = defaultdict(dict)
    for tag in tileset.children("enumTags"):
        for id in tag.items("tileIds"):
            notes[tag.holding(tileIds=id).integer("tileIds")].setdefault("tags", []).append(tag.text("enumValueId"))
    for custom in tileset.children("customData"):
        notes[custom.integer("tileId")]["data"] = custom.text("data")
    return notes
