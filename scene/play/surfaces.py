"""Where lines meet the meshes of a level in play."""

import math
from collections.abc import Iterator

import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ...core.play.boxes import Top
from ...core.vectors import Vec3
from .models import Part
from .scenery import Placed


class Surfaces:
    """Copies of a part share one search tree, so a forest costs no more than its first pine."""

    def __init__(self, *groups: Placed) -> None:
        placed = [pair for group in groups for pair in group.items()]
        self._copies = [(part, matrix) for part, matrices in placed for matrix in matrices]
        self._trees: dict[Part, BVHTree] = {}
        bounds = [np.empty((0, 4))]
        for part, matrices in placed:
            low, high, stack = part.points.min(axis=0), part.points.max(axis=0), np.array(matrices)
            middle = stack[:, :2, :3] @ ((low + high) / 2) + stack[:, :2, 3]
            reach = np.abs(stack[:, :2, :3]) @ ((high - low) / 2) + 1e-4
            bounds.append(np.hstack((middle - reach, middle + reach)))
        self._bounds = np.concatenate(bounds)
        self._cell: tuple[int, int] | None = None
        self._near: list[tuple[BVHTree, Matrix, Matrix]] = []

    def below(self, point: Vec3) -> Top | None:
        self._come_to(point)
        return max((Top(spot.z, abs(normal.z)) for spot, normal in self._hits(point, Vector((0, 0, -1)))), default=None)

    def lie_between(self, start: Vec3, end: Vec3) -> bool:
        """Only the meshes that reach as far as `end` count."""
        self._come_to(end)
        way = Vector(end) - Vector(start)
        return any(math.dist(spot, start) <= way.length for spot, _ in self._hits(start, way))

    def _hits(self, start: Vec3, direction: Vector) -> Iterator[tuple[Vector, Vector]]:
        """Yield the point and the normal where a ray first meets each of the near copies."""
        for tree, matrix, inverse in self._near:
            turn = inverse.to_3x3()
            spot, normal, _, _ = tree.ray_cast(inverse @ Vector(start), (turn @ direction).normalized())
            if spot is not None:
                yield matrix @ spot, (normal @ turn).normalized()

    def _come_to(self, point: Vec3) -> None:
        x, y = math.floor(point[0]), math.floor(point[1])
        if (x, y) != self._cell:
            self._cell, self._near = (x, y), []
            overlaps = (self._bounds[:, :2] <= (x + 1, y + 1)).all(axis=1) & (self._bounds[:, 2:] >= (x, y)).all(axis=1)
            for part, matrix in (self._copies[row] for row in np.flatnonzero(overlaps)):
                if part not in self._trees:
                    corners = np.arange(len(part.points)).reshape(-1, 3).tolist()
                    self._trees[part] = BVHTree.FromPolygons(part.points.tolist(), corners, all_triangles=True)
                self._near.append((self._trees[part], Matrix(matrix), Matrix(matrix).inverted_safe()))
