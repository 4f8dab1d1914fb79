"""Hovering, dragging and redrawing with the Level tool, in a level of 10,000 entities."""

import itertools
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler

from ..entity_levels import import_level, installed, new_project
from ..handlers import timing_handlers
from ..measuring import Ratio, Stopwatch, medians, medians_of, timed

_ROUNDS = 15
_DISTANCES = {"with the whole level in view": 600, "at working distance": 40}
_PEER = "Blender moves one object"
_DRAWING_CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time
"""A software GPU's threads take the cores in the middle of drawing. Windows has no fine clock for one thread."""


def measure() -> Iterator[Ratio]:
    errors: list[BaseException] = []
    sys.excepthook = lambda _kind, error, _trace: errors.append(error)
    yield from _measure_level()
    if errors:  # Blender only prints these, and an overlay that breaks off is quick.
        raise RuntimeError("Drawing failed") from errors[0]


def _measure_level() -> Iterator[Ratio]:
    level_file = new_project("json")
    with _in_viewport():
        import_level(level_file)
    with _in_viewport():
        bpy.ops.wm.tool_set_by_id(name="levelsmith.level")
        door, space = bpy.data.objects["Door 5100"], bpy.context.space_data
        door.select_set(True)
        bpy.context.view_layer.objects.active = door
    view, space.clip_end = space.region_3d, 2000
    view.view_location, view.view_rotation = door.location, Euler((0.955, 0, 0.785)).to_quaternion()
    for subject, distance in _DISTANCES.items():
        view.view_distance = distance
        shown, hidden = medians(partial(_redraw_time, True), partial(_redraw_time, False), rounds=_ROUNDS)
        yield Ratio(f"redraw {subject}", shown, "without the add-on's overlay", hidden, most=1.25)
    _add_art(door)
    yield from _steps(door)


@contextmanager
def _in_viewport() -> Iterator[None]:
    """Loading a file and redrawing both take the viewport out of the context."""
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    region = next(region for region in area.regions if region.type == "WINDOW")
    with bpy.context.temp_override(window=window, area=area, region=region):
        yield


@_in_viewport()
def _frame() -> None:
    bpy.ops.wm.redraw_timer(type="DRAW_WIN_SWAP", iterations=1)


def _redraw_time(with_overlay: bool) -> float:
    """Blender's own overlays stay on."""
    lifecycle, overlay = installed("scene.runtime.lifecycle"), installed("gizmos.overlay")
    if not with_overlay:
        lifecycle.remove_draw_handlers(overlay.DRAW_HANDLERS)
    _frame()
    seconds = timed(_frame)
    if not with_overlay:
        lifecycle.add_draw_handlers(overlay.DRAW_HANDLERS)
    return seconds


@_in_viewport()
def _add_art(door: bpy.types.Object) -> None:
    """Give the mouse's ray a ground to meet. Before the redraws, it would have flattered their ratio."""
    bpy.ops.mesh.primitive_grid_add(size=400, x_subdivisions=100, y_subdivisions=100, location=(*door.location.xy, 0))
    installed("scene.objects.selection").select_only(bpy.context.view_layer, [door])
    bpy.context.view_layer.update()


def _steps(door: bpy.types.Object) -> Iterator[Ratio]:
    """A step is all that a mouse move sets off: its own code, the handlers, and the overlay's catching up.

    Handing finished batches to the GPU is left out, being part of any redraw.
    """
    context, watch, drawing_watch = bpy.context, Stopwatch(), Stopwatch(_DRAWING_CLOCK)
    hover, gestures = installed("gizmos.tile_highlight").hover, installed("operators.move_gesture")
    pointer = installed("scene.runtime.mouse").pointer
    with _in_viewport():
        x, y = location_3d_to_region_2d(context.region, context.region_data, door.location)
        pointer.region = context.region.as_pointer()
        drag = gestures.MoveGesture(
            context, gestures.CENTER, installed("scene.viewport.picking").aim_at(context, (x, y))
        )
    pixels = ((round(x) + 14 * step, round(y) + 3 * step) for step in itertools.cycle(range(1, 20)))
    sketches, overlay = installed("gizmos.sketch"), installed("gizmos.overlay")
    sketches.submit = lambda _batch, _shader: None
    lifecycle = installed("scene.runtime.lifecycle")
    lifecycle.remove_draw_handlers(overlay.DRAW_HANDLERS)
    lifecycle.add_draw_handlers({stage: drawing_watch.timing(draw) for stage, draw in overlay.DRAW_HANDLERS.items()})

    def step(work: Callable[[], object]) -> list[float]:
        with _in_viewport():
            own = timed(work)
            update, handlers = timed(context.view_layer.update), watch.take()
        _frame()
        drawing = drawing_watch.take()
        _frame()
        return [own + handlers, drawing - drawing_watch.take(), update - handlers]

    def own_and_blenders(work: Callable[[], object]) -> tuple[float, float]:
        own, catching_up, blender = medians_of([step(work) for _ in range(_ROUNDS)])
        return own + max(catching_up, 0), blender

    def look() -> None:
        pointer.pixel = next(pixels)
        hover.look(context)

    def follow() -> None:
        pixel = next(pixels)
        drag.follow(context, SimpleNamespace(mouse_region_x=pixel[0], mouse_region_y=pixel[1], ctrl=False, oskey=False))
        drag.value()

    with timing_handlers(watch):
        hovering, _ = own_and_blenders(look)
        dragging, blender = own_and_blenders(follow)
    if not drag.finish(context):
        raise RuntimeError("The drag moved nothing")
    yield Ratio("one hover step", hovering, _PEER, blender, most=0.25)
    yield Ratio("one drag step", dragging, _PEER, blender, most=0.25)
