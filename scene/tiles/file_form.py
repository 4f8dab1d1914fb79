"""Whole layers, between a scene and the form that the level file gives them."""

from collections import defaultdict

import bpy
import numpy as np

from ...core.geometry.grid import Cell
from ...core.geometry.space import Space
from ...core.model.level import Level
from ...core.project.sections.export import ExportOptions
from ...core.project.sections.tiles import Tiles
from ...core.project.settings import Project
from ...core.tiles.conversion import convert_layers
from ...core.tiles.edges import Edge
from ...core.tiles.layer import GRIDS, Extent, Layer, Tile, default_tile_of, read_edges, with_short_rows
from ...core.values import RawMap
from ..storage import id_properties, levels, own_file
from . import chunks, layers
from .canvas import FOLLOWED, LOOKS, Canvas, project_entries
from .chunks import SIDE, Block, Place


def read_layers(scene: bpy.types.Scene, previous: Level | None = None) -> list[RawMap]:
    """`previous`, the level as its file holds it, lends its extents, so that erasing doesn't shrink the rows."""
    same_space = previous is not None and previous.space == levels.space_of(scene)
    extents = {layer.get("name"): Extent.of(layer) for layer in previous.layers} if previous and same_space else {}
    default_tile = _default_tile(scene)
    found = [_read_layer(layer, extents, default_tile) for layer in layers.exported_layers(scene)]
    return list(map(with_short_rows, found)) if levels.project_of(scene).section(ExportOptions).short_rows else found


def read_descriptions(scene: bpy.types.Scene) -> list[RawMap]:
    """Return the layers as if they had no tiles, without looking at any."""
    descriptions = []
    for layer in map(layers.read_header, layers.exported_layers(scene)):
        layer.spelling = layer.spelling and {key: it for key, it in layer.spelling.items() if key not in GRIDS}
        descriptions.append(layer.with_grids(Extent(), [[] for _ in GRIDS], _default_tile(scene)))
    return descriptions


def write_layers(scene: bpy.types.Scene, level: Level, project: Project) -> None:
    """Make a scene hold a level's layers, once it has its space. Those of the same name stay hidden or locked."""
    if not level.layers and not own_file.format_of(scene, project).has_tile_geometry:
        return  # Such a file has the tiles only as a mesh, so the .blend is what keeps them.
    _write_layers(scene, level.layers, project.in_space(level.space).section(Tiles))
    if level.settings.get("tile_geometry") == tile_geometry_name(level.name):
        scene[layers.OWNS_GEOMETRY] = True
    else:
        scene.pop(layers.OWNS_GEOMETRY, None)


def converted_layers(scene: bpy.types.Scene, new: Space, project: Project) -> list[RawMap]:
    """Return all of a scene's layers in another space. Once the scene has that space, `restore_layers` stores them."""
    found = [_read_layer(layer, {}, None) for layer in _own(layers.all_layers(scene))]
    return convert_layers(found, levels.space_of(scene), new, project)


def restore_layers(scene: bpy.types.Scene, converted: list[RawMap], project: Project) -> None:
    for collection, values in zip(_own(layers.all_layers(scene)), converted, strict=True):
        followed = id_properties.get(collection, FOLLOWED, {})
        _write_layer(scene, collection, values, project.section(Tiles))
        id_properties.put(collection, FOLLOWED, followed)
    layers.arrange(scene)


def read_palettes(scene: bpy.types.Scene) -> list[RawMap]:
    """Return each layer with only its palette, for changes to stored values, such as the links in tiles' fields."""
    return [{"palette": id_properties.get(layer, layers.PALETTE)} for layer in _own(layers.all_layers(scene))]


def write_palettes(scene: bpy.types.Scene, changed: list[RawMap]) -> None:
    for collection, values in zip(_own(layers.all_layers(scene)), changed, strict=True):
        id_properties.put(collection, layers.PALETTE, values["palette"])


def tile_geometry_name(level_name: str) -> str:
    return f"{level_name}.tiles.glb"


def _own(collections: list[bpy.types.Collection]) -> list[bpy.types.Collection]:
    return [layer for layer in collections if layer.is_editable and not layer.override_library]


def _default_tile(scene: bpy.types.Scene) -> float:
    return default_tile_of(Level("", "", levels.space_of(scene), {"grid": id_properties.get_field(scene, "grid")}))


def _read_layer(collection: bpy.types.Collection, extents: dict[object, Extent], default_tile: float | None) -> RawMap:
    layer = layers.read_header(collection)
    if (old := extents.get(layer.name)) and old.covers(layer.extent):
        layer.extent = old
    found = []
    for (i, j), chunk in chunks.chunks_of(collection).items():
        block = chunks.read_block(chunk, len(layer.palette))
        rows, columns = np.nonzero(block[0, ..., 0])
        found.append(np.column_stack((columns + i * SIDE, rows + j * SIDE, block[0, rows, columns])))
        for axis, row, column in np.argwhere(block[1:, ..., 0]).tolist():
            layer.edges[Edge(column + i * SIDE, row + j * SIDE, axis)] = Tile(*block[axis + 1, row, column].tolist())
    table = np.concatenate(found) if found else np.zeros((0, 2 + len(GRIDS)), np.int64)
    extent = layer.extent
    if len(table):
        extent = layer.spanning(Cell(*table[:, :2].min(axis=0).tolist()), Cell(*table[:, :2].max(axis=0).tolist()))
    grids = np.zeros((len(GRIDS), *extent.size[::-1]), np.int32)
    grids[:, table[:, 1] - extent.origin.j, table[:, 0] - extent.origin.i] = table[:, 2:].T
    return layer.with_grids(extent, grids.tolist(), default_tile or 0)


def _write_layers(scene: bpy.types.Scene, wanted: list[RawMap], tiles: Tiles) -> None:
    present = defaultdict(list)
    for collection in layers.exported_layers(scene):
        present[layers.name_of(collection)].append(collection)
    written = []
    for values in wanted:
        header = Layer.read(values, _default_tile(scene), with_cells=False)
        if present[header.name]:
            written.append(present[header.name].pop(0))
        else:
            written.append(layers.new_layer(scene, header))
            written[-1].hide_viewport = values.get("visible") is False
        if _own(written[-1:]):
            _write_layer(scene, written[-1], values, tiles)
    for collection in _own([layer for unused in present.values() for layer in unused]):
        layers.remove_layer(scene, collection)
    layers.put_in_order(scene, written)


def _write_layer(scene: bpy.types.Scene, collection: bpy.types.Collection, values: RawMap, tiles: Tiles) -> None:
    layer = Layer.read(values, _default_tile(scene), with_cells=False)
    layers.write_header(collection, layer)
    id_properties.put(collection, FOLLOWED, project_entries(layer.palette, tiles))
    canvas = Canvas(scene, collection)
    canvas.write_blocks({place: chunks.empty_block() for place in canvas.chunks} | _blocks(values, layer.extent))
    id_properties.put(collection, LOOKS, canvas.look_digests())


def _blocks(values: RawMap, extent: Extent) -> dict[Place, Block]:
    (first_i, left), (first_j, top) = (divmod(index, SIDE) for index in extent.origin)
    across, along = (-(-(margin + size) // SIDE) for margin, size in zip((left, top), extent.size, strict=True))
    whole = np.zeros((along * SIDE, across * SIDE, len(GRIDS)), np.int32)
    for part, key in enumerate(GRIDS):
        for index, row in enumerate(values.get(key) or (), top):
            whole[index, left : left + len(row), part] = row
    blocks: dict[Place, Block] = defaultdict(chunks.empty_block)
    for j in range(along):
        for i in range(across):
            blocks[first_i + i, first_j + j][0] = whole[j * SIDE : (j + 1) * SIDE, i * SIDE : (i + 1) * SIDE]
    for edge, tile in read_edges(values).items():
        blocks[edge.i // SIDE, edge.j // SIDE][chunks.plane_of(edge), edge.j % SIDE, edge.i % SIDE] = tile
    return dict(blocks)
