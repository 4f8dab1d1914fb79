"""The tiles' meshes in an export: a .glb of their own, apart from the level's art."""

from collections.abc import Sequence

import bpy

from ..objects.members import Member
from . import chunks, layers


def without_tiles(art: Sequence[Member]) -> list[Member]:
    """Tiles that are seen through a collection instance are in no layer of this level, so they are art."""
    return [member for member in art if member.instancers or not chunks.is_chunk(member.obj)]


def tile_art(scene: bpy.types.Scene) -> list[Member]:
    """Return the chunks, if the level has asked for a .glb of its tiles."""
    exported = layers.exported_layers(scene) if scene.get(layers.OWNS_GEOMETRY) else ()
    return [Member(chunk) for layer in exported if not _is_unseen(layer) for chunk in chunks.chunks_of(layer).values()]


def _is_unseen(layer: bpy.types.Collection) -> bool:
    """Such as a map's collision layer, which would cover its pictures."""
    return layer.hide_viewport and (layers.read_header(layer).spelling or {}).get("visible") is False
