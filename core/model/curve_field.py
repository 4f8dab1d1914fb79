"""The field that holds an entity's Blender curve. An entity can have one whatever its kind."""

from collections.abc import Mapping

from ..geometry.space import Space
from ..parsing.expected import Expected
from ..values import Raw, Value
from . import curves
from .fields import Field

_SPARE_NAMES = ("curve", "blender_curve")


class CurveField(Field):
    type = "curve"
    expected = Expected("a list of splines", curves.is_curve, curves.schema())
    empty = []
    is_curve = True

    def type_problem(self, value: Value) -> str | None:
        return super().type_problem(value) if self.is_list else curves.fault_in(value)

    def first_item(self) -> Value:
        points: Value = [{"position": [x, 0.0, 0.0], "handles": ["auto", "auto"], "tilt": 0.0} for x in (0.0, 2.0)]
        return [{"type": "bezier", "closed": False, "resolution": 12, "points": points}]

    @property
    def is_spatial(self) -> bool:
        return True

    def converted_item(self, item: Raw, old: Space, new: Space, aimed: bool) -> Value:
        return curves.converted(item, old, new, aimed)


def curve_key(specs: Mapping[str, Field]) -> str:
    """Name the field for an entity's curve: its kind's first of that type, or else a name that the kind leaves free."""
    own = (name for name, spec in specs.items() if spec.is_curve and not spec.is_list)
    return next(own, None) or next((name for name in _SPARE_NAMES if name not in specs), "")


def has_curve_field(specs: Mapping[str, Field]) -> bool:
    return curve_key(specs) in specs


def with_spare_curve(specs: dict[str, Field], values: Mapping[str, Value]) -> dict[str, Field]:
    """Return a kind's fields, and one more if an entity has a curve for which the kind has none."""
    for name in _SPARE_NAMES:
        if name in values and name not in specs and curves.is_sampled_curve(values[name]):
            return specs | {name: CurveField(name, values[name], label="Curve")}
    return specs


def curve_in(specs: dict[str, Field], values: Mapping[str, Value]) -> curves.Curve | None:
    """Return the curve among an entity's fields, if it has a sound one."""
    specs = with_spare_curve(specs, values)
    key = curve_key(specs)
    curve = values.get(key) if key in specs else None
    return curve if curves.is_curve(curve) else None
