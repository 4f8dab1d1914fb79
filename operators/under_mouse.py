"""The wheel and the right button on an entity. Anywhere else they do what they always do."""

import bpy
from bpy.props import BoolProperty, IntProperty

from ..core.errors import LevelError
from ..scene import events, feedback
from ..scene.viewport import picking, selection, wheeling
from .base import ObjectModeOperator, ViewportOperator
from .gestures import mouse_pixel
from .preferences import preferences


class LEVELSMITH_OT_step_field(ObjectModeOperator):
    """Step the entity's wheel field, such as a spawner's count"""

    bl_idname = "levelsmith.step_field"
    bl_label = "Step Field"
    bl_options = {"UNDO_GROUPED", "INTERNAL"}

    notches: IntProperty(name="Notches", description="How many steps, up or down", default=1, options={"SKIP_SAVE"})
    is_bare: BoolProperty(description="The wheel is turned without Ctrl", options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if context.region_data is None or (self.is_bare and not preferences(context).wheel_on_hover):
            return {"PASS_THROUGH"}
        ray = picking.aim_at(context, mouse_pixel(event)).ray
        hovered = filter(None, (picking.held_by_press(context, ray), picking.next_pick(context, ray)))
        marker = next((marker for marker in hovered if wheeling.field_of(marker.selectable)), None)
        spec = wheeling.field_of(marker.selectable) if marker else None
        if marker is None or spec is None:
            return {"PASS_THROUGH"}
        with self.reporting_errors():
            readout = wheeling.step(marker.selectable, spec, self.notches)
            feedback.gesture.note = feedback.Drag("", readout, marker.position)
            context.area.tag_redraw()
            return {"FINISHED"}
        return {"CANCELLED"}

    def run(self, context: bpy.types.Context) -> None:
        spec = wheeling.field_of(context.active_object)
        if spec is None:
            raise LevelError('The active object has no field to step. Give one of its kind\'s numbers a "wheel"')
        wheeling.step(context.active_object, spec, self.notches)


class LEVELSMITH_OT_entity_menu(ViewportOperator):
    """Select the entity under the mouse and open its menu"""

    bl_idname = "levelsmith.entity_menu"
    bl_label = "Entity Menu"
    bl_options = {"UNDO", "INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        ray = picking.aim_at(context, mouse_pixel(event)).ray
        marker = picking.held_by_press(context, ray) or next(iter(picking.entities_along(context, ray)), None)
        if marker is None:
            return {"PASS_THROUGH"}
        obj = marker.selectable
        changed = selection.take(context.view_layer, obj)
        events.emit("context_menu", object=obj)
        bpy.ops.wm.call_menu(name="LEVELSMITH_MT_entity")
        return {"FINISHED" if changed else "CANCELLED"}


classes = (LEVELSMITH_OT_step_field, LEVELSMITH_OT_entity_menu)
