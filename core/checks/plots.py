"""A cell that walls or stairs stand in, sampled on a lattice so that the walk finds the ways round and over them."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..cache import UNTIL_LOAD
from ..geometry.mesh_shape import MeshShape
from ..geometry.rays import Ray
from ..geometry.triangles import Triangles
from ..tiles.strokes import STEPS
from ..vectors import UNIT_AXES, ZERO, Vec3, subtract, vec3
from .tile_solids import STAIR_STEPS, TileBox, is_felt

_SPACING = 1.5
"""In the player's radii, so that no wall fits between two points."""
_MOST_POINTS = 21
_ROUNDING = 1e-3


class Point(NamedTuple):
    """Of a cell's lattice, and the height at which it is stood on."""

    a: int
    b: int
    height: float


def points_across(tile: float, radius: float) -> int:
    """It is odd, so that one is in the middle of a doorway."""
    return min(math.ceil(tile / (_SPACING * radius)) | 1, _MOST_POINTS)


def patch_around(start: Point, across: int, walk: Callable[[Point, int, int], Point | None]) -> set[Point]:
    """Return all that can be reached without leaving the cell. `walk` tries to get from a point to a neighbour."""
    found, waiting = {start}, [start]
    while waiting:
        point = waiting.pop()
        for a, b in ((point.a + step_a, point.b + step_b) for step_a, step_b in STEPS):
            is_new = 0 <= a < across and 0 <= b < across and (a, b, point.height) not in found
            if is_new and (beside := walk(point, a, b)) and beside not in found:
                found.add(beside)
                waiting.append(beside)
    return found


class Plot(NamedTuple):
    """The tiles' shapes in and around one cell. It is in Blender's axes and in metres, as they are."""

    boxes: list[TileBox]
    step: float
    radius: float

    def layout_about(self, middle: Vec3) -> tuple[object, ...]:
        """Return what is equal for plots whose cells have the same shapes in the same places."""
        return tuple(
            (it.triangles, it.scale, it.axes, _rounded(subtract(it.center, middle)), box.is_wall, box.is_shut)
            for box in self.boxes
            if isinstance(it := box.inner, MeshShape)
        )

    def step_at(self, height: float) -> float:
        is_on_stairs = any(box.is_stairs and box.floor - _ROUNDING <= height <= box.top for box in self.boxes)
        return self.step * (STAIR_STEPS if is_on_stairs else 1)

    def tops_near(self, feet: Vec3) -> Iterator[float]:
        """Yield the heights of what can be stepped onto."""
        step = self.step_at(feet[2])
        for box in self._boxes_within(feet, 0):
            if isinstance(shape := box.inner, MeshShape):
                highest = box.sill_for(feet[2], step) if box.is_wall else feet[2] + step
                x, y, _ = _rounded(shape.to_local(feet))
                tops = (top + shape.center[2] for top in _tops(shape.triangles, shape.scale, shape.half, x, y))
                yield from (top for top in tops if feet[2] - step <= top <= highest)

    def blocks(self, feet: Vec3) -> bool:
        """Tell whether a wall is in the way, or anything else just above the height of a step."""
        (x, y, z), step, radius = feet, self.step_at(feet[2]), self.radius
        return any(
            _blocks(it.triangles, it.scale, it.half, _rounded(it.to_local((x, y, height))), radius, box.is_shut)
            for box in self._boxes_within(feet, radius)
            if isinstance(it := box.inner, MeshShape)
            for height in (box.probes(z, step, radius) if box.is_wall else [z + step + radius / 2 + _ROUNDING])
            if abs(height - box.center[2]) <= box.half[2] + radius
        )

    def _boxes_within(self, point: Vec3, reach: float) -> list[TileBox]:
        x, y, _ = point
        return [
            box
            for box in self.boxes
            if abs(x - box.center[0]) <= box.half[0] + reach and abs(y - box.center[1]) <= box.half[1] + reach
        ]


def _rounded(point: Vec3) -> Vec3:
    """Every copy of a model is asked about the same points, so the answers are kept."""
    return vec3(round(part, 4) for part in point)


@UNTIL_LOAD.keep
@lru_cache(maxsize=50_000)
def _tops(triangles: Triangles, scale: Vec3, half: Vec3, x: float, y: float) -> list[float]:
    spans = MeshShape(ZERO, UNIT_AXES, half, triangles, scale).spans(Ray((x, y, 0), (0, 0, -1)))
    return [-span.enter for span in spans]


@UNTIL_LOAD.keep
@lru_cache(maxsize=50_000)
def _blocks(triangles: Triangles, scale: Vec3, half: Vec3, center: Vec3, radius: float, is_shut: bool) -> bool:
    contacts = MeshShape(ZERO, UNIT_AXES, half, triangles, scale).contacts(center, radius - _ROUNDING)
    return any(is_felt(contact[2] - center[2], radius, is_shut) for contact in contacts)
