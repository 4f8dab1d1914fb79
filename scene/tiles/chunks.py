"""A chunk is a mesh with one point for each tile in 32 by 32 cells, so that an edit rebuilds little."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import bpy
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.project.tile_parts import MAX_VARIANTS
from ...core.tiles.edges import Edge, Spot
from ...core.tiles.layer import Tile
from ...core.tiles.placements import Figure, Placer
from ..columns import column, points_of
from .prototypes import ANGLE, DATA, DRAWING, IS_HEAVY, PROTOTYPE, SCALE, Prototypes, Source, is_tile_group, sources_of

SIDE = 32
PLACE = "ls_chunk"

Place = tuple[int, int]
"""A chunk's first cell, divided by `SIDE`."""
Block = NDArray[np.int32]
"""Planes, rows, columns, and then the parts of a `Tile`. The planes are the cells, then their edges by axis."""

_SHAPE = (3, SIDE, SIDE, len(Tile._fields))


def plane_of(spot: Spot) -> int:
    return spot.axis + 1 if isinstance(spot, Edge) else 0


def spots_of(place: Place, chosen: NDArray[np.bool_]) -> list[Spot]:
    """Return the cells and edges for which an array of a block's planes is true."""
    found = (np.argwhere(chosen) + np.array((0, place[1] * SIDE, place[0] * SIDE))).tolist()
    return [Edge(i, j, plane - 1) if plane else Cell(i, j) for plane, j, i in found]


def is_chunk(obj: bpy.types.Object) -> bool:
    return PLACE in obj


def place_of(obj: bpy.types.Object) -> Place | None:
    place = obj.get(PLACE)
    return (place[0], place[1]) if place else None


def chunks_of(collection: bpy.types.Collection) -> dict[Place, bpy.types.Object]:
    """A duplicate of a chunk is on the same cells, and gives way to the original."""
    return {place: obj for obj in reversed(list(collection.objects)) if (place := place_of(obj))}


def empty_block() -> Block:
    return np.zeros(_SHAPE, np.int32)


def read_block(chunk: bpy.types.Object, palette_size: int) -> Block:
    if chunk.mode == "EDIT":
        raise LevelError(f'"{chunk.name}" holds tiles, which can\'t be read in Edit Mode. Switch to Object Mode')
    columns = np.zeros((len(DATA), len(chunk.data.vertices) if chunk.type == "MESH" else 0), np.int32)
    ends = (3 * SIDE * SIDE, palette_size + 1, 4, 6, MAX_VARIANTS)
    for name, values, end in zip(DATA, columns, ends, strict=True):
        attribute = chunk.data.attributes.get(name) if chunk.type == "MESH" else None
        if attribute is None and name == DATA[-1]:  # Version 1 stored no variants.
            continue
        is_there = attribute is not None and (attribute.domain, attribute.data_type) == ("POINT", "INT")
        if attribute and is_there:
            attribute.data.foreach_get("value", values)
        if values.size and not (is_there and 0 <= values.min() <= values.max() < end):
            raise LevelError(f'"{chunk.name}" held tiles, but its mesh was changed. Undo that, or delete the object')
    block = empty_block()
    columns = columns[:, columns[1] > 0]  # The other points only draw a post or a rim.
    block.reshape(-1, _SHAPE[-1])[columns[0]] = columns[1:].T
    return block


def new_chunk(collection: bpy.types.Collection, place: Place, name: str) -> bpy.types.Object:
    chunk = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    chunk[PLACE] = place
    chunk.hide_select = True
    chunk.lock_location = chunk.lock_rotation = chunk.lock_scale = (True, True, True)
    collection.objects.link(chunk)
    return chunk


def remove_chunks(chunks: list[bpy.types.Object]) -> None:
    if chunks:
        bpy.data.batch_remove([*chunks, *(chunk.data for chunk in chunks if chunk.data and chunk.data.users == 1)])


def write_block(chunk: bpy.types.Object, block: Block, placer: Placer, prototypes: Prototypes) -> None:
    """Store a chunk's tiles, with what the node group needs to draw them."""
    place = (chunk[PLACE][0], chunk[PLACE][1])
    corner = placer.anchor(place[0] * SIDE, place[1] * SIDE)
    parts = (_tile_points(place, block, placer, prototypes), _trim_points(place, block, placer, prototypes))
    data, anchors, drawings = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))

    if chunk.data.users > 1:  # A linked duplicate of the layer must not change along with it.
        chunk.data = chunk.data.copy()
    mesh = chunk.data
    mesh.clear_geometry()
    mesh.vertices.add(len(data))
    mesh.vertices.foreach_set("co", (anchors - corner + drawings[:, :3]).astype(np.float32).ravel())
    for name, data_type, values in (
        *((name, "INT", values.astype(np.int32)) for name, values in zip(DATA, data.T, strict=True)),
        (ANGLE, "FLOAT", drawings[:, 3].astype(np.float32)),
        (SCALE, "FLOAT_VECTOR", drawings[:, 4:7].astype(np.float32).ravel()),
        (PROTOTYPE, "INT", drawings[:, 7].astype(np.int32)),
        (IS_HEAVY, "BOOLEAN", drawings[:, 8].astype(bool)),
    ):
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, "POINT")
        attribute.data.foreach_set("vector" if name == SCALE else "value", values)
    mesh.update_tag()
    if not np.allclose(chunk.location[:2], corner[:2]):
        chunk.location[:2] = corner[:2]
    modifier = chunk.modifiers.get("Tiles") or chunk.modifiers.new("Tiles", "NODES")
    if modifier.node_group != prototypes.nodes:
        modifier.node_group = prototypes.nodes


def is_as_written(obj: bpy.types.Object) -> bool:
    """Tell whether an object is a chunk that shows just what `drawn_by` finds."""
    if not (is_chunk(obj) and obj.type == "MESH" and obj.mode == "OBJECT" and len(obj.modifiers) == 1):
        return False
    modifier = obj.modifiers[0]
    is_drawn = modifier.type == "NODES" and modifier.show_viewport and is_tile_group(modifier.node_group)
    return is_drawn and all(name in obj.data.attributes for name in DRAWING)


class Drawn:
    """What the node group makes of a chunk, in the chunk's own space."""

    def __init__(self, mesh: bpy.types.Mesh, by_rank: list[Source]) -> None:
        self._by_rank, self._points = by_rank, points_of(mesh)
        ranks = column(mesh.attributes[PROTOTYPE].data, "value", np.int32)
        angles = column(mesh.attributes[ANGLE].data, "value", np.float32)
        scales = column(mesh.attributes[SCALE].data, "vector", np.float32, 3)
        self._poses = np.column_stack((ranks.astype(np.float32), angles, scales))
        self.sources = [by_rank[rank % len(by_rank)] for rank in np.unique(ranks).tolist()] if by_rank else []

    def groups(self) -> Iterator[tuple[Source, float, list[float], NDArray[np.float32]]]:
        """Yield each source, angle and scale with the points that have them, in the same order in every .blend."""
        if not self.sources:
            return
        order = np.lexsort(self._poses.T)
        poses, points = self._poses[order], self._points[order]
        starts = [0, *(np.flatnonzero(np.diff(poses, axis=0).any(axis=1)) + 1).tolist(), len(order)]
        for start, end in sorted(pairwise(starts), key=lambda span: order[span[0]]):
            rank, angle, *scale = poses[start].tolist()
            yield self._by_rank[int(rank) % len(self._by_rank)], angle, scale, points[start:end]


def drawn_by(chunks: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, Drawn]:
    sources = cache(sources_of)
    return {chunk: Drawn(chunk.data, sources(chunk.modifiers[0].node_group)) for chunk in chunks}


class _Points(NamedTuple):
    """A row for each point."""

    data: NDArray[np.int64]
    anchors: NDArray[np.float64]
    drawings: NDArray[np.float64]
    """See `_drawing`."""


def _drawing(figure: Figure, shade: int, prototypes: Prototypes) -> tuple[float, ...]:
    prototype = prototypes.find(figure, shade)
    pose = figure.model_pose if prototype.is_model else figure.shape_pose
    return (*pose.position, pose.angle, *pose.scale, prototype.rank, prototype.is_heavy)


def _tile_points(place: Place, block: Block, placer: Placer, prototypes: Prototypes) -> _Points:
    """The placer is asked once for each kind of tile, and not for each cell."""
    filled = np.flatnonzero(block[..., 0])
    tiles = block.reshape(-1, _SHAPE[-1])[filled].astype(np.int64)
    planes, rows, columns = np.unravel_index(filled, _SHAPE[:3])
    u, v = place[0] * SIDE + columns + (planes != 2) / 2, place[1] * SIDE + rows + (planes != 1) / 2
    shades = _shades(np.floor(u).astype(np.int64), np.floor(v * placer.direction).astype(np.int64)) * (planes == 0)
    keys = np.column_stack((tiles, planes > 0, shades))
    _, firsts, which = np.unique(np.ravel_multi_index(tuple(keys.T), keys.max(axis=0) + 1), True, True)
    drawings = [
        _drawing(placer.figure(Tile(*tile), on_edge=bool(on_edge)), shade, prototypes)
        for *tile, on_edge, shade in keys[firsts].tolist()
    ]
    origin, (x, y, _) = placer.anchor(0, 0), placer.anchor(1, 1)
    anchors = np.column_stack((u * x, v * y, np.full(len(u), origin[2])))
    return _Points(np.column_stack((filled, tiles)), anchors, np.array(drawings)[which])


def _trim_points(place: Place, block: Block, placer: Placer, prototypes: Prototypes) -> _Points:
    numbers = block[..., 0]
    chosen = numbers > 0
    chosen[0] = np.isin(numbers[0], placer.rimmed) if placer.rimmed else False
    if placer.rimmed:  # A cell amid its like has no rim.
        chosen[0, 1:-1, 1:-1] &= np.ptp(sliding_window_view(numbers[0], (3, 3)), axis=(2, 3)) > 0
    trims = [trim for spot in spots_of(place, chosen) for trim in placer.trims(spot)]
    figures = {id(trim.figure): trim.figure for trim in trims}
    drawings = {key: _drawing(figure, 0, prototypes) for key, figure in figures.items()}
    return _Points(
        np.zeros((len(trims), len(DATA)), np.int64),
        np.reshape([trim.anchor for trim in trims], (-1, 3)),
        np.reshape([drawings[id(trim.figure)] for trim in trims], (-1, 9)),
    )


def _shades(x: NDArray[np.int64], y: NDArray[np.int64]) -> NDArray[np.int64]:
    """Chequer the cells, and scatter the two details over a quarter of them, alike in every chunk."""
    noise = (x % SIDE * 73856093 ^ y % SIDE * 19349663) % 65521 * 40503 // 64 % 8
    variants: NDArray[np.int64] = (x + y) % 2 + 2 * np.where(noise < 3, noise, 0)
    return variants
