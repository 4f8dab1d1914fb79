"""Reads, changes and picks single cells of a layer, touching only their chunks."""

import zlib
from collections import defaultdict
from dataclasses import replace
from functools import cache, cached_property

import bpy
import numpy as np

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.geometry.rays import Ray
from ...core.model.level import Level
from ...core.project.sections.tiles import Tiles
from ...core.tiles.edges import Edge, Spot
from ...core.tiles.editing import Changes, Editor
from ...core.tiles.ground import Floor, Ground
from ...core.tiles.layer import Layer, Tile
from ...core.tiles.looks import Look, looks_of
from ...core.tiles.placements import Placer
from ...core.tiles.strokes import grid_for_layer
from ...core.tiles.walls import Point
from ...core.values import RawMap
from ...core.vectors import UNIT_AXES
from .. import add_ons
from ..storage import id_properties, levels
from . import chunks, layers, storeys
from .chunks import SIDE, Block, Place
from .prototypes import Prototypes

FOLLOWED = "ls_followed"
"""On a layer: the project's palette entries as they were when the layer last took them."""
LOOKS = "ls_looks"
"""On a layer: a digest of the look that each palette entry was drawn with."""

_tile = cache(Tile)


class Canvas:
    """One layer for the length of one edit or redraw. Without a collection it is `new`, which painting will add."""

    def __init__(
        self, scene: bpy.types.Scene, collection: bpy.types.Collection | None, new: Layer | None = None
    ) -> None:
        self.scene, self.collection = scene, collection
        project = levels.project_of(scene)
        self.space, self.tiles = project.space, project.section(Tiles)
        grid = levels.grid_of(scene)
        self.layer = layers.read_header(collection) if collection else new or _first_layer(scene, grid.tile)
        self.grid = grid_for_layer(grid, self.layer.tile)
        self.editor = Editor(self.layer, self.tile_at, self.grid, self.tiles, self.space)
        self._stored_palette = self.layer.palette
        self._rows: dict[tuple[int, int, int], list[list[list[int]]]] = {}
        self._writing: dict[Place, Block] = {}

    def afresh(self) -> "Canvas":
        """Return the same layer without the palette entries that previews have tried out."""
        return Canvas(self.scene, self.collection, replace(self.layer, palette=[]))

    @cached_property
    def chunks(self) -> dict[Place, bpy.types.Object]:
        return chunks.chunks_of(self.collection) if self.collection else {}

    def chunk_at(self, place: Place) -> bpy.types.Object | None:
        """Its name finds a chunk without listing the others, unless it has been renamed."""
        if self.collection and "chunks" not in vars(self):
            chunk = self.collection.objects.get(layers.chunk_name(self.scene, self.collection, place))
            if chunk and chunks.place_of(chunk) == place:
                return chunk
        return self.chunks.get(place)

    def block_at(self, place: Place) -> Block:
        if place in self._writing:
            return self._writing[place]
        chunk = self.chunk_at(place)
        return chunks.read_block(chunk, len(self.layer.palette)) if chunk else chunks.empty_block()

    def tile_at(self, spot: Spot) -> Tile:
        i, j = spot[0], spot[1]
        key = (i // SIDE, j // SIDE, spot.axis + 1 if isinstance(spot, Edge) else 0)
        if key not in self._rows:
            self._rows[key] = self.block_at(key[:2])[key[2]].tolist()
        return _tile(*self._rows[key][j % SIDE][i % SIDE])

    def entry_named(self, name: str) -> RawMap | None:
        """Return the layer's palette entry for a type of tile, else the one that painting would add."""
        own = next((entry for entry in self.layer.palette if entry["name"] == name), None)
        return own or (self.tiles.types[name].palette_entry() if name in self.tiles.types else None)

    def looks(self) -> dict[int, Look]:
        """By the number of each tile but the empty one."""
        return looks_of(self.layer.palette, self.tiles)

    def ground(self) -> Ground:
        """Return all of the level's layers, to ask where one can walk."""
        ground = Ground(Level("", "", self.space), self.tiles.step)
        ground.lay([_StoredFloor(Canvas(self.scene, layer)) for layer in layers.exported_layers(self.scene)])
        return ground

    def refusal(self, view_layer: bpy.types.ViewLayer) -> str:
        """Say why the layer can't be edited, or return "" if it can."""
        if self.collection is None:
            return ""
        if not self.collection.is_editable or self.collection.override_library:
            return f'Layer "{self.layer.name}" is linked from another file. Edit it there'
        if self.collection.hide_select:
            return f'Layer "{self.layer.name}" is locked. Unlock it, or choose another'
        if not layers.is_shown(self.collection, view_layer):
            return f'Layer "{self.layer.name}" is hidden. Show it, or choose another'
        return ""

    def check(self, changes: Changes, view_layer: bpy.types.ViewLayer) -> None:
        """Raise if `apply` would, for an edit of several layers that has to be all or nothing."""
        if refusal := self.refusal(view_layer):
            raise LevelError(refusal)
        places = {(spot[0] // SIDE, spot[1] // SIDE) for spot in changes}
        if not all(map(self.chunk_at, places)):
            self.layer.spanning(*self._reach(places))

    def apply(self, changes: Changes, view_layer: bpy.types.ViewLayer) -> None:
        """Store what `editor` has worked out. Nothing is changed if it raises."""
        self.check(changes, view_layer)
        by_place = defaultdict(list)
        for spot, tile in changes.items():
            i, j = spot[0], spot[1]
            by_place[i // SIDE, j // SIDE].append((chunks.plane_of(spot), j % SIDE, i % SIDE, *tile))
        blocks = {place: self.block_at(place) for place in by_place}
        for place, edits in by_place.items():
            table = np.array(edits)
            blocks[place][table[:, 0], table[:, 1], table[:, 2]] = table[:, 3:]
        if blocks:
            self.collection = self.collection or layers.add_layer(self.scene, self.layer)
            self._store_palette(self.collection)
            self.write_blocks(self._blocks_beside(changes) | blocks)

    def placer(self) -> Placer:
        return Placer(self.layer, self.tile_at, self.tiles, self.space)

    def _blocks_beside(self, changes: Changes) -> dict[Place, Block]:
        """Return the chunks whose posts and rims may depend on the changes."""
        placer = self.placer()
        if not (placer.rimmed or any(look.on_edge for look in placer.looks.values())):
            return {}
        outer = (spot for spot in changes if not (0 < spot[0] % SIDE < SIDE - 1 and 0 < spot[1] % SIDE < SIDE - 1))
        places = {((spot[0] + i) // SIDE, (spot[1] + j) // SIDE) for spot in outer for i in (-1, 1) for j in (-1, 1)}
        return {place: self.block_at(place) for place in places if self.chunk_at(place)}

    def write_blocks(self, blocks: dict[Place, Block]) -> None:
        """Replace whole chunks."""
        assert self.collection
        emptied = [place for place, block in blocks.items() if not block[..., 0].any()]
        chunks.remove_chunks([self.chunks.pop(place) for place in emptied if place in self.chunks])
        filled = sorted(blocks.keys() - emptied)
        self._rows, self._writing = {}, blocks
        if filled:
            prototypes, placer = Prototypes(self.scene), self.placer()
            z = layers.drawn_height(self.scene, self.collection)
            layers.sharpen_depth(self.scene, self.collection)
            for place in filled:
                if (chunk := self.chunk_at(place)) is None:
                    name = layers.chunk_name(self.scene, self.collection, place)
                    chunk = self.chunks[place] = chunks.new_chunk(self.collection, place, name)
                    chunk.location.z = z
                chunks.write_block(chunk, blocks[place], placer, prototypes)
        self._rows, self._writing = {}, {}

    def redraw(self) -> None:
        """Draw the same tiles again, after their size or their looks have changed."""
        self.write_blocks({place: self.block_at(place) for place in self.chunks})
        if self.collection:
            id_properties.put(self.collection, LOOKS, self.look_digests())

    def look_digests(self) -> list[int]:
        """Shapes stand in for the models of a disabled importer, so enabling it changes the looks."""
        seed = len(add_ons.missing())
        return [zlib.crc32(ascii(look).encode(), seed) for look in self.looks().values()]

    def _store_palette(self, collection: bpy.types.Collection) -> None:
        if added := self.layer.palette[len(self._stored_palette) :]:
            id_properties.put(collection, layers.PALETTE, self.layer.palette)
            id_properties.put(
                collection, FOLLOWED, id_properties.get(collection, FOLLOWED, {}) | project_entries(added, self.tiles)
            )
            drawn = id_properties.get(collection, LOOKS, [])
            id_properties.put(collection, LOOKS, drawn + self.look_digests()[len(drawn) :])
            if not self._stored_palette:  # The first tile decides whether the layer lifts those above it.
                layers.arrange(self.scene)
            self._stored_palette = self.layer.palette

    def _reach(self, added: set[Place]) -> tuple[Cell, Cell]:
        places = np.array([*self.chunks, *added])
        return Cell(*(places.min(axis=0) * SIDE).tolist()), Cell(*(places.max(axis=0) * SIDE + SIDE - 1).tolist())


def _first_layer(scene: bpy.types.Scene, tile: float) -> Layer:
    """Return what an empty storey gets: cells as large as those of the last layer."""
    tiles = [tile, *(id_properties.get(layer, layers.TILE) for layer in layers.all_layers(scene))]
    return Layer(layers.unused_name(scene, "ground"), storeys.current(scene).height, tiles[-1])


def project_entries(palette: list[RawMap], tiles: Tiles) -> dict[str, RawMap]:
    """Return what the project says of each of a palette's types that it knows."""
    return {name: tiles.types[name].palette_entry() for entry in palette if (name := entry["name"]) in tiles.types}


class _StoredFloor(Floor):
    def __init__(self, canvas: Canvas) -> None:
        layer = canvas.layer
        super().__init__({"name": layer.name, "height": layer.height, "palette": layer.palette}, layer.tile)
        self.canvas = canvas

    def number_at(self, i: int, j: int) -> int:
        return self.canvas.tile_at(Cell(i, j)).number


def point_along(canvas: Canvas, ray: Ray, above: float = 0) -> Point | None:
    """Return where a ray meets a layer, or a plane that many game units above it, in the layer's cells."""
    cells, units = canvas.space.units_per_meter / canvas.layer.tile, canvas.space.units_per_meter
    point = ray.meets_plane((0, 0, (canvas.layer.height + above) / units), UNIT_AXES[2])
    return point and (point[0] * cells, point[1] * cells * canvas.space.row_direction)
