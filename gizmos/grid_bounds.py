"""The level's grid: its cells, its bounds, and a handle on each side to resize them."""

import itertools
from functools import lru_cache

import bpy
from mathutils import Matrix, Vector

from ..core.grid import Cell, Grid
from ..core.space import Space
from ..core.vectors import UNIT_AXES, vec3
from ..operators.resize_grid import handle_name
from ..operators.tools import LEVEL_TOOL, active_tool, is_level_tool_active
from ..scene import levels
from .handle import HandleGroup, Shape
from .overlay import world_layer
from .shapes import ball, lathe
from .sketch import WHITE, Sketch, blended, loop

_BOUNDS_COLOR = (0.55, 0.8, 1.0)
_SIDES = tuple(itertools.product((0, 1), (False, True)))
_KNOB = Shape(lathe([(0, 0.04), (0.1, 0.04), (0, 0.26)]), ball(0.18, 0.12))
_ABOVE_GROUND = 0.004
_MOST_LINES = 128
"""On a larger or unbounded grid, lines are drawn this many cells across, round the view's focus."""


@world_layer(order=10)
def _draw_grid(context: bpy.types.Context) -> None:
    space, grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
    with blended():
        if is_level_tool_active(context):
            focus = grid.clamped(grid.cell_at(space.point_to_game(vec3(context.region_data.view_location)), space))
            _cell_lines(grid, space, Cell(focus.i // 16 * 16, focus.j // 16 * 16)).draw(line_width=1)
        _outline(grid, space).draw(line_width=2.5)


@lru_cache(maxsize=4)
def _cell_lines(grid: Grid, space: Space, around: Cell) -> Sketch:
    reach = _MOST_LINES // 2 if grid.size else 32
    first = grid.clamped(Cell(around.i - reach, around.j - reach))
    last = grid.clamped(Cell(around.i + reach, around.j + reach))
    ends = [(i, j) for i in range(first.i, last.i + 2) for j in (first.j, last.j + 1)]
    ends += [(i, j) for j in range(first.j, last.j + 2) for i in (first.i, last.i + 1)]
    sketch = Sketch()
    sketch.add_lines(_on_ground(ends, grid, space), (*WHITE, 0.13 if grid.size else 0.06))
    return sketch


@lru_cache(maxsize=4)
def _outline(grid: Grid, space: Space) -> Sketch:
    sketch = Sketch()
    if grid.size:
        (i, j), (width, depth) = grid.origin, grid.size
        corners = [(i, j), (i + width, j), (i + width, j + depth), (i, j + depth)]
        sketch.add_lines(loop(_on_ground(corners, grid, space)), (*_BOUNDS_COLOR, 0.9))
    return sketch


def _on_ground(corners: list[tuple[int, int]], grid: Grid, space: Space) -> list[tuple[float, float, float]]:
    height = _ABOVE_GROUND * space.units_per_meter
    return [space.point_to_blender(grid.point_at(i, j, height, space)) for i, j in corners]


class LEVELSMITH_GGT_grid_bounds(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_grid_bounds"
    bl_label = "Grid Bounds"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_tool(context) == LEVEL_TOOL and levels.grid_of(context.scene).size is not None

    def add_handles(self) -> None:
        for axis, far_side in _SIDES:
            knob = self.new_handle(handle_name(axis, far_side), _KNOB, _BOUNDS_COLOR)
            properties = knob.target_set_operator("levelsmith.resize_grid")
            properties.axis, properties.far_side = axis, far_side

    def arrange(self, context: bpy.types.Context) -> None:
        space, grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
        for knob, (axis, far_side) in zip(self.gizmos, _SIDES, strict=True):
            outward = Vector(space.axes.to_blender(UNIT_AXES[space.ground_axes[axis]])) * (1 if far_side else -1)
            middle = space.point_to_blender(grid.side_middle(axis, far_side, space))
            knob.matrix_basis = Matrix.LocRotScale(middle, outward.to_track_quat("Z"), None)


classes = (LEVELSMITH_GGT_grid_bounds,)


def unregister() -> None:
    _cell_lines.cache_clear()
    _outline.cache_clear()
