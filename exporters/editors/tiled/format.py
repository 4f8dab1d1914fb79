"""Reads a Tiled map as a level, and a `.world` file, which says where maps lie, as several."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ....core.files.disk import relative_path
from ....core.geometry.grid import Cell
from ....core.model.ids import id_from
from ....core.project.tile_pictures import LAYER_LIFT, MAX_PIXELS, RISE
from ....core.tiles.layer import Layer
from ....core.values import RawMap, spell
from ...format import Source
from ...syntax import JSON
from ..base import MapFormat
from ..draft import UNSET, Draft, Pair, Sheet, Thing, Typed
from ..layers import build_layer, note_plain_tiles, whole_cells, with_opacity
from ..nodes import Node
from .cells import read_cells, unstaggered
from .objects import Objects, has_picture
from .projection import Projection
from .properties import Properties
from .tilesets import Library, picture_keys
from .tmx import is_xml, parse_xml, read_node

_MAP_KEYS = {"tilewidth", "layers", "orientation"}
_TOP_LIFT = 0.25
_TILED_ELEMENT = re.compile(r"<(map|tileset|template)[\s>]")


class _Group(NamedTuple):
    """What a layer takes from the groups that it is in."""

    path: str = ""
    x: float = 0
    y: float = 0
    is_visible: bool = True
    opacity: float = 1


class TiledFormat(MapFormat):
    name, label, suffixes = "tiled", "Tiled", (".tmx", ".tmj", ".world")

    def recognises(self, source: Source) -> bool:
        content = source.text.content
        if is_xml(content):
            return source.path.suffix.lower() == ".tmx" or bool(_TILED_ELEMENT.search(content))
        if _is_world(source):
            return True
        if '"tilewidth"' not in content:
            return False
        return source.path.suffix.lower() == ".tmj" or source.root(self.syntax).keys() >= _MAP_KEYS

    def fill(self, draft: Draft, source: Source) -> None:
        content, path = source.text.content, source.path
        root = parse_xml(content, path) if is_xml(content) else Node.of_document(source.document(self.syntax), path)
        if _is_world(source):
            _read_world(draft, root)
        else:
            draft.sheets.append(_Reader(draft, root, path.stem).read({}))


def _is_world(source: Source) -> bool:
    """Engines have worlds too, so the name alone doesn't tell."""
    content = source.text.content
    if is_xml(content) or ('"maps"' not in content and '"patterns"' not in content):
        return False
    root = source.root(JSON)
    return bool({"maps", "patterns"} & root.keys()) and (root.get("type") == "world" or source.path.suffix == ".world")


def _read_world(draft: Draft, world: Node) -> None:
    maps = [(_Reader(draft, read_node(it.file), it.name), it.corner) for it in _maps_of(draft, world)]
    boxes = {reader.sheet.name: (corner, reader.pixel_size()) for reader, corner in maps}
    if len(boxes) < len(maps):
        raise world.error("two of this world's maps would make levels of one name. Rename one")
    if "properties" in world:
        draft.lose("the properties of the world")
    for reader, (x, y) in maps:
        view, name = reader.view, reader.sheet.name
        origin = view.from_screen(x + view.origin_x(reader.root.count("height", 0, least=0)), y)
        neighbours = [other for other, box in boxes.items() if other != name and _are_neighbours(box, boxes[name])]
        draft.sheets.append(reader.read(draft.world_settings(draft.point(*origin), neighbours)))


class _Reader:
    def __init__(self, draft: Draft, root: Node, name: str) -> None:
        if root.text("type", "map") != "map":
            raise root.error(f"this is a {spell(root.text('type'))}, not a map. Give the map that uses it")
        if root.document and "layers" not in root:
            raise root.error('"layers" is missing. It should be a list')
        view = Projection.of(root)
        if not view.is_isometric and not view.keeps_angles:
            draft.lose(f"the proportions of the cells: {view.tile_width} by {view.tile_height} pixels became a square")
        if not view.is_isometric and root.text("renderorder", "right-down") != "right-down":
            draft.lose("the render order: lower rows lie on top, then tiles to the right", name)
        is_unbounded = root.flag("infinite", False) or view.is_staggered
        self.draft, self.root, self.view = draft, root, view
        size = None if is_unbounded else (root.count("width"), root.count("height"))
        self.sheet = Sheet(id_from(f"tiled {name}"), name, size)
        self.properties = Properties(draft, name, root.file)
        self.library = Library(draft, self.properties)
        self.objects = Objects(draft, root, view, self.library, self.properties)
        self.pictured: list[list[Thing]] = [[]]
        """What is drawn before the first tile layer and after each, in order."""

    def pixel_size(self) -> Pair:
        view = self.view
        columns, rows = (float(self.root.count(key, 0, least=0)) for key in ("width", "height"))
        if view.is_staggered:
            columns, rows = (
                ((columns + 1) / 2, rows + 0.5) if view.staggers_columns else (columns + 0.5, (rows + 1) / 2)
            )
        elif view.is_isometric:
            columns = rows = (columns + rows) / 2
        return (columns * view.tile_width, rows * view.tile_height)

    def read(self, place: dict[str, Typed]) -> Sheet:
        root, settings = self.root, self.sheet.settings
        if (color := self.properties.color(root, "backgroundcolor", "backgroundcolor")) is not UNSET:
            settings["clear_color"] = color
        class_name = root.text("class", "")
        own = {"class": Typed({"type": "string"}, class_name)} if class_name else {}
        settings |= self.draft.fields(None, place | own | self.properties.of(class_name, root))
        self._layers(root, _Group())
        for number, things in enumerate(self.pictured):
            # Pictures lie between the tile layers as those are drawn. The last have more room.
            room = _TOP_LIFT if number == len(self.pictured) - 1 else LAYER_LIFT
            for rank, thing in enumerate(things, 1):
                thing.height += (number - 1) * LAYER_LIFT + rank * min(room / (len(things) + 1), LAYER_LIFT)
        self.objects.define_classes()
        return self.sheet

    def _layers(self, parent: Node, outer: _Group) -> None:
        for node in parent.children("layers"):
            name, what = outer.path + node.text("name", "layer"), node.text("type")
            is_visible = outer.is_visible and node.flag("visible", True)
            x, y = outer.x + node.pixels("offsetx"), outer.y + node.pixels("offsety")
            group = _Group(name, x, y, is_visible, outer.opacity * node.number("opacity", 1))
            if what not in ("tilelayer", "objectgroup", "imagelayer", "group"):
                self.draft.lose("layers of unknown types", name)
                continue
            if "tintcolor" in node or any(node.number(key, 1) != 1 for key in ("parallaxx", "parallaxy")):
                self.draft.lose("the tint and parallax of layers", name)
            if node.text("mode", "normal") != "normal":
                self.draft.lose("the blend modes of layers", name)
            if what == "tilelayer":
                self.sheet.layers.append(self._tile_layer(node, group))
                self.pictured.append([])
                continue
            if what == "imagelayer":
                self._image_layer(node, group)
                continue
            if "properties" in node or "class" in node:
                self.draft.lose("the classes and properties of groups and object layers", name)
            if what == "group":
                self._layers(node, group._replace(path=f"{name}/"))
            else:
                self._object_layer(node, group)

    def _tile_layer(self, node: Node, group: _Group) -> RawMap:
        draft, view = self.draft, self.view
        first, rows = read_cells(draft, node, group.path)
        if view.is_staggered:
            first, rows = unstaggered(draft, node, group.path, view, first, rows)
        offset, height = view.layer_offset(group.x, group.y)
        shift, rest = whole_cells(offset)
        x, y = view.to_screen(*rest)
        y += height * (RISE - 1) * view.tile_height  # A cell's height looks taller than its diamond.

        def entry_of(gid: int) -> RawMap:
            tile = self.library.tile(self.root, gid, node)
            picture = picture_keys(draft, tile, gid, view, (x, y))
            return self.library.palette_entry(tile) | with_opacity(picture, group.opacity)

        layer, origin = Layer(group.path, height, 1), Cell(first.i + shift.i, first.j + shift.j)
        values = build_layer(draft, node, layer, origin, rows, entry_of, view.is_isometric)
        note_plain_tiles(draft, layer, rest, group.opacity)
        class_name = node.text("class", "")
        optional = {"class": class_name, "fields": self.properties.values(class_name, node)}
        hidden = {} if group.is_visible else {"visible": False}
        return values | {key: value for key, value in optional.items() if value} | hidden

    def _object_layer(self, node: Node, group: _Group) -> None:
        (across, down), height = self.view.layer_offset(group.x, group.y)
        pictured = []
        for given in node.children("objects"):
            thing = self.objects.read(given, f"n{len(self.sheet.things) + 1}", group.opacity, group.is_visible)
            thing.center, thing.height = (thing.center[0] + across, thing.center[1] + down), height
            thing.tags = [group.path, *thing.tags]
            self.sheet.add(thing, given)
            if has_picture(thing):
                pictured.append((given.pixels("y") if node.text("draworder", "") != "index" else 0, thing))
        self.pictured[-1] += (thing for _, thing in sorted(pictured, key=lambda it: it[0]))

    def _image_layer(self, node: Node, group: _Group) -> None:
        id = f"layer{node.integer('id', 0) or len(self.sheet.things)}"
        corner = (group.x + node.pixels("x"), group.y + node.pixels("y"))
        if thing := self.objects.read_image(node, id, group.path, corner, group.opacity * group.is_visible):
            thing.tags = ["" if group.is_visible else "hidden"]
            self.sheet.add(thing, node)
            self.pictured[-1].append(thing)


class _Placed(NamedTuple):
    file: Path
    name: str
    corner: Pair
    """In the world, in pixels."""


def _maps_of(draft: Draft, world: Node) -> list[_Placed]:
    """Tiled opens a world without its missing maps, and a map's first mention gives its place."""
    listed = ((it.named_file("fileName"), (it.pixels("x"), it.pixels("y"))) for it in world.children("maps"))
    matched = (found for pattern in world.children("patterns") for found in _matches(pattern))
    corners: dict[Path, Pair] = {}
    for file, corner in (*listed, *matched):
        if os.path.isfile(file):  # noqa: PTH113 (never raises)
            corners.setdefault(Path(os.path.normpath(file)), corner)
        else:
            draft.lose("maps that are missing", relative_path(file, world.file.parent))
    if not corners:
        raise world.error("none of this world's maps was found. Keep them where it names them")
    uses = Counter(file.stem.casefold() for file in corners)
    return [
        _Placed(file, file.stem if uses[file.stem.casefold()] == 1 else _long_name(file, world), corner)
        for file, corner in corners.items()
    ]


def _are_neighbours(a: tuple[Pair, Pair], b: tuple[Pair, Pair]) -> bool:
    """Tell whether two rectangles, each a corner and a size, share more than a point."""
    shared = [min(p + s, q + t) - max(p, q) for p, s, q, t in zip(*a, *b, strict=True)]
    return min(shared) >= 0 and max(shared) > 0


def _long_name(file: Path, world: Node) -> str:
    return re.sub("[/.:]+", "_", relative_path(file, world.file.parent)).strip("_")


def _matches(pattern: Node) -> Iterator[tuple[Path, Pair]]:
    text = pattern.text("regexp")
    try:
        expression = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", text))  # Qt's spelling of a named group.
    except (re.error, OverflowError) as error:
        raise pattern.error(f"{spell(text)} is not a regular expression: {error}", "regexp") from None
    if expression.groups != 2:
        raise pattern.error(f"{spell(text)} has to capture two numbers, the map's x and y", "regexp")
    for file in sorted(pattern.file.parent.iterdir()):
        if file.name != pattern.file.name and (match := expression.search(file.name)):
            steps = (int(part) if re.fullmatch(r"[-+]?\d+", part) else 0 for part in match.groups(""))
            x, y = (
                step * pattern.pixels(f"multiplier{axis}", 1) + pattern.pixels(f"offset{axis}")
                for step, axis in zip(steps, "XY", strict=True)
            )
            if max(abs(x), abs(y)) > MAX_PIXELS:
                raise pattern.error(f"{file.name} would lie over {MAX_PIXELS:,.0f} pixels away", "regexp")
            yield file, (x, y)
