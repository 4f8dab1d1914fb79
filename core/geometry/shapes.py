"""The shapes that an entity can have in place of its box. Each is a `Box`, its bounds, and stands along the third axis.

A round shape stays round, as in a physics engine: it is the largest that fits the box that it is given.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from ..vectors import ONES, UNIT_AXES, ZERO, Vec3, add, dot, length, normalized, scaled, subtract, vec3
from .outlines import Point, convex_outline, crossings, is_inside, nearest_on_outline
from .rays import PARALLEL, Box, Ray, Span

BOX, SPHERE, CAPSULE, CYLINDER, POLYGON = "box", "sphere", "capsule", "cylinder", "polygon"

_LEVEL = 1e-6


@dataclass(slots=True)
class Shape(Box, ABC):
    """A subclass answers in its own axes, about its centre."""

    @abstractmethod
    def local_depth(self, point: Vec3) -> float:
        """Return how far inside the surface a point is. Outside, that is below zero."""

    @abstractmethod
    def local_nearest(self, point: Vec3) -> Vec3:
        """A point inside is its own nearest."""

    @abstractmethod
    def local_spans(self, line: Ray) -> list[Span]:
        """Return the stretches of a whole line that are inside, in order."""

    def depth_of(self, point: Vec3) -> float:
        return self.local_depth(self.to_local(point))

    def nearest_point(self, point: Vec3) -> Vec3:
        return self.to_world(self.local_nearest(self.to_local(point)))

    def spans(self, line: Ray) -> list[Span]:
        return self.local_spans(Ray(self.to_local(line.origin), self.along_axes(line.direction)))


@dataclass(slots=True)
class Primitive(Shape):
    """A shape that an entity's fields describe in full."""

    @classmethod
    @abstractmethod
    def filling(cls, box: Box, corners: tuple[Point, ...] = ()) -> Self:
        """Return the largest such shape in a box."""


@dataclass(slots=True)
class Capsule(Primitive):
    @classmethod
    def filling(cls, box: Box, corners: tuple[Point, ...] = ()) -> Self:
        radius = min(box.half)
        return cls(box.center, box.axes, (radius, radius, box.half[2]))

    @property
    def _straight(self) -> float:
        """Half the length of the part between the round ends."""
        return self.half[2] - self.half[0]

    def _on_axis(self, point: Vec3) -> Vec3:
        return (0, 0, _clamped(point[2], self._straight))

    def local_depth(self, point: Vec3) -> float:
        return self.half[0] - math.dist(point, self._on_axis(point))

    def local_nearest(self, point: Vec3) -> Vec3:
        middle = self._on_axis(point)
        return add(middle, _shortened(subtract(point, middle), self.half[0]))

    def local_spans(self, line: Ray) -> list[Span]:
        radius, straight = self.half[0], self._straight
        ends = (Ray(subtract(line.origin, (0, 0, z)), line.direction) for z in (-straight, straight))
        parts = [span for end in ends for span in _within(end, radius)]
        parts += _cut_to_height(_within(_flattened(line), radius), line, straight)
        if not parts:
            return []
        first = min(parts)
        return [first._replace(leave=max(part.leave for part in parts))]

    def local_rings(self, segments: int) -> list[list[Vec3]]:
        radius, steps = self.half[0], segments // 4
        angles = (math.pi / 2 * step / steps for step in range(steps + 1))
        upper = [(radius * math.cos(angle), self._straight + radius * math.sin(angle)) for angle in angles]
        lower = [(across, -z) for across, z in reversed(upper) if z]
        return [_circle(across, z, segments) for across, z in lower + upper]


@dataclass(slots=True)
class Sphere(Capsule):
    """A capsule that is all ends."""

    @classmethod
    def filling(cls, box: Box, corners: tuple[Point, ...] = ()) -> Self:
        return cls(box.center, box.axes, scaled(ONES, min(box.half)))

    @classmethod
    def about(cls, center: Vec3, radius: float) -> Self:
        return cls(center, UNIT_AXES, scaled(ONES, radius))


@dataclass(slots=True)
class Cylinder(Primitive):
    @classmethod
    def filling(cls, box: Box, corners: tuple[Point, ...] = ()) -> Self:
        radius = min(box.half[:2])
        return cls(box.center, box.axes, (radius, radius, box.half[2]))

    def local_depth(self, point: Vec3) -> float:
        return min(self.half[0] - math.hypot(*point[:2]), self.half[2] - abs(point[2]))

    def local_nearest(self, point: Vec3) -> Vec3:
        x, y, _ = _shortened((*point[:2], 0), self.half[0])
        return (x, y, _clamped(point[2], self.half[2]))

    def local_spans(self, line: Ray) -> list[Span]:
        return _cut_to_height(_within(_flattened(line), self.half[0]), line, self.half[2])

    def local_rings(self, segments: int) -> list[list[Vec3]]:
        return [_circle(self.half[0], z, segments) for z in (-self.half[2], self.half[2])]


@dataclass(slots=True)
class Polygon(Primitive):
    """An outline with a height. It may be concave, and run either way round."""

    footprint: tuple[Point, ...]

    @classmethod
    def filling(cls, box: Box, corners: tuple[Point, ...] = ()) -> Self:
        """Only the height is the box's."""
        x, y = (max(map(abs, parts)) for parts in zip(*corners, strict=True))
        return cls(box.center, box.axes, (x, y, box.half[2]), corners)

    def local_depth(self, point: Vec3) -> float:
        spot = point[:2]
        gap = math.dist(spot, nearest_on_outline(self.footprint, spot))
        return min(gap if is_inside(self.footprint, spot) else -gap, self.half[2] - abs(point[2]))

    def local_nearest(self, point: Vec3) -> Vec3:
        spot = point[:2]
        x, y = spot if is_inside(self.footprint, spot) else nearest_on_outline(self.footprint, spot)
        return (x, y, _clamped(point[2], self.half[2]))

    def local_spans(self, line: Ray) -> list[Span]:
        spot, heading = line.origin[:2], line.direction[:2]
        if math.hypot(*heading) < _LEVEL:
            # With its edge, so that nobody falls through the seam between two floors.
            is_over = self.local_depth((*spot, 0)) >= -_LEVEL
            spans = [_ENDLESS] if is_over else []
        else:
            found = crossings(self.footprint, spot, heading)
            pairs = zip(found[::2], found[1::2], strict=True)
            spans = [Span(enter, leave, facing) for (enter, facing), (leave, _) in pairs]
        return _cut_to_height(spans, line, self.half[2])

    def local_rings(self, segments: int) -> list[list[Vec3]]:
        return [[(x, y, z) for x, y in self.footprint] for z in (-self.half[2], self.half[2])]

    def outline(self, flattened: Callable[[Vec3], Point], decimals: int) -> list[Point]:
        """One that leans is given its convex outline."""
        bottom, top = ([flattened(self.to_world(point)) for point in ring] for ring in self.local_rings(0))
        return top if math.dist(bottom[0], top[0]) < 10**-decimals else convex_outline(bottom + top, decimals)


SHAPES: dict[str, type[Primitive]] = {SPHERE: Sphere, CAPSULE: Capsule, CYLINDER: Cylinder, POLYGON: Polygon}


class Form(NamedTuple):
    """What an entity's fields say of its shape, besides the size."""

    name: str
    corners: tuple[Point, ...] = ()
    """A polygon's, along the two axes that it doesn't stand on."""

    def in_box(self, box: Box, up: int = 2, scale: Vec3 = ONES) -> Shape:
        """`up` is the box's axis that the shape stands along. The box has been scaled already, the corners haven't."""
        u, v = other_axes(up)
        upright = Box(box.center, (box.axes[u], box.axes[v], box.axes[up]), vec3(box.half[axis] for axis in (u, v, up)))
        return SHAPES[self.name].filling(upright, tuple((a * scale[u], b * scale[v]) for a, b in self.corners))

    def of_size(self, size: Vec3, up: int = 2) -> Shape:
        """Return the shape in the entity's own axes."""
        return self.in_box(Box(ZERO, UNIT_AXES, vec3(abs(extent) / 2 for extent in size)), up)


def other_axes(axis: int) -> tuple[int, int]:
    first, second = (other for other in range(3) if other != axis)
    return first, second


def exits(shape: Box, point: Vec3, directions: Iterable[Vec3], beyond: float) -> list[Vec3]:
    """Return the moves in the given directions that take a point out of a shape and a bit further, shortest first."""
    moves = []
    for direction in directions:
        leaves = (span.leave for span in shape.spans(Ray(point, direction)) if span.leave >= 0)
        moves.append(scaled(direction, next(leaves, 0) + beyond))
    return sorted(moves, key=length)


def compass(up: int) -> list[Vec3]:
    """Return level directions all round."""
    u, v = (UNIT_AXES[axis] for axis in other_axes(up))
    return [add(scaled(u, x), scaled(v, y)) for x, y, _ in _circle(1, 0, 16)]


_ENDLESS = Span(-math.inf, math.inf, 1)


def _within(line: Ray, radius: float) -> list[Span]:
    """Return the stretch of a line that is near the origin. Its direction may have any length."""
    origin, direction = line.origin, line.direction
    speed = length(direction)
    if speed < PARALLEL:
        return [_ENDLESS] if length(origin) <= radius else []
    middle = -dot(origin, direction) / speed**2
    apart = length(line.at(middle))
    if apart > radius:
        return []
    depth = math.sqrt(radius**2 - apart**2) / speed
    return [Span(middle - depth, middle + depth, abs(dot(normalized(line.at(middle - depth)), direction)))]


def _flattened(line: Ray) -> Ray:
    return Ray((*line.origin[:2], 0), (*line.direction[:2], 0))


def _cut_to_height(spans: list[Span], line: Ray, half: float) -> list[Span]:
    start, rate = line.origin[2], line.direction[2]
    if abs(rate) < PARALLEL:
        return spans if abs(start) <= half else []
    enter, leave = sorted(((-half - start) / rate, (half - start) / rate))
    cut = (span if span.enter >= enter else Span(enter, span.leave, abs(rate)) for span in spans)
    return [span._replace(leave=min(span.leave, leave)) for span in cut if span.enter <= min(span.leave, leave)]


def _clamped(number: float, limit: float) -> float:
    return min(max(number, -limit), limit)


def _shortened(vector: Vec3, longest: float) -> Vec3:
    return vector if length(vector) <= longest else scaled(normalized(vector), longest)


def _circle(radius: float, z: float, segments: int) -> list[Vec3]:
    angles = (math.tau * step / segments for step in range(segments))
    return [(radius * math.cos(angle), radius * math.sin(angle), z) for angle in angles]
