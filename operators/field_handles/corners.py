"""Dragging, adding and removing the corners of a polygon."""

import bpy
from bpy.props import BoolProperty, FloatVectorProperty
from mathutils import Vector

from ...core.errors import LevelError
from ...core.geometry.grid import snapped
from ...core.geometry.numbers import are_numbers, round_lengths
from ...core.geometry.rays import Ray
from ...core.gestures.dragging import Slide
from ...core.model.shape_fields import outline_to_blender
from ...core.vectors import add, vec3
from ...scene import feedback
from ...scene.field_handles.corners import Corners
from ...scene.viewport import picking
from ...scene.viewport.snapping import holds_ctrl
from ..gestures import Gesture, event_ray
from ..move_gesture import axis_readout
from .base import SNAP_HINT, HandleOperator, snap_step


class CornerGesture(Gesture):
    """It snaps in the world, so that a corner meets walls and tiles wherever the polygon's middle is."""

    hint = SNAP_HINT
    action = "corner"

    def __init__(self, corners: Corners, index: int, insert: bool, handle: str, press: Ray) -> None:
        self.corners, self.index, self.insert, self.handle = corners, index, insert, handle
        self.subject, self.space = corners.subject.obj, corners.subject.project.space
        self.start = self.point = corners.start_of(index, insert)
        normal = vec3(Vector(corners.subject.matrix.inverted().row[2][:3]).normalized())
        self.slide = Slide.begin(corners.to_world(self.start), normal, in_plane=True, ray=press)

    def value(self) -> list[float]:
        """Return the corner's place in the game's world."""
        return round_lengths(self.space.point_to_game(self.corners.to_world(self.point)), self.space.units_per_meter)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        ray, step = event_ray(context, event), snap_step(context.scene, event)
        refusal = ""
        if self.slide and (offset := self.slide.offset(ray, None)) is not None:
            wanted = add(self.slide.origin, offset)
            if step:
                wanted = vec3(snapped(part, step / self.space.units_per_meter) for part in wanted)
            point = self.corners.to_local(wanted)
            try:
                self.corners.put(self.index, point, self.insert)
                self.point = point
            except LevelError as error:  # The corner waits where it last could be.
                refusal = str(error)
        readout = refusal or f"Corner   {axis_readout(self.value())}"
        feedback.gesture.drag = feedback.Drag(self.handle, readout, self.corners.to_world(self.point))

    def finish(self, context: bpy.types.Context) -> bool:
        changed = self.insert or (Vector(self.point) - Vector(self.start)).length > 1e-5
        if changed:
            self.corners.put(self.index, self.point, self.insert)
        return changed

    def cancel(self, context: bpy.types.Context) -> None:
        self.corners.restore()


class LEVELSMITH_OT_drag_corner(HandleOperator):
    """Drag to move the corner. Ctrl+click removes it"""

    bl_idname = "levelsmith.drag_corner"
    bl_label = "Edit Corner"

    insert: BoolProperty(name="Insert", description="Add a corner before the index", options={"SKIP_SAVE"})
    remove: BoolProperty(name="Remove", description="Remove the corner", options={"SKIP_SAVE"})
    point: FloatVectorProperty(name="Point", description="As in the outline", size=2, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Click or drag to add a corner here" if properties.insert else ""

    def run(self, context: bpy.types.Context) -> None:
        corners = Corners(self.subject(context))
        if self.remove:
            corners.remove(self.index)
            return
        if not are_numbers(self.point[:], 2):
            raise LevelError(f"A corner can't be at {self.point[:]}")
        (point,) = outline_to_blender((self.point[:],), corners.subject.project.space, corners.subject.kind.aimed)
        corners.put(self.index, point, self.insert)

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        ray = picking.mouse_ray(context, self.press)
        return CornerGesture(Corners(self.subject(context)), self.index, self.insert, self.handle, ray)

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        corners = Corners(self.subject(context))
        if self.insert:
            corners.put(self.index, corners.start_of(self.index, insert=True), insert=True)
        elif holds_ctrl(event):
            corners.remove(self.index)
        return bool(self.insert or holds_ctrl(event))


classes = (LEVELSMITH_OT_drag_corner,)
