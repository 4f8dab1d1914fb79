"""The switch of the stats overlay, in the Play panel and among the viewport's overlays."""

import bpy

from ...scene import levels
from ..sidebar import SidebarPanel


class LEVELSMITH_PT_play_stats(SidebarPanel):
    bl_label = "Stats"
    bl_parent_id = "LEVELSMITH_PT_play"
    bl_order = 5
    bl_options = {"HIDE_HEADER"}

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.window_manager, "levelsmith_show_stats")


def _draw_in_overlays(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    if levels.is_level(context.scene):
        panel.layout.prop(context.window_manager, "levelsmith_show_stats", text="Level Stats")


classes = (LEVELSMITH_PT_play_stats,)


def register() -> None:
    bpy.types.VIEW3D_PT_overlay_guides.append(_draw_in_overlays)


def unregister() -> None:
    bpy.types.VIEW3D_PT_overlay_guides.remove(_draw_in_overlays)
