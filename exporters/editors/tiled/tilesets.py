"""Tilesets and templates, in the map or in files of their own, and where a tile's picture is and is drawn."""

import os
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from ....core.colors import from_hex
from ....core.files.images import png_size
from ....core.project.tile_pictures import ISOMETRIC
from ....core.values import RawMap
from ..draft import Draft, Pair
from ..layers import TILE_BITS, placement, pose_of, project_entry
from ..nodes import Node
from .projection import Projection
from .properties import Properties
from .tmx import read_node


@dataclass(frozen=True)
class Tileset:
    name: str
    node: Node
    tiles: dict[int, Node]


@dataclass(frozen=True)
class Tile:
    tileset: Tileset
    id: int

    @property
    def name(self) -> str:
        return f"{self.tileset.name} {self.id}"

    @property
    def node(self) -> Node:
        return self.tileset.tiles.get(self.id) or self.tileset.node.holding()

    @property
    def offset(self) -> Pair:
        """How far it is drawn from its place, in its own pixels."""
        offset = self.tileset.node.child("tileoffset")
        return (offset.pixels("x"), offset.pixels("y"))


class Library:
    """Reads each file once. A missing one is listed, as Tiled itself opens a map without it."""

    def __init__(self, draft: Draft, properties: Properties) -> None:
        self.draft, self.properties = draft, properties
        self._files: dict[Path, Node | None] = {}
        self._tilesets: dict[Path, list[tuple[int, Tileset]]] = {}

    def file(self, node: Node, key: str, what: str) -> Node | None:
        path = Path(os.path.normpath(node.named_file(key)))
        if path not in self._files:
            self._files[path] = read_node(path) if os.path.isfile(path) else None  # noqa: PTH113 (never raises)
        found = self._files[path]
        if found is None:
            self.draft.lose(f"what missing {what}s define", node.text(key))
        elif found.text("type", what) != what:
            raise node.error(f"{node.text(key)} is not a {what}", key)
        return found

    def tile(self, root: Node, gid: int, user: Node) -> Tile:
        """Find a tile by its number in a map or a template."""
        if root.file not in self._tilesets:
            nodes = [root.child("tileset")] if "tileset" in root else root.children("tilesets")
            found = ((node.count("firstgid"), self._tileset(node)) for node in nodes)
            self._tilesets[root.file] = sorted(found, key=lambda pair: pair[0])
        tilesets, gid = self._tilesets[root.file], gid & TILE_BITS
        index = bisect_right(tilesets, gid, key=lambda pair: pair[0])
        if not index:
            raise user.error(f"tile {gid} is in none of the tilesets")
        first, tileset = tilesets[index - 1]
        tile = Tile(tileset, gid - first)
        for key, what in (("objectgroup", "collision shapes"), ("animation", "animations")):
            if key in tile.node:
                self.draft.lose(f"the {what} of tiles", tile.name)
        return tile

    def palette_entry(self, tile: Tile) -> RawMap:
        """A tile whose class is one of the project's tile types takes its colour, model and footing."""
        name = class_of(tile.node)
        known, fields = project_entry(self.draft, name), self.properties.values(name, tile.node)
        entry = (
            {"name": "", "walkable": True} | known | {"name": tile.name, "tileset": tile.tileset.name, "id": tile.id}
        )
        if isinstance(fields.get("walkable"), bool):
            entry["walkable"] = fields.pop("walkable")
        optional = {"class": name, "fields": known.get("fields", {}) | fields}
        return entry | {key: value for key, value in optional.items() if value}

    def _tileset(self, node: Node) -> Tileset:
        name = Path(node.text("source", "tiles")).stem
        if "source" in node:
            node = self.file(node, "source", "tileset") or node.holding()
        name = node.text("name", "") or name
        if "properties" in node or "wangsets" in node:
            self.draft.lose("the properties and terrain sets of tilesets", name)
        if isinstance(node.data.get("tiles"), dict):
            raise node.error(f'tileset "{name}" is from before Tiled 1.2. Save it with a later Tiled', "tiles")
        return Tileset(name, node, {tile.integer("id"): tile for tile in node.children("tiles")})


def class_of(node: Node) -> str:
    """Tiled 1.9 calls an object's or tile's type its class."""
    return node.text("type", "") or node.text("class", "")


def image_keys(draft: Draft, tile: Tile) -> RawMap:
    """Return the keys that say which pixels a tile shows, or none if it has no image."""
    tileset = tile.tileset.node
    owner = tile.node if "image" in tile.node else tileset
    # XML has an element where JSON has the path.
    image, key = (owner.child("image"), "source") if isinstance(owner.data.get("image"), dict) else (owner, "image")
    if not image.text(key, ""):
        draft.lose("the pictures of tilesets that name no image file", tile.tileset.name)
        return {}
    if not (path := draft.image_path(image, key)):
        return {}
    image_size = png_size(image.named_file(key)) or _stated_size(owner)
    region = _cell_of_sheet(tile, image_size) if owner is tileset else _part_of_image(owner, image_size)
    if region is None or region[0] + region[2] > image_size[0] or region[1] + region[3] > image_size[1]:
        draft.lose("the pictures of tiles that lie outside their image", tile.name)
        return {}
    color = "#" + (image.text("trans", "") or owner.text("transparentcolor", "")).removeprefix("#")[-6:]
    return {"image": path, "region": list(region)} | ({"color_key": color} if from_hex(color) else {})


def picture_keys(draft: Draft, tile: Tile, gid: int, view: Projection, shift: Pair) -> RawMap:
    """Return the keys of a palette entry, or none if it has no image. `shift` is in the map's pixels."""
    if not (keys := image_keys(draft, tile)):
        return {}
    tileset, cell, (width, height) = tile.tileset.node, (view.tile_width, view.tile_height), keys["region"][2:]
    scale, margin = (1.0, 1.0), (0.0, 0.0)
    if tileset.text("tilerendersize", "tile") == "grid":
        scale = (cell[0] / width, cell[1] / height)
        if tileset.text("fillmode", "stretch") == "preserve-aspect-fit":
            scale = (min(scale), min(scale))
            margin = ((cell[0] - width * scale[0]) / 2, (height * scale[1] - cell[1]) / 2)
    x, y = (own + (a + b) / factor for own, a, b, factor in zip(tile.offset, shift, margin, scale, strict=True))
    cell_pixels = (cell[0] / scale[0], cell[1] / scale[1])
    keys |= {"projection": ISOMETRIC} if view.is_isometric else {}
    return keys | placement((width, height), cell_pixels, (x, y), pose_of(gid)[0], view.is_isometric)


def size_of(tile: Tile, view: Projection) -> Pair:
    """Return a tile's size in pixels as its tileset states it."""
    node, tileset = tile.node, tile.tileset.node
    width, height = _stated_size(node)
    return (
        node.pixels("width", width) or tileset.pixels("tilewidth") or view.tile_width,
        node.pixels("height", height) or tileset.pixels("tileheight") or view.tile_height,
    )


def _stated_size(owner: Node) -> tuple[int, int]:
    node, prefix = (owner.child("image"), "") if isinstance(owner.data.get("image"), dict) else (owner, "image")
    return (node.count(f"{prefix}width", 0, least=0), node.count(f"{prefix}height", 0, least=0))


def _cell_of_sheet(tile: Tile, image_size: tuple[int, int]) -> tuple[int, ...] | None:
    node = tile.tileset.node
    width, height = node.count("tilewidth"), node.count("tileheight")
    margin, spacing = node.count("margin", 0, least=0), node.count("spacing", 0, least=0)
    columns = (image_size[0] - margin + spacing) // (width + spacing)
    if columns < 1:
        return None
    row, column = divmod(tile.id, columns)
    return (margin + column * (width + spacing), margin + row * (height + spacing), width, height)


def _part_of_image(node: Node, image_size: tuple[int, int]) -> tuple[int, ...] | None:
    defaults = zip(("x", "y", "width", "height"), (0, 0, *image_size), strict=True)
    region = tuple(node.count(key, 0, least=0) or default for key, default in defaults)
    return region if all(region[2:]) else None
