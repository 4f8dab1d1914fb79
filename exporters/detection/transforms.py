"""Finds how entries spell their position, rotation and scale. A rotation that fits no spelling is never rewritten."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.project.layouts import Keys, join_keys, starts_with
from ...core.values import RawMap, Value
from ...core.vectors import dot, normalized, vec3
from ..engines.editing import value_at
from ..engines.layouts.numbers import (
    ANGLE_WORDS,
    Turn,
    axis_named,
    links_of,
    number_in,
    numbers_in,
    places_in,
    read_turn,
    read_vector,
)
from ..engines.layouts.words import has_word, words_along
from .places import (
    ROTATION,
    SCALE,
    WEAK,
    WORLD_WORDS,
    Part,
    Place,
    beside,
    is_matrix,
    is_quaternion,
    named_beside,
    other_positions,
)
from .signs import TRANSFORM_WORDS, Findings, is_majority, is_most, slot_of
from .survey import Survey

_MOST_RADIANS = 20
"""An editor that never wraps its angles may leave a few whole turns in one."""
_UNTURNED = 0.9999
_LEAST_PARENTS = 4
"""Fewer could be near their children by chance."""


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
    def names_its_unit(self) -> bool:
        return any(_unit_named_by(keys) for keys in self.paths)

    @property
    def is_world(self) -> bool:
        return bool(WORLD_WORDS & words_along(self.place.first))

    def seems_world(self, pairs: Iterable[tuple[RawMap, RawMap]]) -> bool:
        """Children stand near their parents, so their numbers are either small or like those of their parents."""
        if "local" in words_along(self.place.first):
            return False
        points = ((self._position(child), self._position(parent)) for child, parent in pairs)
        apart = [(child, parent) for child, parent in points if child and parent and any(parent)]
        near = [parent for child, parent in apart if 3 * math.dist(child, parent) < math.hypot(*child)]
        return len(set(map(tuple, near))) >= _LEAST_PARENTS and len(near) > 0.75 * len(apart)

    def _position(self, entry: RawMap) -> list[float] | None:
        if "matrix" in self.findings.keys:
            numbers = numbers_in(value_at(entry, self.place.first))
            return numbers and _origin(numbers, is_in_rows="matrix_order" in self.findings.keys)
        parts = [value_at(entry, keys) for keys in self.place.keys]
        return read_vector(parts if len(parts) > 1 else parts[0], "xyz", (0, 0, 0))


def transforms_of(survey: Survey, place: Place) -> Transforms:
    values = place.values(survey)
    if is_matrix(values[0]):
        return _as_matrix(place, values)
    found = Findings()
    others = [other.first for other in other_positions(survey, place) if _stands_in(survey, other, place)]
    found.add("position", slot_of([place.first, *others]) if others else place.spelled())
    if place.weight <= WEAK:
        found.doubt("position", "no key has a name that can only mean that")
    positions = [read_vector(value, "xyz", (0, 0, 0)) or [0, 0, 0] for value in values]
    rotation = next(iter(beside(survey, place, ROTATION)), None)
    turns = rotation.values(survey) if rotation else []
    if plane := _plane(values, positions, turns):
        found.add("plane", plane, "The plane in which the level lies.")
    spelling = (_spelling_of(survey, rotation, place) if rotation else None) or Spelling(Findings(), Counter(), "")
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
        if is_abbreviation or (chosen and any(starts_with(own, keys) for own in chosen.keys)):
            continue
        if chosen:
            yield f'the engine goes by "{join_keys(chosen.first)}", so "{join_keys(keys)}" is left as it is'
        else:
            yield f'"{join_keys(keys)}" is in no spelling that Levelsmith knows, so it is neither shown nor changed'


def _as_matrix(place: Place, values: list[Value]) -> Transforms:
    matrices = [numbers_in(value) or [] for value in values]
    found = Findings()
    found.add("matrix", place.spelled())
    if len(matrices[0]) == 16 and not any(any(it[3:12:4]) or any(it[12:15]) for it in matrices):
        found.doubt("matrix", "all is at the origin, so it is taken to be in columns")
    if is_in_rows := _are_in_rows(matrices):
        found.add("matrix_order", "rows", "The position is the last number of each row.")
    return Transforms(found, place, [place.first], [_origin(matrix, is_in_rows=is_in_rows) for matrix in matrices])


def _origin(matrix: list[float], *, is_in_rows: bool) -> list[float]:
    if is_in_rows:
        return matrix[3:12:4]
    return matrix[12:15] if len(matrix) == 16 else matrix[9:12]


def _are_in_rows(matrices: list[list[float]]) -> bool:
    if len(matrices[0]) == 16:
        return any(any(it[3:12:4]) for it in matrices) and not any(any(it[12:15]) for it in matrices)
    # Read the right way, the axes are at right angles.
    return is_majority(_skew(it[0:3], it[4:7], it[8:11]) < _skew(it[0:3], it[3:6], it[6:9]) for it in matrices)


def _skew(*axes: list[float]) -> float:
    """Add up the cosines between the axes. One of no length counts as parallel to the others."""
    x, y, z = (normalized(vec3(axis)) for axis in axes)
    return sum(abs(dot(a, b)) if any(a) and any(b) else 1 for a, b in ((x, y), (y, z), (z, x)))


class Spelling(NamedTuple):
    findings: Findings
    turns: Counter[int]
    """How many entries are turned about just one axis, by that axis."""
    angles: str


def _spelling_of(survey: Survey, rotation: Place, position: Place) -> Spelling | None:
    """Tell from their numbers how rotations are spelled."""
    values = rotation.values(survey)
    if _are_single_angles(values):
        return Spelling(_named(rotation, "yaw", "One angle."), Counter(), _unit_of(rotation, _numbers(values)))
    # Where even positions have a fourth number, it only fills a register.
    is_padded = all(len(numbers) == 4 for numbers in _numbers(position.values(survey)))
    links = [link for value in values for link in links_of(value)]
    turns = _as_turns(rotation, links, is_always_given=rotation.count >= position.count)
    if turns or len(links) > len(values):
        return turns
    return _as_quaternions(rotation, values) or _as_angles(rotation, values, most=4 if is_padded else 3)


def _are_single_angles(values: list[Value]) -> bool:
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


def _unit_named_by(keys: Keys) -> str:
    return next((unit for unit in ("radians", "degrees") if has_word(keys[-1], (unit, unit[:3]))), "")


def _unit_of(place: Place, numbers: list[list[float]]) -> str:
    if unit := _unit_named_by(place.first):
        return unit
    angles = [abs(angle) for parts in numbers for angle in parts if abs(angle) > 1e-4]
    if not angles:
        return "unknown"
    are_often_large = 10 * sum(angle > math.tau + 0.01 for angle in angles) > len(angles)
    are_whole = all(angle == round(angle) for angle in angles)
    return "degrees" if are_often_large or are_whole or max(angles) > _MOST_RADIANS else "radians"
