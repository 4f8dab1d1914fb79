"""Tiled's objects, as entities."""

import math
from collections import ChainMap
from dataclasses import replace

from ....core.geometry.numbers import round_lengths
from ....core.geometry.outlines import bounds_of, centered
from ....core.geometry.shapes import CYLINDER, POLYGON
from ....core.project.tile_pictures import FIELD_PREFIX, ISOMETRIC, PROJECTIONS, UPRIGHT
from ....core.values import RawMap
from ..draft import Draft, Pair, Thing, Typed
from ..layers import pose_of, with_opacity
from ..nodes import Node
from .projection import Projection
from .properties import Properties
from .tilesets import Library, Tile, Tileset, class_of, image_keys, size_of

_SHAPES = ("polygon", "polyline", "text", "point", "ellipse", "capsule")
_MARKERS = {"point": "diamond", "polyline": "diamond", "text": "diamond"}
_COLORS = {
    "rectangle": "#4fd6e8",
    "ellipse": "#9aa7ff",
    "point": "#ff5c8a",
    "polygon": "#7ee05a",
    "polyline": "#7ee05a",
    "text": "#ffe066",
    "tile": "#ff9f40",
}
_CORNERS_OF_A_QUARTER = 6
_PICTURE_FIELDS: dict[str, RawMap] = {
    "image": {"type": "file"},
    "region": {"type": "int", "list": True},
    "color_key": {"type": "string"},
    "opacity": {"type": "float", "default": 1, "min": 0, "max": 1},
    "projection": {"type": "enum", "values": list(PROJECTIONS)},
    "cell_pixels": {"type": "float", "list": True},
    "image_turns": {"type": "int", "min": 0, "max": 3},
}


def has_picture(thing: Thing) -> bool:
    return f"{FIELD_PREFIX}image" in thing.shape_fields


class Objects:
    def __init__(self, draft: Draft, root: Node, view: Projection, library: Library, properties: Properties) -> None:
        self.draft, self.root, self.view, self.library, self.properties = draft, root, view, library, properties

    def read(self, given: Node, spare_id: str, opacity: float, is_visible: bool) -> Thing:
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

        anchor = self.view.place(given.pixels("x"), given.pixels("y"))
        clockwise = holder("rotation").number("rotation", 0)
        thing = Thing(id, "", name, anchor, {}, clockwise=clockwise)
        opacity *= holder("opacity").number("opacity", 1)
        is_visible &= holder("visible").flag("visible", True)
        if tile:
            self._shape_tile(thing, tile, gid, pixels, opacity * is_visible, UPRIGHT)
            thing.shape_fields = {"tile": Typed({"type": "string"}, tile.name)} | thing.shape_fields
        elif shape in ("polygon", "polyline"):
            points = [(node.pixels("x"), node.pixels("y")) for node in holder(shape).children(shape)]
            self._shape_line(thing, points, is_closed=shape == "polygon")
        elif shape == "text":
            self._shape_text(thing, holder(shape).child(shape), pixels)
        elif shape in ("ellipse", "capsule") and all(pixels):
            self._shape_round(thing, pixels, pixels if shape == "ellipse" else (min(pixels), min(pixels)))
        elif shape != "point":
            self._shape_box(thing, pixels, (0, 0))
        if thing.size and not thing.shape and clockwise % 180 and not self.view.keeps_angles:
            self.draft.lose("the skew of turned objects: they are turned on the ground instead of the screen", name)
        if opacity != 1 and not has_picture(thing):
            self.draft.lose("the opacity of objects", name)

        kind = self._kind(class_name, shape, thing.size)
        fields = self.draft.fields(kind, self.properties.of(class_name, *owners))
        is_implied = not class_name or shape in ("rectangle", "point", "tile", "text")
        tags = ["" if is_implied else shape, "" if is_visible else "hidden"]
        return replace(thing, kind=kind, fields=fields, tags=tags)

    def read_image(self, layer: Node, id: str, name: str, corner: Pair, opacity: float) -> Thing | None:
        """Return an image layer as a tile object that hangs from a point of the screen."""
        own = {key: it for key, it in layer.data.items() if key.startswith("image") or key == "transparentcolor"}
        tile = Tile(Tileset(name, layer.holding(objectalignment="topleft"), {0: layer.holding(**own)}), 0)
        if not own.get("image") or not (keys := image_keys(self.draft, tile)):
            return None
        if layer.flag("repeatx", False) or layer.flag("repeaty", False):
            self.draft.lose("the repeats of image layers", name)
        left = self.view.origin_x(self.root.count("height", 0, least=0))
        thing = Thing(id, "", name, self.view.from_screen(corner[0] - left, corner[1]), {})
        self._shape_tile(thing, tile, 0, keys["region"][2:], opacity, ISOMETRIC)
        kind = self._kind(layer.text("class", ""), "image", thing.size)
        return replace(
            thing, kind=kind, fields=self.draft.fields(kind, self.properties.of(layer.text("class", ""), layer))
        )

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
        view, (width, height) = self.view, pixels
        self._move(thing, view.turned(view.cells((0.5 - pivot[0]) * width, (0.5 - pivot[1]) * height), thing.clockwise))
        thing.size = self._on_ground(pixels)
        if view.is_staggered:  # Its sides follow the screen's, which are the diagonals of the cells.
            thing.clockwise -= 45

    def _on_ground(self, pixels: Pair) -> Pair:
        return (math.hypot(*self.view.cells(pixels[0], 0)), math.hypot(*self.view.cells(0, pixels[1])))

    def _shape_round(self, thing: Thing, pixels: Pair, ends: Pair) -> None:
        """A box whose corners are the quarters of an ellipse of the size `ends`. Only a circle needs no outline."""
        is_skewed = thing.clockwise % 180 and not self.view.keeps_angles
        if pixels == ends and math.isclose(*self._on_ground(pixels), rel_tol=0.01) and not is_skewed:
            self._shape_box(thing, pixels, (0, 0))
            thing.shape = CYLINDER
            return
        points = []
        for quarter, (right, low) in enumerate(((1, 1), (0, 1), (0, 0), (1, 0))):
            x, y = right * (pixels[0] - ends[0]), low * (pixels[1] - ends[1])
            for step in range(_CORNERS_OF_A_QUARTER + 1):
                angle = (quarter + step / _CORNERS_OF_A_QUARTER) * math.pi / 2
                points.append((x + (1 + math.cos(angle)) * ends[0] / 2, y + (1 + math.sin(angle)) * ends[1] / 2))
        self._shape_line(thing, points, is_closed=True)

    def _shape_line(self, thing: Thing, pixels: list[Pair], is_closed: bool) -> None:
        points = [self.view.cells(*point) for point in pixels]
        if not self.view.keeps_angles:
            points, thing.clockwise = [self.view.turned(point, thing.clockwise) for point in points], 0
        if is_closed and points:
            (low, high), (middle, corners) = bounds_of(points), centered(points)
            self._move(thing, self.view.turned(middle, thing.clockwise))
            thing.shape, thing.size, points = POLYGON, (high[0] - low[0], high[1] - low[1]), list(corners)
        thing.points = points

    def _shape_text(self, thing: Thing, text: Node, pixels: Pair) -> None:
        thing.shape_fields["text"] = Typed({"type": "string"}, text.text("text", ""))
        if text.data.keys() - {"text"}:
            self.draft.lose("the font and layout of texts", thing.name)
        if self.view.orientation == "isometric":
            self.draft.lose("the boxes of texts, which lie on the screen and not on the ground", thing.name)
        else:
            self._shape_box(thing, pixels, (0, 0))

    def _shape_tile(self, thing: Thing, tile: Tile, gid: int, pixels: Pair, opacity: float, sprite: str) -> None:
        """`sprite` is its projection if the map is isometric."""
        tileset, view = tile.tileset.node, self.view
        own = size_of(tile, view)
        width, height = pixels[0] or own[0], pixels[1] or own[1]
        shift = view.from_screen(tile.offset[0] * width / own[0], tile.offset[1] * height / own[1])
        self._move(thing, view.turned(shift, thing.clockwise))
        alignment = tileset.text("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if view.orientation == "isometric" else "bottomleft"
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
        keys = with_opacity(image_keys(self.draft, tile), opacity)
        if keys and view.is_isometric:
            cell = (keys["region"][2], keys["region"][3] * side * view.tile_height / height)
            keys |= {"projection": sprite, "cell_pixels": round_lengths(cell), "image_turns": turns}
            turns = int(thing.is_mirrored)  # It is flipped about its square's diagonal.
        thing.clockwise -= 90 * turns
        thing.shape_fields = {FIELD_PREFIX + key: Typed(dict(_PICTURE_FIELDS[key]), it) for key, it in keys.items()}

    @staticmethod
    def _move(thing: Thing, offset: Pair) -> None:
        thing.center = (thing.center[0] + offset[0], thing.center[1] + offset[1])
