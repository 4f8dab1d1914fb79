"""Dragging a face of a box, the ring of a radius, or a side of the grid."""

import math

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty

from ...core.errors import LevelError
from ...core.geometry.numbers import show
from ...core.gestures.dragging import Slide, sliding_normal
from ...core.gestures.handles import dragged_length
from ...core.model.fields import Field
from ...core.values import as_number
from ...core.vectors import UP, ZERO, Vec3, add, cross, dot, length, normalized, scaled, vec3
from ...scene import feedback
from ...scene.feedback import Pixel
from ...scene.field_handles.resizing import Resize
from ...scene.field_handles.subject import Subject
from ...scene.migration.preparing import prepare
from ...scene.storage import levels
from ...scene.viewport import picking
from ..base import Need
from ..gestures import Gesture, GestureOperator, event_ray, mouse_pixel
from .base import SNAP_HINT, HandleOperator, snap_step


class FaceGesture(Gesture):
    hint = f"Type a size   |   {SNAP_HINT}"
    takes_number = True
    action = "resize"

    def __init__(self, resize: Resize, handle: str, anchor: Vec3, slide: Slide | None) -> None:
        self.resize, self.handle, self.anchor, self.slide = resize, handle, anchor, slide
        self.subject = resize.subject.obj

    def value(self) -> float:
        return round(self.resize.size, 4)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        resize = self.resize
        ray = event_ray(context, event)
        if self.typed is not None:
            resize.apply(self.typed)
        elif self.slide and (offset := self.slide.offset(ray, None)):
            travel = dot(offset, resize.outward) / resize.meters_per_unit
            resize.apply(dragged_length(resize.start, travel, snap_step(context.scene, event), resize.least))
        anchor = add(self.anchor, scaled(resize.outward, (resize.size - resize.start) * resize.meters_per_unit))
        label = f"{resize.spec.label if resize.spec else 'Size'} {'XYZ'[resize.game_axis]}"
        readout = f"{'Diameter' if resize.is_diameter else label} {show(resize.size)}"
        feedback.gesture.drag = feedback.Drag(self.handle, readout, anchor, resize.outward)

    def finish(self, context: bpy.types.Context) -> bool:
        return self.value() != round(self.resize.start, 4)

    def cancel(self, context: bpy.types.Context) -> None:
        self.resize.restore()


class RadiusGesture(Gesture):
    hint = f"Type a radius   |   {SNAP_HINT}"
    takes_number = True
    action = "radius"

    def __init__(self, entity: Subject, spec: Field, index: int, handle: str, slide: Slide | None) -> None:
        self.entity, self.spec, self.index, self.handle, self.slide = entity, spec, index, handle, slide
        self.subject = entity.obj
        self.start = self.radius = as_number(entity.item(spec, index))
        self.toward = slide.grab if slide else ZERO

    def value(self) -> float:
        return float(self.radius)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        entity, units = self.entity, self.entity.project.space.units_per_meter
        ray = entity.ray_in_frame(self.spec, event_ray(context, event))
        radius = self.radius
        if self.typed is not None:
            radius = max(self.typed, 0)
        elif self.slide and (offset := self.slide.offset(ray, None)) is not None:
            self.toward = add(self.slide.grab, offset)
            travel = (length(self.toward) - length(self.slide.grab)) * units
            radius = dragged_length(self.start, travel, snap_step(context.scene, event), 0)
        self.radius = entity.tidy(radius, self.spec)
        entity.store_item(self.spec, self.index, self.radius)
        anchor = entity.to_world(self.spec, scaled(normalized(self.toward), self.radius / units))
        feedback.gesture.drag = feedback.Drag(self.handle, f"{self.spec.label} {show(self.radius)}", anchor)

    def finish(self, context: bpy.types.Context) -> bool:
        return bool(self.radius != self.start)

    def cancel(self, context: bpy.types.Context) -> None:
        self.entity.restore(self.spec)


class LEVELSMITH_OT_drag_face(HandleOperator):
    """Drag to move this side. The opposite one stays where it is, except on a round shape"""

    bl_idname = "levelsmith.drag_face"
    bl_label = "Resize Box"

    axis: IntProperty(name="Axis", description="The object's own X, Y or Z in Blender", min=0, max=2)
    far_side: BoolProperty(name="Far Side", description="The face on the positive side of the axis")
    size: FloatProperty(name="Size", description="The new size along the axis, in game units", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        Resize(self.subject(context), self.axis, self.far_side).apply(self.size)

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        resize, anchor = Resize(self.subject(context), self.axis, self.far_side), vec3(self.anchor)
        slide = Slide.begin(anchor, resize.outward, in_plane=False, ray=picking.mouse_ray(context, self.press))
        return FaceGesture(resize, self.handle, anchor, slide)


class LEVELSMITH_OT_drag_radius(HandleOperator):
    """Drag to change the radius"""

    bl_idname = "levelsmith.drag_radius"
    bl_label = "Change Radius"

    radius: FloatProperty(name="Radius", description="In game units", min=0, options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        subject, spec = self.subject_and_field(context)
        if not (spec.handle and math.isfinite(self.radius)):
            raise LevelError(f'"{spec.name}" can\'t be given a radius of {self.radius}')
        subject.item(spec, self.index)
        subject.store_item(spec, self.index, subject.tidy(self.radius, spec))

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        subject, spec = self.subject_and_field(context)
        ray = subject.ray_in_frame(spec, picking.mouse_ray(context, self.press))
        if sliding_normal(ray.direction) == UP:
            slide = Slide.begin(ZERO, UP, in_plane=True, ray=ray)
        else:  # Seen edge-on, the ring is a line.
            slide = Slide.begin(ZERO, normalized(cross(UP, ray.direction)), in_plane=False, ray=ray)
        return RadiusGesture(subject, spec, self.index, self.handle, slide)


def handle_name(axis: int, far_side: bool) -> str:
    return f"grid {axis} {far_side}"


class SideGesture(Gesture):
    def __init__(self, context: bpy.types.Context, axis: int, far_side: bool, press: Pixel) -> None:
        self.axis, self.far_side = axis, far_side
        self.space = prepare(context.scene).space
        self.start = self.grid = levels.grid_of(context.scene)
        self.grab = self._cells_under(context, press)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        under = self._cells_under(context, mouse_pixel(event))
        if under is not None and self.grab is not None:
            self.grid = self.start.with_side_moved(self.axis, self.far_side, round(under - self.grab))
            levels.set_grid(context.scene, self.grid)
        anchor = self.space.point_to_blender(self.grid.side_middle(self.axis, self.far_side, self.space))
        readout = " by ".join(map(str, self.grid.size or ())) + " cells"
        feedback.gesture.drag = feedback.Drag(handle_name(self.axis, self.far_side), readout, anchor)

    def finish(self, context: bpy.types.Context) -> bool:
        return self.grid != self.start

    def cancel(self, context: bpy.types.Context) -> None:
        levels.set_grid(context.scene, self.start)

    def _cells_under(self, context: bpy.types.Context, pixel: Pixel) -> float | None:
        point = picking.mouse_ray(context, pixel).meets_plane(ZERO, UP)
        return point and self.space.point_to_game(point)[self.space.ground_axes[self.axis]] / self.start.tile


class LEVELSMITH_OT_resize_grid(GestureOperator):
    """Drag to move this side of the level's bounds"""

    bl_idname = "levelsmith.resize_grid"
    bl_label = "Resize Grid"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [Need(lambda context: levels.grid_of(context.scene).size, "The level's grid is unbounded")]

    axis: IntProperty(name="Axis", description="The game's first or second ground axis", min=0, max=1)
    far_side: BoolProperty(name="Far Side", description="The side with the higher cell numbers")
    cells: IntProperty(name="Cells", description="How far to move the side along the axis", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        prepare(context.scene)
        grid = levels.grid_of(context.scene)
        levels.set_grid(context.scene, grid.with_side_moved(self.axis, self.far_side, self.cells))

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        return SideGesture(context, self.axis, self.far_side, self.press)


classes = (LEVELSMITH_OT_drag_face, LEVELSMITH_OT_drag_radius, LEVELSMITH_OT_resize_grid)
