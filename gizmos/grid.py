"""Draws the level's grid, with handles on its bounds, and keeps a viewport's focus inside those."""

import itertools
import math
from functools import lru_cache

import bpy
import gpu
import numpy as np

from ..core.cache import UNTIL_UNREGISTER
from ..core.geometry.grid import Cell, Grid, corners_around
from ..core.geometry.space import Space
from ..core.gestures.views import within_grid_box
from ..core.vectors import UNIT_AXES, Vec3, scaled, vec3
from ..operators.context import LEVEL_TOOL, active_tool, is_level_tool_active
from ..operators.field_handles.lengths import handle_name
from ..scene.feedback import viewports
from ..scene.runtime import scheduler
from ..scene.storage import levels
from ..scene.tiles import storeys
from .handle import HandleGroup, Shape, pointing
from .overlay import world_layer
from .shaders import Source, batch_for, compiled
from .shapes import ball, lathe, loop
from .sketch import Sketch, blended, line_reach

_BOUNDS_COLOR = (0.55, 0.8, 1.0)
_ABOVE_GROUND = 0.004
_BOUNDED_REACH, _UNBOUNDED_REACH = 512, 32
"""How many cells from the view's focus the lines have faded out."""

_CELLS = Source(
    "cells",
    attributes=("VEC3 pos", "VEC2 from_focus"),
    passed_on=("VEC2 cell",),
    uniforms=("FLOAT line_reach", "FLOAT cell_reach", "FLOAT opacity"),
    vertex="gl_Position = ModelViewProjectionMatrix * vec4(pos, 1.0); cell = from_focus;",
    fragment="""
        vec2 right = dFdx(cell), up = dFdy(cell);
        vec2 cell_pixels = inversesqrt(max(right * right + up * up, vec2(1e-12)));
        vec2 line = clamp(line_reach - abs(fract(cell + 0.5) - 0.5) * cell_pixels, 0.0, 1.0);
        line *= clamp(cell_pixels / (6.0 * line_reach) - 0.25, 0.0, 1.0);
        float nearness = clamp(4.0 - 4.0 * length(cell) / cell_reach, 0.0, 1.0);
        result = vec4(1.0, 1.0, 1.0, max(line.x, line.y) * nearness * opacity);
    """,
)
"""Paints the lines on one quad, which is quicker than drawing each, and fades them where they would shimmer."""

_SIDES = tuple(itertools.product((0, 1), (False, True)))
_KNOB = Shape(lathe([(0, 0.04), (0.1, 0.04), (0, 0.26)]), ball(0.18, 0.12))


@world_layer(order=10)
def _draw_grid(context: bpy.types.Context) -> None:
    space, grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
    with blended(), gpu.matrix.push_pop():
        gpu.matrix.translate((0, 0, storeys.placing_height(context.scene)))
        if is_level_tool_active(context):
            focus = grid.cell_at(space.point_to_game(vec3(context.region_data.view_location)), space)
            _draw_cells(grid, space, grid.clamped(focus))
        _outline(grid, space).draw(line_width=2.5)


def _draw_cells(grid: Grid, space: Space, focus: Cell) -> None:
    reach, shader = _BOUNDED_REACH if grid.size else _UNBOUNDED_REACH, compiled(_CELLS)
    shader.bind()
    shader.uniform_float("line_reach", line_reach(1))
    shader.uniform_float("cell_reach", reach)
    shader.uniform_float("opacity", 0.13 if grid.size else 0.06)
    _ground(grid, space, focus, reach).draw(shader)


@UNTIL_UNREGISTER.keep
@lru_cache(maxsize=4)
def _ground(grid: Grid, space: Space, focus: Cell, reach: int) -> gpu.types.GPUBatch:
    first, last = (grid.clamped(Cell(focus.i + way, focus.j + way)) for way in (-reach, reach))
    points = grid.outline(first, last, _ABOVE_GROUND * space.units_per_meter, space)
    vertices = {
        "pos": list(map(space.point_to_blender, points)),
        "from_focus": np.subtract(corners_around(first, last), focus),
    }
    return batch_for(_CELLS, "TRIS", vertices, indices=((0, 1, 2), (0, 2, 3)))


@UNTIL_UNREGISTER.keep
@lru_cache(maxsize=4)
def _outline(grid: Grid, space: Space) -> Sketch:
    sketch = Sketch()
    if points := grid.border(_ABOVE_GROUND * space.units_per_meter, space):
        sketch.add_lines(loop(list(map(space.point_to_blender, points))), (*_BOUNDS_COLOR, 0.9))
    return sketch


class LEVELSMITH_GGT_grid_bounds(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_grid_bounds"
    bl_label = "Grid Bounds"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_tool(context) == LEVEL_TOOL and levels.grid_of(context.scene).size is not None

    def setup(self, _context: bpy.types.Context) -> None:
        for axis, far_side in _SIDES:
            knob = self.new_handle(handle_name(axis, far_side), _KNOB, _BOUNDS_COLOR)
            properties = knob.target_set_operator("levelsmith.resize_grid")
            properties.axis, properties.far_side = axis, far_side

    def arrange(self, context: bpy.types.Context) -> None:
        space, grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
        for knob, (axis, far_side) in zip(self.gizmos, _SIDES, strict=True):
            outward = scaled(space.axes.to_blender(UNIT_AXES[space.ground_axes[axis]]), 1 if far_side else -1)
            knob.matrix_basis = pointing(space.point_to_blender(grid.side_middle(axis, far_side, space)), outward)


def _allowed_focus(scene: bpy.types.Scene, view: bpy.types.RegionView3D) -> Vec3 | None:
    """Return where a view's focus has to go, or None if it may stay."""
    if view.view_perspective == "CAMERA" or not levels.is_level(scene):
        return None
    space, focus = levels.project_of(scene).space, vec3(view.view_location)
    inside = space.point_to_blender(within_grid_box(space.point_to_game(focus), levels.grid_of(scene), space))
    is_inside = all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6) for a, b in zip(inside, focus, strict=True))
    return None if is_inside else inside


def _watch_focus() -> None:
    """Blender has no event for a view's change but its redraw."""
    context = bpy.context
    if context.window_manager.levelsmith_view.keep_in_grid and _allowed_focus(context.scene, context.region_data):
        scheduler.soon(_bring_focus_back)


def _bring_focus_back() -> None:
    for window, area in viewports():
        for region in area.regions:
            if region.type == "WINDOW" and (focus := _allowed_focus(window.scene, region.data)):
                region.data.view_location = focus


DRAW_HANDLERS = {"POST_PIXEL": _watch_focus}


classes = (LEVELSMITH_GGT_grid_bounds,)
