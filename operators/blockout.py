"""Drawing boxes on the grid: blocks, ramps and entities that have a size."""

from dataclasses import dataclass

import bpy
from bpy.props import BoolProperty, FloatVectorProperty, IntProperty, StringProperty
from bpy_extras import view3d_utils

from ..core.errors import LevelError
from ..core.geometry.numbers import show
from ..core.geometry.rays import axis_visibility
from ..core.gestures.blockout import BLOCK, RAMP, Draft, cell_span, rising_turns, step_span
from ..core.gestures.drag_settings import UNBOUNDED, Bounds
from ..core.gestures.dragging import Slide
from ..core.vectors import length, vec3
from ..scene import feedback
from ..scene.feedback import Pixel
from ..scene.objects import selection
from ..scene.solid import blockout
from ..scene.storage import levels
from ..scene.viewport import picking
from .context import select_new
from .field_handles.base import SNAP_HINT, snap_step
from .gestures import Gesture, GestureOperator, mouse_pixel

_INSIDE = 1e-4


@dataclass(frozen=True)
class DraftDrag(feedback.Drag):
    what: str = BLOCK
    draft: Draft | None = None


class DrawGesture(Gesture):
    """First the footprint, while the button is down; then the height, until the next click."""

    action = "draw"

    def __init__(self, context: bpy.types.Context, press: Pixel) -> None:
        options, self.project = context.window_manager.levelsmith_blockout, levels.project_of(context.scene)
        self.what, self.walkable, self.in_cells = options.what, options.walkable, options.snap == "CELL"
        ray = picking.mouse_ray(context, press)
        surface, spot = picking.surface_along(context, ray), picking.spot_along(context, ray, "STEP")
        if surface is None or spot is None:
            raise LevelError("There is no ground under the mouse. Look at the level from above, and drag on it")
        self.units = self.project.space.units_per_meter
        self.tile, self.bounds = levels.grid_of(context.scene).tile / self.units, _grid_bounds(context.scene)
        self.start = self.end = self.bounds.clamped(
            (*surface.point[:2], self.project.space.point_to_blender(spot.point)[2])
        )
        self.corner = self.opposite = self.start
        self.pixel, self.height_pixel, self.turns = press, press, 0
        self.is_raising = False
        self._update_hint()

    @property
    def draft(self) -> Draft:
        if self.what != RAMP:
            return Draft.between(self.corner, self.opposite)
        downward = 2 if self.opposite[2] < self.corner[2] else 0
        return Draft.between(self.corner, self.opposite, rising_turns(self.start, self.end) + self.turns + downward)

    def value(self) -> list[float]:
        """Return the extents along the game's axes."""
        extents = self.project.space.size_to_game(Draft.between(self.corner, self.opposite).size)
        return [round(extent, 4) for extent in extents]

    def begin_height(self) -> None:
        self.is_raising = self.takes_number = True
        self.height_pixel = self.pixel
        self._update_hint()

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        self.pixel, step = mouse_pixel(event), snap_step(context.scene, event)
        step = step and step / self.units
        if self.is_raising:
            height = self.typed / self.units if self.typed else step_span(0, self._height(context), step)[1]
            self.opposite = (self.opposite[0], self.opposite[1], self.corner[2] + height)
        else:
            self._follow_footprint(context, step)
        extents = zip("XYZ", self.value(), strict=True)
        readout = "   ".join(f"{axis} {show(extent)}" for axis, extent in extents if extent)
        guide = picking.UP if self.is_raising else None
        feedback.gesture.drag = DraftDrag("draft", readout, self.opposite, guide, what=self.what, draft=self.draft)

    def finish(self, context: bpy.types.Context) -> bool:
        _build_and_select(context, self.what, self.draft, self.walkable)
        return True

    def cancel(self, context: bpy.types.Context) -> None:
        """Nothing is made until the last click."""

    def _follow_footprint(self, context: bpy.types.Context, step: float | None) -> None:
        if point := picking.mouse_ray(context, self.pixel).meets_plane(self.start, picking.UP):
            self.end = self.bounds.clamped(point)
        (x1, x2), (y1, y2) = (
            cell_span(start, end, self.tile) if step and self.in_cells else step_span(start, end, step)
            for start, end in zip(self.start[:2], self.end[:2], strict=True)
        )
        self.corner, self.opposite = (x1, y1, self.start[2]), (x2, y2, self.start[2])

    def _height(self, context: bpy.types.Context) -> float:
        began, ray = (picking.mouse_ray(context, pixel) for pixel in (self.height_pixel, self.pixel))
        slide = Slide.begin(self.end, picking.UP, in_plane=False, ray=began)
        offset = slide.offset(ray, None) if slide else None
        if offset is not None and axis_visibility(picking.UP, began.direction) == 1:
            return offset[2]
        # From straight above no height shows, so up the screen stands for it.
        low, high = (
            view3d_utils.region_2d_to_location_3d(context.region, context.region_data, (0, y), self.end)
            for y in (0, 100)
        )
        return (self.pixel[1] - self.height_pixel[1]) * length(vec3(high - low)) / 100

    def _update_hint(self) -> None:
        task = "Move or type for the height, and click" if self.is_raising else "Let go to set the footprint"
        self.hint = "   |   ".join((task, *["R: turn the ramp"] * (self.what == RAMP), SNAP_HINT))


class LEVELSMITH_OT_draw_box(GestureOperator):
    """Drag a footprint on the grid, then move the mouse for the height, and click"""

    bl_idname = "levelsmith.draw_box"
    bl_label = "Draw Box"
    bl_options = {"UNDO", "INTERNAL"}
    click_radius = 6

    what: StringProperty(
        name="What", description="BLOCK, RAMP, or a kind that has a size", default=BLOCK, options={"SKIP_SAVE"}
    )
    corner: FloatVectorProperty(name="Corner", description="In Blender's axes", options={"SKIP_SAVE"})
    opposite: FloatVectorProperty(name="Opposite Corner", description="In Blender's axes", options={"SKIP_SAVE"})
    turns: IntProperty(
        name="Turns", description="Quarter turns from a ramp that rises toward +Y", options={"SKIP_SAVE"}
    )
    walkable: BoolProperty(name="Walkable", description="A surface to stand on, not a wall", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context)

    def run(self, context: bpy.types.Context) -> None:
        draft = Draft.between(vec3(self.corner), vec3(self.opposite), self.turns)
        _build_and_select(context, self.what, draft, self.walkable)

    def start_gesture(self, context: bpy.types.Context, press: Pixel) -> Gesture:
        return DrawGesture(context, press)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        gesture = self.gesture
        if isinstance(gesture, DrawGesture):
            ends = (event.type, event.value) in (("LEFTMOUSE", "RELEASE"), ("RET", "PRESS"), ("NUMPAD_ENTER", "PRESS"))
            turns = (event.type, event.value) == ("R", "PRESS")
            if turns or (ends and not gesture.is_raising):
                if turns:
                    gesture.turns += 1
                else:
                    gesture.begin_height()
                self._follow(context, event)
                return {"RUNNING_MODAL"}
        return super().modal(context, event)

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        """Select what is under the mouse, blocks too."""
        ray = picking.mouse_ray(context, self.press)
        marker = picking.next_pick(context, ray)
        obj = marker.selectable if marker else None
        if obj is None:
            hit = context.scene.ray_cast(context.view_layer.depsgraph, ray.origin, ray.direction)[4]
            obj = hit and context.view_layer.objects.get(hit.name)
        selection.select_only(context.view_layer, [obj] if obj and not obj.hide_select else [])
        return True


def _build_and_select(context: bpy.types.Context, what: str, draft: Draft, walkable: bool) -> None:
    obj = blockout.build(context.scene, context.collection, what, draft, walkable)
    select_new(context, [obj])


def _grid_bounds(scene: bpy.types.Scene) -> Bounds:
    """Return the ground that can be drawn on, a hair inside the grid so that its border belongs to the last cell."""
    grid, space = levels.grid_of(scene), levels.project_of(scene).space
    if grid.size is None:
        return UNBOUNDED
    (i, j), (width, depth) = grid.origin, grid.size
    corners = (
        (i + _INSIDE, j + _INSIDE, UNBOUNDED.low[2]),
        (i + width - _INSIDE, j + depth - _INSIDE, UNBOUNDED.high[2]),
    )
    return Bounds.between(*(space.point_to_blender(grid.point_at(*corner, space)) for corner in corners))


classes = (LEVELSMITH_OT_draw_box,)
