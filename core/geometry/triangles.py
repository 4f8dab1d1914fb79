"""The triangles of a hull or a mesh collider, and a tree that finds those near a point or a line."""

import hashlib
import math
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from ..vectors import Vec3, cross, dot, lerp, multiply, normalized, scaled, subtract, vec3
from .bounds import Bounds
from .fitting import THINNEST
from .rays import PARALLEL, Ray
from .space import DEFAULT_SPACE

POINT, FACE = struct.Struct("<3f"), struct.Struct("<3I")
_SAME_SCALE = 1e-3


@dataclass(frozen=True)
class Triangles:
    """As glTF stores them: in metres with Y up, and about the centre of their collider."""

    positions: bytes = field(repr=False)
    indices: bytes = field(repr=False)
    _trees: dict[Vec3, "Tree"] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, corners: Sequence[Vec3]) -> "Triangles":
        """Each three corners are one triangle."""
        faces = (FACE.pack(at, at + 1, at + 2) for at in range(0, len(corners), 3))
        return cls(b"".join(POINT.pack(*corner) for corner in corners), b"".join(faces))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.positions + self.indices).hexdigest()[:12]

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds.around(POINT.iter_unpack(self.positions))

    def scale_to(self, size: Vec3) -> Vec3:
        """Return what stretches them to fill a size, which is in their own axes and metres."""
        extents = (max(-2 * low, 2 * high, THINNEST) for low, high in zip(*self.bounds, strict=True))
        factors = (wanted / extent for wanted, extent in zip(size, extents, strict=True))
        return vec3(1 if abs(factor - 1) < _SAME_SCALE else round(factor, 6) for factor in factors)

    def tree(self, scale: Vec3) -> "Tree":
        """Return them scaled, and then in Blender's axes. All the colliders of one size share it."""
        if scale not in self._trees:
            points = [DEFAULT_SPACE.axes.to_blender(multiply(it, scale)) for it in POINT.iter_unpack(self.positions)]
            order = -1 if math.prod(scale) < 0 else 1  # A mirror would turn them inside out.
            corners = ([points[index] for index in face[::order]] for face in FACE.iter_unpack(self.indices))
            self._trees[scale] = Tree([Triangle(*it) for it in corners])
        return self._trees[scale]


class Triangle(NamedTuple):
    """Its corners run anticlockwise, seen from outside."""

    a: Vec3
    b: Vec3
    c: Vec3

    @property
    def normal(self) -> Vec3:
        """Zero if it has no area."""
        return normalized(cross(subtract(self.b, self.a), subtract(self.c, self.a)))

    @property
    def edges(self) -> tuple[tuple[Vec3, Vec3], ...]:
        return (self.a, self.b), (self.b, self.c), (self.c, self.a)

    def nearest(self, point: Vec3) -> Vec3:
        normal = self.normal
        if any(normal) and self._surrounds(point, normal):
            return subtract(point, scaled(normal, dot(subtract(point, self.a), normal)))
        return min((_nearest_on_edge(*edge, point) for edge in self.edges), key=lambda it: math.dist(it, point))

    def crossing(self, line: Ray) -> tuple[float, float] | None:
        """Return how far along a whole line it is, and the cosine to its normal: below zero where the line enters."""
        normal = self.normal
        cosine = dot(normal, line.direction)
        if abs(cosine) < PARALLEL:
            return None
        distance = dot(subtract(self.a, line.origin), normal) / cosine
        return (distance, cosine) if self._surrounds(line.at(distance), normal) else None

    def _surrounds(self, point: Vec3, normal: Vec3) -> bool:
        return all(dot(cross(subtract(end, start), subtract(point, start)), normal) >= 0 for start, end in self.edges)


class Tree:
    """A bounding volume hierarchy. A branch is split only when a search first reaches it."""

    def __init__(self, triangles: Sequence[Triangle]) -> None:
        self.triangles = triangles
        self._low, self._high = Bounds.around(corner for triangle in triangles for corner in triangle)

    def crossings(self, line: Ray) -> list[tuple[float, float]]:
        """Return what `Triangle.crossing` gives for each that a line passes through, in order."""
        found = (triangle.crossing(line) for triangle in self._search(lambda branch: branch._is_crossed_by(line)))
        return sorted(filter(None, found))

    def points_within(self, point: Vec3, radius: float) -> list[Vec3]:
        """Return the nearest point of each triangle that a sphere reaches, nearest first."""
        nearest = (triangle.nearest(point) for triangle in self._search(lambda branch: branch._gap(point) <= radius))
        by_gap = sorted({(math.dist(found, point), found) for found in nearest})
        return [found for gap, found in by_gap if gap <= radius]

    def nearest(self, point: Vec3) -> Vec3:
        best, gap = self.triangles[0].a, partial(math.dist, point)

        def may_be_nearer(branch: Tree) -> bool:
            return branch._gap(point) < gap(best)

        for triangle in self._search(may_be_nearer):
            best = min(best, triangle.nearest(point), key=gap)
        return best

    def _search(self, is_wanted: Callable[["Tree"], bool]) -> Iterator[Triangle]:
        waiting = [self]
        while waiting:
            branch = waiting.pop()
            if not is_wanted(branch):
                continue
            if len(branch.triangles) == 1:
                yield from branch.triangles
            else:
                waiting += branch._halves

    @cached_property
    def _halves(self) -> tuple["Tree", "Tree"]:
        axis = max(range(3), key=subtract(self._high, self._low).__getitem__)
        ordered = sorted(self.triangles, key=lambda it: it.a[axis] + it.b[axis] + it.c[axis])
        middle = len(ordered) // 2
        return Tree(ordered[:middle]), Tree(ordered[middle:])

    def _gap(self, point: Vec3) -> float:
        """Written out, like the next, because Play asks thousands of times a second."""
        (x, y, z), (a, b, c), (d, e, f) = point, self._low, self._high
        return math.hypot(
            a - x if x < a else x - d if x > d else 0,
            b - y if y < b else y - e if y > e else 0,
            c - z if z < c else z - f if z > f else 0,
        )

    def _is_crossed_by(self, line: Ray) -> bool:
        near, far = -math.inf, math.inf
        for axis in (0, 1, 2):
            speed, start = line.direction[axis], line.origin[axis]
            low, high = self._low[axis] - start, self._high[axis] - start
            if -PARALLEL < speed < PARALLEL:
                if low > 0 or high < 0:
                    return False
            elif speed > 0:
                near, far = max(near, low / speed), min(far, high / speed)
            else:
                near, far = max(near, high / speed), min(far, low / speed)
        return near <= far + PARALLEL


def _nearest_on_edge(start: Vec3, end: Vec3, point: Vec3) -> Vec3:
    way = subtract(end, start)
    share = dot(subtract(point, start), way) / (dot(way, way) or 1)
    return lerp(start, end, min(max(share, 0), 1))
