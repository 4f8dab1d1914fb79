"""The stats, in the viewport's lower left corner. They have handlers of their own, which also time the frame."""

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import blf
import bpy

from ..core.cache import UNTIL_LOAD
from ..core.project.sections.budgets import MEBIBYTE, Budgets
from ..core.project.settings import Project
from ..core.stats.frames import FrameClock
from ..scene import feedback
from ..scene.content import stats
from ..scene.feedback import ui_scale
from ..scene.storage import levels
from .shapes import fan, rectangle
from .sketch import WHITE, Sketch

_FONT, _SIZE, _ROW, _PADDING, _MARGIN, _GAP = 0, 11, 16, 8, 12, 18
_MOST_KINDS = 10
_DIM, _RED = (0.72, 0.74, 0.78), (1.0, 0.42, 0.38)

_clocks: dict[int, FrameClock] = UNTIL_LOAD.keep(defaultdict(FrameClock))


class Row(NamedTuple):
    label: str
    value: str
    is_over: bool = False


def rows_of(counted: stats.Stats | None, clock: FrameClock, project: Project) -> Iterator[Row]:
    rate, frame_time = clock.frames_per_second, clock.frame_time
    yield Row("Frames a second", "still" if rate is None else f"{rate:.0f}")
    yield Row("Frame time", "" if frame_time is None else f"{frame_time * 1000:.1f} ms")
    if counted is None:
        return
    budgets, cost = project.section(Budgets), counted.cost
    yield _budgeted("Entities", counted.kinds.total(), budgets.entities)
    kinds = [
        _budgeted(f"    {project.kind(name).label}", number, budgets.kinds.get(name))
        for name, number in sorted(counted.kinds.items(), key=lambda item: (-item[1], item[0]))
    ]
    yield from (row for rank, row in enumerate(kinds) if rank < _MOST_KINDS or row.is_over)
    if left_out := sum(not row.is_over for row in kinds[_MOST_KINDS:]):
        yield Row(f"    and {left_out} more", "")
    yield _budgeted("Tiles", counted.tiles, budgets.tiles)
    yield _budgeted("Triangles", cost.triangles, budgets.triangles)
    yield _budgeted("Draw calls (estimate)", cost.draw_calls, budgets.draw_calls)
    yield _budgeted("GPU memory (estimate)", round(cost.gpu_bytes / MEBIBYTE, 2), budgets.gpu_memory, " MiB")


def _budgeted(label: str, used: float, most: float | None, unit: str = "") -> Row:
    return Row(label, f"{used:,}{unit}") if most is None else Row(label, f"{used:,} / {most:,}{unit}", used > most)


def _is_shown(context: bpy.types.Context) -> bool:
    return bool(context.window_manager.levelsmith_show_stats) and levels.is_level(context.scene)


def _begin_frame() -> None:
    if _is_shown(bpy.context):
        _clocks[bpy.context.region.as_pointer()].begin(time.perf_counter())


def _end_frame() -> None:
    context = bpy.context
    if _is_shown(context):
        clock = _clocks[context.region.as_pointer()]
        clock.end(time.perf_counter())
        _draw(list(rows_of(stats.shown(context.scene), clock, levels.project_of(context.scene))), context.area)


def _draw(rows: list[Row], area: bpy.types.Area) -> None:
    scale = ui_scale()
    blf.size(_FONT, _SIZE * scale)
    overlaps = bpy.context.preferences.system.use_region_overlap
    toolbar = sum(region.width for region in area.regions if region.type == "TOOLS" and overlaps)
    width = max(blf.dimensions(_FONT, row.label + row.value)[0] for row in rows) + _GAP * scale
    padding, left, bottom = _PADDING * scale, toolbar + _MARGIN * scale, 3 * _MARGIN * scale  # Above the redo panel.
    right, top = left + width + 2 * padding, bottom + len(rows) * _ROW * scale + 1.5 * padding
    plate = Sketch()
    plate.add_triangles(fan(rectangle(left, bottom, right, top)), (0.03, 0.03, 0.04, 0.85))
    plate.draw_on_top()
    for number, row in enumerate(reversed(rows)):
        value_left = right - padding - blf.dimensions(_FONT, row.value)[0]
        for text, x, color in ((row.label, left + padding, _DIM), (row.value, value_left, WHITE)):
            blf.color(_FONT, *(_RED if row.is_over else color), 1)
            blf.position(_FONT, round(x), round(bottom + padding + (number * _ROW + 2) * scale), 0)
            blf.draw(_FONT, text)


DRAW_HANDLERS = {"PRE_VIEW": _begin_frame, "POST_PIXEL": _end_frame}
PROPERTIES = {
    "WindowManager.levelsmith_show_stats": bpy.props.BoolProperty(
        name="Stats",
        description="Show the frame rate, what the level holds and what it costs to draw, against its budgets",
        update=lambda _self, _context: feedback.redraw_viewports(),
    )
}
