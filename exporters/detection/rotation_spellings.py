"""Tells from their numbers how rotations are spelled. Those that fit no spelling get none, and are never rewritten."""

import math
from collections import Counter
from typing import NamedTuple

from ...core.project.layouts import Keys
from ...core.values import Value
from ..engines.layouts.numbers import ANGLE_WORDS, Turn, axis_named, number_in, numbers_in, read_turn, read_vector
from .places import Place, is_quaternion
from .signs import Findings, has_word, is_most
from .survey import Survey

_MOST_RADIANS = 20
"""An editor that never wraps its angles may leave a few whole turns in one."""
_UNTURNED = 0.9999


class Spelling(NamedTuple):
    findings: Findings
    turns: Counter[int]
    """How many entries are turned about just one axis, by that axis."""
    angles: str


def spelling_of(survey: Survey, rotation: Place, position: Place) -> Spelling | None:
    values = rotation.values(survey)
    if are_single_angles(values):
        return Spelling(_named(rotation, "yaw", "One angle."), Counter(), _unit_of(rotation, _numbers(values)))
    # Where even positions have a fourth number, it only fills a register.
    is_padded = all(len(numbers) == 4 for numbers in _numbers(position.values(survey)))
    return (
        _as_turns(rotation, values, is_always_given=rotation.count >= position.count)
        or _as_quaternions(rotation, values)
        or _as_angles(rotation, values, most=4 if is_padded else 3)
    )


def are_single_angles(values: list[Value]) -> bool:
    return bool(values) and all(number_in(value) is not None for value in values)


def _numbers(values: list[Value]) -> list[list[float]]:
    return [numbers_in(value) or [] for value in values]


def _named(place: Place, spelling: str, comment: str) -> Findings:
    found = Findings()
    found.add("rotation", place.spelled())
    found.add("rotations", spelling, comment)
    return found


def _has_w(values: list[Value]) -> bool:
    return any(isinstance(value, dict) and "w" in map(axis_named, value) for value in values)


def _as_turns(place: Place, values: list[Value], *, is_always_given: bool) -> Spelling | None:
    keys = [key for value in values if isinstance(value, dict) for key in value]
    is_named = place.has_axis or any(has_word(key, ANGLE_WORDS) for key in keys)
    has_w = _has_w(values) or (len(place.keys) == 4 and not place.has_axis)
    may_be_unturned = is_always_given and not has_w and not has_word(place.first[-1], ("quat", "quaternion", "q"))
    fitting = {}
    for spelling in ("axis_angle",) if has_w else ("angle_axis", "axis_angle"):
        turns = [turn for value in values if (turn := read_turn(value, spelling))]
        if len(turns) < len(values):
            return None
        if is_named or _are_turns(turns, _numbers(values), may_be_unturned=may_be_unturned):
            fitting[spelling] = turns
    if not fitting:
        return None
    spelling, turns = next(iter(fitting.items()))
    found = _named(place, spelling, "An angle and the axis that it is about.")
    if not is_named and (len(fitting) > 1 or not any(turn.angle for turn in turns)):
        found.doubt("rotation", "too little is turned to be sure of the spelling")
    axes = [list(turn.axis) for turn in turns if turn.angle]
    return Spelling(found, _turns(axes), _unit_of(place, [[turn.angle] for turn in turns]))


def _are_turns(turns: list[Turn], numbers: list[list[float]], *, may_be_unturned: bool) -> bool:
    if not all(_is_axis(turn.axis) or not (turn.angle or any(turn.axis)) for turn in turns):
        return False
    if any(turn.angle for turn in turns):
        return not all(map(is_quaternion, filter(any, numbers)))
    # As quaternions these would have every entity turned half round.
    return may_be_unturned and all(parts in ([0, 1, 0, 0], [0, 0, 1, 0]) for parts in numbers)


def _is_axis(axis: tuple[float, ...]) -> bool:
    """People write (1, 1, 0) for a diagonal."""
    return abs(math.hypot(*axis) - 1) < 0.02 or max(map(abs, axis)) == 1


def _as_quaternions(place: Place, values: list[Value]) -> Spelling | None:
    numbers, has_w = _numbers(values), _has_w(values)
    quaternions = list(filter(is_quaternion, numbers))
    are_small = all(abs(part) < 1.01 for parts in numbers for part in parts)
    if not (all(map(any, numbers)) and ((has_w and are_small) or is_most(len(quaternions), len(values)))):
        return None
    has_named_axes = has_w or (len(place.keys) == 4 and not place.is_packed)
    order = "xyzw" if has_named_axes else _quaternion_order(quaternions)
    found = _named(place, order, "A quaternion.")
    if not has_named_axes and not any(abs(parts[order.index("w")]) > _UNTURNED for parts in quaternions):
        found.doubt("rotation", "no entity is unturned, which would show the order")
    vectors = [read_vector(value, order, (0, 0, 0, 0)) or [0] * 4 for value in values]
    return Spelling(found, _turns([[it[order.index(name)] for name in "xyz"] for it in vectors]), "")


def _as_angles(place: Place, values: list[Value], most: int) -> Spelling | None:
    numbers, angles = _numbers(values), [read_vector(value, "xyz", (0, 0, 0)) for value in values]
    if len(place.keys) == 4 or _has_w(values) or not all(angles) or max(map(len, numbers)) > most:
        return None
    turns = _turns(list(filter(None, angles)))
    return Spelling(_named(place, "euler", "Three angles."), turns, _unit_of(place, numbers))


def _quaternion_order(quaternions: list[list[float]]) -> str:
    """Most things are hardly turned, so `w` is the end that is larger."""
    ends = [[abs(parts[index]) for parts in quaternions] for index in (0, 3)]
    first, last = ((sum(part > _UNTURNED for part in end), sum(end)) for end in ends)
    return "wxyz" if first > last else "xyzw"


def _turns(vectors: list[list[float]]) -> Counter[int]:
    axes = ([axis for axis, part in enumerate(vector) if abs(part) > 1e-3] for vector in vectors)
    return Counter(found[0] for found in axes if len(found) == 1)


def unit_named_by(keys: Keys) -> str:
    return next((unit for unit in ("radians", "degrees") if has_word(keys[-1], (unit, unit[:3]))), "")


def _unit_of(place: Place, numbers: list[list[float]]) -> str:
    if unit := unit_named_by(place.first):
        return unit
    angles = [abs(angle) for parts in numbers for angle in parts if abs(angle) > 1e-4]
    if not angles:
        return "unknown"
    are_often_large = 10 * sum(angle > math.tau + 0.01 for angle in angles) > len(angles)
    are_whole = all(angle == round(angle) for angle in angles)
    return "degrees" if are_often_large or are_whole or max(angles) > _MOST_RADIANS else "radians"
