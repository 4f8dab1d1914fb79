"""Draws the level's grid: its cells and its bounds."""

from functools import lru_cache

import bpy
import gpu
import numpy as np

from ..core.grid import Cell, Grid
from ..core.space import Space
from ..core.vectors import Vec3, vec3
from ..operators.tools import is_level_tool_active
from ..scene import levels
from .overlay import world_layer
from .shaders import Source, batch_for, compiled
from .shapes import loop
from .sketch import Sketch, blended, line_reach

BOUNDS_COLOR = (0.55, 0.8, 1.0)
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


@world_layer(order=10)
def _draw_grid(context: bpy.types.Context) -> None:
    space, grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
    with blended():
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


@lru_cache(maxsize=4)
def _ground(grid: Grid, space: Space, focus: Cell, reach: int) -> gpu.types.GPUBatch:
    first, last = (grid.clamped(Cell(focus.i + way, focus.j + way)) for way in (-reach, reach))
    corners = _corners(first, Cell(last.i + 1, last.j + 1))
    vertices = {"pos": _on_ground(corners, grid, space), "from_focus": np.subtract(corners, focus)}
    return batch_for(_CELLS, "TRIS", vertices, indices=((0, 1, 2), (0, 2, 3)))


@lru_cache(maxsize=4)
def _outline(grid: Grid, space: Space) -> Sketch:
    sketch = Sketch()
    if grid.size:
        corners = _corners(grid.origin, Cell(grid.origin.i + grid.size[0], grid.origin.j + grid.size[1]))
        sketch.add_lines(loop(_on_ground(corners, grid, space)), (*BOUNDS_COLOR, 0.9))
    return sketch


def _corners(low: Cell, high: Cell) -> list[Cell]:
    return [low, Cell(high.i, low.j), high, Cell(low.i, high.j)]


def _on_ground(corners: list[Cell], grid: Grid, space: Space) -> list[Vec3]:
    height = _ABOVE_GROUND * space.units_per_meter
    return [space.point_to_blender(grid.point_at(i, j, height, space)) for i, j in corners]


def unregister() -> None:
    _ground.cache_clear()
    _outline.cache_clear()
