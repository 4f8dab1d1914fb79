"""Dragging the selection by its handles: to move, turn or scale it."""

import math

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, StringProperty

from ..core.errors import LevelError
from ..core.geometry.numbers import round_lengths, show
from ..core.gestures.turning import Dial, snapped_factor, snapped_turn, twist
from ..core.vectors import Vec3, vec3
from ..scene import feedback
from ..scene.feedback import ui_scale
from ..scene.storage import levels
from ..scene.viewport import moving, picking, posing, snapping
from ..scene.viewport.picking import Aim
from .base import MOVABLE, OBJECT_MODE, SELECTION
from .gestures import Gesture, GestureOperator, event_ray, mouse_pixel
from .move_gesture import CENTER, TRANSFORM_HINT, MoveGesture, axis_readout, is_local
from .pick import pick_at

_PIXELS_TO_DOUBLE = 100
"""How far the centre handle is dragged, to the right or up, to double a scale."""


class TurnGesture(Gesture):
    action = "rotate"
    hint = TRANSFORM_HINT
    takes_number = True

    def __init__(self, context: bpy.types.Context, handle: str, aim: Aim) -> None:
        self.handle = handle
        self.turn = posing.Turn(context, _turning_axis(context, handle))
        self.subject, center = _lead(context), self.turn.origin
        self.dial = Dial.begin(center, self.turn.axis, picking.gizmo_unit(context, center), aim.ray)
        self.start = twist(posing.world_rotation(self.subject), self.turn.axis)
        self.angle = 0.0

    def value(self) -> float:
        return round(math.degrees(self.angle), 3) + 0.0

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        angle = self.dial.follow(event_ray(context, event))
        if self.typed is not None:
            angle = math.radians(self.typed)
        elif feedback.gesture.is_resting:
            angle = 0
        elif snapping.is_on(context.scene, event):
            angle = snapped_turn(self.start, angle, math.radians(snapping.snap_of(context.scene).rotate))
        if angle != self.angle:
            self.angle = angle
            self.turn.turn(angle)
        readout = f"{self.handle} {_degrees(angle)}"
        if abs(self.start) > 1e-5:
            readout += f"   to {_degrees(math.remainder(self.start + angle, math.tau))}"
        feedback.gesture.drag = feedback.Drag(
            self.handle, readout, self.turn.origin, self.turn.axis, self.dial.arc(angle)
        )

    def finish(self, context: bpy.types.Context) -> bool:
        return self.angle != 0

    def cancel(self, context: bpy.types.Context) -> None:
        self.turn.restore()


class ScaleGesture(Gesture):
    action = "scale"
    hint = TRANSFORM_HINT
    takes_number = True

    def __init__(self, context: bpy.types.Context, handle: str, aim: Aim) -> None:
        self.handle, self.press = handle, aim.pixel
        self.stretch = posing.Stretch(context, _scaling_direction(context, handle))
        self.subject = self.lead = _lead(context)
        origin, direction = self.stretch.origin, self.stretch.direction
        self.grab = direction and aim.ray.along_line(origin, direction)
        self.start = max((abs(self.lead.scale[axis]) for axis in posing.scaled_axes(self.lead, direction)), default=1)
        self.axes = levels.project_of(context.scene).space.local_axes(self.lead.type in ("CAMERA", "LIGHT"))
        self.dragged = self.factor = 1.0

    def value(self) -> list[float]:
        return round_lengths(self.axes.swap(vec3(self.lead.scale)))

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        origin, direction = self.stretch.origin, self.stretch.direction
        x, y = pixel = mouse_pixel(event)
        if direction is None:
            pixels = _PIXELS_TO_DOUBLE * ui_scale()
            self.dragged = 1 + (x - self.press[0] + y - self.press[1]) / pixels
        elif self.grab and (along := picking.mouse_ray(context, pixel).along_line(origin, direction)) is not None:
            self.dragged = along / self.grab
        if self.typed is not None or feedback.gesture.is_resting:
            factor = self.typed or 1.0  # 0 is only the start of 0.5.
        else:
            step = snapping.snap_of(context.scene).scale if snapping.is_on(context.scene, event) else None
            factor = snapped_factor(self.start, self.dragged, step)
        if factor != self.factor:
            self.factor = factor
            self.stretch.stretch(factor)
        feedback.gesture.drag = feedback.Drag(self.handle, f"Scale   {axis_readout(self.value())}", origin, direction)

    def finish(self, context: bpy.types.Context) -> bool:
        return self.factor != 1

    def cancel(self, context: bpy.types.Context) -> None:
        self.stretch.restore()


class _TransformOperator(GestureOperator):
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, *SELECTION]

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        """Handles cover what is behind them, so a plain click on the centre still cycles."""
        return self.handle == CENTER and pick_at(context, self.press, event.shift)


class LEVELSMITH_OT_move(_TransformOperator):
    """Drag to move the selection, or the picked point, on the game's grid"""

    bl_idname = "levelsmith.move"
    bl_label = "Move"
    needs = [OBJECT_MODE, MOVABLE]

    handle: StringProperty(default=CENTER, options={"HIDDEN", "SKIP_SAVE"})
    offset: FloatVectorProperty(name="Offset", description="How far to move, in Blender's axes", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        moving.Move(context).apply(vec3(self.offset))

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        return MoveGesture(context, self.handle, self.aim)


class LEVELSMITH_OT_rotate(_TransformOperator):
    """Drag to turn the selection about this axis of the game's"""

    bl_idname = "levelsmith.rotate"
    bl_label = "Rotate"

    handle: StringProperty(name="Axis", description="X, Y or Z", default="Y", options={"SKIP_SAVE"})
    degrees: FloatProperty(name="Degrees", description="How far to turn", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        posing.Turn(context, _turning_axis(context, self.handle)).turn(math.radians(self.degrees))

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        return TurnGesture(context, self.handle, self.aim)


class LEVELSMITH_OT_scale(_TransformOperator):
    """Drag to scale the selection: along one of its own axes, or by the centre evenly"""

    bl_idname = "levelsmith.scale"
    bl_label = "Scale"

    handle: StringProperty(name="Axis", description="X, Y, Z or CENTER", default=CENTER, options={"SKIP_SAVE"})
    factor: FloatProperty(name="Factor", description="What to multiply the scale by", default=1, options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        if self.factor == 0:
            raise LevelError("A scale of zero can't be exported. Choose another factor")
        context.view_layer.update()
        posing.Stretch(context, _scaling_direction(context, self.handle)).stretch(self.factor)

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        return ScaleGesture(context, self.handle, self.aim)


def _lead(context: bpy.types.Context) -> bpy.types.Object:
    lead = moving.lead_object(context)
    if lead is None:
        raise LevelError("Nothing is selected any more")
    return lead


def _turning_axis(context: bpy.types.Context, handle: str) -> Vec3:
    """In a left-handed game, a positive turn goes the other way round."""
    sense = levels.project_of(context.scene).space.axes.determinant
    return vec3(part * sense for part in _axis(context, handle, is_local(context)))


def _scaling_direction(context: bpy.types.Context, handle: str) -> Vec3 | None:
    return None if handle == CENTER else _axis(context, handle, local=True)


def _axis(context: bpy.types.Context, handle: str, local: bool) -> Vec3:
    if handle not in ("X", "Y", "Z"):
        raise LevelError(f'"{handle}" is not an axis. Choose X, Y or Z')
    return moving.handle_axes(context, local)["XYZ".index(handle)]


def _degrees(angle: float) -> str:
    return f"{show(round(math.degrees(angle), 1))}°"


classes = (LEVELSMITH_OT_move, LEVELSMITH_OT_rotate, LEVELSMITH_OT_scale)
