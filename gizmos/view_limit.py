"""Brings a viewport's focus back into the grid's box. Blender has no event for a view's change but its redraw."""

import math

import bpy

from ..core.gestures.views import within_grid_box
from ..core.vectors import Vec3, vec3
from ..scene import levels
from ..scene.runtime import scheduler


def _allowed_focus(scene: bpy.types.Scene, view: bpy.types.RegionView3D) -> Vec3 | None:
    """Return where a view's focus has to go, or None if it may stay."""
    if view.view_perspective == "CAMERA" or not levels.is_level(scene):
        return None
    space, focus = levels.project_of(scene).space, vec3(view.view_location)
    inside = space.point_to_blender(within_grid_box(space.point_to_game(focus), levels.grid_of(scene), space))
    is_inside = all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6) for a, b in zip(inside, focus, strict=True))
    return None if is_inside else inside


def _notice() -> None:
    context = bpy.context
    if context.window_manager.levelsmith_view.keep_in_grid and _allowed_focus(context.scene, context.region_data):
        scheduler.soon(_bring_back)


def _bring_back() -> None:
    for window in bpy.context.window_manager.windows:
        regions = (region for area in window.screen.areas if area.type == "VIEW_3D" for region in area.regions)
        for region in regions:
            if region.type == "WINDOW" and (focus := _allowed_focus(window.scene, region.data)):
                region.data.view_location = focus


DRAW_HANDLERS = {"POST_PIXEL": _notice}
