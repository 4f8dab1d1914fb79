"""Reads a Tiled map as a level."""

import re
from typing import NamedTuple

from ....core.geometry.grid import Cell
from ....core.model.ids import id_from
from ....core.tiles.layer import Layer
from ....core.values import RawMap, spell
from ...format import Source
from ..base import MapFormat
from ..draft import UNSET, Draft, Sheet, Typed
from ..layers import build_layer, whole_cells
from ..nodes import Node
from .cells import read_cells
from .objects import Objects, Projection
from .properties import Properties
from .tilesets import Library
from .tmx import is_xml, parse_xml

_MAP_KEYS = {"tilewidth", "layers", "orientation"}
_TILED_ELEMENT = re.compile(r"<(map|tileset|template)[\s>]")


class _Group(NamedTuple):
    """What a layer takes from the groups that it is in."""

    path: str = ""
    x: float = 0
    y: float = 0
    is_visible: bool = True


class TiledFormat(MapFormat):
    name, label, suffixes = "tiled", "Tiled", (".tmx", ".tmj")

    def recognises(self, source: Source) -> bool:
        content = source.text.content
        if is_xml(content):
            return source.path.suffix.lower() == ".tmx" or bool(_TILED_ELEMENT.search(content))
        if '"tilewidth"' not in content:
            return False
        return source.path.suffix.lower() == ".tmj" or source.root(self.syntax).keys() >= _MAP_KEYS

    def fill(self, draft: Draft, source: Source) -> None:
        content, path = source.text.content, source.path
        root = parse_xml(content, path) if is_xml(content) else Node.of_document(source.document(self.syntax), path)
        if root.text("type", "map") != "map":
            raise root.error(f"this is a {spell(root.text('type'))}, not a map. Give the map that uses it")
        if root.document and "layers" not in root:
            raise root.error('"layers" is missing. It should be a list')
        orientation = root.text("orientation")
        if orientation not in ("orthogonal", "isometric"):
            cause = f"the map is {spell(orientation)}. Only orthogonal and isometric maps have square cells"
            raise root.error(cause, "orientation")
        view = Projection(orientation == "isometric", root.count("tilewidth"), root.count("tileheight"))
        if not view.is_isometric and not view.keeps_angles:
            draft.lose(f"the proportions of the cells: {view.tile_width} by {view.tile_height} pixels became a square")
        draft.sheets.append(_Reader(draft, root, view).read())


class _Reader:
    def __init__(self, draft: Draft, root: Node, view: Projection) -> None:
        name = draft.path.stem
        size = None if root.flag("infinite", False) else (root.count("width"), root.count("height"))
        self.draft, self.root, self.view = draft, root, view
        self.sheet = Sheet(id_from(f"tiled {name}"), name, size)
        self.properties = Properties(draft, name)
        self.library = Library(draft, self.properties)
        self.objects = Objects(draft, root, view, self.library, self.properties)

    def read(self) -> Sheet:
        root, settings = self.root, self.sheet.settings
        if (color := self.properties.color(root, "backgroundcolor", "backgroundcolor")) is not UNSET:
            settings["clear_color"] = color
        class_name = root.text("class", "")
        own = {"class": Typed({"type": "string"}, class_name)} if class_name else {}
        settings |= self.draft.fields(None, own | self.properties.of(class_name, root))
        self._layers(root, _Group())
        self.objects.define_classes()
        return self.sheet

    def _layers(self, parent: Node, outer: _Group) -> None:
        for node in parent.children("layers"):
            name, what = outer.path + node.text("name", "layer"), node.text("type")
            is_visible = outer.is_visible and node.flag("visible", True)
            group = _Group(name, outer.x + node.pixels("offsetx"), outer.y + node.pixels("offsety"), is_visible)
            if what not in ("tilelayer", "objectgroup", "group"):
                self.draft.lose("image layers" if what == "imagelayer" else "layers of unknown types", name)
                continue
            if "tintcolor" in node or any(node.number(key, 1) != 1 for key in ("opacity", "parallaxx", "parallaxy")):
                self.draft.lose("the opacity, tint and parallax of layers", name)
            if what == "tilelayer":
                self.sheet.layers.append(self._tile_layer(node, group))
                continue
            if "properties" in node or "class" in node:
                self.draft.lose("the classes and properties of groups and object layers", name)
            if what == "group":
                self._layers(node, group._replace(path=f"{name}/"))
            else:
                self._object_layer(node, group)

    def _tile_layer(self, node: Node, group: _Group) -> RawMap:
        def entry_of(gid: int) -> RawMap:
            return self.library.palette_entry(self.library.tile(self.root, gid, node))

        first, rows = read_cells(self.draft, node, group.path)
        offset, height = self.view.layer_offset(group.x, group.y)
        shift = whole_cells(self.draft, group.path, offset)
        layer, origin = Layer(group.path, height, 1), Cell(first.i + shift.i, first.j + shift.j)
        values = build_layer(self.draft, node, layer, origin, rows, entry_of, self.view.is_isometric)
        class_name = node.text("class", "")
        optional = {"class": class_name, "fields": self.properties.values(class_name, node)}
        hidden = {} if group.is_visible else {"visible": False}
        return values | {key: value for key, value in optional.items() if value} | hidden

    def _object_layer(self, node: Node, group: _Group) -> None:
        (across, down), height = self.view.layer_offset(group.x, group.y)
        for given in node.children("objects"):
            thing = self.objects.read(given, f"n{len(self.sheet.things) + 1}")
            thing.center, thing.height = (thing.center[0] + across, thing.center[1] + down), height
            thing.tags = [group.path, *thing.tags, "" if group.is_visible else "hidden"]
            self.sheet.add(thing, given)
