"""The drag that moves the selection, whether it is held by a handle or by an entity's body."""

import bpy

from ..core.geometry.numbers import round_lengths, show
from ..core.gestures.dragging import Slide, is_world_axis, sliding_normal
from ..core.values import Values
from ..core.vectors import UP, ZERO, Vec3, dot, scaled
from ..scene import feedback
from ..scene.editing import field_access
from ..scene.storage import entities, levels
from ..scene.viewport import moving, posing, snapping, wheeling
from ..scene.viewport.gliding import Glide
from ..scene.viewport.picking import Aim
from .gestures import Gesture, event_ray

CENTER = "CENTER"
TRANSFORM_HINT = "Ctrl: invert snapping   |   Type a number: exact amount   |   Esc or right-click: cancel"


class MoveGesture(Gesture):
    """`handle` is the centre, or the letters of one or two of the game's axes."""

    action = "move"
    hint = TRANSFORM_HINT
    takes_number = True

    def __init__(self, context: bpy.types.Context, handle: str, aim: Aim) -> None:
        self.handle = handle
        self.space = levels.project_of(context.scene).space
        self.move = moving.Move(context, is_free_drag=handle == CENTER)
        self.subject = self.move.lead
        self.dragged: Vec3 = ZERO
        self.before_wheel: Values = {}
        self.wheel_readout = ""
        self.glide: Glide | None = None
        self.turn: posing.Turn | None = None
        """For a prop that is dragged onto a wall."""
        self.angle = 0.0
        axes = moving.handle_axes(context, handle != CENTER and is_local(context))
        if handle == CENTER:
            on_ground = context.window_manager.levelsmith.slide_on_ground
            glides = not on_ground and snapping.snap_of(context.scene).surfaces and not is_side_view(context, aim)
            self.glide = Glide(context, self.move, aim.ray) if glides else None
            self.turn = posing.Turn(context, UP) if self.glide and self.glide.bulk else None
            normal = sliding_normal(aim.ray.direction) if on_ground or glides else aim.forward
            self.slide = Slide.begin(self.move.origin, normal, in_plane=True, ray=aim.ray)
            self.axes = tuple(axis for axis in axes if abs(dot(axis, normal)) < 0.999)
        else:
            self.axes = tuple(axes["XYZ".index(letter)] for letter in handle)
            self.slide = Slide.spanned_by(self.move.origin, self.axes, aim.ray)

    def value(self) -> list[float]:
        return round_lengths(self.space.point_to_game(self.move.lead_position()), self.space.units_per_meter)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        angle = self.angle
        if not feedback.gesture.is_resting:
            step = snapping.step_in_meters(context.scene) if snapping.is_on(context.scene, event) else None
            ray = event_ray(context, event)
            if self.glide and (landed := self.glide.place(ray, snaps=step is not None)):
                self.dragged, angle = landed
            elif self.slide:
                self.dragged, angle = self.slide.offset(ray, step) or self.dragged, 0.0
        offset = self.dragged
        guide = self.axes[0] if len(self.axes) == 1 else None
        if self.typed is not None:
            guide = max(self.axes, key=lambda axis: abs(dot(axis, self.dragged)))
            offset, angle = scaled(guide, self.typed / self.space.units_per_meter), 0.0
        # Sliding along a bound would take a slanted handle off its own line or plane.
        room = self.move.room
        offset = room.clamped(offset) if all(map(is_world_axis, self.axes)) else room.shortened(offset)
        if self.turn and angle != self.angle:
            self.turn.turn(angle)
        if (offset, angle) != (self.move.offset, self.angle):
            self.move.apply(offset)
        self.angle = angle
        readout = f"{axis_readout(self.value())}   {self.wheel_readout}".strip()
        feedback.gesture.drag = feedback.Drag(self.handle, readout, self.move.lead_position(), guide)

    def wheel(self, context: bpy.types.Context, notches: int) -> bool:
        spec = wheeling.field_of(self.subject)
        if self.subject and spec:
            self.before_wheel.setdefault(spec.name, field_access.get_field(self.subject, spec.name))
            self.wheel_readout = wheeling.step(self.subject, spec, notches)
        return spec is not None

    def finish(self, context: bpy.types.Context) -> bool:
        return self.move.has_moved() or bool(self.before_wheel)

    def cancel(self, context: bpy.types.Context) -> None:
        self.move.restore()
        if self.subject and self.before_wheel:
            entities.store_values(self.subject, field_access.kind_of(self.subject), context.scene, self.before_wheel)
            self.subject.update_tag()


def is_side_view(context: bpy.types.Context, aim: Aim) -> bool:
    """An orthographic view along the ground shows no floor to slide over."""
    return not context.region_data.is_perspective and sliding_normal(aim.forward) != UP


def is_local(context: bpy.types.Context) -> bool:
    return bool(context.window_manager.levelsmith.transform_space == "LOCAL")


def axis_readout(numbers: list[float]) -> str:
    return "   ".join(f"{axis} {show(number)}" for axis, number in zip("XYZ", numbers, strict=True))
