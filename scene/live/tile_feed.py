"""Reads again only the chunks that an edit has touched."""

from collections import defaultdict

import bpy
import numpy as np

from ...core.tiles.edges import Edge
from ...core.tiles.layer import EMPTY, GRIDS, STRAIGHT, Tile, read_edges
from ...exporters.live.grids import Cells
from ...exporters.live.writing import Changes
from ..storage import id_properties
from ..tiles import chunks, layers
from ..tiles.chunks import SIDE, Block, Place
from ..tiles.file_form import read_descriptions, read_layers


class TileFeed:
    """It holds objects, so it must not outlast an undo."""

    def __init__(self, scene: bpy.types.Scene, to: Changes) -> None:
        self._scene, self._changes = scene, to
        self._layers: list[int] | None = None
        self._chunks: dict[int, tuple[int, Place, bpy.types.Object]] = {}
        """By `session_uid`, with the index of its layer."""
        self._walls: dict[tuple[int, Place], list[Edge]] = {}

    def send(self, touched: set[int], may_add_or_remove: bool) -> None:
        """If this raises, the next call starts over."""
        exported = layers.exported_layers(self._scene)
        known, self._layers = self._layers, None
        uids = [layer.session_uid for layer in exported]
        if known is None or uids[: len(known)] != known:
            self._send_all(exported)
        else:
            self._changes.describe_layers(read_descriptions(self._scene))
            if may_add_or_remove or uids != known:
                before, self._chunks = self._chunks, _chunks_of(exported)
                touched = touched | {uid for uid, it in self._chunks.items() if before.get(uid, ())[:2] != it[:2]}
                for index, place in {it[:2] for it in before.values()} - {it[:2] for it in self._chunks.values()}:
                    self._send_block(index, place, chunks.empty_block())
            for index, place, chunk in (self._chunks[uid] for uid in sorted(touched & self._chunks.keys())):
                palette = id_properties.get(exported[index], layers.PALETTE)
                self._send_block(index, place, chunks.read_block(chunk, len(palette)))
        self._layers = uids

    def has_any(self, touched: set[int]) -> bool:
        return not self._chunks.keys().isdisjoint(touched)

    def _send_all(self, exported: list[bpy.types.Collection]) -> None:
        whole = read_layers(self._scene)
        self._changes.set_layers(whole)
        self._chunks, self._walls = _chunks_of(exported), defaultdict(list)
        for index, layer in enumerate(whole):
            for edge in read_edges(layer):
                self._walls[index, (edge.i // SIDE, edge.j // SIDE)].append(edge)

    def _send_block(self, index: int, place: Place, block: Block) -> None:
        i, j = place[0] * SIDE, place[1] * SIDE
        grids = zip(GRIDS, np.moveaxis(block[0], 2, 0), strict=True)
        self._changes.paint(
            index, Cells.of((i, j), {key: it.tolist() for key, it in grids if key == "rows" or it.any()})
        )
        walls = {
            Edge(i + column, j + row, axis): Tile(*block[axis + 1, row, column].tolist())._replace(piece=STRAIGHT)
            for axis, row, column in np.argwhere(block[1:, ..., 0]).tolist()
        }
        self._changes.set_edges(index, dict.fromkeys(self._walls.get((index, place), ()), EMPTY) | walls)
        self._walls[index, place] = list(walls)


def _chunks_of(exported: list[bpy.types.Collection]) -> dict[int, tuple[int, Place, bpy.types.Object]]:
    return {
        chunk.session_uid: (index, place, chunk)
        for index, layer in enumerate(exported)
        for place, chunk in chunks.chunks_of(layer).items()
    }
