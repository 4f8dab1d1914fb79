"""What the operators of field handles share."""

import bpy
from bpy.props import FloatVectorProperty, IntProperty, StringProperty

from ...core.model.fields import Field
from ...scene.field_handles.subject import Subject, subject_object, subject_of
from ...scene.viewport import snapping
from ..base import OBJECT_MODE, Need
from ..gestures import GestureOperator
from ..pick import pick_at

SNAP_HINT = "Ctrl: invert snapping   |   Esc or right-click: cancel"


class HandleOperator(GestureOperator):
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, Need(subject_object, "Select an entity or solid mesh that can be dragged")]

    handle: StringProperty(options={"HIDDEN", "SKIP_SAVE"})
    anchor: FloatVectorProperty(description="Where the handle is", options={"HIDDEN", "SKIP_SAVE"})
    field: StringProperty(name="Field", options={"SKIP_SAVE"})
    index: IntProperty(name="Index", description="The item of a list", min=0, options={"SKIP_SAVE"})

    def subject(self, context: bpy.types.Context) -> Subject:
        context.view_layer.update()
        return subject_of(context)

    def subject_and_field(self, context: bpy.types.Context) -> tuple[Subject, Field]:
        subject = self.subject(context)
        return subject, subject.field(self.field)

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        """A handle covers what is behind it, so a click on it still picks."""
        return pick_at(context, self.press, event.shift)


def snap_step(scene: bpy.types.Scene, event: bpy.types.Event) -> float | None:
    """Return the move step in game units, or None while snapping is off."""
    return snapping.snap_of(scene).move if snapping.is_on(scene, event) else None
