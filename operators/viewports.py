"""The 3D viewports of all windows."""

import bpy


def viewports() -> list[tuple[bpy.types.Window, bpy.types.Area]]:
    windows = bpy.context.window_manager.windows
    return [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]


def sidebars() -> list[bpy.types.Region]:
    return [region for _, area in viewports() for region in area.regions if region.type == "UI"]
