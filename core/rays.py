"""Rays, and the boxes, planes and lines that the mouse meets along them. Any one space will do."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .rotations import Quat, rotate, unit
from .vectors import UNIT_AXES, Vec3, add, dot, length, scaled, subtract, vec3

GRAZING = 0.01
"""The sine of the angle below which a ray runs along a plane instead of meeting it."""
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


@dataclass(frozen=True)
class Sphere:
    center: Vec3
    radius: float

    def hit_distance(self, ray: Ray) -> float | None:
        """Return how far along the ray it first meets the surface: from inside, where it leaves."""
        gap = subtract(self.center, ray.origin)
        along = dot(gap, ray.direction)
        apart = length(subtract(gap, scaled(ray.direction, along)))
        if apart > self.radius:
            return None
        depth = math.sqrt(self.radius**2 - apart**2)
        return next((distance for distance in (along - depth, along + depth) if distance >= 0), None)


@dataclass(frozen=True)
class Box:
    center: Vec3
    axes: tuple[Vec3, Vec3, Vec3]
    """Of unit length."""
    half: Vec3

    @classmethod
    def turned(cls, center: Vec3, rotation: Quat, size: Vec3) -> "Box":
        x, y, z = (rotate(unit(rotation), axis) for axis in UNIT_AXES)
        return cls(center, (x, y, z), vec3(abs(extent) / 2 for extent in size))

    @cached_property
    def reach(self) -> float:
        """The distance from the centre to a corner."""
        return length(self.half)

    def corners(self) -> list[Vec3]:
        x, y, z = ((scaled(axis, -half), scaled(axis, half)) for axis, half in zip(self.axes, self.half, strict=True))
        return [add(add(self.center, a), add(b, c)) for a, b, c in itertools.product(x, y, z)]

    def local(self, point: Vec3) -> Vec3:
        offset = subtract(point, self.center)
        return vec3(dot(offset, axis) for axis in self.axes)

    def contains(self, point: Vec3, margin: float = 0.0) -> bool:
        return all(abs(part) <= half + margin for part, half in zip(self.local(point), self.half, strict=True))

    def hit_distance(self, ray: Ray) -> float | None:
        """Return how far along the ray it first meets a face: from inside, the face that it leaves by."""
        near, far = -math.inf, math.inf
        for start, axis, half in zip(self.local(ray.origin), self.axes, self.half, strict=True):
            speed = dot(ray.direction, axis)
            if abs(speed) < 1e-12:
                if abs(start) > half:
                    return None
                continue
            enter, leave = sorted(((-half - start) / speed, (half - start) / speed))
            near, far = max(near, enter), min(far, leave)
        if near > far or far < 0:
            return None
        return near if near >= 0 else far

    def encloses(self, other: "Box") -> bool:
        """Tell whether a smaller box stands in this one. A marker on this box's floor counts."""
        return other.reach < self.reach - 1e-4 and self.contains(other.center, margin=1e-3)


def pick_order(ray: Ray, boxes: Sequence[Box], spheres: Sequence[Sphere | None] = ()) -> Iterator[int]:
    """Yield the indices of what a ray hits: nearest first, but a volume after what it contains.

    A box may have a sphere, at the same index, that counts as a part of it.
    """
    hits: dict[int, float] = {}
    shapes: list[tuple[int, Box | Sphere | None]] = [*enumerate(boxes), *enumerate(spheres)]
    for index, shape in shapes:
        if shape and (distance := shape.hit_distance(ray)) is not None:
            hits[index] = min(distance, hits.get(index, math.inf))
    waiting = sorted(hits, key=hits.__getitem__)
    while waiting:
        # Enclosing implies being larger, so the smallest box always qualifies.
        first = next(a for a in waiting if not any(boxes[a].encloses(boxes[b]) for b in waiting))
        waiting.remove(first)
        yield first
