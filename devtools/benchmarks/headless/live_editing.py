"""Sending a change to the running game costs about the same in a large level as in a small one."""

import time
from collections.abc import Callable, Iterator

import bpy

from ..entity_levels import ENTITIES, NAME, blend_of, import_level, installed, move_one, new_project
from ..measuring import Ratio, medians_of

_FEW = 100
_FRAME_SECONDS = 1 / 60


def measure() -> Iterator[Ratio]:
    (small_move, *_), (move, add, adding, undo, undoing) = _seconds_to_send(_FEW), _seconds_to_send(ENTITIES)
    yield Ratio(f"send a move to the game, among {ENTITIES:,}", move, f"among {_FEW}", small_move, most=2)
    yield Ratio(
        "from Blender's update until that move is in the file", move, "a frame at 60 Hz", _FRAME_SECONDS, most=2
    )
    yield Ratio(f"send a new entity, among {ENTITIES:,}", add, "placing it", adding)
    yield Ratio(f"send an undo, among {ENTITIES:,}", undo, "the undo itself", undoing)


def _cpu_time(work: Callable[[], object]) -> float:
    """The two levels can't take turns, and a frame's length is fixed, so other programs' time must not count."""
    started = time.process_time()
    work()
    return time.process_time() - started


def _seconds_to_send(count: int) -> list[float]:
    level_file = new_project("json", count)
    import_level(level_file)
    bpy.ops.wm.save_as_mainfile(filepath=blend_of(level_file))
    bpy.ops.levelsmith.live(action="ON")
    live_file = installed("exporters.live.files").live_file(level_file.parent.parent, NAME)
    reader, send = installed("exporters.live.files").LiveReader(live_file), installed("scene.live.session").send

    def trial(edit: Callable[[], object]) -> list[float]:
        editing = _cpu_time(edit) + _cpu_time(bpy.context.view_layer.update)
        seconds = _cpu_time(send)
        if not reader.read():
            raise RuntimeError("The change has not reached the live file")
        return [seconds, editing]

    def undo() -> list[float]:
        bpy.ops.ed.undo_push()
        trial(move_one)
        bpy.ops.ed.undo_push()
        return trial(bpy.ops.ed.undo)

    move, _ = medians_of([trial(move_one) for _ in range(40)])
    add = medians_of([trial(lambda: bpy.ops.levelsmith.place(kind="door")) for _ in range(3)])
    undone = medians_of([undo() for _ in range(3)])
    bpy.ops.levelsmith.live(action="OFF")
    return [move, *add, *undone]
