"""Finds where entries have their position, rotation and scale, and how those are spelled."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ...core.layouts import Keys, join_keys
from ...core.level import Value, Values
from ..engines.editing import has_key, value_at
from ..engines.layouts.numbers import axis_named, number_in, numbers_in, places_in, read_vector
from ..engines.layouts.words import POSITION_WORDS, words_in
from .survey import TRANSFORM_WORDS, Findings, Survey, is_most, slot_of

_WEAK_POSITION_WORDS = (
    "origin",
    "center",
    "centre",
    "coords",
    "coordinates",
    "xyz",
    "point",
    "at",
    "p",
    "t",
    "px",
    "lpos",
)
_ROTATION_WORDS = (
    *("rotation", "rot", "rotate", "orientation", "orient", "quaternion", "quat", "euler", "angles", "angle"),
    *("yaw", "heading", "turn", "r", "q", "lrot"),
)
_SCALE_WORDS = ("scale", "scaling", "scl", "s", "lscale")
_MATRIX_WORDS = TRANSFORM_WORDS | {"matrix", "mat", "mtx", "m", "world", "local"}
_QUALIFIERS = frozenset(("local", "relative", "world", "global", "initial", "start", "spawn", "data", "d"))
_UNITS = frozenset(("degrees", "deg", "radians", "rad", "euler", "angles", "quat", "quaternion"))
_WORLD_WORDS = frozenset(("world", "global"))


class Place(NamedTuple):
    """One key, or one for each axis."""

    keys: tuple[Keys, ...]
    count: int  # type: ignore[assignment]
    weight: float

    @property
    def holder(self) -> Keys:
        return self.keys[0][:-1]

    def value_in(self, entry: Values) -> Value:
        if len(self.keys) == 1:
            return value_at(entry, self.keys[0])
        return [value_at(entry, keys) or 0 for keys in self.keys] if has_key(entry, self.keys[0]) else None

    def spelled(self) -> Value:
        return join_keys(self.keys[0]) if len(self.keys) == 1 else list(map(join_keys, self.keys))


@dataclass(frozen=True)
class Transforms:
    findings: Findings
    place: Place
    positions: list[list[float]]
    turns: Counter[int]
    """How many entries are turned about just one axis, by that axis."""
    angles: str
    """Empty if the rotations are no angles."""
    is_flat: bool = False

    @property
    def is_world(self) -> bool:
        return bool(_WORLD_WORDS.intersection(word for key in self.place.keys[0] for word in words_in(key)))


def place_of(survey: Survey) -> Place | None:
    """Return the position or the matrix that best explains where the entries are."""
    found = [*_vectors(survey, POSITION_WORDS, 1), *_vectors(survey, _WEAK_POSITION_WORDS, 0.5), *_matrices(survey)]
    found += _split_vectors(survey, (*POSITION_WORDS, ""), "xyz", 0.9)
    whole = (keys for keys in survey.places if len(keys) == 1 and TRANSFORM_WORDS.intersection(words_in(keys[0])))
    found += (
        Place((keys,), len(it), 0.6)
        for keys in whole
        if _are_vectors(it := survey.given(keys)) and not isinstance(it[0], dict)
    )
    return max(found, key=lambda place: place.count * place.weight * _plausibility(place, survey), default=None)


def transforms_of(survey: Survey, place: Place) -> Transforms:
    values = _values(survey, place)
    if _is_matrix(values[0]):
        return _as_matrix(place, values)
    found = Findings()
    others = [
        other.keys[0]
        for other in _vectors(survey, POSITION_WORDS, 1)
        if other != place
        and len(place.keys) == 1
        and len(other.holder) == len(place.holder)
        and _is_alternative(survey, other, place)
    ]
    found.add("position", slot_of([place.keys[0], *others]) if others else place.spelled())
    positions = [read_vector(value, "xyz", (0, 0, 0)) or [0, 0, 0] for value in values]
    axes = {axis for value in values for axis in places_in(value, "xyz") or ()}
    rotation, scale = (_beside(survey, place, words) for words in (_ROTATION_WORDS, _SCALE_WORDS))
    turns = _values(survey, rotation) if rotation else []
    has_one_angle = bool(turns) and all(number_in(turn) is not None for turn in turns)
    heights = [{position[axis] for position in positions} for axis in (1, 2)]
    is_flat = axes == {0, 1} or (has_one_angle and len(heights[1]) == 1 < len(heights[0]))
    if is_flat or axes == {0, 2}:
        found.add("plane", "xy" if is_flat else "xz", "The plane in which the level lies.")
    spelling = _rotation_spelling(rotation, turns) if rotation else _Spelling(Findings(), Counter(), "")
    found |= spelling.findings
    if scale and (len(scale.keys) != 2 or "plane" in found.keys):
        found.add("scale", scale.spelled())
    return Transforms(found, place, positions, spelling.turns, spelling.angles, is_flat)


def _values(survey: Survey, place: Place) -> list[Value]:
    return [value for entry in survey.entries if (value := place.value_in(entry)) not in (None, {})]


def _is_alternative(survey: Survey, other: Place, place: Place) -> bool:
    is_kin = other.holder == place.holder or any(TRANSFORM_WORDS.intersection(words_in(key)) for key in other.holder)
    return is_kin and all(None in (other.value_in(it), place.value_in(it)) for it in survey.entries)


def _plausibility(place: Place, survey: Survey) -> float:
    """A position that is deep in something other than a transform is more likely a part's."""
    words = {word for key in place.keys[0] for word in words_in(key)}
    at = survey.listed_components.at if survey.listed_components else ()
    depth = len(place.holder) - (len(at) if place.holder[: len(at)] == at else 0)
    fit = 1.2 - 0.01 * depth if words & TRANSFORM_WORDS else 0.8**depth
    return fit * (1.05 if "local" in words else 0.9 if words & _WORLD_WORDS else 1)


def _stem(key: str) -> str:
    """Return the one word that a key has besides those that qualify it."""
    words = [word for word in words_in(key) if word not in _QUALIFIERS]
    words = words[:1] + [word for word in words[1:] if word not in _UNITS]
    return "".join(words)


def _are_vectors(values: list[Value]) -> bool:
    return (
        bool(values)
        and all(read_vector(value, "xyz", (0, 0, 0)) for value in values)
        and any(len(places_in(value, "xyz") or ()) > 1 for value in values)
    )


def _vectors(survey: Survey, words: Iterable[str], weight: float) -> list[Place]:
    named = ((keys, survey.given(keys)) for keys in survey.places if _stem(keys[-1]) in words)
    return [Place((keys,), len(values), weight) for keys, values in named if _are_vectors(values)]


def _split_vectors(survey: Survey, stems: Iterable[str], names: str, weight: float) -> list[Place]:
    """Find vectors with a key for each axis, such as `x` and `y`, or `posX` and `posY`."""
    groups: dict[tuple[Keys, str], dict[str, Keys]] = {}
    for keys in survey.places:
        words = "".join(word for word in words_in(keys[-1]) if word not in _QUALIFIERS)
        stem, axis = words[:-1], words[-1:]
        # Bare axes in a map of any other name are that vector's own.
        is_free = (
            stem
            or len(keys) == 1
            or TRANSFORM_WORDS.intersection(word for key in keys for word in words_in(key)[:1] if key == keys[-2])
        )
        if (
            axis
            and axis in names
            and stem in stems
            and is_free
            and all(number_in(it) is not None for it in survey.given(keys))
        ):
            groups.setdefault((keys[:-1], stem), {})[axis] = keys
    found = (tuple(axes[name] for name in names if name in axes) for axes in groups.values() if "x" in axes)
    return [
        Place(keys, len(survey.given(keys[0])), weight) for keys in found if len(keys) > 1 and survey.given(keys[0])
    ]


def _is_matrix(value: Value) -> bool:
    if isinstance(value, dict) and any(_stem(key) in (*POSITION_WORDS, *_SCALE_WORDS) for key in value):
        return False
    return len(numbers_in(value) or ()) in (12, 16)


def _matrices(survey: Survey) -> list[Place]:
    named = (keys for keys in survey.places if _MATRIX_WORDS.intersection(words_in(keys[-1])))
    found = (
        (keys, survey.given(keys)) for keys in named if not {"projection", "view", "inverse"} & set(words_in(keys[-1]))
    )
    return [Place((keys,), len(values), 0.8) for keys, values in found if values and all(map(_is_matrix, values))]


def _as_matrix(place: Place, values: list[Value]) -> Transforms:
    matrices = [numbers_in(value) or [] for value in values]
    if len(matrices[0]) == 16:
        has_rows = any(any(matrix[3:12:4]) for matrix in matrices) and not any(any(it[12:15]) for it in matrices)
    else:  # Read the right way, its axes are at right angles.
        has_rows = sum(
            _skew(it[0:3], it[4:7], it[8:11]) < _skew(it[0:3], it[3:6], it[6:9]) for it in matrices
        ) * 2 > len(matrices)
    found = Findings()
    found.add("matrix", place.spelled())
    if has_rows:
        found.add("matrix_order", "rows", "The position is the last number of each row.")
    positions = [it[3:12:4] if has_rows else it[len(it) // 4 * 3 :][:3] for it in matrices]
    return Transforms(found, place, positions, Counter(), "")


def _skew(*axes: list[float]) -> float:
    pairs = zip(axes, (*axes[1:], axes[0]), strict=True)
    return sum(
        abs(sum(x * y for x, y in zip(a, b, strict=True))) / (math.hypot(*a) * math.hypot(*b) or 1) + (not any(a))
        for a, b in pairs
    )


def _beside(survey: Survey, position: Place, words: tuple[str, ...]) -> Place | None:
    """Find a rotation or a scale. It is in the position's map, or in a component of its own."""

    def is_usable(value: Value) -> bool:
        if number_in(value) is not None:
            return True
        return bool(
            read_vector(
                value,
                "xyzw" if words is _ROTATION_WORDS else "xyz",
                (0, 0, 0, 0)[: 4 if words is _ROTATION_WORDS else 3],
            )
        )

    named = ((keys, survey.given(keys)) for keys in survey.places if _stem(keys[-1]) in words)
    found = [Place((keys,), len(values), 1) for keys, values in named if values and all(map(is_usable, values))]
    found += _split_vectors(survey, words, "xyzw" if words is _ROTATION_WORDS else "xyz", 1)
    found = [
        place for place in found if place.holder == position.holder and (len(place.keys) != 2 or words is _SCALE_WORDS)
    ]
    qualifiers = _QUALIFIERS.intersection(words_in(position.keys[0][-1]))

    def rank(place: Place) -> tuple[bool, int, int]:
        stem = _stem(place.keys[0][-1])
        order = words.index(stem) if stem in words else 0
        return _QUALIFIERS.intersection(words_in(place.keys[0][-1])) == qualifiers, place.count, -order

    return max(found, key=rank, default=None)


class _Spelling(NamedTuple):
    findings: Findings
    turns: Counter[int]
    angles: str


def _rotation_spelling(place: Place, values: list[Value]) -> _Spelling:
    found, numbers = Findings(), [numbers_in(value) or [] for value in values]
    found.add("rotation", place.spelled())
    if all(number_in(value) is not None for value in values):
        found.add("rotations", "yaw", "One angle.")
        return _Spelling(found, Counter(), _unit_of(place, numbers))
    units = [it for it in numbers if len(it) == 4 and abs(math.hypot(*it) - 1) < 0.02]
    has_w = any(isinstance(value, dict) and "w" in map(axis_named, value) for value in values)
    if (has_w or is_most(len(units), len(values))) and all(map(any, numbers)):
        order = "xyzw" if has_w or len(place.keys) == 4 else _quaternion_order(units, found)
        found.add("rotations", order, "A quaternion.")
        vectors = [read_vector(value, order, (0, 0, 0, 0)) or [0] * 4 for value in values]
        return _Spelling(found, _turns([[it[order.index(name)] for name in "xyz"] for it in vectors]), "")
    angles = [read_vector(value, "xyz", (0, 0, 0)) for value in values]
    if len(place.keys) == 4 or not all(angles):
        text = f'"{join_keys(place.keys[0])}" is neither three angles nor a quaternion, so rotations are left alone'
        return _Spelling(Findings(assumed=[text]), Counter(), "")
    found.add("rotations", "euler", "Three angles.")
    return _Spelling(found, _turns(list(filter(None, angles))), _unit_of(place, numbers))


def _quaternion_order(quaternions: list[list[float]], found: Findings) -> str:
    """Most things are hardly turned, so `w` is the end that is larger."""
    first, last = (sum(abs(parts[index]) for parts in quaternions) for index in (0, 3))
    unturned = [sum(abs(parts[index]) > 0.9999 for parts in quaternions) for index in (0, 3)]
    order = "wxyz" if (unturned[0], first) > (unturned[1], last) else "xyzw"
    if not any(unturned):
        found.assumed.append(f"quaternions are in the order {order}, since no entity is unturned")
    return order


def _turns(vectors: list[list[float]]) -> Counter[int]:
    axes = ([axis for axis, part in enumerate(vector) if abs(part) > 1e-3] for vector in vectors)
    return Counter(found[0] for found in axes if len(found) == 1)


def _unit_of(place: Place, numbers: list[list[float]]) -> str:
    """Return "degrees" or "radians", or "unknown" if nothing is turned."""
    words, angles = set(words_in(place.keys[0][-1])), [abs(it) for parts in numbers for it in parts if abs(it) > 1e-4]
    if words & {"degrees", "deg", "radians", "rad"}:
        return "radians" if words & {"radians", "rad"} else "degrees"
    if not angles:
        return "unknown"
    large = sum(angle > math.tau + 0.01 for angle in angles)
    return (
        "degrees"
        if 10 * large > len(angles) or max(angles) > 20 or all(it == round(it) for it in angles)
        else "radians"
    )
