"""Reads an LDtk project, or one of its separate level files."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ....core.files.disk import read_text
from ....core.model.ids import id_from
from ...format import Source
from ..base import MapFormat
from ..draft import Draft, Pair, Sheet, Thing, Typed
from ..nodes import Node
from .fields import Fields, color_of
from .tiles import TileLayers

_LEVEL_KEYS = {"layerInstances", "pxWid", "identifier"}
_LINEAR_AXES = {"LinearHorizontal": (1, 0), "LinearVertical": (0, 1)}


class _Listed(NamedTuple):
    """A level as its project lists it."""

    node: Node
    id: str
    name: str
    corner: Pair
    """In the world, in pixels."""


class LdtkFormat(MapFormat):
    name, label, suffixes = "ldtk", "LDtk", (".ldtk", ".ldtkl")

    def recognises(self, source: Source) -> bool:
        content = source.text.content
        if '"jsonVersion"' not in content and '"layerInstances"' not in content:
            return False
        keys = source.root(self.syntax).keys()
        return source.path.suffix.lower() in self.suffixes or keys >= {"jsonVersion", "defs"} or keys >= _LEVEL_KEYS

    def fill(self, draft: Draft, source: Source) -> None:
        given = Node.of_document(source.document(self.syntax), source.path)
        if "jsonVersion" in given and "defs" not in given:
            raise given.error('"defs" is missing. It should hold the project\'s definitions')
        root = given if "defs" in given else _project_of(given, draft)
        listed = list(_levels_of(root))
        if root is given:
            wanted = [level._replace(node=_content_of(level)) for level in listed]
        else:
            alone = _Listed(given, _id_of(given, ""), given.text("identifier"), (0, 0))
            wanted = [next((level._replace(node=given) for level in listed if level.id == alone.id), alone)]
        if not wanted:
            raise root.error("this project has no levels")
        reader = _Reader(draft, root, {level.id: level.name for level in (*listed, *wanted)})
        draft.sheets += map(reader.sheet, wanted)


class _Reader:
    def __init__(self, draft: Draft, root: Node, level_names: dict[str, str]) -> None:
        defs = root.child("defs")
        self.draft, self.root, self.level_names = draft, root, level_names
        self.fields, self.tiles = Fields(draft, root, level_names), TileLayers(draft, defs)
        for node in self.fields.entities:
            name, grid = node.text("identifier"), root.count("defaultGridSize", 16)
            size = (node.count("width") / grid, node.count("height") / grid)
            shape = "sphere" if node.text("renderMode", "") == "Ellipse" else ""
            draft.kind(name, size, help=node.text("doc", ""), color=node.text("color", ""), shape=shape)
            if "tileRect" in node:
                draft.lose("the pictures of entities", name)
            if node.integer("maxCount", 0):
                draft.lose("limits on the number of entities", name)
        for node in self.fields.entities:
            draft.fields(draft.kind(node.text("identifier")), self.fields.defined(node.children("fieldDefs"), node))
        draft.fields(None, self.fields.defined(defs.children("levelFields"), None))

    def sheet(self, level: _Listed) -> Sheet:
        draft, node = self.draft, level.node
        layers = node.children("layerInstances")[::-1]  # LDtk lists the top one first.
        grid = self.root.count("defaultGridSize", layers[0].count("__gridSize") if layers else 16)
        sheet = Sheet(level.id, level.name, (-(-node.count("pxWid") // grid), -(-node.count("pxHei") // grid)))
        if "__bgColor" in node:
            sheet.settings["clear_color"] = color_of(node, "__bgColor")
        if "bgRelPath" in node:
            draft.lose("background pictures", level.name)
        own = self.fields.values(node, partial(self._middle, 1, (0, 0)))
        sheet.settings |= draft.fields(None, self._place_in_world(level, grid) | own)
        for layer in layers:
            match layer.text("__type"):
                case "Entities":
                    for entity in layer.children("entityInstances"):
                        sheet.add(self._thing(entity, layer, grid, f"{level.id} {len(sheet.things)}"), entity)
                case "IntGrid" | "Tiles" | "AutoLayer":
                    sheet.layers += self.tiles.read(layer, grid)
                case _:
                    draft.lose("layers of unknown types", layer.text("__identifier"))
        return sheet

    def _place_in_world(self, level: _Listed, grid: int) -> dict[str, Typed]:
        if len(self.level_names) < 2:
            return {}
        corner = self.draft.point(level.corner[0] / grid, level.corner[1] / grid, level.node.pixels("worldDepth"))
        ids = (it.text("levelIid", "") for it in level.node.children("__neighbours"))
        neighbours = [self.level_names[id] for id in ids if id in self.level_names]
        return self.draft.world_settings(corner, neighbours)

    def _thing(self, node: Node, layer: Node, grid: int, seed: str) -> Thing:
        offset = (layer.pixels("__pxTotalOffsetX") / grid, layer.pixels("__pxTotalOffsetY") / grid)
        size = (node.count("width", grid) / grid, node.count("height", grid) / grid)
        parts = zip(node.pair("px"), node.pair("__pivot", (0, 0)), size, offset, strict=True)
        across, down = (pixels / grid + (0.5 - pivot) * extent + shift for pixels, pivot, extent, shift in parts)
        name = node.text("__identifier")
        kind = self.draft.kind(name, size, color=node.text("__smartColor", ""))
        values = self.fields.values(node, partial(self._middle, layer.count("__gridSize") / grid, offset))
        tags = [layer.text("__identifier"), *node.texts("__tags"), "" if layer.flag("visible", True) else "hidden"]
        return Thing(_id_of(node, seed), kind, name, (across, down), self.draft.fields(kind, values), size, tags=tags)

    def _middle(self, size: float, offset: Pair, cell: Node) -> list[float]:
        across, down = ((cell.pixels(key) + 0.5) * size for key in ("cx", "cy"))
        return self.draft.point(across + offset[0], down + offset[1])


def _id_of(node: Node, seed: str) -> str:
    """Files from before LDtk 1.0 have no `iid`."""
    return node.text("iid", "") or id_from(f"ldtk {seed or node.text('identifier')}")


def _levels_of(root: Node) -> Iterator[_Listed]:
    worlds = [root, *root.children("worlds")]
    uses = Counter(level.text("identifier") for world in worlds for level in world.children("levels"))
    seen: set[tuple[str, str]] = set()
    for world in worlds:
        x, y, axes = 0, 0, _LINEAR_AXES.get(world.text("worldLayout", ""))
        for node in world.children("levels"):
            name, id = node.text("identifier"), _id_of(node, "")
            name = f"{world.text('identifier', 'World')}_{name}" if uses[name] > 1 else name
            if seen & (marks := {("id", id), ("name", name)}):
                raise node.error(f'level "{name}" has the name or the iid of another. Change one')
            seen |= marks
            yield _Listed(node, id, name, (x, y) if axes else (node.pixels("worldX"), node.pixels("worldY")))
            if axes:  # In a row of levels, worldX and worldY are -1.
                x, y = x + axes[0] * node.count("pxWid"), y + axes[1] * node.count("pxHei")


def _content_of(level: _Listed) -> Node:
    if "layerInstances" in level.node or "externalRelPath" not in level.node:
        return level.node
    path = level.node.named_file("externalRelPath")
    if not os.path.isfile(path):  # noqa: PTH113 (this one never raises)
        raise level.node.error(f'level "{level.name}" is kept in {path}, which is missing', "externalRelPath")
    return Node.of_json(read_text(path).content, path)


def _project_of(level: Node, draft: Draft) -> Node:
    """LDtk keeps the levels of `world.ldtk` in the folder `world` beside it."""
    folder = level.file.absolute().parent
    path = folder.parent / f"{folder.name}.ldtk"
    if os.path.isfile(path):  # noqa: PTH113
        return Node.of_json(read_text(path).content, path)
    draft.lose(f"the values of enums, the defaults of fields and the names of tiles: {path.name} was not found")
    return level.holding()
