"""A kit's model as triangles, and what can be measured on it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from statistics import fmean
from typing import NamedTuple

from ..files.model_files import MODEL_SUFFIXES
from ..geometry.triangles import Triangle
from ..names import composed
from ..vectors import Vec3, subtract, vec3


class Hit(NamedTuple):
    depth: float
    triangle: int
    second: float
    third: float
    """The shares of the triangle's second and third corner."""


@dataclass(frozen=True, eq=False)
class Model:
    file: str
    """From the project's root."""
    triangles: Sequence[Sequence[Sequence[float]]]
    colors_at: Callable[[Sequence[Hit]], Sequence[Vec3]]
    """sRGB."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(self.file)

    @cached_property
    def points(self) -> set[Vec3]:
        return {(x, y, z) for triangle in self.triangles for x, y, z in triangle}

    @cached_property
    def low(self) -> Vec3:
        return vec3(map(min, zip(*self.points, strict=True)))

    @cached_property
    def high(self) -> Vec3:
        return vec3(map(max, zip(*self.points, strict=True)))

    @cached_property
    def size(self) -> Vec3:
        return subtract(self.high, self.low)

    def normals(self) -> list[Vec3]:
        return [Triangle(*map(vec3, corners)).normal for corners in self.triangles]

    def middle(self, axis: int) -> float:
        return (self.low[axis] + self.high[axis]) / 2

    def across(self, axis: int, count: int) -> list[float]:
        return spread(self.middle(axis), self.size[axis], count)

    def probe(self, axis: int, us: Sequence[float], vs: Sequence[float]) -> list[list[list[Hit]]]:
        """Return what lines along an axis pass through, by `u` and `v`: the other two axes, in ascending order."""
        first, second = (other for other in range(3) if other != axis)
        hits: list[list[list[Hit]]] = [[[] for _ in vs] for _ in us]
        for number, (a, b, c) in enumerate(self.triangles):
            u0, u1, u2, v0, v1, v2 = a[first], b[first], c[first], a[second], b[second], c[second]
            area = (u1 - u0) * (v2 - v0) - (u2 - u0) * (v1 - v0)
            if abs(area) < 1e-12:
                continue
            rows = range(bisect_left(vs, min(v0, v1, v2)), bisect_right(vs, max(v0, v1, v2)))
            for i in range(bisect_left(us, min(u0, u1, u2)), bisect_right(us, max(u0, u1, u2))) if rows else ():
                for j in rows:
                    s = ((us[i] - u0) * (v2 - v0) - (u2 - u0) * (vs[j] - v0)) / area
                    t = ((u1 - u0) * (vs[j] - v0) - (us[i] - u0) * (v1 - v0)) / area
                    if min(s, t, 1 - s - t) > -1e-6:
                        depth = a[axis] + s * (b[axis] - a[axis]) + t * (c[axis] - a[axis])
                        hits[i][j].append(Hit(depth, number, s, t))
        return hits

    def view(self, axis: int) -> list[Hit | None]:
        """Return what is seen along an axis, at points that are spread over the model's box."""
        us, vs = (self.across(other, 12) for other in range(3) if other != axis)
        return [max(hits, default=None) for row in self.probe(axis, us, vs) for hits in row]

    def color_of(self, hits: Iterable[Hit | None]) -> Vec3:
        """Return the mean colour of some spots, without the lightest and the darkest, such as joints and weeds."""
        if not (seen := [hit for hit in hits if hit]):
            return (0.7, 0.7, 0.7)
        cut = len(seen) // 5
        return vec3(fmean(sorted(parts)[cut : len(seen) - cut]) for parts in zip(*self.colors_at(seen), strict=True))


def cover(hits: Sequence[Hit | None]) -> float:
    return sum(hit is not None for hit in hits) / len(hits)


def spread(middle: float, length: float, count: int) -> list[float]:
    """Return the middles of equal parts of a stretch."""
    return [middle + length * ((at + 0.5) / count - 0.5) for at in range(count)]


def words_of(file: str) -> tuple[str, ...]:
    """Split a file's name, such as `wallCorner_2.gltf.glb`, into words in lower case."""
    name = PurePosixPath(composed(file))
    while name.suffix.lower() in MODEL_SUFFIXES:
        name = PurePosixPath(name.stem)
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name.name).lower()))
