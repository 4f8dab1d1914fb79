"""The field that the mouse wheel steps."""

from ..fields import Field
from ..kinds import Kind
from ..level import Value


def wheel_field(kind: Kind) -> Field | None:
    numbers = (spec for spec in kind.fields.values() if spec.type in ("int", "float") and not spec.is_list)
    return next((spec for spec in numbers if spec.wheel), None)


def stepped(spec: Field, value: Value, notches: int) -> float:
    """Return a value after some notches, within the field's range. An unusable one starts from the default."""
    start: float = spec.default if spec.type_problem(value) else value
    step = spec.wheel or 0
    number = int(start) + round(step * notches) if spec.type == "int" else round(start + step * notches, 9)
    if spec.min is not None:
        number = max(number, spec.min)
    if spec.max is not None:
        number = min(number, spec.max)
    return int(number) if spec.type == "int" else number + 0.0
