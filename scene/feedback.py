"""What the viewport shows of the gesture under way. Operators set it, gizmos draw it, and nothing stores it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import bpy

from ..core.cache import UNTIL_UNDO
from ..core.console import log
from ..core.errors import LevelError, message_of
from ..core.names import without_controls
from ..core.vectors import Vec3

Pixel = tuple[float, float]

WORKSPACE = "ls_workspace"
"""Marks the Level workspace, whatever the user has called it."""
INSPECTOR, TOOLS, DOCK = "SCENE", "VIEW_LAYER", "OUTPUT"
"""The tabs of the Properties editor that are its panes."""


@dataclass(frozen=True)
class Drag:
    handle: str
    """The name of the handle that is held."""
    readout: str
    anchor: Vec3
    """Where the readout is shown, in Blender's axes."""
    guide: Vec3 | None = None
    """The direction of a line through the anchor, if the drag keeps to one."""
    arc: tuple[Vec3, ...] = ()
    """The rim of the wedge that a turn has swept about the anchor."""


@dataclass
class GestureState:
    drag: Drag | None = None
    selection_box: tuple[Pixel, Pixel] | None = None
    note: Drag | None = None
    """A readout that stays until the mouse moves, such as what the wheel has just set."""
    typed: str = ""
    """The number that is being typed."""
    is_resting: bool = False
    """The wheel or a key began the gesture, and the mouse is still where it was pressed."""

    @property
    def is_under_way(self) -> bool:
        return bool(self.drag or self.selection_box)


gesture = UNTIL_UNDO.keep(GestureState())


def reset() -> None:
    gesture.drag = gesture.note = gesture.selection_box = None
    gesture.typed, gesture.is_resting = "", False


def ui_scale() -> float:
    """Without a window Blender says 0."""
    return float(bpy.context.preferences.system.ui_scale or 1)


def viewports() -> list[tuple[bpy.types.Window, bpy.types.Area]]:
    windows = bpy.context.window_manager.windows
    return [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]


def sidebars() -> list[bpy.types.Region]:
    return [region for _, area in viewports() for region in area.regions if region.type == "UI"]


def panes() -> list[bpy.types.Area]:
    """Return the Level workspace's areas that show what the sidebar does, if it is open."""
    windows = [window for window in bpy.context.window_manager.windows if WORKSPACE in window.workspace]
    return [area for window in windows for area in window.screen.areas if area.type == "PROPERTIES"]


def viewport_of(context: bpy.types.Context) -> bpy.types.Area | None:
    """Return the viewport that a button is in, or beside if it is in a pane."""
    area = context.area
    if area and area.type == "PROPERTIES":
        beside = (it for it in context.screen.areas if it.type == "VIEW_3D")
        return max(beside, key=lambda it: it.width * it.height, default=None)
    return area if area and area.type == "VIEW_3D" else None


def redraw_viewports() -> None:
    for area in (*(area for _, area in viewports()), *panes()):
        area.tag_redraw()


def redraw_panels() -> None:
    """Leave out the level itself, which may take long to draw."""
    headers = (region for _, area in viewports() for region in area.regions if region.type == "TOOL_HEADER")
    for region in (*sidebars(), *headers, *(region for area in panes() for region in area.regions)):
        region.tag_redraw()


def redraw_status_bars() -> None:
    """Python can't reach a status bar's area, but clearing its text redraws it."""
    for window in bpy.context.window_manager.windows:
        with bpy.context.temp_override(window=window):
            window.workspace.status_text_set(None)


def alert(title: str, message: str) -> None:
    """Tell the user of an error where no operator is running to report it."""
    print(without_controls(f"Levelsmith: {title}: {message}"), file=sys.stderr)
    log.add(f"{title}: {message}", "error")
    pop_up(title, message)


@contextmanager
def alerting(title: str) -> Iterator[None]:
    """For a property's setter or a subscriber, where no operator is there to report an error."""
    try:
        yield
    except (LevelError, OSError) as error:
        alert(title, message_of(error))
    redraw_viewports()


def pop_up(title: str, message: str) -> None:
    """Show an error that is in the console already."""
    window = bpy.context.window or next(iter(bpy.context.window_manager.windows), None)  # A timer has none.
    if bpy.app.background or window is None:
        return

    def draw(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
        for line in message.splitlines():
            menu.layout.label(text=line, translate=False)

    with bpy.context.temp_override(window=window):
        bpy.context.window_manager.popup_menu(draw, title=title, icon="ERROR")


class BlankRow(bpy.types.PropertyGroup):
    """Blender's list widget needs an item for each row, also where the rows themselves live in Python."""


classes = (BlankRow,)
