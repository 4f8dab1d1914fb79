"""Exporting tiles with their meshes, against glTF and against a layer a tenth the size."""

from collections.abc import Iterator

import bpy

from .. import gltf
from ..entity_levels import blend_of, import_level
from ..measuring import Ratio, medians_of, timed
from ..tile_levels import landscape
from .scaling import run_apart

_SIDE, _LARGE_SIDE = 256, 800


def measure() -> Iterator[Ratio]:
    first, second, peer = medians_of([_round() for _ in range(5)])
    yield Ratio(f"first export of {_SIDE} by {_SIDE} tiles", first, "glTF", peer, most=0.5)
    yield Ratio("the same after painting one cell", second, "glTF", peer, most=0.2)

    small_file, large_file = landscape(_SIDE), landscape(_LARGE_SIDE)
    for file in (small_file, large_file):
        run_apart("import", file)
    before, large, after = (run_apart("export tiles", file) for file in (small_file, large_file, small_file))
    subject = f"export {_LARGE_SIDE} by {_LARGE_SIDE} tiles"
    yield Ratio(subject, large[0], f"{_SIDE} by {_SIDE}", medians_of([before, after])[0], most=12)
    if large[1]:
        yield Ratio(f"{subject}, added memory", large[1], "a gigabyte", 1e9, most=1, unit="bytes")


def _round() -> list[float]:
    level_file = landscape(_SIDE)
    import_level(level_file)
    bpy.ops.wm.save_as_mainfile(filepath=blend_of(level_file))
    first = timed(bpy.ops.levelsmith.export)
    before = level_file.with_suffix(".tiles.glb").read_bytes()
    bpy.ops.levelsmith.paint_tiles(tile="water", start=(10, 9))  # A cell of grass.
    bpy.context.view_layer.update()
    second = timed(bpy.ops.levelsmith.export)
    if level_file.with_suffix(".tiles.glb").read_bytes() == before:
        raise RuntimeError("The export left the meshes as they were")
    return [first, second, gltf.export_time(applies_modifiers=True)]  # Without that it would write no tile.
