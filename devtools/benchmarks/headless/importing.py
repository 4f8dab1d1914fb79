"""Import into an empty file, until Blender has evaluated the scene, against glTF."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bpy

from .. import gltf
from ..entity_levels import import_level, new_project
from ..measuring import Ratio, medians, timed


def measure() -> Iterator[Ratio]:
    files = [new_project("json"), new_project("yaml")]
    import_level(files[0])
    gltf.export_time()
    json, yaml, peer = medians(*(partial(_import_time, file) for file in files), gltf.import_time, rounds=3)
    yield Ratio("import JSON", json, "glTF", peer, most=1)
    yield Ratio("import YAML", yaml, "glTF", peer, most=1.5)


def _import_time(level_file: Path) -> float:
    bpy.ops.wm.read_homefile(use_empty=True)
    return timed(lambda: import_level(level_file))
