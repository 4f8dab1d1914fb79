"""Finds where entries have their position, rotation and scale."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...core.geometry.numbers import are_numbers
from ...core.project.layouts import Keys, join_keys, starts_with
from ...core.values import Raw, RawMap
from ..engines.editing import value_at
from ..engines.layouts.numbers import links_of, number_in, numbers_in, places_in, read_vector
from ..engines.layouts.words import POSITION_WORDS, has_word, words_along, words_in
from .signs import TRANSFORM_WORDS, is_majority
from .survey import Survey

WORLD_WORDS = frozenset(("world", "global"))
WEAK = 0.6
"""The most weight that a place has whose name may well mean something else."""

_WEAK_POSITION_WORDS = ("origin", "center", "centre", "coords", "coordinates", "xyz", "point", "at", "p", "t", "px")
_MATRIX_WORDS = TRANSFORM_WORDS | {"matrix", "mat", "mtx", "m", "world", "local"}
_DERIVED_WORDS = ("projection", "view", "inverse")
_QUALIFIERS = frozenset(("local", "relative", "world", "global", "initial", "start", "spawn", "data", "d"))
_UNITS = frozenset(("degrees", "deg", "radians", "rad", "euler", "angle", "angles", "quat", "quaternion"))
_PACKED_LENGTHS = (7, 9, 10)
"""A position and a quaternion; a position, three angles and a scale; a position, a quaternion and a scale."""


def _clipped(*words: str) -> tuple[str, ...]:
    """Return `sca` and `scal` for `scale`."""
    return tuple(word[:end] for word in words for end in range(3, len(word)) if word[:end] not in TRANSFORM_WORDS)


_POSITION_WORDS = (*POSITION_WORDS, "lpos", *_clipped("position", "translation", "location"))


class Part(NamedTuple):
    """What a transform has beside its position."""

    words: tuple[str, ...]
    """The most telling first."""
    axes: str
    least_axes: int


ROTATION = Part(
    ("rotation", "rot", "lrot", "rotate", "orientation", "orient", "quaternion", "quat", "euler", "angles", "angle",
     "yaw", "heading", "turn", "axisangle", "angleaxis", *_clipped("rotation", "orientation", "quaternion"), "r", "q"),
    "xyzw",
    3,
)  # fmt: skip
SCALE = Part(("scale", "scaling", "scl", "lscale", "scalefactor", "uniformscale", *_clipped("scale"), "s"), "xyz", 2)


@dataclass(frozen=True)
class Place:
    keys: tuple[Keys, ...]
    """One, or one for each axis."""
    count: int
    """How many entries have it."""
    weight: float = 1
    """How surely its name means what is looked for."""

    @property
    def first(self) -> Keys:
        return self.keys[0]

    @property
    def holder(self) -> Keys:
        return self.first[:-1]

    @property
    def is_packed(self) -> bool:
        """Whether its numbers share one list with the rest of the transform."""
        return len(self.keys) > 1 and self.first[-1].isdecimal()

    @property
    def has_axis(self) -> bool:
        """Whether it is an angle, with the three numbers of an axis under another key."""
        return len(self.keys) == 4 and len(self.keys[1]) > len(self.first)

    def is_in(self, entry: RawMap) -> bool:
        return any(value_at(entry, keys) is not None for keys in self.keys)

    def values(self, survey: Survey) -> list[Raw]:
        """An empty map has left all its numbers at their defaults, and says nothing."""
        if len(self.keys) == 1:
            return [value for value in survey.given(self.first) if value != {}]
        return [[value_at(entry, keys) or 0 for keys in self.keys] for entry in filter(self.is_in, survey.entries)]

    def spelled(self) -> Raw:
        return join_keys(self.first) if len(self.keys) == 1 else list(map(join_keys, self.keys))


def place_of(survey: Survey) -> Place | None:
    """Return the position or the matrix that best explains where the entries are."""
    called_transform = (keys for keys in survey.top_places if has_word(keys[0], TRANSFORM_WORDS))
    bare_lists = [keys for keys in called_transform if not any(isinstance(it, dict) for it in survey.given(keys))]
    found = [
        *_vectors(survey, _named(survey, _POSITION_WORDS), 1),
        *_vectors(survey, _named(survey, _WEAK_POSITION_WORDS), 0.5),
        *_matrices(survey),
        *_split_vectors(survey, (*POSITION_WORDS, ""), "xyz", 0.9),
        *_vectors(survey, bare_lists, WEAK),
        *_packed_positions(survey),
    ]
    return max(found, key=lambda place: place.count * place.weight * _plausibility(place, survey), default=None)


def other_positions(survey: Survey, place: Place) -> list[Place]:
    """Return the positions that entries have as deep as that one, under other keys."""
    named = _vectors(survey, _named(survey, POSITION_WORDS), 1) if len(place.keys) == 1 else []
    return [other for other in named if other.first != place.first and len(other.holder) == len(place.holder)]


def own_positions(survey: Survey, place: Place) -> list[Place]:
    """Return the positions that components have in entries which have none at the usual place."""
    named = _vectors(survey, _named(survey, _POSITION_WORDS), 1)
    at = survey.components.at if survey.components else None
    in_components = (it for it in named if it.holder and it.holder[:-1] == at and it.holder != place.holder)
    return [it for it in in_components if not any(it.is_in(entry) and place.is_in(entry) for entry in survey.entries)]


def beside(survey: Survey, position: Place, part: Part) -> list[Place]:
    """Return the rotations or the scales that are in the position's map, the likeliest first."""
    if position.is_packed:
        return _packed_part(survey, position, part)
    whole = (Place((keys,), len(survey.given(keys))) for keys in named_beside(survey, position, part))
    usable = [place for place in whole if _are_usable(place.values(survey), part)]
    if part is ROTATION:
        usable = _with_axes(survey, usable)
    split = _split_vectors(survey, part.words, part.axes, 1)
    usable += (place for place in split if place.holder == position.holder and len(place.keys) >= part.least_axes)
    qualifiers = _QUALIFIERS.intersection(words_in(position.first[-1]))

    def rank(place: Place) -> tuple[bool, int, int]:
        key = place.first[-1]
        is_qualified_otherwise = _QUALIFIERS.intersection(words_in(key)) != qualifiers
        return is_qualified_otherwise, -place.count, part.words.index(_stem(key)) if _stem(key) in part.words else 0

    return sorted(usable, key=rank)


def _with_axes(survey: Survey, rotations: list[Place]) -> list[Place]:
    """A single angle may have its axis beside it. Without that, neither means what it seems to."""
    angle = next((it for it in rotations if all(number_in(value) is not None for value in it.values(survey))), None)
    if angle is None or _stem(angle.first[-1]) in ("yaw", "heading"):
        return rotations
    siblings = (keys for keys in survey.places if keys[:-1] == angle.holder and survey.given(keys))
    axis = next((keys for keys in siblings if _is_axis(survey, keys)), None)
    if axis is None or any(it.first not in (angle.first, axis) for it in rotations):
        return rotations
    value = survey.given(axis)[0]
    parts = places_in(value, "xyz") or {}
    if isinstance(value, str) or len(parts) != 3:
        return []
    return [Place((angle.first, *((*axis, str(parts[index])) for index in range(3))), angle.count)]


def _is_axis(survey: Survey, keys: Keys) -> bool:
    """It is called so, or is a rotation of three numbers that always has the length 1."""
    stem = _stem(keys[-1])
    if stem.endswith("axis"):
        return stem.removesuffix("axis") in ("", *ROTATION.words)
    vectors = (numbers_in(value) or () for value in survey.given(keys))
    return stem in ROTATION.words and all(len(it) == 3 and abs(math.hypot(*it) - 1) < 0.02 for it in vectors)


def named_beside(survey: Survey, position: Place, part: Part) -> list[Keys]:
    """Return the keys that are called like a rotation or a scale, whatever they hold."""
    return [keys for keys in _named(survey, part.words) if keys[:-1] == position.holder and survey.given(keys)]


def is_matrix(value: Raw) -> bool:
    if isinstance(value, dict) and any(_stem(key) in (*POSITION_WORDS, *SCALE.words) for key in value):
        return False
    return len(numbers_in(value) or ()) in (12, 16)


def is_quaternion(numbers: list[float]) -> bool:
    return len(numbers) == 4 and abs(math.hypot(*numbers) - 1) < 0.02


def _plausibility(place: Place, survey: Survey) -> float:
    """A position that is deep in something other than a transform is more likely a part's."""
    words, depth = words_along(place.first), len(place.holder)
    if (style := survey.listed_components) and starts_with(place.holder, style.at):
        depth -= len(style.at)
    fit = 1.2 - 0.01 * depth if words & TRANSFORM_WORDS else 0.8**depth
    if "local" in words:
        return fit * 1.05
    return fit * 0.9 if words & WORLD_WORDS else fit


def _stem(key: str) -> str:
    """Return the one word that a key has besides those that qualify it."""
    words = [word for word in words_in(key) if word not in _QUALIFIERS]
    return "".join(words[:1] + [word for word in words[1:] if word not in _UNITS])


def _named(survey: Survey, words: tuple[str, ...]) -> list[Keys]:
    return [keys for keys in survey.places if _stem(keys[-1]) in words]


def _vectors(survey: Survey, places: list[Keys], weight: float) -> Iterator[Place]:
    for keys in places:
        place = Place((keys,), len(survey.given(keys)), weight)
        values = place.values(survey)
        # Reading then names the line of one that is damaged.
        are_readable = is_majority(read_vector(value, "xyz", (0, 0, 0)) for value in values)
        if are_readable and any(len(places_in(value, "xyz") or ()) > 1 for value in values):
            yield place


def _are_usable(values: list[Raw], part: Part) -> bool:
    zeros = [0] * len(part.axes)

    def is_usable(value: Raw) -> bool:
        may_be_turn = part is ROTATION and len(numbers_in(links_of(value)[0]) or ()) == 4
        return may_be_turn or number_in(value) is not None or bool(read_vector(value, part.axes, zeros))

    return bool(values) and all(map(is_usable, values))


def _split_vectors(survey: Survey, stems: Iterable[str], names: str, weight: float) -> Iterator[Place]:
    """Find vectors with a key for each axis, such as `x` and `y`, or `posX` and `posY`."""
    groups: defaultdict[tuple[Keys, str], dict[str, Keys]] = defaultdict(dict)
    for keys in survey.places:
        word = "".join(word for word in words_in(keys[-1]) if word not in _QUALIFIERS)
        stem, axis = word[:-1], word[-1:]
        if not axis or axis not in names or stem not in stems:
            continue
        is_another_vectors = not stem and len(keys) > 1 and TRANSFORM_WORDS.isdisjoint(words_in(keys[-2])[:1])
        if not is_another_vectors and all(number_in(value) is not None for value in survey.given(keys)):
            groups[keys[:-1], stem][axis] = keys
    for axes in groups.values():
        if len(axes) > 1 and "x" in axes and (count := len(survey.given(axes["x"]))):
            yield Place(tuple(axes[name] for name in names if name in axes), count, weight)


def _matrices(survey: Survey) -> Iterator[Place]:
    for keys in survey.places:
        if has_word(keys[-1], _MATRIX_WORDS) and not has_word(keys[-1], _DERIVED_WORDS):
            values = survey.given(keys)
            if values and all(map(is_matrix, values)):
                yield Place((keys,), len(values), 0.8)


def _packed_positions(survey: Survey) -> Iterator[Place]:
    """Find lists that hold a position, a rotation and a scale, one after the other."""
    for keys in survey.places:
        values = survey.given(keys)
        if words_along(keys) & TRANSFORM_WORDS and any(_are_packed(values, length) for length in _PACKED_LENGTHS):
            yield Place(_items(keys, range(3)), len(values), 0.8)


def _are_packed(values: list[Raw], length: int) -> bool:
    if not values or not all(are_numbers(value, length) for value in values):
        return False
    if length == 9:  # A 3 by 3 matrix has a 0 where this has a scale.
        return all(all(value[6:]) for value in values)
    return all(is_quaternion(value[3:7]) for value in values)


def _packed_part(survey: Survey, position: Place, part: Part) -> list[Place]:
    length = len(survey.given(position.holder)[0])
    end_of_rotation = 6 if length == 9 else 7
    indices = range(3, end_of_rotation) if part is ROTATION else range(end_of_rotation, length)
    return [Place(_items(position.holder, indices), position.count)] if indices else []


def _items(keys: Keys, indices: range) -> tuple[Keys, ...]:
    return tuple((*keys, str(index)) for index in indices)
