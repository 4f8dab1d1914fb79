"""The Play panel. Its subpanels' modules sort after this one, since a parent has to be registered first."""

import bpy

from ...scene import levels
from ...scene.play import session
from ..sidebar import LevelOnlyPanel


class LEVELSMITH_PT_play(LevelOnlyPanel):
    bl_label = "Play"
    bl_order = 7
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, _context: bpy.types.Context) -> None:
        """The button is there while the panel is closed, too."""
        name, icon = ("levelsmith.stop_playing", "SNAP_FACE") if session.current() else ("levelsmith.play", "PLAY")
        row = self.layout.row()
        row.operator(name, text="", icon=icon, emboss=False)
        row.separator()

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        if session.current():
            row.operator("levelsmith.stop_playing", text="Stop", icon="SNAP_FACE", depress=True)
        else:
            row.operator("levelsmith.play", icon="PLAY")
            row.operator("levelsmith.play", text="From Here", icon="PIVOT_CURSOR").from_here = True
        row = self.layout.row(align=True)
        row.prop(context.window_manager.levelsmith_play, "show_wires")
        row.prop(context.window_manager.levelsmith_play, "use_cameras")
        row.prop(context.window_manager, "levelsmith_show_stats")


def _draw_in_overlays(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    if levels.is_level(context.scene):
        panel.layout.prop(context.window_manager, "levelsmith_show_stats", text="Level Stats")


classes = (LEVELSMITH_PT_play,)


def register() -> None:
    bpy.types.VIEW3D_PT_overlay_guides.append(_draw_in_overlays)


def unregister() -> None:
    bpy.types.VIEW3D_PT_overlay_guides.remove(_draw_in_overlays)
