"""The Play panel. Other modules hang theirs under it, with `bl_parent_id = "LEVELSMITH_PT_play"`."""

import bpy

from ...scene import levels
from ...scene.play import session
from ..sidebar import SidebarPanel


class LEVELSMITH_PT_play(SidebarPanel):
    bl_label = "Play"
    bl_order = 7
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return levels.is_level(context.scene)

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
        row = self.layout.row()
        row.prop(context.window_manager.levelsmith_play, "show_wires")
        row.prop(context.window_manager.levelsmith_play, "use_cameras")


classes = (LEVELSMITH_PT_play,)
