"""Changes a file's data by no more than an edit calls for."""

from collections.abc import Iterable, Sequence
from operator import is_

from ...core.values import Raw, RawMap, same_value, with_changes
from ..syntax import Edited, Inline, Real
from ..syntax.values import with_marks_of

_EXACT_IN_FLOAT32 = 2**24


def updated(stored: RawMap, before: RawMap, after: RawMap, *, keeps_types: bool = False) -> RawMap:
    """As `with_changes`, at any depth.

    Lists and `Inline` maps change as a whole: one Euler angle means nothing beside the other two of a different
    solution. With `keeps_types`, a changed number is of the stored one's type.
    """
    result = with_changes(
        stored, before, after, lambda key: _changed(stored.get(key), before.get(key), after[key], keeps_types)
    )
    return stored if same_value(stored, result) else Edited(stored, result)


def _changed(stored: Raw, before: Raw, after: Raw, keeps_types: bool) -> Raw:
    if isinstance(stored, dict):
        if isinstance(after, list) and len(after) == 3 and stored and stored.keys() <= set("xyz"):
            return Edited(stored, zip("xyz", after, strict=True))
        if isinstance(after, Inline):
            return Edited(stored, stored | after)
        if isinstance(after, dict) and isinstance(before, dict):
            return updated(stored, before, after, keeps_types=keeps_types)
    return typed_like(after, stored) if keeps_types else after


def typed_like(value: Raw, model: Raw) -> Raw:
    """Give each number the type of the model's at its place, as far as that loses nothing. Others keep their own."""
    if isinstance(value, dict):
        models = model if isinstance(model, dict) else {}
        typed = {key: typed_like(item, models.get(key)) for key, item in value.items()}
        return Edited(model, typed) if models else typed
    if isinstance(value, list):
        items = model if isinstance(model, list) and model else [None]
        return [typed_like(item, items[min(index, len(items) - 1)]) for index, item in enumerate(value)]
    if isinstance(value, float):
        return int(value) if type(model) is int and value.is_integer() else Real(value)
    return Real(value) if type(value) is int and isinstance(model, float) and abs(value) < 2**53 else value


def as_decimal(value: Raw) -> Raw:
    """A length that is spelled `3` is no count. The inspector goes by the type, and the file keeps its spelling."""
    return float(value) if type(value) is int and abs(value) < _EXACT_IN_FLOAT32 else value


def members(held: Raw) -> list[tuple[Raw, Raw]]:
    """Return a map's values with their keys, or a list's with their indices. Anything else has none."""
    return list(held.items() if isinstance(held, dict) else enumerate(held if isinstance(held, list) else ()))


def value_at(data: Raw, keys: Sequence[str]) -> Raw:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else data[int(key)] if _is_index(data, key) else None
    return data if keys else None


def part_at(data: Raw, keys: Sequence[str]) -> Raw:
    """As `value_at`, but no keys stand for the whole, and not for a place that the layout lacks."""
    return value_at(data, keys) if keys else data


def has_key(data: Raw, keys: Sequence[str]) -> bool:
    """Tell whether a place is there, even if it holds null."""
    holder = part_at(data, keys[:-1])
    return bool(keys) and (keys[-1] in holder if isinstance(holder, dict) else _is_index(holder, keys[-1]))


def _is_index(data: Raw, key: str) -> bool:
    return isinstance(data, list) and key.isdecimal() and len(key) < 10 and int(key) < len(data)


def with_value(data: RawMap, keys: Sequence[str], value: Raw) -> RawMap:
    """Return a map with a value put in its place. No place leaves the map as it is."""
    changed: RawMap = _with_value(data, keys, value) if keys else data
    return changed


def _with_value(data: Raw, keys: Sequence[str], value: Raw) -> Raw:
    if not keys:
        return value
    key = keys[0]
    if isinstance(data, list) and key.isdecimal() and len(key) < 10:
        items = data + [{}] * (int(key) + 1 - len(data))
        items[int(key)] = _with_value(items[int(key)], keys[1:], value)
        return items
    data = data if isinstance(data, dict) else {}
    value = _with_value(data.get(key), keys[1:], value)
    return data if key in data and data[key] is value else Edited(data, data | {key: value})


def without_key(data: RawMap, keys: Sequence[str]) -> RawMap:
    """Take one key out of its map, which stays."""
    holder = part_at(data, keys[:-1])
    if not isinstance(holder, dict) or keys[-1] not in holder:
        return data
    left = Edited(holder, {key: value for key, value in holder.items() if key != keys[-1]})
    return with_value(data, keys[:-1], left) if len(keys) > 1 else left


def without(data: RawMap, paths: Iterable[Sequence[str]]) -> RawMap:
    """Return what is left of a map when these places are taken out. An item of a list keeps its index."""
    below: dict[str, list[Sequence[str]]] = {}
    for path in filter(None, paths):
        below.setdefault(path[0], []).append(path[1:])
    left = {}
    for key, value in data.items():
        if key not in below:
            left[key] = value
        elif all(below[key]) and isinstance(value, dict) and (rest := without(value, below[key])):
            left[key] = rest
        elif all(below[key]) and isinstance(value, list) and value:
            items = without({str(index): item for index, item in enumerate(value)}, below[key])
            left[key] = [items.get(str(index), {}) for index in range(len(value))]
    return left


def with_extras(data: RawMap, extras: RawMap) -> RawMap:
    """Add the keys that Levelsmith doesn't know, at any depth. Those that it does know win."""
    merged = dict(data)
    for key, value in extras.items():
        if key not in data:
            merged[key] = value
        elif isinstance(value, dict) and isinstance(data[key], dict) and not isinstance(data[key], Inline):
            merged[key] = with_extras(data[key], value)
    return merged


def in_order_of(data: RawMap, keys: Iterable[str]) -> RawMap:
    """Put those of these keys first that a map has."""
    return {key: data[key] for key in (*keys, *data) if key in data}


def ordered_like(data: RawMap, model: RawMap) -> RawMap:
    """Put the keys that a model has first, in its order, at any depth."""
    ordered = in_order_of(data, model)
    for key, value in ordered.items():
        if isinstance(value, dict) and isinstance(model.get(key), dict):
            ordered[key] = ordered_like(value, model[key])
    is_same = list(ordered) == list(data) and all(map(is_, ordered.values(), data.values()))
    return data if is_same else with_marks_of(data, ordered)
