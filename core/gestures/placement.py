"""Where a click of the Place tool puts an entity: the spot on the grid, and how a thing sits on that."""

import math
from dataclasses import dataclass

from ..geometry.bounds import Bounds
from ..geometry.grid import Cell, Grid, snapped
from ..geometry.rotations import about_axis, rotate
from ..geometry.space import Space
from ..vectors import UNIT_AXES, ZERO, Vec3, scaled, with_component

STEP, FREE = "STEP", "FREE"
_ROOTS = 0.1
"""The share of a model's height that may be meant to be under the ground."""


@dataclass(frozen=True)
class Spot:
    point: Vec3
    """On the ground or surface, in the game's axes."""
    cell: Cell
    heading: float = 0.0
    """Radians about Blender's Z axis."""
    normal: Vec3 = UNIT_AXES[2]
    """The surface's, in Blender's axes."""
    wall_height: float | None = None
    """On a wall, how many metres above the floor it is."""


class Bulk(Bounds):
    """The box of a thing about its origin, in Blender's axes and metres. Unturned, a thing faces -Y."""

    @property
    def lift(self) -> float:
        """How far above a floor its origin is when it rests there. A tree's roots stay in the ground."""
        return 0.0 if 0 <= -self.low[2] < _ROOTS * self.size[2] else -self.low[2]

    def posed(self, turn: float, scale: float) -> "Bulk":
        rotation = about_axis(UNIT_AXES[2], turn)
        return Bulk.around(rotate(rotation, scaled(corner, scale)) for corner in self.corners())

    def origin_on_wall(self, wall_height: float) -> Vec3:
        """Return where its origin is from a spot on a wall that faces -Y, with its back against that.

        It hangs by its origin where the artist put that within it, and else by its middle. It stays above the floor.
        """
        x, _, z = (
            0.0 if low + _ROOTS * (high - low) < 0 < high - _ROOTS * (high - low) else -(low + high) / 2
            for low, high in zip(self.low, self.high, strict=True)
        )
        return x, -self.high[1], max(z, -wall_height - self.low[2])


def heading_of(direction: Vec3) -> float:
    """Return the turn that makes a thing face a direction of Blender's. An unturned one faces -Y."""
    return math.atan2(direction[0] + 0.0, -direction[1] + 0.0)


def find_spot(point: Vec3, mode: str, grid: Grid, step: float, space: Space) -> Spot:
    """Snap a point to a cell's "CENTER", its "EDGE" or the move "STEP", or leave it "FREE".

    It keeps its height, and stays within the bounds.
    """
    cell = grid.clamped(grid.cell_at(point, space))
    height = point[space.up_axis]
    if mode == "CENTER":
        return Spot(grid.center(cell, height, space), cell)
    if mode == "EDGE":
        return _on_nearest_edge(point, cell, grid, space)
    low = grid.point_at(cell.i, cell.j, height, space)
    for axis in space.ground_axes:
        inside = min(max(point[axis], low[axis]), low[axis] + grid.tile)
        point = with_component(point, axis, inside if mode == FREE else snapped(inside, step))
    return Spot(point, cell)


def _on_nearest_edge(point: Vec3, cell: Cell, grid: Grid, space: Space) -> Spot:
    """Stand on the middle of the cell's nearest edge, facing across it into the cell."""
    center = grid.center(cell, point[space.up_axis], space)
    axis = max(space.ground_axes, key=lambda axis: abs(point[axis] - center[axis]))
    side = math.copysign(1, point[axis] - center[axis])
    heading = heading_of(space.axes.to_blender(with_component(ZERO, axis, -side)))
    return Spot(with_component(center, axis, center[axis] + side * grid.tile / 2), cell, heading)
