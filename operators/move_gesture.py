"""The drag that moves the selection, whether it is held by a handle or by an entity's body."""

import bpy

from ..core.dragging import Slide, sliding_normal
from ..core.numbers import round_lengths, show
from ..core.vectors import UNIT_AXES, ZERO, Vec3
from ..scene import feedback, levels, moving, picking
from ..scene.feedback import Pixel
from .gestures import Gesture, mouse_pixel

CENTER = "CENTER"


class MoveGesture(Gesture):
    hint = "Ctrl: invert snapping   |   Esc or right-click: cancel"

    def __init__(self, context: bpy.types.Context, handle: str, press: Pixel) -> None:
        self.handle = handle
        self.project = levels.project_of(context.scene)
        self.move = moving.Move(context)
        self.offset: Vec3 = ZERO
        ray = picking.mouse_ray(context, press)
        if handle == CENTER:
            self.slide = Slide.begin(self.move.origin, sliding_normal(ray.direction), in_plane=True, ray=ray)
        else:
            axis = self.project.space.axes.to_blender(UNIT_AXES["XYZ".index(handle)])
            self.slide = Slide.begin(self.move.origin, axis, in_plane=False, ray=ray)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        if self.slide is None:
            return
        snap, space = self.project.snap, self.project.space
        step = snap.move / space.units_per_meter if snap.always != event.ctrl else None
        offset = self.slide.offset(picking.mouse_ray(context, mouse_pixel(event)), step)
        if offset is not None and offset != self.offset:
            self.offset = offset
            self.move.apply(offset)
        position = self.move.lead_position()
        numbers = round_lengths(space.point_to_game(position), space.units_per_meter)
        readout = "   ".join(f"{axis} {show(number)}" for axis, number in zip("XYZ", numbers, strict=True))
        guide = None if self.slide.in_plane else self.slide.direction
        feedback.gesture.drag = feedback.Drag(self.handle, readout, position, guide)

    def finish(self, context: bpy.types.Context) -> bool:
        return self.move.lead_position() != self.move.origin

    def cancel(self, context: bpy.types.Context) -> None:
        self.move.restore()
