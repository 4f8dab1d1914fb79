"""Dragging, inserting and removing the points of a field."""

import bpy
from bpy.props import BoolProperty, FloatVectorProperty

from ...core.errors import LevelError
from ...core.geometry.numbers import are_numbers
from ...core.geometry.rays import Ray
from ...core.gestures.dragging import Slide, nearest_axis, sliding_normal
from ...core.model.fields import Field
from ...core.values import as_vec3
from ...core.vectors import UP, ZERO, add
from ...scene import feedback
from ...scene.field_handles.subject import Subject
from ...scene.viewport import picking
from ...scene.viewport.markers import POINT_ROLES
from ...scene.viewport.snapping import holds_ctrl
from ..gestures import Gesture, event_ray
from ..move_gesture import axis_readout
from .base import SNAP_HINT, HandleOperator, snap_step


class PointGesture(Gesture):
    """Works in the axes that the field is measured in, so that it is the stored numbers that snap."""

    hint = f"Shift: up and down   |   {SNAP_HINT}"
    action = "point"

    def __init__(self, entity: Subject, spec: Field, index: int, insert: bool, handle: str, press: Ray) -> None:
        self.entity, self.spec, self.index, self.insert, self.handle = entity, spec, index, insert, handle
        self.subject = entity.obj
        item = _new_item(entity, spec, index) if insert else entity.item(spec, index)
        self.start = self.item = list(as_vec3(item))
        self.up = entity.ray_in_frame(spec, Ray(ZERO, UP)).direction
        self.ray = entity.ray_in_frame(spec, press)
        self._take_hold(upright=False)

    def value(self) -> list[float]:
        return list(self.item)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        entity, spec = self.entity, self.spec
        if event.shift != self.upright:
            self._take_hold(event.shift)
        self.ray = entity.ray_in_frame(spec, event_ray(context, event))
        step = snap_step(context.scene, event)
        step = step and step / entity.project.space.units_per_meter
        if self.slide and (offset := self.slide.offset(self.ray, step)):
            self.item = entity.item_at(spec, add(self.slide.origin, offset))
        entity.store_item(spec, self.index, self.item, self.insert)
        anchor = entity.to_world(spec, entity.point_in_frame(spec, self.item))
        guide = UP if self.upright else None
        feedback.gesture.drag = feedback.Drag(self.handle, f"{spec.label}   {axis_readout(self.item)}", anchor, guide)

    def finish(self, context: bpy.types.Context) -> bool:
        return self.insert or self.item != self.start

    def cancel(self, context: bpy.types.Context) -> None:
        self.entity.restore(self.spec)

    def _take_hold(self, upright: bool) -> None:
        """Go on from where the point and the mouse are now."""
        direction = nearest_axis(self.up) if upright else sliding_normal(self.ray.direction, self.up)
        origin = self.entity.point_in_frame(self.spec, self.item)
        self.upright, self.slide = upright, Slide.begin(origin, direction, in_plane=not upright, ray=self.ray)


class LEVELSMITH_OT_drag_point(HandleOperator):
    """Drag to move the point, with Shift up and down. Ctrl+click removes a point of a list"""

    bl_idname = "levelsmith.drag_point"
    bl_label = "Edit Point"

    insert: BoolProperty(name="Insert", description="Add a point before the index", options={"SKIP_SAVE"})
    point: FloatVectorProperty(name="Point", description="As in the level file", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Click or drag to add a point here" if properties.insert else ""

    def run(self, context: bpy.types.Context) -> None:
        subject, spec = self.subject_and_field(context)
        if spec.role not in POINT_ROLES or (self.insert and not spec.is_list) or not are_numbers(self.point[:], 3):
            raise LevelError(f'"{spec.name}" has no place for the point {self.point[:]}')
        if not self.insert:
            subject.item(spec, self.index)
        subject.store_item(spec, self.index, [subject.tidy(part, spec) for part in self.point], self.insert)

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        subject, spec = self.subject_and_field(context)
        return PointGesture(subject, spec, self.index, self.insert, self.handle, picking.mouse_ray(context, self.press))

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        subject, spec = self.subject_and_field(context)
        if self.insert:
            subject.store_item(spec, self.index, _new_item(subject, spec, self.index), insert=True)
        elif holds_ctrl(event) and spec.is_list:
            subject.remove_item(spec, self.index)
        else:
            return False
        return True


def _new_item(subject: Subject, spec: Field, index: int) -> list[float]:
    return subject.item_at(spec, subject.new_point_in_frame(spec, index))


classes = (LEVELSMITH_OT_drag_point,)
