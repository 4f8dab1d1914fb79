"""Finds how entries spell their position, rotation and scale."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.project.layouts import Keys, join_keys
from ...core.values import Value
from ..engines.layouts.numbers import axis_named, number_in, numbers_in, places_in, read_vector
from .places import (
    ROTATION,
    SCALE,
    WORLD_WORDS,
    Part,
    Place,
    beside,
    is_matrix,
    is_quaternion,
    named_beside,
    other_positions,
)
from .signs import TRANSFORM_WORDS, Findings, has_word, is_majority, is_most, slot_of, words_along
from .survey import Survey

_MOST_RADIANS = 20
"""An editor that never wraps its angles may leave a few whole turns in one."""


@dataclass(frozen=True)
class Transforms:
    findings: Findings
    place: Place
    paths: list[Keys]
    """All the places that the findings name."""
    positions: list[list[float]]
    turns: Counter[int] = field(default_factory=Counter)
    """How many entries are turned about just one axis, by that axis."""
    angles: str = ""
    """Either "degrees", "radians" or "unknown". Empty if the rotations are no angles."""
    is_flat: bool = False

    @property
    def is_world(self) -> bool:
        return bool(WORLD_WORDS & words_along(self.place.first))


class _Spelling(NamedTuple):
    findings: Findings
    turns: Counter[int]
    angles: str


def transforms_of(survey: Survey, place: Place) -> Transforms:
    values = place.values(survey)
    if is_matrix(values[0]):
        return _as_matrix(place, values)
    found = Findings()
    others = [other.first for other in other_positions(survey, place) if _stands_in(survey, other, place)]
    found.add("position", slot_of([place.first, *others]) if others else place.spelled())
    positions = [read_vector(value, "xyz", (0, 0, 0)) or [0, 0, 0] for value in values]
    rotation = next(iter(beside(survey, place, ROTATION)), None)
    turns = rotation.values(survey) if rotation else []
    if plane := _plane(values, positions, turns):
        found.add("plane", plane, "The plane in which the level lies.")
    spelling = _rotation_spelling(rotation, turns) if rotation else _Spelling(Findings(), Counter(), "")
    found |= spelling.findings
    rotation = rotation if "rotation" in found.keys else None
    scale = next((it for it in beside(survey, place, SCALE) if plane or len(it.keys) != 2), None)
    if scale:
        found.add("scale", scale.spelled())
    found.assumed += _left_alone(survey, place, ROTATION, rotation)
    found.assumed += _left_alone(survey, place, SCALE, scale)
    paths = [*others, *(keys for part in (place, rotation, scale) if part for keys in part.keys)]
    return Transforms(found, place, paths, positions, spelling.turns, spelling.angles, is_flat=plane == "xy")


def _stands_in(survey: Survey, other: Place, place: Place) -> bool:
    is_kin = other.holder == place.holder or bool(words_along(other.holder) & TRANSFORM_WORDS)
    return is_kin and survey.are_alternatives(other.first, place.first)


def _plane(values: list[Value], positions: list[list[float]], turns: list[Value]) -> str:
    axes = {axis for value in values for axis in places_in(value, "xyz") or ()}
    ys, zs = ({position[axis] for position in positions} for axis in (1, 2))
    if axes == {0, 1} or (_are_single_angles(turns) and len(zs) == 1 < len(ys)):
        return "xy"
    return "xz" if axes == {0, 2} else ""


def _left_alone(survey: Survey, position: Place, part: Part, chosen: Place | None) -> Iterator[str]:
    """Name what looks like a rotation or a scale and isn't used, since the level may then look wrong."""
    for keys in named_beside(survey, position, part):
        is_abbreviation = len(keys[-1]) == 1
        if is_abbreviation or (chosen and keys in chosen.keys):
            continue
        if chosen:
            yield f'the engine goes by "{join_keys(chosen.first)}", so "{join_keys(keys)}" is left as it is'
        else:
            yield f'"{join_keys(keys)}" is in no spelling that Levelsmith knows, so it is neither shown nor changed'


def _as_matrix(place: Place, values: list[Value]) -> Transforms:
    matrices = [numbers_in(value) or [] for value in values]
    found = Findings()
    found.add("matrix", place.spelled())
    if _are_in_rows(matrices):
        found.add("matrix_order", "rows", "The position is the last number of each row.")
        positions = [matrix[3:12:4] for matrix in matrices]
    else:
        positions = [matrix[12:15] if len(matrix) == 16 else matrix[9:12] for matrix in matrices]
    return Transforms(found, place, [place.first], positions)


def _are_in_rows(matrices: list[list[float]]) -> bool:
    if len(matrices[0]) == 16:
        return any(any(it[3:12:4]) for it in matrices) and not any(any(it[12:15]) for it in matrices)
    # Read the right way, the axes are at right angles.
    return is_majority(_skew(it[0:3], it[4:7], it[8:11]) < _skew(it[0:3], it[3:6], it[6:9]) for it in matrices)


def _skew(*axes: list[float]) -> float:
    def cosine(a: list[float], b: list[float]) -> float:
        lengths = math.hypot(*a) * math.hypot(*b)
        return abs(sum(x * y for x, y in zip(a, b, strict=True))) / lengths if lengths else 1

    return sum(map(cosine, axes, (*axes[1:], axes[0])))


def _are_single_angles(values: list[Value]) -> bool:
    return bool(values) and all(number_in(value) is not None for value in values)


def _rotation_spelling(place: Place, values: list[Value]) -> _Spelling:
    found, numbers = Findings(), [numbers_in(value) or [] for value in values]
    found.add("rotation", place.spelled())
    if _are_single_angles(values):
        found.add("rotations", "yaw", "One angle.")
        return _Spelling(found, Counter(), _unit_of(place, numbers))
    quaternions = list(filter(is_quaternion, numbers))
    has_w = any(isinstance(value, dict) and "w" in map(axis_named, value) for value in values)
    if (has_w or is_most(len(quaternions), len(values))) and all(map(any, numbers)):
        has_named_axes = has_w or (len(place.keys) == 4 and not place.is_packed)
        order = "xyzw" if has_named_axes else _quaternion_order(quaternions, found)
        found.add("rotations", order, "A quaternion.")
        vectors = [read_vector(value, order, (0, 0, 0, 0)) or [0] * 4 for value in values]
        return _Spelling(found, _turns([[it[order.index(name)] for name in "xyz"] for it in vectors]), "")
    angles = [read_vector(value, "xyz", (0, 0, 0)) for value in values]
    if len(place.keys) == 4 or not all(angles):
        return _Spelling(Findings(), Counter(), "")
    found.add("rotations", "euler", "Three angles.")
    return _Spelling(found, _turns(list(filter(None, angles))), _unit_of(place, numbers))


def _quaternion_order(quaternions: list[list[float]], found: Findings) -> str:
    """Most things are hardly turned, so `w` is the end that is larger."""
    ends = [[abs(parts[index]) for parts in quaternions] for index in (0, 3)]
    (unturned_first, first), (unturned_last, last) = ((sum(part > 0.9999 for part in end), sum(end)) for end in ends)
    order = "wxyz" if (unturned_first, first) > (unturned_last, last) else "xyzw"
    if not (unturned_first or unturned_last):
        found.assumed.append(f"quaternions are in the order {order}, since no entity is unturned")
    return order


def _turns(vectors: list[list[float]]) -> Counter[int]:
    axes = ([axis for axis, part in enumerate(vector) if abs(part) > 1e-3] for vector in vectors)
    return Counter(found[0] for found in axes if len(found) == 1)


def _unit_of(place: Place, numbers: list[list[float]]) -> str:
    for unit, words in (("radians", ("radians", "rad")), ("degrees", ("degrees", "deg"))):
        if has_word(place.first[-1], words):
            return unit
    angles = [abs(angle) for parts in numbers for angle in parts if abs(angle) > 1e-4]
    if not angles:
        return "unknown"
    are_often_large = 10 * sum(angle > math.tau + 0.01 for angle in angles) > len(angles)
    are_whole = all(angle == round(angle) for angle in angles)
    return "degrees" if are_often_large or are_whole or max(angles) > _MOST_RADIANS else "radians"
