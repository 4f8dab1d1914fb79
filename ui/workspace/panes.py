"""The three panes. They draw the sidebar's own panels, so a new one there appears here by itself.

Only the Properties editor lays out panels over a whole area. Each pane is one of its tabs, which tells them apart in a
saved file, and stands above Blender's own panels of that tab.
"""

from collections.abc import Callable, Iterator
from functools import partial

import bpy
from bpy.props import EnumProperty, PointerProperty

from ...scene import feedback
from ...scene.feedback import DOCK, INSPECTOR, TOOLS, WORKSPACE
from ...scene.runtime.lifecycle import Update
from ..browsing.content_panel import LEVELSMITH_PT_content
from ..checks_panel import LEVELSMITH_PT_checks
from ..inspector import LEVELSMITH_PT_inspector, LEVELSMITH_PT_solid
from ..place_panel import LEVELSMITH_PT_place
from ..play_panel import LEVELSMITH_PT_console
from ..sidebar import SidebarPanel, paragraph, rows_in
from ..toolbar import draw_tool_options
from .library import draw_library

_ELSEWHERE = (LEVELSMITH_PT_inspector, LEVELSMITH_PT_solid, LEVELSMITH_PT_checks, LEVELSMITH_PT_console)
_CLOSED_AT_FIRST = (LEVELSMITH_PT_place, LEVELSMITH_PT_content)
"""The library has their kinds and models too, and they would push the panels below them out of sight."""


class PaneState(bpy.types.PropertyGroup):
    tools: EnumProperty(
        name="Tab",
        items=(
            ("Level", "Level", "Export, play, and the level's settings"),
            ("Tool", "Tool", "The options of the active tool"),
            ("Tiles", "Tiles", "Painting, storeys and layers"),
            ("Project", "Project", "Levels, kinds and files"),
        ),
    )
    dock: EnumProperty(
        name="Tab",
        items=(
            ("LIBRARY", "Library", "Kinds, models, prefabs and tiles to place"),
            ("CHECKS", "Checks", "What is wrong with the level"),
            ("CONSOLE", "Console", "What playing, exporting and the game have said"),
        ),
    )


class _StandIn:
    """Only Blender can make a panel. This has a panel's methods, and a layout for them to draw in."""

    def __init__(self, panel: type[SidebarPanel], layout: bpy.types.UILayout) -> None:
        self._panel, self.layout = panel, layout

    def __getattr__(self, name: str) -> Callable[..., object]:
        return partial(getattr(self._panel, name), self)


class Pane(bpy.types.Panel):
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return WORKSPACE in context.workspace

    def fill(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        raise NotImplementedError

    def draw(self, context: bpy.types.Context) -> None:
        self.fill(context, self.layout)
        gap = self.layout.column()  # It keeps Blender's panels out of sight.
        gap.scale_y = rows_in(context.region)
        gap.label()


class LEVELSMITH_PT_inspector_pane(Pane):
    bl_label = "Inspector"
    bl_context = INSPECTOR.lower()

    def fill(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        _draw_body(context, layout, LEVELSMITH_PT_inspector, all_open=True)
        if LEVELSMITH_PT_solid.poll(context):
            _draw_panel(context, layout, LEVELSMITH_PT_solid)


class LEVELSMITH_PT_tools_pane(Pane):
    bl_label = "Level Tools"
    bl_context = TOOLS.lower()

    def fill(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        state = context.window_manager.levelsmith_panes
        layout.row().prop(state, "tools", expand=True)
        if state.tools == "Tool":
            draw_tool_options(context, layout.column())
        for panel in _shown_panels(context, parent=""):
            if panel.bl_category == state.tools:
                _draw_panel(context, layout, panel, is_open=False if panel in _CLOSED_AT_FIRST else None)


class LEVELSMITH_PT_dock_pane(Pane):
    bl_label = "Library, Checks and Console"
    bl_context = DOCK.lower()

    def fill(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        state, bar = context.window_manager.levelsmith_panes, layout.split(factor=0.5)
        left = bar.split(factor=0.55)
        left.row().prop(state, "dock", expand=True)
        is_checked = LEVELSMITH_PT_checks.poll(context)
        if is_checked:
            _StandIn(LEVELSMITH_PT_checks, left).draw_header_preset(context)
        if state.dock == "LIBRARY":
            draw_library(context, bar.row(), layout)
        elif state.dock == "CONSOLE":
            _draw_body(context, layout, LEVELSMITH_PT_console)
        elif is_checked:
            _draw_body(context, layout, LEVELSMITH_PT_checks)
        else:
            paragraph(context, layout, "Place something, and the level is checked as you edit.")


def _shown_panels(context: bpy.types.Context, parent: str) -> list[type[SidebarPanel]]:
    panels = [
        panel
        for panel in _descendants(SidebarPanel)
        if panel.is_registered and getattr(panel, "bl_parent_id", "") == parent and panel not in _ELSEWHERE
    ]
    panels.sort(key=lambda panel: getattr(panel, "bl_order", 0))
    return [panel for panel in panels if not hasattr(panel, "poll") or panel.poll(context)]


def _descendants(base: type[SidebarPanel]) -> Iterator[type[SidebarPanel]]:
    for child in base.__subclasses__():
        yield child
        yield from _descendants(child)


def _draw_panel(
    context: bpy.types.Context, layout: bpy.types.UILayout, panel: type[SidebarPanel], is_open: bool | None = None
) -> None:
    options = getattr(panel, "bl_options", ())
    if "HIDE_HEADER" in options:
        _draw_body(context, layout, panel)
        return
    header, body = layout.panel(
        panel.__name__, default_closed="DEFAULT_CLOSED" in options if is_open is None else not is_open
    )
    header.label(text=panel.bl_label)
    if hasattr(panel, "draw_header_preset"):
        preset = header.row()
        preset.alignment = "RIGHT"
        _StandIn(panel, preset).draw_header_preset(context)
    if body:
        _draw_body(context, body, panel)


def _draw_body(
    context: bpy.types.Context, layout: bpy.types.UILayout, panel: type[SidebarPanel], all_open: bool = False
) -> None:
    _StandIn(panel, layout.column()).draw(context)
    for child in _shown_panels(context, parent=panel.__name__):
        _draw_panel(context, layout, child, is_open=all_open or None)


def note_update(_update: Update) -> None:
    """Blender doesn't redraw a scene's tab when an object changes."""
    for area in feedback.panes():
        if area.spaces.active.context == INSPECTOR:
            area.tag_redraw()


classes = (PaneState, LEVELSMITH_PT_inspector_pane, LEVELSMITH_PT_tools_pane, LEVELSMITH_PT_dock_pane)
PROPERTIES = {"WindowManager.levelsmith_panes": PointerProperty(type=PaneState)}
