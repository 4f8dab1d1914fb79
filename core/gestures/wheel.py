"""The field that the mouse wheel steps."""

from ..fields import Field
from ..kinds import Kind
from ..values import Value, as_number


def wheel_field(kind: Kind) -> Field | None:
    return next((spec for spec in kind.fields.values() if spec.wheel and not spec.is_list), None)


def stepped(spec: Field, value: Value, notches: int) -> float:
    """Return a value after some notches, within the field's range. An unusable one starts from the default."""
    start = as_number(spec.default if spec.type_problem(value) else value)
    travel = (spec.wheel or 0) * notches
    if spec.is_decimal:
        return spec.clamped(round(start + travel, 9)) + 0.0
    return spec.clamped(int(start) + round(travel))
