"""Boxes along the axes, by their lowest and their highest corner. Any one space will do."""

import math
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple, Self

from ..vectors import Vec3, add, scaled, subtract, vec3

_ALONG = 1e-9


class Bounds(NamedTuple):
    low: Vec3 = (-math.inf, -math.inf, -math.inf)
    high: Vec3 = (math.inf, math.inf, math.inf)

    @classmethod
    def around(cls, points: Iterable[Vec3]) -> Self:
        columns = list(zip(*points, strict=True))
        return cls(vec3(map(min, columns)), vec3(map(max, columns)))

    @classmethod
    def centered(cls, center: Vec3, size: Vec3) -> Self:
        half = scaled(size, 0.5)
        return cls(subtract(center, half), add(center, half))

    @property
    def center(self) -> Vec3:
        return scaled(add(self.low, self.high), 0.5)

    @property
    def size(self) -> Vec3:
        return subtract(self.high, self.low)

    def corners(self) -> list[Vec3]:
        return [vec3(corner) for corner in product(*zip(self.low, self.high, strict=True))]

    def clamped(self, point: Vec3) -> Vec3:
        return vec3(map(min, map(max, point, self.low), self.high))

    def room_from(self, point: Vec3) -> "Bounds":
        """Return the offsets that a point may take. One that is outside may stay, or come nearer, but never jumps."""
        return Bounds(
            vec3(min(low - part, 0.0) for low, part in zip(self.low, point, strict=True)),
            vec3(max(high - part, 0.0) for high, part in zip(self.high, point, strict=True)),
        )

    def shared_with(self, other: "Bounds") -> "Bounds":
        return Bounds(vec3(map(max, self.low, other.low)), vec3(map(min, self.high, other.high)))

    def shortened(self, offset: Vec3) -> Vec3:
        """Cut an offset short where it leaves the room that `room_from` gave, keeping its direction."""
        shares = (kept / part for kept, part in zip(self.clamped(offset), offset, strict=True) if abs(part) > _ALONG)
        return self.clamped(scaled(offset, min(shares, default=1.0)))


UNBOUNDED = Bounds()
