"""A box or another shape that is drawn on the grid, and the meshes of blocks and ramps. Blender's axes and metres."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..geometry.bounds import Bounds
from ..geometry.grid import snapped
from ..geometry.outlines import Point, bounds_of, centered
from ..geometry.shapes import POLYGON, Form
from ..vectors import Vec3, scaled

BLOCK, RAMP = "BLOCK", "RAMP"
"""In capitals, which keeps them apart from a project's kinds."""

_THINNEST = 0.01
_BASE = ((-0.5, -0.5, -0.5), (0.5, -0.5, -0.5), (0.5, 0.5, -0.5), (-0.5, 0.5, -0.5))
MESHES: dict[str, tuple[tuple[Vec3, ...], tuple[tuple[int, ...], ...]]] = {
    BLOCK: (
        (*_BASE, *((x, y, 0.5) for x, y, _ in _BASE)),
        ((3, 2, 1, 0), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)),
    ),
    RAMP: (
        (*_BASE, (0.5, 0.5, 0.5), (-0.5, 0.5, 0.5)),
        ((3, 2, 1, 0), (0, 1, 4, 5), (1, 2, 4), (2, 3, 5, 4), (3, 0, 5)),
    ),
}
"""Corners and faces in a box of side 1. A ramp rises toward +Y."""


@dataclass(frozen=True)
class Draft:
    center: Vec3
    size: Vec3
    """Along its own axes."""
    heading: float = 0
    form: Form | None = None

    @classmethod
    def between(cls, corner: Vec3, opposite: Vec3, quarter_turns: int = 0) -> "Draft":
        bounds = Bounds.around((corner, opposite))
        x, y, z = bounds.size
        heading = math.remainder(quarter_turns, 4) * math.pi / 2
        return cls(bounds.center, (y, x, z) if quarter_turns % 2 else (x, y, z), heading)

    @classmethod
    def polygon(cls, corners: Sequence[Point], base: float, top: float) -> "Draft":
        low, high = bounds_of(corners)
        return replace(cls.between((*low, base), (*high, top)), form=Form(POLYGON, centered(corners)[1]))

    def filled_with(self, shape: str) -> "Draft":
        """Return the largest round shape that fits."""
        form = Form(shape)
        return replace(self, size=scaled(form.of_size(self.size).half, 2), form=form)


def cell_span(start: float, end: float, tile: float) -> tuple[float, float]:
    """Return the outer edges of the cells from one place to another, the start's first."""
    first, last = math.floor(start / tile), math.floor(end / tile)
    return (first * tile, (last + 1) * tile) if last >= first else ((first + 1) * tile, last * tile)


def step_span(start: float, end: float, step: float | None) -> tuple[float, float]:
    """Return both ends on multiples of a step, if there is one. They never coincide."""
    first, last = (snapped(start, step), snapped(end, step)) if step else (start, end)
    least = step or _THINNEST
    return first, last if abs(last - first) > least * 0.999 else first + math.copysign(least, end - start)


def rising_turns(start: Vec3, end: Vec3) -> int:
    """Return the quarter turns that make a ramp rise the way that it was dragged."""
    x, y = end[0] - start[0], end[1] - start[1]
    if abs(x) > abs(y):
        return 3 if x > 0 else 1
    return 0 if y >= 0 else 2
