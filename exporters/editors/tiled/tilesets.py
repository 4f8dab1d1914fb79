"""Tilesets, in the map or in files of their own, and templates."""

import os
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from ....core.values import RawMap
from ..draft import Draft, Pair
from ..layers import TILE_BITS, project_entry
from ..nodes import Node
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
