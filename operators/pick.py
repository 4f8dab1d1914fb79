"""The Level tool's mouse: a click picks, a drag moves, and the wheel and the right button act on an entity."""

import bpy
from bpy.props import BoolProperty, IntProperty

from ..core.errors import LevelError
from ..core.geometry.numbers import round_lengths
from ..scene import events, feedback
from ..scene.editing import overriding
from ..scene.feedback import Pixel
from ..scene.objects import selection
from ..scene.storage import levels
from ..scene.viewport import picking, wheeling
from ..scene.viewport.picking import Aim
from .base import OBJECT_MODE, VIEWPORT, ObjectModeOperator, ViewportOperator
from .context import preferences
from .gestures import Gesture, GestureOperator, mouse_pixel
from .move_gesture import CENTER, MoveGesture


def pick_at(context: bpy.types.Context, pixel: Pixel, extend: bool) -> bool:
    """Select the entity under a pixel; with none, make the surface there the picked point."""
    aim = picking.aim_at(context, pixel)
    view_layer, marker = context.view_layer, picking.next_pick(context, aim.ray, cycles=not extend)
    if marker and marker.member:
        overriding.choose(marker.member)
    if extend:
        if marker:
            selection.toggle(view_layer, marker.selectable)
        return marker is not None
    selection.select_only(view_layer, [marker.selectable] if marker else [])
    if marker is None:
        point, space = picking.clicked_point(context, aim), levels.project_of(context.scene).space
        if point:
            selection.set_picked_point(context.scene, point)
        events.emit("empty_click", position=point and round_lengths(space.point_to_game(point), space.units_per_meter))
    return True


class BoxGesture(Gesture):
    def __init__(self, press: Pixel, extend: bool) -> None:
        self.corners, self.extend = (press, press), extend

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        self.corners = feedback.gesture.selection_box = (self.corners[0], mouse_pixel(event))

    def finish(self, context: bpy.types.Context) -> bool:
        select = selection.extend if self.extend else selection.select_only
        select(context.view_layer, picking.entities_in_box(context, *self.corners))
        return True


class GrabGesture(MoveGesture):
    """Moves the entity that was pressed, selecting it first if need be."""

    def __init__(self, context: bpy.types.Context, obj: bpy.types.Object, aim: Aim, extend: bool) -> None:
        self.was = selection.Snapshot(context.view_layer)
        self.has_selected = selection.take(context.view_layer, obj, adds=extend)
        super().__init__(context, CENTER, aim)

    def finish(self, context: bpy.types.Context) -> bool:
        return super().finish(context) or self.has_selected

    def cancel(self, context: bpy.types.Context) -> None:
        super().cancel(context)
        if self.has_selected:
            self.was.restore(context.view_layer)


class LEVELSMITH_OT_pick(GestureOperator):
    """Click an entity to select it, or the level to pick a point. Drag to move an entity or to box select"""

    bl_idname = "levelsmith.pick"
    bl_label = "Select or Drag"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, VIEWPORT]
    click_radius = 6

    extend: BoolProperty(name="Extend", description="Add to the selection", options={"SKIP_SAVE"})

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        return pick_at(context, self.press, self.extend)

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        if marker := picking.drag_target(context, self.aim.ray):
            return GrabGesture(context, marker.selectable, self.aim, self.extend)
        return BoxGesture(self.press, self.extend)


class LEVELSMITH_OT_step_field(ObjectModeOperator):
    """Raise or lower the field that the mouse wheel changes, such as a spawner's count"""

    bl_idname = "levelsmith.step_field"
    bl_label = "Step Field"
    bl_options = {"UNDO_GROUPED", "INTERNAL"}

    notches: IntProperty(name="Notches", description="How many steps, up or down", default=1, options={"SKIP_SAVE"})
    is_bare: BoolProperty(description="The wheel is turned without Ctrl", options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if context.region_data is None or (self.is_bare and not preferences(context).wheel_on_hover):
            return {"PASS_THROUGH"}
        ray = picking.aim_at(context, mouse_pixel(event)).ray
        hovered = filter(None, (picking.drag_target(context, ray), picking.next_pick(context, ray)))
        marker = next((marker for marker in hovered if wheeling.field_of(marker.selectable)), None)
        spec = wheeling.field_of(marker.selectable) if marker else None
        if marker is None or spec is None:
            return {"PASS_THROUGH"}
        readout = wheeling.step(marker.selectable, spec, self.notches)
        feedback.gesture.note = feedback.Drag("", readout, marker.position)
        context.area.tag_redraw()
        return {"FINISHED"}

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

    extend: BoolProperty(
        name="Extend", description="With right-click select, add to the selection instead", options={"SKIP_SAVE"}
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        ray = picking.aim_at(context, mouse_pixel(event)).ray
        marker = picking.drag_target(context, ray) or next(iter(picking.entities_along(context, ray)), None)
        keymap_options = context.window_manager.keyconfigs.active.preferences
        selects = event.type == "RIGHTMOUSE" and getattr(keymap_options, "select_mouse", "") == "RIGHT"
        if marker is None or (self.extend and not selects):
            return {"PASS_THROUGH"}
        obj = marker.selectable
        if selects and (self.extend or not obj.select_get()):  # The next click opens the menu.
            pick_at(context, mouse_pixel(event), self.extend)
            return {"FINISHED"}
        changed = selection.take(context.view_layer, obj)
        events.emit("context_menu", object=obj)
        bpy.ops.wm.call_menu(name="LEVELSMITH_MT_entity")
        return {"FINISHED" if changed else "CANCELLED"}


classes = (LEVELSMITH_OT_pick, LEVELSMITH_OT_step_field, LEVELSMITH_OT_entity_menu)
