"""How an entity takes to the mouse: its bounds, its wheel field, and the components of a game that say the same."""

import math
from dataclasses import dataclass, replace

from ..geometry.numbers import are_numbers, is_number
from ..model.fields import Field
from ..model.kinds import Kind
from ..values import Value, Values, as_number
from ..vectors import Vec3, scaled, vec3

_ALONG = 1e-9


POINTER_DRAG = "PointerDrag"
POOL = "Pool"
FAR = 1e6
"""Where `PointerDrag` puts a limit that isn't meant."""
_POINTER_DRAG_RADIUS = 1.5
_NO_MIN: Vec3 = (-FAR, -FAR, -FAR)
_NO_MAX: Vec3 = (FAR, FAR, FAR)


def wheel_field(kind: Kind) -> Field | None:
    return next((spec for spec in kind.fields.values() if spec.wheel and not spec.is_list), None)


def stepped(spec: Field, value: Value, notches: int) -> float:
    """Return a value after some notches, within the field's range. An unusable one starts from the default."""
    start = as_number(spec.or_default(value))
    travel = (spec.wheel or 0) * notches
    if spec.is_decimal:
        return spec.clamped(round(start + travel, 9)) + 0.0
    return spec.clamped(int(start) + round(travel))


@dataclass(frozen=True)
class Bounds:
    """The box, along the world's axes, that an entity's position has to stay in. Any one space will do."""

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


@dataclass(frozen=True)
class DragSettings:
    pick_radius: float = 0
    """0 leaves it to the kind."""
    draggable: bool = True
    limits: tuple[Vec3, Vec3] | None = None
    """The least and the greatest position."""
    is_template: bool = False

    @property
    def bounds(self) -> Bounds:
        return Bounds.between(*self.limits) if self.limits else Bounds()

    @classmethod
    def from_values(cls, values: Value, default_radius: float = 0) -> "DragSettings":
        """Read `PointerDrag`'s keys, and `template`. What is missing or unusable has its default."""
        values = values if isinstance(values, dict) else {}
        radius, low, high = (values.get(key) for key in ("pickRadius", "min", "max"))
        limits = (vec3(low) if are_numbers(low, 3) else _NO_MIN, vec3(high) if are_numbers(high, 3) else _NO_MAX)
        return cls(
            radius if is_number(radius) and radius >= 0 else default_radius,
            values.get("enabled") is not False,
            None if limits == (_NO_MIN, _NO_MAX) else limits,
            values.get("template") is True,
        )

    @classmethod
    def from_pointer_drag(cls, component: Value) -> "DragSettings":
        return replace(cls.from_values(component, _POINTER_DRAG_RADIUS), is_template=False)

    def to_values(self) -> Values:
        low, high = self.limits or (_NO_MIN, _NO_MAX)
        return {
            "pickRadius": self.pick_radius,
            "enabled": self.draggable,
            "min": list(low),
            "max": list(high),
            "template": self.is_template,
        }

    def into_pointer_drag(self, component: Value) -> Values:
        """Return a component with these settings. Only the keys whose meaning changes are touched."""
        old, new = self.from_pointer_drag(component).to_values(), replace(self, is_template=False).to_values()
        kept = component if isinstance(component, dict) else {}
        return kept | {key: value for key, value in new.items() if value != old[key]}
