"""Many copies at once: scattering, erasing, and rows along a line or a curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import bpy
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ..core.errors import LevelError
from ..core.gestures.placement import FREE, Spot
from ..core.gestures.strokes import dabs
from ..core.vectors import ZERO, Vec3, vec3
from ..scene import feedback
from ..scene.brush import hand, strokes
from ..scene.brush.hand import Brush
from ..scene.brush.things import Copy
from ..scene.feedback import Pixel
from ..scene.objects import selection
from ..scene.viewport import picking
from ..scene.viewport.index import index_for
from ..scene.viewport.surfaces import Surfaces
from .base import OBJECT_MODE, VIEWPORT, ObjectModeOperator
from .gestures import Gesture, GestureOperator, mouse_pixel
from .place import place_copies

_STEADY = 0.4
"""How many metres apart a drawn curve's points are, so that a shaky hand doesn't twist the row."""

RADIUS = {"name": "Radius", "description": "How far the brush reaches", "subtype": "DISTANCE", "min": 0.05, "max": 500}
DENSITY = {"name": "Density", "description": "Copies to the square metre, at most", "min": 0.0001, "max": 1000}
SPACING = {"name": "Spacing", "description": "The least distance to any other entity", "subtype": "DISTANCE", "min": 0}
ROW_SPACING = {
    "name": "Spacing",
    "description": "The distance from one copy to the next. At 0 they are end to end, as for a fence",
    "subtype": "DISTANCE",
    "min": 0,
}


def surfaces_under(context: bpy.types.Context) -> Surfaces:
    """A stroke goes beneath the copies that earlier ones made."""
    return Surfaces(context, without=strokes.copies_of(index_for(context), hand.chosen(context)))


def scatter_brush(context: bpy.types.Context) -> Brush:
    return replace(hand.in_hand(context), random_turn=context.window_manager.levelsmith_brush.scatter_random_turn)


def erase(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> None:
    if objects:
        with context.temp_override(selected_objects=list(objects)):
            bpy.ops.object.delete()


@dataclass(frozen=True)
class StrokeDrag(feedback.Drag):
    """What a stroke will do when it ends."""

    circle: Spot | None = None
    copies: Sequence[Copy] = ()
    erased: Sequence[Vec3] = ()
    path: Sequence[Vec3] = ()


NO_STROKE = StrokeDrag("brush", "", ZERO)


class _Stroke(Gesture):
    """Shows its result as ghosts, and changes the scene when it ends."""

    def __init__(self, context: bpy.types.Context, aim: picking.Aim, snap: str) -> None:
        self.options, self.surfaces, self.snap = context.window_manager.levelsmith_brush, surfaces_under(context), snap
        self.path: list[Vec3] = []
        self.drag = NO_STROKE
        self.reach(context, aim.pixel)

    def extend(self, point: Vec3) -> StrokeDrag:
        """Take in the point under the mouse."""
        raise NotImplementedError

    def reach(self, context: bpy.types.Context, pixel: Pixel) -> None:
        if spot := self.surfaces.spot_along(picking.mouse_ray(context, pixel), self.snap):
            point = self.surfaces.space.point_to_blender(spot.point)
            self.drag = feedback.gesture.drag = replace(self.extend(point), circle=spot)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        self.reach(context, mouse_pixel(event))

    def finish(self, context: bpy.types.Context) -> bool:
        copies = self.drag.copies
        place_copies(context, copies)
        if copies:  # Their boxes would hide the result.
            selection.select_only(context.view_layer, [])
        return bool(copies)

    def dabs_to(self, point: Vec3) -> list[Vec3]:
        last, self.path = self.path, [point]
        return dabs(last[0], point, self.options.radius) if last else [point]


class ScatterGesture(_Stroke):
    def __init__(self, context: bpy.types.Context, aim: picking.Aim) -> None:
        options, brush = context.window_manager.levelsmith_brush, scatter_brush(context)
        self.scatter = strokes.Scatter(surfaces_under(context), brush, options.radius, options.density, options.spacing)
        super().__init__(context, aim, FREE)

    def extend(self, point: Vec3) -> StrokeDrag:
        self.scatter.paint(self.dabs_to(point))
        return StrokeDrag("brush", f"+{len(self.scatter.copies)}", point, copies=self.scatter.copies)


class EraseGesture(_Stroke):
    def __init__(self, context: bpy.types.Context, aim: picking.Aim) -> None:
        radius = context.window_manager.levelsmith_brush.radius
        self.eraser = strokes.Eraser(index_for(context), hand.chosen(context), radius)
        super().__init__(context, aim, FREE)

    def extend(self, point: Vec3) -> StrokeDrag:
        self.eraser.paint(self.dabs_to(point))
        erased = list(map(vec3, self.eraser.points[self.eraser.is_erased].tolist()))
        return StrokeDrag("brush", f"-{len(erased)}", point, erased=erased)

    def finish(self, context: bpy.types.Context) -> bool:
        erase(context, erased := self.eraser.erased)
        return bool(erased)


class RowGesture(_Stroke):
    def __init__(self, context: bpy.types.Context, aim: picking.Aim, is_curve: bool) -> None:
        self.brush, self.is_curve = hand.in_hand(context), is_curve
        super().__init__(context, aim, self.brush.snap)
        self.snap = FREE if is_curve else self.snap

    def extend(self, point: Vec3) -> StrokeDrag:
        if not self.path or (self.is_curve and math.dist(self.path[-1], point) >= 2 * _STEADY):
            self.path.append(point)
        is_near = len(self.path) > 1 and math.dist(self.path[-1], point) < _STEADY
        path = [*(self.path[:-1] if is_near else self.path), point]
        copies = strokes.row(self.surfaces, self.brush, path, self.options.row_spacing)
        return StrokeDrag("brush", f"+{len(copies)}", point, copies=copies, path=path)


class LEVELSMITH_OT_brush_stroke(GestureOperator):
    """Drag to scatter copies, or to run a row of them"""

    bl_idname = "levelsmith.brush_stroke"
    bl_label = "Brush Stroke"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, VIEWPORT]

    erase: BoolProperty(name="Erase", description="Remove copies of what the brush holds", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        mode = context.window_manager.levelsmith_brush.mode
        if mode == "SINGLE" or (self.erase and mode != "SCATTER"):
            return {"PASS_THROUGH"}
        return super().invoke(context, event)

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        mode = context.window_manager.levelsmith_brush.mode
        if mode == "SCATTER":
            return (EraseGesture if self.erase else ScatterGesture)(context, self.aim)
        return RowGesture(context, self.aim, is_curve=mode == "CURVE")

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        return self.start_gesture(context).finish(context)


class _PathOperator(ObjectModeOperator):
    """An option that isn't given is the brush's."""

    bl_options = {"REGISTER", "UNDO"}

    start: FloatVectorProperty(name="Start", description="In Blender's axes", subtype="XYZ", options={"SKIP_SAVE"})
    end: FloatVectorProperty(name="End", description="In Blender's axes", subtype="XYZ", options={"SKIP_SAVE"})
    curve: StringProperty(name="Curve", description="The name of a curve to follow instead", options={"SKIP_SAVE"})
    seed: IntProperty(name="Seed", description="The same seed gives the same result", options={"SKIP_SAVE"})

    def paths(self, context: bpy.types.Context) -> list[list[Vec3]]:
        context.view_layer.update()
        if self.properties.is_property_set("start") and not self.curve:
            path = [vec3(self.start), vec3(self.given("end", self.start))]
            if not all(math.isfinite(part) for point in path for part in point):
                raise LevelError(f"A stroke can't go from {path[0]} to {path[1]}")
            return [path]
        curve = context.scene.objects.get(self.curve) if self.curve else context.active_object
        if curve is None:
            raise LevelError(f'There is no object "{self.curve}"' if self.curve else "Select a curve to follow")
        self.curve = curve.name
        return strokes.paths_of(curve, context.scene)


class LEVELSMITH_OT_scatter(_PathOperator):
    """Scatter what the Place tool holds along the active curve"""

    bl_idname = "levelsmith.scatter"
    bl_label = "Scatter Along Curve"

    radius: FloatProperty(**RADIUS, options={"SKIP_SAVE"})
    density: FloatProperty(**DENSITY, options={"SKIP_SAVE"})
    spacing: FloatProperty(**SPACING, options={"SKIP_SAVE"})
    erase: BoolProperty(name="Erase", description="Remove copies of what the brush holds", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        options = context.window_manager.levelsmith_brush
        self.fill_in(seed=options.seed, radius=options.radius, density=options.density, spacing=options.spacing)
        legs = [leg for path in self.paths(context) for leg in pairwise([path[0], *path])]
        centers = [center for leg in legs for center in dabs(*leg, self.radius)]
        if self.erase:
            eraser = strokes.Eraser(index_for(context), hand.chosen(context), self.radius)
            eraser.paint(centers)
            erase(context, eraser.erased)
            return
        brush = replace(scatter_brush(context), seed=self.seed)
        scatter = strokes.Scatter(surfaces_under(context), brush, self.radius, self.density, self.spacing)
        scatter.paint(centers)
        place_copies(context, scatter.copies)


class LEVELSMITH_OT_place_row(_PathOperator):
    """Line up copies of what the Place tool holds along the active curve"""

    bl_idname = "levelsmith.place_row"
    bl_label = "Row Along Curve"

    spacing: FloatProperty(**ROW_SPACING, options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        options = context.window_manager.levelsmith_brush
        self.fill_in(seed=options.seed, spacing=options.row_spacing)
        paths, brush = self.paths(context), replace(hand.in_hand(context), seed=self.seed)
        surfaces = surfaces_under(context)
        place_copies(context, [copy for path in paths for copy in strokes.row(surfaces, brush, path, self.spacing)])


classes = (LEVELSMITH_OT_brush_stroke, LEVELSMITH_OT_scatter, LEVELSMITH_OT_place_row)
