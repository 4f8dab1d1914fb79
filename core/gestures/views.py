"""The game's views. A yaw is Blender's turn about Z, and a tilt is counted from straight down."""

import math

from ..geometry.grid import Grid
from ..geometry.space import Space
from ..vectors import Vec3

ISOMETRIC_TILTS = {
    "TRUE": math.atan(math.sqrt(2)),  # All three axes are equally foreshortened.
    "PIXEL": math.radians(60),  # A tile is twice as wide as it is high.
}
SIDE_TILT = math.pi / 2
_QUARTER = math.pi / 2
VIEWPORT_SENSOR = 72
"""Millimetres across the longer side of a viewport."""


def nearest_diagonal(yaw: float, quarter_turns: int = 0) -> float:
    """Return the isometric yaw nearest to a yaw, turned on by some quarters."""
    return (math.floor(yaw / _QUARTER) + quarter_turns + 0.5) * _QUARTER


def nearest_side(yaw: float, quarter_turns: int = 0) -> float:
    """Return the yaw along an axis that is nearest to a yaw, turned on by some quarters."""
    return (round(yaw / _QUARTER) + quarter_turns) * _QUARTER


def tilt_and_yaw(offset: Vec3) -> tuple[float, float]:
    """Return the angles of an upright camera that stands at an offset, in Blender's axes, from what it looks at."""
    x, y, z = offset
    return math.atan2(math.hypot(x, y), z), math.atan2(x, -y) if x or y else 0.0


def viewport_lens(fov: float, width: int, height: int) -> float:
    """Return the focal length that gives a viewport a vertical field of view, which is in degrees."""
    return VIEWPORT_SENSOR / 2 * height / max(width, height) / math.tan(math.radians(fov) / 2)


def within_grid_box(point: Vec3, grid: Grid, space: Space) -> Vec3:
    """Clamp a point of the game's to the grid's bounds, and to half their longer side above and below the ground."""
    return grid.bounds(space, max(grid.size) * grid.tile / 2).clamped(point) if grid.size else point
