"""Drawing on the grid: blocks, ramps and entities that have a size."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, IntProperty, StringProperty

from ..core.errors import LevelError
from ..core.geometry.numbers import are_numbers
from ..core.geometry.outlines import Point
from ..core.geometry.shapes import BOX, POLYGON
from ..core.gestures.blockout import BLOCK, Draft
from ..core.model.shape_fields import FEWEST_CORNERS
from ..core.vectors import vec3
from ..scene.objects import selection
from ..scene.solid import blockout
from ..scene.storage import levels
from ..scene.viewport import picking
from .base import OBJECT_MODE
from .draw_gestures import DrawGesture, PolygonGesture, RoundGesture, build_and_select
from .gestures import Gesture, GestureOperator
from .shapes import SHAPE_ITEMS


class LEVELSMITH_OT_draw_box(GestureOperator):
    """Drag a footprint on the grid, then move the mouse for the height, and click"""

    bl_idname = "levelsmith.draw_box"
    bl_label = "Draw Box"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE]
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
    shape: EnumProperty(name="Shape", items=SHAPE_ITEMS, options={"SKIP_SAVE"})
    outline: StringProperty(
        name="Outline",
        description='The corners of a polygon in Blender\'s X and Y, such as "0,0 4,0 4,2"',
        options={"SKIP_SAVE"},
    )

    def run(self, context: bpy.types.Context) -> None:
        draft = Draft.between(vec3(self.corner), vec3(self.opposite), self.turns)
        if self.shape == POLYGON:
            draft = Draft.polygon(_corners_in(self.outline), self.corner[2], self.opposite[2])
        elif self.shape != BOX:
            draft = draft.filled_with(self.shape)
        build_and_select(context, self.what, draft, self.walkable)

    def start_gesture(self, context: bpy.types.Context) -> Gesture:
        shape = chosen_shape(context)
        if shape == POLYGON:
            return PolygonGesture(context, self.press)
        return DrawGesture(context, self.press) if shape == BOX else RoundGesture(context, self.press, shape)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.gesture is None and chosen_shape(context) == POLYGON:  # Its first corner is a click, not a drag.
            with self.reporting_errors():
                self._offer(context, lambda _gesture: True)
                self._follow(context, event)
            if self.gesture is None:
                return {"CANCELLED"}
        if isinstance(self.gesture, DrawGesture) and self.gesture.take(event):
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


def chosen_shape(context: bpy.types.Context) -> str:
    """Return the tool's shape, or a box if what it draws can't have that."""
    options = context.window_manager.levelsmith_blockout
    return (
        options.shape if options.shape in blockout.shapes_for(options.what, levels.project_of(context.scene)) else BOX
    )


def _corners_in(text: str) -> list[Point]:
    try:
        corners = [[float(part) for part in pair.split(",")] for pair in text.split()]
    except ValueError:
        corners = []
    if len(corners) < FEWEST_CORNERS or not all(are_numbers(corner, 2) for corner in corners):
        raise LevelError(f'"{text}" is not an outline. Give three or more corners, such as "0,0 4,0 4,2"')
    return [(x, y) for x, y in corners]


classes = (LEVELSMITH_OT_draw_box,)
