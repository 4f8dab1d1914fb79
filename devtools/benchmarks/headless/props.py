"""A level of textured props, against glTF."""

from collections.abc import Iterator
from pathlib import Path

import bpy

from .. import gltf
from ..entity_levels import blend_of, import_level
from ..measuring import Ratio, medians_of, timed
from ..prop_levels import MODELS, PROPS, prop_level


def measure() -> Iterator[Ratio]:
    level_file = prop_level()
    importing, exporting, peer_export, peer_import = medians_of([_round(level_file) for _ in range(2)])
    yield Ratio(f"import {PROPS:,} props of {MODELS} models", importing, "glTF", peer_import, most=1)
    yield Ratio("export them after one move", exporting, "glTF", peer_export, most=0.05)


def _round(level_file: Path) -> list[float]:
    bpy.ops.wm.read_homefile(use_empty=True)
    importing = timed(lambda: import_level(level_file))
    bpy.ops.wm.save_as_mainfile(filepath=blend_of(level_file))
    bpy.data.objects["Statue 10"].location.x += 0.25
    bpy.context.view_layer.update()
    return [importing, timed(bpy.ops.levelsmith.export), gltf.export_time(), gltf.import_time()]
