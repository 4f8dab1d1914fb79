"""The 3D viewports of all windows."""

import bpy

from ..scene.runtime import scheduler
from .tools import LEVEL_TOOL


def viewports() -> list[tuple[bpy.types.Window, bpy.types.Area]]:
    windows = bpy.context.window_manager.windows
    return [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]


def sidebars() -> list[bpy.types.Region]:
    return [region for _, area in viewports() for region in area.regions if region.type == "UI"]


def show_level_tool() -> None:
    """Leave each viewport ready for work: the Level tool, the sidebar and an isometric view."""
    if bpy.app.background:
        return
    for window, area in viewports():
        space = area.spaces.active
        space.show_region_ui = True
        space.region_3d.view_location, space.region_3d.view_distance = (0, 0, 0), 22
        with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
            bpy.ops.wm.tool_set_by_id(name=LEVEL_TOOL)
            bpy.ops.levelsmith.isometric_view(turn=0)
    scheduler.soon(_show_level_tab, after=0.1)


def _show_level_tab() -> None:
    """A sidebar has no tabs until it has been drawn."""
    for region in sidebars():
        if not region.is_property_readonly("active_panel_category"):
            region.active_panel_category = "Level"
            region.tag_redraw()
