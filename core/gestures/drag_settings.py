"""How an entity takes to the mouse: its bounds, its wheel field, and the components of a game that say the same."""

from dataclasses import dataclass, replace

from ..geometry.bounds import UNBOUNDED, Bounds
from ..geometry.numbers import are_numbers, is_number
from ..model.fields import Field
from ..model.kinds import Kind
from ..values import Value, Values, as_number
from ..vectors import Vec3, vec3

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
class DragSettings:
    pick_radius: float = 0
    """0 leaves it to the kind."""
    draggable: bool = True
    limits: tuple[Vec3, Vec3] | None = None
    """The least and the greatest position."""
    is_template: bool = False

    @property
    def bounds(self) -> Bounds:
        return Bounds.around(self.limits) if self.limits else UNBOUNDED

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
