"""Tiled's objects, as entities."""

import math
from collections import ChainMap
from dataclasses import dataclass, replace

from ..draft import Draft, Pair, Thing, Typed
from ..layers import pose_of
from ..nodes import Node
from .properties import Properties
from .tilesets import Library, Tile, class_of

_SHAPES = ("polygon", "polyline", "text", "point", "ellipse", "capsule")
_MARKERS = {"point": "diamond", "polygon": "diamond", "polyline": "diamond", "ellipse": "sphere", "text": "diamond"}
_COLORS = {
    "rectangle": "#4fd6e8",
    "ellipse": "#9aa7ff",
    "point": "#ff5c8a",
    "polygon": "#7ee05a",
    "polyline": "#7ee05a",
    "text": "#ffe066",
    "tile": "#ff9f40",
}
_POINTS = {"type": "vec3", "role": "offset", "list": True}


@dataclass(frozen=True)
class Projection:
    """From Tiled's pixels to cells."""

    is_isometric: bool
    tile_width: int
    tile_height: int

    @property
    def keeps_angles(self) -> bool:
        return not self.is_isometric and self.tile_width == self.tile_height

    def cells(self, x: float, y: float) -> Pair:
        """Convert an object's coordinates. On an isometric map both run along the grid, in tile heights."""
        return (x / (self.tile_height if self.is_isometric else self.tile_width), y / self.tile_height)

    def from_screen(self, x: float, y: float) -> Pair:
        across, down = x / self.tile_width, y / self.tile_height
        return (down + across, down - across) if self.is_isometric else (across, down)

    def turned(self, offset: Pair, clockwise: float) -> Pair:
        """Turn an offset in cells as Tiled does: on the screen."""
        i, j = offset
        across, down = ((i - j) / 2, (i + j) / 2) if self.is_isometric else offset
        x, y = across * self.tile_width, down * self.tile_height
        sine, cosine = math.sin(math.radians(clockwise)), math.cos(math.radians(clockwise))
        return self.from_screen(x * cosine - y * sine, x * sine + y * cosine)

    def layer_offset(self, x: float, y: float) -> tuple[Pair, float]:
        """Return a layer's shift and height in cells. Isometric maps stack their storeys by moving them up."""
        if self.is_isometric:
            return self.from_screen(x, 0), -y / self.tile_height
        return self.from_screen(x, y), 0


class Objects:
    def __init__(self, draft: Draft, root: Node, view: Projection, library: Library, properties: Properties) -> None:
        self.draft, self.root, self.view, self.library, self.properties = draft, root, view, library, properties

    def read(self, given: Node, spare_id: str) -> Thing:
        """Return an object, before its layer's offset. Maps from before Tiled 0.11 have no ids."""
        template = self.library.file(given, "template", "template") if "template" in given else None
        base = template.child("object") if template else given.holding()
        holders = ChainMap(dict.fromkeys(given.data, given), dict.fromkeys(base.data, base))

        def holder(key: str) -> Node:
            return holders.get(key, given)

        gid = holder("gid").count("gid", 0, least=0)
        tile = (
            self.library.tile(template if template and "gid" not in given else self.root, gid, given) if gid else None
        )
        shapes = (name for node in (given, base) for name in _SHAPES if node.data.get(name) not in (None, False))
        pixels = (abs(holder("width").pixels("width")), abs(holder("height").pixels("height")))
        shape = "tile" if tile else next(shapes, "rectangle" if any(pixels) else "point")
        owners = [*([tile.node] if tile else ()), base, given]
        class_name = next(filter(None, map(class_of, reversed(owners))), "")
        id = str(given.integer("id")) if "id" in given else spare_id
        name = holder("name").text("name", "") or f"{class_name or shape} {id}"

        anchor = self.view.cells(given.pixels("x"), given.pixels("y"))
        thing = Thing(id, "", name, anchor, {}, clockwise=holder("rotation").number("rotation", 0))
        if tile:
            self._shape_tile(thing, tile, gid, pixels)
        elif shape in ("polygon", "polyline"):
            self._shape_line(thing, holder(shape).children(shape))
        elif shape == "text":
            self._shape_text(thing, holder(shape).child(shape), pixels)
        elif shape != "point":
            self._shape_box(thing, pixels, (0, 0))
        if thing.clockwise % 180 and not self.view.keeps_angles:
            self.draft.lose("the skew of turned objects: they are turned on the ground instead of the screen", name)

        kind = self._kind(class_name, shape, thing.size)
        fields = self.draft.fields(kind, self.properties.of(class_name, *owners))
        is_implied = not class_name or shape in ("rectangle", "point", "tile", "text")
        tags = ["" if is_implied else shape, "" if holder("visible").flag("visible", True) else "hidden"]
        return replace(thing, kind=kind, fields=fields, tags=tags)

    def define_classes(self) -> None:
        """Define the project's classes that are meant for objects, also those that this map doesn't use."""
        for name, node in self.properties.types.items():
            if node.text("type", "") == "class" and "object" in node.texts("useAs"):
                self.draft.fields(self._kind(name, "rectangle", None), self.properties.of(name))

    def _kind(self, class_name: str, shape: str, size: Pair | None) -> str:
        color = _COLORS.get(shape)
        if (node := self.properties.types.get(class_name)) and node.text("color", ""):
            color = "#" + node.text("color")[-6:]
        marker = None if size and shape == "text" else _MARKERS.get(shape)
        return self.draft.kind(class_name or f"tiled_{shape}", size, color=color, shape=marker)

    def _shape_box(self, thing: Thing, pixels: Pair, pivot: Pair) -> None:
        thing.size = across, down = self.view.cells(*pixels)
        self._move(thing, self.view.turned(((0.5 - pivot[0]) * across, (0.5 - pivot[1]) * down), thing.clockwise))

    def _shape_line(self, thing: Thing, nodes: list[Node]) -> None:
        points = [self.view.cells(node.pixels("x"), node.pixels("y")) for node in nodes]
        if not self.view.keeps_angles:
            points, thing.clockwise = [self.view.turned(point, thing.clockwise) for point in points], 0
        thing.shape_fields["points"] = Typed(_POINTS, [self.draft.point(*point) for point in points])

    def _shape_text(self, thing: Thing, text: Node, pixels: Pair) -> None:
        thing.shape_fields["text"] = Typed({"type": "string"}, text.text("text", ""))
        if text.data.keys() - {"text"}:
            self.draft.lose("the font and layout of texts", thing.name)
        if self.view.is_isometric:
            self.draft.lose("the boxes of texts, which lie on the screen and not on the ground", thing.name)
        else:
            self._shape_box(thing, pixels, (0, 0))

    def _shape_tile(self, thing: Thing, tile: Tile, gid: int, pixels: Pair) -> None:
        tileset, view = tile.tileset.node, self.view
        width = pixels[0] or tileset.pixels("tilewidth", view.tile_width)
        height = pixels[1] or tileset.pixels("tileheight", view.tile_height)
        alignment = tileset.text("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if view.is_isometric else "bottomleft"
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        if view.is_isometric:
            # The picture stands on a square as wide as itself, with the near corner at the middle of its foot.
            side = width / view.tile_width
            foot = view.from_screen((0.5 - across) * width, (1 - down) * height)
            self._move(thing, view.turned((foot[0] - side / 2, foot[1] - side / 2), thing.clockwise))
            thing.size = (side, side)
        else:
            self._shape_box(thing, (width, height), (across, down))
        turns, thing.is_mirrored = pose_of(gid)
        thing.clockwise -= 90 * turns
        thing.shape_fields["tile"] = Typed({"type": "string"}, tile.name)

    @staticmethod
    def _move(thing: Thing, offset: Pair) -> None:
        thing.center = (thing.center[0] + offset[0], thing.center[1] + offset[1])
