"""The Level tool's left button: a click picks, a drag moves what it began on, or else selects a box."""

import bpy
from bpy.props import BoolProperty

from ..core.numbers import round_lengths
from ..scene import events, feedback, levels
from ..scene.feedback import Pixel
from ..scene.viewport import picking, selection
from ..scene.viewport.picking import Aim
from .gestures import AimedOperator, Gesture, mouse_pixel
from .move_gesture import CENTER, MoveGesture


def pick_at(context: bpy.types.Context, pixel: Pixel, extend: bool) -> bool:
    """Select the entity under a pixel; with none, make the surface there the picked point."""
    aim = picking.aim_at(context, pixel)
    view_layer, marker = context.view_layer, picking.next_pick(context, aim.ray, cycles=not extend)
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

    def cancel(self, context: bpy.types.Context) -> None:
        """Nothing changes until the release."""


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


class LEVELSMITH_OT_pick(AimedOperator):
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
        if marker := picking.held_by_press(context, self.aim.ray):
            return GrabGesture(context, marker.selectable, self.aim, self.extend)
        return BoxGesture(press, self.extend)


classes = (LEVELSMITH_OT_pick,)
