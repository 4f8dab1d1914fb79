"""Dragging a side of the level's grid bounds."""

import bpy
from bpy.props import BoolProperty, IntProperty

from ..core.vectors import ZERO
from ..scene import feedback, levels
from ..scene.feedback import Pixel
from ..scene.preparing import prepare
from ..scene.viewport import picking
from .gestures import Gesture, GestureOperator, mouse_pixel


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
        point = picking.mouse_ray(context, pixel).meets_plane(ZERO, picking.UP)
        return point and self.space.point_to_game(point)[self.space.ground_axes[self.axis]] / self.start.tile


class LEVELSMITH_OT_resize_grid(GestureOperator):
    """Drag to move this side of the level's bounds"""

    bl_idname = "levelsmith.resize_grid"
    bl_label = "Resize Grid"
    bl_options = {"UNDO", "INTERNAL"}

    axis: IntProperty(name="Axis", description="The game's first or second ground axis", min=0, max=1)
    far_side: BoolProperty(name="Far Side", description="The side with the higher cell numbers")
    cells: IntProperty(name="Cells", description="How far to move the side along the axis", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.requires(levels.grid_of(context.scene).size, "The level's grid is unbounded")

    def run(self, context: bpy.types.Context) -> None:
        prepare(context.scene)
        grid = levels.grid_of(context.scene)
        levels.set_grid(context.scene, grid.with_side_moved(self.axis, self.far_side, self.cells))

    def start_gesture(self, context: bpy.types.Context, press: Pixel) -> Gesture:
        return SideGesture(context, self.axis, self.far_side, press)


classes = (LEVELSMITH_OT_resize_grid,)
