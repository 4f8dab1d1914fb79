"""The box, along the world's axes, that an entity's position has to stay in. Any one space will do."""

import math
from dataclasses import dataclass

from ..vectors import Vec3, scaled, vec3

_ALONG = 1e-9


@dataclass(frozen=True)
class Bounds:
    low: Vec3 = (-math.inf, -math.inf, -math.inf)
    high: Vec3 = (math.inf, math.inf, math.inf)

    @classmethod
    def between(cls, corner: Vec3, opposite: Vec3) -> "Bounds":
        return cls(vec3(map(min, corner, opposite)), vec3(map(max, corner, opposite)))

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
