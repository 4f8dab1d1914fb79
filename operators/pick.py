"""The Level tool's left button: a click picks, a drag moves what it began on, or else selects a box."""

import bpy
from bpy.props import BoolProperty

from ..scene import feedback, picking, selection
from ..scene.feedback import Pixel
from .gestures import Gesture, GestureOperator, mouse_pixel
from .move_gesture import CENTER, MoveGesture


def pick_at(context: bpy.types.Context, pixel: Pixel, extend: bool) -> bool:
    """Select the entity under a pixel; with none, make the surface there the picked point."""
    view_layer, ray = context.view_layer, picking.mouse_ray(context, pixel)
    if extend:
        hits = picking.entities_along(context, ray)
        if hits:
            selection.toggle(view_layer, hits[0].selectable)
        return bool(hits)
    marker = picking.next_pick(context, ray)
    selection.select_only(view_layer, [marker.selectable] if marker else [])
    if marker is None and (surface := picking.surface_along(context, ray)):
        selection.set_picked_point(context.scene, surface.point)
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

    def cancel(self, context: bpy.types.Context) -> None:
        """Nothing changes until the release."""


class GrabGesture(MoveGesture):
    """Moves the entity that was pressed, selecting it first if need be."""

    def __init__(self, context: bpy.types.Context, obj: bpy.types.Object, press: Pixel, extend: bool) -> None:
        self.was = selection.Snapshot(context.view_layer)
        select = selection.extend if extend or obj.select_get() else selection.select_only
        select(context.view_layer, [obj])
        super().__init__(context, CENTER, press)

    def finish(self, context: bpy.types.Context) -> bool:
        return True

    def cancel(self, context: bpy.types.Context) -> None:
        super().cancel(context)
        self.was.restore(context.view_layer)


class LEVELSMITH_OT_pick(GestureOperator):
    """Click an entity to select it, or the level to pick a point. Drag to move an entity or to select a box"""

    bl_idname = "levelsmith.pick"
    bl_label = "Pick"
    bl_options = {"UNDO", "INTERNAL"}
    click_radius = 6

    extend: BoolProperty(name="Extend", description="Add to the selection", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context) and cls.in_viewport(context)

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        return pick_at(context, self.press, self.extend)

    def start_gesture(self, context: bpy.types.Context, press: Pixel) -> Gesture:
        hits = [marker.selectable for marker in picking.entities_along(context, picking.mouse_ray(context, press))]
        if not hits:
            return BoxGesture(press, self.extend)
        return GrabGesture(context, next((obj for obj in hits if obj.select_get()), hits[0]), press, self.extend)


classes = (LEVELSMITH_OT_pick,)
