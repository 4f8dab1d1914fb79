"""The Export button, checks included, against glTF."""

from collections.abc import Iterator
from pathlib import Path

import bpy

from .. import gltf
from ..entity_levels import blend_of, import_level, move_one, new_project
from ..measuring import Ratio, medians_of, timed

_SPEEDUPS = {"json": 10, "yaml": 8}
_CASES = ("one edit to an imported file", "a second edit", "a new file")


def measure() -> Iterator[Ratio]:
    for format, speedup in _SPEEDUPS.items():
        level_file = new_project(format)
        *own, peer = medians_of([_round(level_file) for _ in range(3)])
        for case, seconds in zip(_CASES, own, strict=True):
            most = None if case == "a second edit" else 1 / speedup
            yield Ratio(f"export {format.upper()}, {case}", seconds, "glTF", peer, most)


def _round(level_file: Path) -> list[float]:
    """Each round starts in an empty file, so no export gains from an earlier round's."""
    bpy.ops.wm.read_homefile(use_empty=True)
    import_level(level_file)
    bpy.ops.wm.save_as_mainfile(filepath=blend_of(level_file))
    times = []
    for _ in range(2):
        move_one()
        times.append(_export_time(level_file))

    # A level that has never been exported, in a .blend that has just been opened.
    level_file.unlink()
    bpy.context.scene.levelsmith.base_text = ""
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.open_mainfile(filepath=blend_of(level_file))
    bpy.context.view_layer.update()
    return [*times, _export_time(level_file), gltf.export_time()]


def _export_time(level_file: Path) -> float:
    before = level_file.exists() and level_file.read_bytes()
    seconds = timed(bpy.ops.levelsmith.export)
    if level_file.read_bytes() == before:
        raise RuntimeError("The export wrote nothing")
    return seconds
