"""The values that a level file can hold."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

Value: TypeAlias = bool | int | float | str | Sequence["Value"] | Mapping[str, "Value"] | None
"""Anything that JSON can hold. Values are shared between levels, so replace them and never change them."""
Values: TypeAlias = dict[str, Value]

Raw: TypeAlias = Any
"""Parsed or stored data that is indexed on trust, its shape being checked elsewhere. mypy checks none of it."""
RawMap: TypeAlias = dict[str, Raw]


def as_number(value: Value) -> float:
    """Like the other `as_` functions, this is for a value that is known to fit, such as a field's default."""
    if isinstance(value, (float, int)):
        return value
    raise TypeError(f"{spell(value)} is not a number")


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    raise TypeError(f"{spell(value)} is not text")


def as_list(value: Value) -> Sequence[Value]:
    if isinstance(value, (list, tuple)):
        return value
    raise TypeError(f"{spell(value)} is not a list")


def as_map(value: Value) -> Values:
    if isinstance(value, dict):
        return value
    raise TypeError(f"{spell(value)} is not a map")


def as_vec3(value: Value) -> tuple[float, float, float]:
    x, y, z = as_list(value)
    return as_number(x), as_number(y), as_number(z)


def is_row(value: object) -> bool:
    """Tell whether a value is a long list of integers, as a row of tiles is, and so needs no walking item by item."""
    return isinstance(value, list) and len(value) > 8 and type(value[0]) is int and set(map(type, value)) == {int}


def same_value(a: object, b: object) -> bool:
    """Tell whether one text in a file can stand for both: 1 is 1.0 but not true, NaN is NaN and a tuple is a list."""
    if a is b:
        return True
    if isinstance(a, dict):
        return isinstance(b, dict) and a.keys() == b.keys() and all(map(same_value, a.values(), map(b.__getitem__, a)))
    if isinstance(a, (list, tuple)):
        if is_row(a) and is_row(b):
            return a == b
        return isinstance(b, (list, tuple)) and len(a) == len(b) and all(map(same_value, a, b))
    if a == b:
        return isinstance(a, bool) == isinstance(b, bool)
    return a != a and b != b


def with_changes(stored: RawMap, before: RawMap, after: RawMap, changed: Callable[[str], Raw]) -> RawMap:
    """Apply to a file's map what changed from `before` to `after`. `changed` gives the value of such a key.

    What didn't change keeps its stored form, and stays out if the file left it out.
    """
    result = {}
    for key, value in after.items():
        if key not in before or not same_value(before[key], value):
            result[key] = changed(key)
        elif key in stored:
            result[key] = stored[key]
    return result | {key: value for key, value in stored.items() if key not in before and key not in after}


def spell(value: object) -> str:
    """Show a value in a message as a file would spell it, cut short if long."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:57] + "..."
