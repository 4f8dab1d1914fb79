"""The tiles' meshes in an export: a .glb of their own, apart from the level's art."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import bpy

from ...core.model.level import Level
from ..objects.members import Member
from ..storage import id_properties
from . import chunks, layers
from .file_form import tile_geometry_name

_SETTING = "tile_geometry"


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


def with_tile_geometry(
    scene: bpy.types.Scene, level: Level, glb: bytes | None, path: Path
) -> tuple[Level, dict[Path, bytes]]:
    """Add the tiles' .glb, if the level has asked for one."""
    if not scene.get(layers.OWNS_GEOMETRY):
        return level, {}
    if glb is None:
        return replace(level, settings={key: it for key, it in level.settings.items() if key != _SETTING}), {}
    name = tile_geometry_name(level.name)
    return replace(level, settings=level.settings | {_SETTING: name}), {path.with_name(name): glb}


def remember_tile_geometry(scene: bpy.types.Scene, exported: Level) -> None:
    if _SETTING in exported.settings:
        id_properties.put_field(scene, _SETTING, exported.settings[_SETTING])
    else:
        id_properties.drop_field(scene, _SETTING)


def set_owns_tile_geometry(scene: bpy.types.Scene, owns: bool) -> None:
    scene[layers.OWNS_GEOMETRY] = owns
    if not owns:
        id_properties.drop_field(scene, _SETTING)
