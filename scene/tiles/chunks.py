"""A chunk is a mesh with one point for each tile in 32 by 32 cells, so that an edit rebuilds little."""

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.errors import LevelError
from ...core.geometry.space import Space
from ...core.tiles.looks import Look
from ...core.tiles.pieces import row_direction
from .prototypes import DATA, IS_HEAVY, PROTOTYPE, SCALE, Prototypes

SIDE = 32
PLACE = "ls_chunk"

Place = tuple[int, int]
"""A chunk's first cell, divided by `SIDE`."""
Block = NDArray[np.int32]
"""Rows, then columns, then the three parts of a `Tile`."""


def is_chunk(obj: bpy.types.Object) -> bool:
    return PLACE in obj


def place_of(obj: bpy.types.Object) -> Place | None:
    place = obj.get(PLACE)
    return (place[0], place[1]) if place else None


def chunks_of(collection: bpy.types.Collection) -> dict[Place, bpy.types.Object]:
    """A duplicate of a chunk is on the same cells, and gives way to the original."""
    return {place: obj for obj in reversed(list(collection.objects)) if (place := place_of(obj))}


def empty_block() -> Block:
    return np.zeros((SIDE, SIDE, 3), np.int32)


def read_block(chunk: bpy.types.Object, palette_size: int) -> Block:
    if chunk.mode == "EDIT":
        raise LevelError(f'"{chunk.name}" holds tiles, which can\'t be read in Edit Mode. Switch to Object Mode')
    columns = np.zeros((len(DATA), len(chunk.data.vertices) if chunk.type == "MESH" else 0), np.int32)
    for name, column, end in zip(DATA, columns, (SIDE * SIDE, palette_size + 1, 4, 6), strict=True):
        attribute = chunk.data.attributes.get(name) if chunk.type == "MESH" else None
        is_there = attribute is not None and (attribute.domain, attribute.data_type) == ("POINT", "INT")
        if attribute and is_there:
            attribute.data.foreach_get("value", column)
        if column.size and not (is_there and 0 <= column.min() <= column.max() < end):
            raise LevelError(f'"{chunk.name}" held tiles, but its mesh was changed. Undo that, or delete the object')
    block = empty_block()
    block.reshape(-1, 3)[columns[0]] = columns[1:].T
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


def write_block(
    chunk: bpy.types.Object, block: Block, looks: list[Look], tile: float, space: Space, prototypes: Prototypes
) -> None:
    """Store a chunk's tiles, with what the node group needs to draw them. `tile` is in game units."""
    filled = np.flatnonzero(block[..., 0]).astype(np.int32)
    numbers, turns, pieces = np.ascontiguousarray(block.reshape(-1, 3)[filled].T)
    meters, direction = tile / space.units_per_meter, row_direction(space)
    first_i, first_j = (index * SIDE for index in chunk[PLACE])
    x, y = filled % SIDE + 0.5, (filled // SIDE + 0.5) * direction
    variants = _variants(np.floor(first_i + x).astype(np.int64), np.floor(first_j * direction + y).astype(np.int64))
    kinds, which = np.unique((numbers * 6 + pieces) * 6 + variants, return_inverse=True)
    found = [prototypes.find(looks[kind // 36 - 1], kind // 6 % 6, kind % 6) for kind in kinds.tolist()]
    ranks, is_model, is_heavy = np.ascontiguousarray(np.array(found, np.int32).reshape(-1, 3)[which].T)

    if chunk.data.users > 1:  # A linked duplicate of the layer must not change along with it.
        chunk.data = chunk.data.copy()
    mesh = chunk.data
    mesh.clear_geometry()
    mesh.vertices.add(len(filled))
    mesh.vertices.foreach_set("co", (np.column_stack((x, y, 0 * x)) * meters).astype(np.float32).ravel())
    for name, data_type, values in (
        *((name, "INT", values) for name, values in zip(DATA, (filled, numbers, turns, pieces), strict=True)),
        (PROTOTYPE, "INT", ranks),
        (SCALE, "FLOAT", np.where(is_model, 1, meters).astype(np.float32)),
        (IS_HEAVY, "BOOLEAN", is_heavy.astype(bool)),
    ):
        (mesh.attributes.get(name) or mesh.attributes.new(name, data_type, "POINT")).data.foreach_set("value", values)
    mesh.update_tag()
    corner = (first_i * meters, first_j * direction * meters)
    if not np.allclose(chunk.location[:2], corner):
        chunk.location[:2] = corner
    modifier = chunk.modifiers.get("Tiles") or chunk.modifiers.new("Tiles", "NODES")
    if modifier.node_group != prototypes.nodes:
        modifier.node_group = prototypes.nodes


def _variants(x: NDArray[np.int64], y: NDArray[np.int64]) -> NDArray[np.int64]:
    """Chequer the cells, and scatter the two details over a quarter of them, the same on every machine."""
    noise = (x * 73856093 ^ y * 19349663) % 65521 * 40503 // 64 % 8
    variants: NDArray[np.int64] = (x + y) % 2 + 2 * np.where(noise < 3, noise, 0)
    return variants
