"""The Export button, checks included, against glTF."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

import bpy

import bmesh  # isort: skip (the bpy wheel has it only after bpy)

from .. import gltf
from ..entity_levels import blend_of, import_level, move_one, new_project
from ..measuring import Ratio, medians_of, timed

_SPEEDUPS = {"json": 10, "yaml": 8}
_MESHES = 200
_CASES = ("one edit to an imported file", "a second edit", "a new file")


def measure() -> Iterator[Ratio]:
    for format, speedup in _SPEEDUPS.items():
        level_file = new_project(format)
        *own, peer = medians_of([_round(level_file) for _ in range(7)])
        for case, seconds in zip(_CASES, own, strict=True):
            most = None if case == "a second edit" else 1 / speedup
            yield Ratio(f"export {format.upper()}, {case}", seconds, "glTF", peer, most)
    yield _with_art(new_project("json"))


def _with_art(level_file: Path) -> Ratio:
    """The first export of a session makes the .glb. Later ones find that the art is the same."""
    import_level(level_file)
    for number in range(_MESHES):
        mesh = bpy.data.meshes.new("Rock")
        shape = bmesh.new()
        bmesh.ops.create_icosphere(shape, subdivisions=4, radius=1 + number / _MESHES)
        shape.to_mesh(mesh)
        bpy.context.scene.collection.objects.link(bpy.data.objects.new("Rock", mesh))
    times = []
    for _ in range(4):
        move_one()
        times.append(_export_time(level_file))
    return Ratio(f"export with {_MESHES} unchanged meshes", median(times[1:]), "their first export", times[0])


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
