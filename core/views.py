"""The angles of isometric views. A yaw is Blender's turn about Z, and a tilt is counted from straight down."""

import math

ISOMETRIC_TILTS = {
    "TRUE": math.atan(math.sqrt(2)),  # All three axes are equally foreshortened.
    "PIXEL": math.radians(60),  # A tile is twice as wide as it is high.
}
_QUARTER = math.pi / 2


def nearest_diagonal(yaw: float, quarter_turns: int = 0) -> float:
    """Return the isometric yaw nearest to a yaw, turned on by some quarters."""
    return (math.floor(yaw / _QUARTER) + quarter_turns + 0.5) * _QUARTER
