"""The Live switch."""

import bpy
from bpy.props import EnumProperty

from ..scene import feedback
from ..scene.live import session
from .base import LevelOperator


class LEVELSMITH_OT_live(LevelOperator):
    """Let the running game follow your edits as you make them, with nothing saved or exported"""

    bl_idname = "levelsmith.live"
    bl_label = "Live"

    action: EnumProperty(
        name="Action",
        description="Whether to switch live editing on or off",
        items=[("TOGGLE", "Toggle", ""), ("ON", "On", ""), ("OFF", "Off", "")],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return session.state.is_on or (cls.in_project(context) and cls.in_level(context))

    def run(self, context: bpy.types.Context) -> None:
        if self.action == "ON" or (self.action == "TOGGLE" and not session.state.is_on):
            session.start(context.scene)
        else:
            session.stop()
        feedback.redraw_viewports()


classes = (LEVELSMITH_OT_live,)
