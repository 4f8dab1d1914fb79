"""Changes a file's data by no more than an edit calls for."""

from collections.abc import Iterable, Sequence

from ...core.level import Value, Values, same_value
from ..syntax import Edited, Inline

_EXACT_IN_FLOAT32 = 2**24


def updated(stored: Values, before: Values, after: Values) -> Values:
    """Apply to a file's map what changed from `before` to `after`, at any depth.

    What didn't change keeps its stored form, and stays out if the file left it out. Lists and `Inline` maps change as
    a whole: one Euler angle means nothing beside the other two of a different solution.
    """
    result = {}
    for key, value in after.items():
        if key not in before or not same_value(before[key], value):
            result[key] = _changed(stored.get(key), before.get(key), value)
        elif key in stored:
            result[key] = stored[key]
    result |= {key: value for key, value in stored.items() if key not in before and key not in after}
    return stored if same_value(stored, result) else Edited(stored, result)


def _changed(stored: Value, before: Value, after: Value) -> Value:
    if not isinstance(stored, dict):
        return after
    if isinstance(after, list) and len(after) == 3 and stored and stored.keys() <= set("xyz"):
        return Edited(stored, zip("xyz", after, strict=True))
    if isinstance(after, Inline):
        return Edited(stored, stored | after)
    return updated(stored, before, after) if isinstance(after, dict) and isinstance(before, dict) else after


def as_decimal(value: Value) -> Value:
    """A length that is spelled `3` is no count. The inspector goes by the type, and the file keeps its spelling."""
    return float(value) if type(value) is int and abs(value) < _EXACT_IN_FLOAT32 else value


def value_at(data: Value, keys: Sequence[str]) -> Value:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if keys else None


def with_value(data: Values, keys: Sequence[str], value: Value) -> Values:
    """Return a map with a value put in its place. No place leaves the map as it is."""
    if not keys:
        return data
    if len(keys) > 1:
        inner = data.get(keys[0])
        value = with_value(inner if isinstance(inner, dict) else {}, keys[1:], value)
    return data if keys[0] in data and data[keys[0]] is value else Edited(data, data | {keys[0]: value})


def without(data: Values, paths: Iterable[Sequence[str]]) -> Values:
    """Return what is left of a map when these places are taken out."""
    below: dict[str, list[Sequence[str]]] = {}
    for path in filter(None, paths):
        below.setdefault(path[0], []).append(path[1:])
    left = {}
    for key, value in data.items():
        if key not in below:
            left[key] = value
        elif all(below[key]) and isinstance(value, dict) and (rest := without(value, below[key])):
            left[key] = rest
    return left


def with_extras(data: Values, extras: Values) -> Values:
    """Add the keys that Levelsmith doesn't know, at any depth. Those that it does know win."""
    merged = dict(data)
    for key, value in extras.items():
        if key not in data:
            merged[key] = value
        elif isinstance(value, dict) and isinstance(data[key], dict) and not isinstance(data[key], Inline):
            merged[key] = with_extras(data[key], value)
    return merged
