"""Rays, and the boxes, planes and lines that the mouse meets along them. Any one space will do."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..vectors import UNIT_AXES, Vec3, add, dot, length, scaled, subtract, vec3
from .outlines import Point, convex_outline
from .rotations import Quat, axes_of

GRAZING = 0.01
"""The sine of the angle below which a ray runs along a plane instead of meeting it."""
PARALLEL = 1e-12
_OUTLINE_SEGMENTS = 32
FADE_START, FADE_END = math.sin(math.radians(20)), math.sin(math.radians(8))


@dataclass(frozen=True)
class Ray:
    origin: Vec3
    direction: Vec3
    """Of unit length."""

    def at(self, distance: float) -> Vec3:
        return add(self.origin, scaled(self.direction, distance))

    def meets_plane(self, point: Vec3, normal: Vec3) -> Vec3 | None:
        """Return where the ray meets a plane, or None if it points away or only grazes it."""
        slope = dot(self.direction, normal)
        if abs(slope) < GRAZING:
            return None
        distance = dot(subtract(point, self.origin), normal) / slope
        return self.at(distance) if distance >= 0 else None

    def along_line(self, point: Vec3, direction: Vec3) -> float | None:
        """Return how far along a line, from `point`, the ray passes nearest.

        None where the two are so near parallel that a pixel would mean a leap, or meet behind the viewer.
        """
        cosine = dot(self.direction, direction)
        sine_squared = 1 - cosine**2
        if sine_squared < (FADE_END / 2) ** 2:
            return None
        gap = subtract(point, self.origin)
        on_ray, on_line = dot(gap, self.direction), dot(gap, direction)
        if on_ray - cosine * on_line < 0:
            return None
        return (cosine * on_ray - on_line) / sine_squared


def axis_visibility(axis: Vec3, view: Vec3) -> float:
    """Return 1 for an arrow seen from the side, falling to 0 as it turns to point at the viewer."""
    return _faded(math.sqrt(max(0.0, 1 - dot(axis, view) ** 2)))


def plane_visibility(normal: Vec3, view: Vec3) -> float:
    """Return 1 for a plane that faces the viewer, falling to 0 as it turns edge-on."""
    return _faded(abs(dot(normal, view)))


def _faded(sine: float) -> float:
    return min(1.0, max(0.0, (sine - FADE_END) / (FADE_START - FADE_END)))


class Span(NamedTuple):
    """A stretch of a line that is inside something, as distances along it."""

    enter: float
    leave: float
    facing: float
    """The cosine of the angle between the line and the normal where it enters."""


@dataclass(slots=True)
class Box:
    """Its sums are written out, because the checks make and search a box for each collider of a level.

    The other shapes, in `shapes.py`, are subclasses.
    """

    center: Vec3
    axes: tuple[Vec3, Vec3, Vec3]
    """Of unit length."""
    half: Vec3
    """Half its extents along its own axes."""

    @staticmethod
    def turned(center: Vec3, rotation: Quat, size: Vec3) -> "Box":
        return Box(center, axes_of(rotation), vec3(abs(extent) / 2 for extent in size))

    @property
    def radius(self) -> float:
        """The distance from the centre to a corner."""
        return length(self.half)

    def reach(self) -> Vec3:
        """Return half the extents along the world's axes."""
        if self.axes is UNIT_AXES:
            return self.half
        (x, y, z), (a, b, c) = self.axes, self.half
        return (
            a * abs(x[0]) + b * abs(y[0]) + c * abs(z[0]),
            a * abs(x[1]) + b * abs(y[1]) + c * abs(z[1]),
            a * abs(x[2]) + b * abs(y[2]) + c * abs(z[2]),
        )

    def corners(self) -> list[Vec3]:
        return [self.to_world(vec3(local)) for local in itertools.product(*((-half, half) for half in self.half))]

    def along_axes(self, direction: Vec3) -> Vec3:
        x, y, z = self.axes
        return (dot(direction, x), dot(direction, y), dot(direction, z))

    def to_local(self, point: Vec3) -> Vec3:
        offset = subtract(point, self.center)
        return offset if self.axes is UNIT_AXES else self.along_axes(offset)

    def to_world(self, local: Vec3) -> Vec3:
        x, y, z = map(scaled, self.axes, local)
        return add(add(self.center, x), add(y, z))

    def depth_of(self, point: Vec3) -> float:
        """Return how far inside the nearest face a point is. Outside, that is below zero."""
        (x, y, z), half = self.to_local(point), self.half
        return min(half[0] - abs(x), half[1] - abs(y), half[2] - abs(z))

    def contains(self, point: Vec3, margin: float = 0.0) -> bool:
        return self.depth_of(point) >= -margin

    def nearest_point(self, point: Vec3) -> Vec3:
        """A point inside is its own nearest."""
        local = zip(self.to_local(point), self.half, strict=True)
        return self.to_world(vec3(min(max(part, -half), half) for part, half in local))

    def contacts(self, center: Vec3, radius: float) -> list[Vec3]:
        """Return the points at which a sphere may touch it, nearest first."""
        return [self.nearest_point(center)]

    def spans(self, line: Ray) -> list[Span]:
        """Return the stretches of a whole line that are inside, in order. Those behind its origin are below zero."""
        near, far, facing = -math.inf, math.inf, 1.0
        starts, speeds = self.to_local(line.origin), self.along_axes(line.direction)
        for start, speed, half in zip(starts, speeds, self.half, strict=True):
            if abs(speed) < PARALLEL:
                if abs(start) > half:
                    return []
                continue
            enter, leave = sorted(((-half - start) / speed, (half - start) / speed))
            if enter > near:
                near, facing = enter, abs(speed)
            far = min(far, leave)
        return [Span(near, far, facing)] if near <= far else []

    def hit_distance(self, ray: Ray) -> float | None:
        """Return how far along the ray it first meets the surface: from inside, where it leaves."""
        return next((end for span in self.spans(ray) for end in (span.enter, span.leave) if end >= 0), None)

    def local_rings(self, segments: int) -> list[list[Vec3]]:
        """Return cuts through it from its bottom to its top, each with as many points."""
        x, y, z = self.half
        return [[(-x, -y, height), (x, -y, height), (x, y, height), (-x, y, height)] for height in (-z, z)]

    def outline(self, flattened: Callable[[Vec3], Point], decimals: int) -> list[Point]:
        """Return how it looks in a picture, given where points fall in that."""
        points = itertools.chain(*self.local_rings(_OUTLINE_SEGMENTS))
        return convex_outline((flattened(self.to_world(point)) for point in points), decimals)

    def encloses(self, other: "Box") -> bool:
        """Tell whether a smaller box stands in this one. A marker on this box's floor counts."""
        return other.radius < self.radius - 1e-4 and self.contains(other.center, margin=1e-3)


def pick_order(ray: Ray, boxes: Sequence[Box], spheres: Sequence[Box | None] = ()) -> Iterator[int]:
    """Yield the indices of what a ray hits: nearest first, but a volume after what it contains.

    A box may have a sphere, at the same index, that counts as a part of it.
    """
    hits: dict[int, float] = {}
    shapes: list[tuple[int, Box | None]] = [*enumerate(boxes), *enumerate(spheres)]
    for index, shape in shapes:
        if shape and (distance := shape.hit_distance(ray)) is not None:
            hits[index] = min(distance, hits.get(index, math.inf))
    waiting = sorted(hits, key=hits.__getitem__)
    while waiting:
        # Enclosing implies being larger, so the smallest box always qualifies.
        first = next(a for a in waiting if not any(boxes[a].encloses(boxes[b]) for b in waiting))
        waiting.remove(first)
        yield first
