"""Dragging the selection by an arrow, a plane handle or the centre."""

import bpy
from bpy.props import FloatVectorProperty, StringProperty

from ..core.vectors import vec3
from ..scene.feedback import Pixel
from ..scene.viewport import moving
from .gestures import AimedOperator, Gesture
from .move_gesture import CENTER, MoveGesture
from .pick import pick_at


class LEVELSMITH_OT_move(AimedOperator):
    """Drag to move the selection, or the picked point, on the game's grid"""

    bl_idname = "levelsmith.move"
    bl_label = "Move"
    bl_options = {"UNDO", "INTERNAL"}

    handle: StringProperty(default=CENTER, options={"HIDDEN", "SKIP_SAVE"})
    offset: FloatVectorProperty(name="Offset", description="How far to move, in Blender's axes", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context) and cls.requires(moving.pivot(context), "Select something to move")

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        moving.Move(context).apply(vec3(self.offset))

    def start_gesture(self, context: bpy.types.Context, press: Pixel) -> Gesture:
        return MoveGesture(context, self.handle, self.aim)

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        """Handles cover what is behind them, so a plain click on the centre still cycles."""
        return self.handle == CENTER and pick_at(context, self.press, event.shift)


classes = (LEVELSMITH_OT_move,)
