"""Adds the Level workspace to a file, out of Blender's own editors."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator

import bpy

from ..core.cache import UNTIL_LOAD
from ..core.errors import LevelError
from ..scene.feedback import DOCK, INSPECTOR, TOOLS, WORKSPACE, ui_scale
from ..scene.runtime import scheduler
from .base import LevelOperator
from .context import LEVEL_TOOL
from .outliner import fold_new_layers

_NAME = "Level"
_LEFT, _RIGHT, _BOTTOM = 260, 300, 250
"""Sizes in pixels, before the interface's scale."""
_PATH_HEIGHT = 36
"""A Properties editor starts with the path to its data, which is scrolled out of view."""
_LARGEST_SHARE = 0.36
_OUTLINER_SHARE = 0.36
_SECONDS_BETWEEN_STEPS = 0.01
_SECONDS_OF_SLIDING = 0.4

_steps: list[Iterator[None]] = UNTIL_LOAD.keep([])
"""Blender switches workspaces and lays out areas between redraws, so building takes several."""


class LEVELSMITH_OT_open_workspace(LevelOperator):
    """Go to the Level workspace, with its library, hierarchy and inspector. A file that lacks it gets it"""

    bl_idname = "levelsmith.open_workspace"
    bl_label = "Level Workspace"

    def run(self, context: bpy.types.Context) -> None:
        if bpy.app.background or context.window is None or context.window.screen.is_temporary:
            raise LevelError("The Level workspace needs Blender's main window")
        open_workspace(context.window)


def open_workspace(window: bpy.types.Window) -> None:
    if not _steps:
        _steps.append(_open(list(bpy.context.window_manager.windows).index(window)))
        scheduler.every(_SECONDS_BETWEEN_STEPS, _take_step, pause=None)


def is_opening() -> bool:
    return bool(_steps)


def _take_step() -> None:
    if not _steps or next(_steps[0], _steps) is _steps:
        _steps.clear()
        scheduler.cancel(_take_step)


def _open(window_number: int) -> Iterator[None]:
    window = bpy.context.window_manager.windows[window_number]
    if window.screen.show_fullscreen:
        _run(bpy.ops.screen.back_to_previous, window, window.screen.areas[0])
        yield
    if existing := next((it for it in bpy.data.workspaces if WORKSPACE in it), None):
        window.workspace = existing
        yield
    else:
        before = window.workspace
        _run(bpy.ops.workspace.duplicate, window, window.screen.areas[0])
        while window.workspace == before:
            yield
        window.workspace.name, window.workspace.object_mode, window.workspace[WORKSPACE] = _NAME, "OBJECT", True
        yield from _lay_out(window)
    for area in window.screen.areas:
        if area.type == "VIEW_3D":
            _run(bpy.ops.wm.tool_set_by_id, window, area, name=LEVEL_TOOL)
    fold_new_layers()


def _lay_out(window: bpy.types.Window) -> Iterator[None]:
    viewport = yield from _only_viewport(window)
    inspector = yield from _split_off(window, viewport, "VERTICAL", 1 - _share(_RIGHT, viewport.width))
    tools = yield from _split_off(window, viewport, "VERTICAL", _share(_LEFT, viewport.width))
    dock = yield from _split_off(window, viewport, "HORIZONTAL", _share(_BOTTOM, viewport.height))
    outliner = yield from _split_off(window, tools, "HORIZONTAL", 1 - _OUTLINER_SHARE)
    outliner.type = "OUTLINER"
    outliner.spaces.active.show_restrict_column_render = outliner.spaces.active.use_filter_object_content = False
    with bpy.context.temp_override(window=window):  # Without one, showing or hiding a region crashes Blender.
        space = viewport.spaces.active
        space.show_region_ui, space.show_region_toolbar, space.show_region_tool_header = False, True, True
        space.shading.type, space.shading.color_type = "SOLID", "TEXTURE"
        space.overlay.show_text = viewport.show_menus = False
        for tab, area in {INSPECTOR: inspector, TOOLS: tools, DOCK: dock}.items():
            area.spaces.active.context, area.spaces.active.outliner_sync = tab, "NEVER"
            area.spaces.active.show_region_header = False
            _run(bpy.ops.screen.region_toggle, window, area, region_type="NAVIGATION_BAR")
    yield
    yield
    _tidy(window, (inspector, tools), dock)


def _tidy(window: bpy.types.Window, columns: Iterable[bpy.types.Area], dock: bpy.types.Area) -> None:
    """The operator refuses an area that hasn't been drawn, as in a minimised window."""
    for area in (*columns, dock):
        rows = 2 if bpy.app.version >= (5, 0) and area != dock else 1  # 5.0 added a choice of scene or view layer.
        with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
            if bpy.ops.view2d.pan.poll():
                bpy.ops.view2d.pan(deltay=-round(rows * _PATH_HEIGHT * ui_scale()))


def _only_viewport(window: bpy.types.Window) -> Generator[None, None, bpy.types.Area]:
    areas = window.screen.areas
    viewport = max(areas, key=lambda area: (area.type == "VIEW_3D", area.width * area.height))
    # Closing an area while its panels slide into place crashes Blender. The Info editor has none.
    for area in areas:
        area.type = "VIEW_3D" if area == viewport else "INFO"
    at_rest = time.monotonic() + _SECONDS_OF_SLIDING
    while time.monotonic() < at_rest:
        yield
    yield
    for _ in range(len(areas) - 1):
        yield
        _run(bpy.ops.screen.area_close, window, min((it for it in areas if it != viewport), key=lambda it: it.height))
    yield
    return viewport


def _share(pixels: int, whole: int) -> float:
    return min(pixels * ui_scale() / whole, _LARGEST_SHARE)


def _split_off(
    window: bpy.types.Window, area: bpy.types.Area, direction: str, factor: float
) -> Generator[None, None, bpy.types.Area]:
    """Return the new area, which is the smaller part, as a Properties editor."""
    _run(bpy.ops.screen.area_split, window, area, direction=direction, factor=factor)
    new = window.screen.areas[-1]
    new.type = "PROPERTIES"
    yield
    return new


def _run(operator: Callable[..., object], window: bpy.types.Window, area: bpy.types.Area, **properties: object) -> None:
    with bpy.context.temp_override(window=window, area=area):
        operator(**properties)


classes = (LEVELSMITH_OT_open_workspace,)
