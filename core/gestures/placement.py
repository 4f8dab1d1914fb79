"""Where a click of the Place tool puts an entity. Points are the game's."""

import math
from dataclasses import dataclass

from ..geometry.grid import Cell, Grid, snapped
from ..geometry.space import Space
from ..vectors import ZERO, Vec3, with_component


@dataclass(frozen=True)
class Spot:
    point: Vec3
    """On the ground or surface; an entity stands on it."""
    cell: Cell
    heading: float = 0.0
    """Radians about Blender's Z axis."""


def find_spot(point: Vec3, mode: str, grid: Grid, step: float, space: Space) -> Spot:
    """Snap a point to a cell's "CENTER", its "EDGE" or the move "STEP", at its own height and within bounds."""
    cell = grid.clamped(grid.cell_at(point, space))
    height = point[space.up_axis]
    if mode == "CENTER":
        return Spot(grid.center(cell, height, space), cell)
    if mode == "EDGE":
        return _on_nearest_edge(point, cell, grid, space)
    low = grid.point_at(cell.i, cell.j, height, space)
    for axis in space.ground_axes:
        inside = min(max(point[axis], low[axis]), low[axis] + grid.tile)
        point = with_component(point, axis, snapped(inside, step))
    return Spot(point, cell)


def _on_nearest_edge(point: Vec3, cell: Cell, grid: Grid, space: Space) -> Spot:
    """Stand on the middle of the cell's nearest edge, facing across it into the cell."""
    center = grid.center(cell, point[space.up_axis], space)
    axis = max(space.ground_axes, key=lambda axis: abs(point[axis] - center[axis]))
    side = math.copysign(1, point[axis] - center[axis])
    x, y, _ = space.axes.to_blender(with_component(ZERO, axis, -side))
    # An unturned entity faces Blender's -Y.
    heading = math.atan2(x + 0.0, -y + 0.0)
    return Spot(with_component(center, axis, center[axis] + side * grid.tile / 2), cell, heading)
