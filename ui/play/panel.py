"""The Play panel. Other modules hang theirs under it, with `bl_parent_id = "LEVELSMITH_PT_play"`."""

import bpy

from ...scene import levels
from ..sidebar import SidebarPanel


class LEVELSMITH_PT_play(SidebarPanel):
    bl_label = "Play"
    bl_order = 7
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return levels.is_level(context.scene)

    def draw(self, context: bpy.types.Context) -> None:
        pass


classes = (LEVELSMITH_PT_play,)
