"""Merges two versions of a curve point by point."""

from collections.abc import Callable
from difflib import SequenceMatcher

from ..values import Raw, RawMap, same_value
from .curves import Curve, completed, controls, is_curve, is_sampled_curve
from .places import ABSENT

_Placed = dict[tuple[int, int], RawMap]
"""A list's items, by where they lie in the base: `(n, 0)` is its item n, `(n, 1)` the first added after that."""


class _ClashError(Exception):
    pass


def are_curves(*versions: Raw) -> bool:
    return any(map(is_sampled_curve, versions)) and all(map(is_curve, versions))


def merged_curve(base: Curve, ours: Curve, theirs: Curve) -> Curve | None:
    """Return None if both sides changed the same thing. What is derived takes no part, and is worked out anew."""
    try:
        return completed(_list(controls(base), controls(ours), controls(theirs), _first_position))
    except _ClashError:
        return None


def _value(versions: list[Raw], key: str = "") -> Raw:
    base, ours, theirs = versions
    if same_value(base, theirs) or same_value(ours, theirs):
        return ours
    if same_value(base, ours):
        return theirs
    if key == "points":
        if points := _list(base, ours, theirs, _position):
            return points
    elif all(isinstance(version, dict) for version in versions):
        merged = {name: _value([side.get(name, ABSENT) for side in versions], name) for name in ours | theirs}
        return {name: value for name, value in merged.items() if value is not ABSENT}
    raise _ClashError


def _list(base: list[RawMap], ours: list[RawMap], theirs: list[RawMap], mark: Callable[[RawMap], object]) -> list[Raw]:
    if same_value(base, theirs) or same_value(base, ours):
        return ours if same_value(base, theirs) else theirs
    sides = [_placed(base, side, mark) for side in (base, ours, theirs)]
    merged = (_value([side.get(place, ABSENT) for side in sides]) for place in sorted({*sides[1], *sides[2]}))
    return [item for item in merged if item is not ABSENT]


def _placed(base: list[RawMap], side: list[RawMap], mark: Callable[[RawMap], object]) -> _Placed:
    """Items have no ids, so they are known by where they are. As many new ones in the place of old ones have moved."""
    old, new = [*map(mark, base)], [*map(mark, side)]
    placed = {}
    for action, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if action != "equal" and not set(old[start:end]).isdisjoint(new):  # They are in another order.
            raise _ClashError
        is_in_place = end - start == last - first
        for step, item in enumerate(side[first:last]):
            placed[(start + step, 0) if is_in_place else (start - 1, step + 1)] = item
    return placed


def _position(point: RawMap) -> object:
    return tuple(point["position"])


def _first_position(spline: RawMap) -> object:
    return _position(spline["points"][0])
