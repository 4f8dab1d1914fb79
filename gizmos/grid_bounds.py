"""A handle on each side of a bounded grid, which resizes it."""

import itertools

import bpy

from ..core.vectors import UNIT_AXES, scaled
from ..operators.resize_grid import handle_name
from ..operators.tools import LEVEL_TOOL, active_tool
from ..scene import levels
from .grid_overlay import BOUNDS_COLOR
from .handle import HandleGroup, Shape, pointing
from .shapes import ball, lathe

_SIDES = tuple(itertools.product((0, 1), (False, True)))
_KNOB = Shape(lathe([(0, 0.04), (0.1, 0.04), (0, 0.26)]), ball(0.18, 0.12))


class LEVELSMITH_GGT_grid_bounds(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_grid_bounds"
    bl_label = "Grid Bounds"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_tool(context) == LEVEL_TOOL and levels.grid_of(context.scene).size is not None

    def add_handles(self) -> None:
        for axis, far_side in _SIDES:
            knob = self.new_handle(handle_name(axis, far_side), _KNOB, BOUNDS_COLOR)
            properties = knob.target_set_operator("levelsmith.resize_grid")
            properties.axis, properties.far_side = axis, far_side

    def arrange(self, context: bpy.types.Context) -> None:
        space, grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
        for knob, (axis, far_side) in zip(self.gizmos, _SIDES, strict=True):
            outward = scaled(space.axes.to_blender(UNIT_AXES[space.ground_axes[axis]]), 1 if far_side else -1)
            knob.matrix_basis = pointing(space.point_to_blender(grid.side_middle(axis, far_side, space)), outward)


classes = (LEVELSMITH_GGT_grid_bounds,)
