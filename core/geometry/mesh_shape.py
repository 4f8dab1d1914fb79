"""A shape that is made of triangles. Real meshes are open below, overlap themselves, or are only a sheet."""

import math
from dataclasses import dataclass
from typing import Self

from ..vectors import UNIT_AXES, Vec3, add, scaled, vec3
from .rays import Box, Ray, Span
from .shapes import Shape
from .space import DEFAULT_SPACE, Space
from .triangles import Tree, Triangles

_ASIDE = (1.1e-7, 1.7e-7, 2.9e-7)
"""A line is moved by this much, or one along the grid would cross both triangles of an edge."""
_TOUCHING = 1e-5


@dataclass(slots=True)
class MeshShape(Shape):
    triangles: Triangles
    scale: Vec3

    @classmethod
    def of(cls, triangles: Triangles, box: Box, scale: Vec3, space: Space) -> Self:
        """Stretch triangles to fill an entity's box. That is scaled already, so only the signs of `scale` count."""
        size = vec3(map(math.copysign, scaled(box.half, 2), scale))
        factors = triangles.scale_to(DEFAULT_SPACE.size_to_game(space.size_to_blender(size)))
        x, y, z = map(scaled, box.axes, space.axes.signs)
        first, second, up = ((x, y, z)[axis] for axis in space.axes.order)
        half = space.axes.swap(box.half)
        return cls(box.center, (first, second, up), half, triangles, scaled(factors, space.units_per_meter))

    @property
    def _tree(self) -> Tree:
        return self.triangles.tree(self.scale)

    def local_spans(self, line: Ray) -> list[Span]:
        """A face that has no other side to go with it is a span of no length."""
        spans, entered = [], []
        for distance, cosine in self._tree.crossings(Ray(add(line.origin, _ASIDE), line.direction)):
            face = Span(distance, distance, abs(cosine))
            if cosine < 0:
                entered.append(face)
            else:
                spans.append((entered.pop() if entered else face)._replace(leave=distance))
        return _joined(sorted(spans + entered))

    def local_depth(self, point: Vec3) -> float:
        gap = math.dist(point, self._tree.nearest(point))
        return gap if self._is_inside(point) else -gap

    def local_nearest(self, point: Vec3) -> Vec3:
        return point if self._is_inside(point) else self._tree.nearest(point)

    def contacts(self, center: Vec3, radius: float) -> list[Vec3]:
        return [center] if self._is_inside(self.to_local(center)) else self.touches(center, radius)

    def touches(self, center: Vec3, radius: float) -> list[Vec3]:
        """As `contacts`, but quicker, for a sphere whose centre is known to be outside."""
        return list(map(self.to_world, self._tree.points_within(self.to_local(center), radius)))

    def edge_ends(self) -> list[Vec3]:
        """Return the two ends of each edge in turn, to draw it as a wire."""
        edges = {tuple(sorted(edge)) for triangle in self._tree.triangles for edge in triangle.edges}
        return [self.to_world(end) for edge in edges for end in edge]

    def _is_inside(self, point: Vec3) -> bool:
        """Two axes of three are enough, since a wall often has no faces below."""
        if any(abs(part) > half for part, half in zip(point, self.half, strict=True)):
            return False
        along = (self.local_spans(Ray(point, axis)) for axis in UNIT_AXES)
        return sum(any(span.enter < 0 < span.leave for span in spans) for spans in along) >= 2


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in spans:
        if joined and span.enter <= joined[-1].leave + _TOUCHING:
            joined[-1] = joined[-1]._replace(leave=max(joined[-1].leave, span.leave))
        else:
            joined.append(span)
    return joined
