"""The ways in which files spell a few numbers that belong together: in a list, in a map, or in a text."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....core.geometry import rotations
from ....core.geometry.numbers import is_number
from ....core.geometry.rotations import IDENTITY, Quat
from ....core.values import Raw
from ....core.vectors import Vec3, length, normalized, scaled, vec3
from ...syntax import Edited
from ..editing import typed_like
from .words import has_word

_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_AROUND_NUMBERS = re.compile(r"\s*[\w.]*\s*[(\[{<]?(?:\s*(?:\w\s*[=:]\s*)?\x00f?\s*[,;|]?)+\s*[)\]}>]?\s*")
_LONGEST_TEXT = 600
_AXIS_WORDS = {"pitch": "x", "yaw": "y", "heading": "y", "roll": "z", "red": "r", "green": "g", "blue": "b"}
ANGLE_WORDS = frozenset(("angle", "degrees", "deg", "radians", "rad"))

_NOISE = 1e-5
_AXIS_DECIMALS = 6


def axis_named(key: object) -> str:
    """Return `x` for `X`, `m_x` or `pitch`."""
    word = str(key).lower().removeprefix("m_").lstrip("_")
    return _AXIS_WORDS.get(word, word)


def number_in(value: Raw) -> float | None:
    """Odin, for one, takes "1.5" for a number."""
    if isinstance(value, str) and len(value) < _LONGEST_TEXT and _NUMBER.fullmatch(value.strip()):
        value = float(value)
    return value if is_number(value) else None


def numbers_in(value: Raw) -> list[float] | None:
    """Return all the numbers of a value as they stand, or None if it holds anything else but a map's marks."""
    if isinstance(value, str):
        is_plain = len(value) < _LONGEST_TEXT and _AROUND_NUMBERS.fullmatch(_NUMBER.sub("\0", value))
        numbers = list(map(float, _NUMBER.findall(value)))
        return numbers if is_plain and all(map(is_number, numbers)) else None
    if not isinstance(value, list | dict):
        return [value] if is_number(value) else None
    parts = list(map(numbers_in, _parts(value)))
    return None if None in parts else [number for part in parts for number in part or ()]


def with_numbers(model: Raw, numbers: Iterator[float]) -> Raw:
    """Invert `numbers_in`, in the model's shape and with its types."""
    if isinstance(model, str):
        has_points = all("." in token for token in _NUMBER.findall(model))
        return _NUMBER.sub(lambda found: _spelled_like(next(numbers), found[0], has_points=has_points), model)
    if isinstance(model, list):
        return [with_numbers(item, numbers) for item in model]
    if isinstance(model, dict):
        return Edited(model, {key: it if _is_mark(it) else with_numbers(it, numbers) for key, it in model.items()})
    return typed_like(next(numbers), model)


def read_vector(value: Raw, names: str, default: Sequence[float], plane: str = "") -> list[float] | None:
    """Read numbers of which some may be left out. Two lie in the `plane`. Return None for anything else."""
    if isinstance(value, list) and len(value) == len(names) and all(map(is_number, value)):  # As most are.
        return value
    if value == {}:  # A file that leaves out what is at its default may leave out all.
        return list(default)
    places = places_in(value, names, plane)
    if places is None:
        return None
    items = value if isinstance(value, list | dict) else numbers_in(value) or []
    given = {axis: items[place] for axis, place in places.items() if items[place] is not None}
    numbers = [number_in(given[axis]) if axis in given else it for axis, it in enumerate(default)]
    return None if None in numbers else [number for number in numbers if number is not None]


def with_vector(model: Raw, numbers: Sequence[float], names: str, plane: str = "") -> Raw:
    """Return the model, which `read_vector` can read, with those of the numbers that it has a place for."""
    at = {place: numbers[axis] for axis, place in (places_in(model, names, plane) or {}).items()}
    if isinstance(model, dict):
        return Edited(model, model | {key: with_numbers(model[key], iter([number])) for key, number in at.items()})
    return with_numbers(model, (at.get(index, old) for index, old in enumerate(numbers_in(model) or ())))


def places_in(value: Raw, names: str, plane: str = "") -> dict[int, Raw] | None:
    """By axis, return the key or the index under which a value has that number."""
    places: dict[int, Raw]
    if isinstance(value, dict) and list(value) == list("0123"[: len(names)]):  # As JavaScript writes a typed array.
        places = dict(enumerate(value))
    elif isinstance(value, dict):
        places = {names.index(name): key for key in value if len(name := axis_named(key)) == 1 and name in names}
        if not places:
            return None
    else:
        numbers = numbers_in(value)
        if numbers is None or (len(numbers) != len(value) if isinstance(value, list) else len(numbers) < 2):
            return None
        # A fourth number is a colour's opacity, or marks a point or a direction.
        if len(numbers) > len(names) and not (len(numbers) == 4 and (names == "rgb" or numbers[3] in (0, 1))):
            return None
        places = {index: index for index in range(min(len(numbers), len(names)))}
    if plane and places.keys() == {0, 1}:
        return {names.index(name): places[index] for index, name in enumerate(plane)}
    return places


def _parts(value: list[Raw] | dict[str, Raw]) -> list[Raw]:
    return [item for item in value.values() if not _is_mark(item)] if isinstance(value, dict) else value


def _is_mark(value: Raw) -> bool:
    """Such as the `"$type": "Vec3"` beside a map's numbers."""
    return isinstance(value, str) and numbers_in(value) is None


def _spelled_like(number: float, token: str, *, has_points: bool) -> str:
    """A whole number gets a point only if all in its text have one, or if it was padded with zeros."""
    if number == float(token):
        return token
    whole, _, decimals = f"{number + 0.0:.7f}".rstrip("0").partition(".")
    old = token.lower().partition("e")[0].partition(".")[2]
    decimals = decimals.ljust(len(old) if old.endswith("0") else has_points, "0")
    return f"{whole}.{decimals}" if decimals else whole


class Turn(NamedTuple):
    """A rotation as an angle about an axis."""

    axis: Vec3
    """Of any length."""
    angle: float


def read_turn(value: Raw, spelling: str) -> Turn | None:
    numbers = numbers_in(value)
    if numbers is None or len(numbers) != 4:
        return None
    angle = numbers.pop(_index_of_angle(value, spelling))
    return Turn(vec3(numbers), angle)


def links_of(value: Raw) -> list[Raw]:
    """Return the turns of a rotation that is a list of several, or else just the value."""
    is_chain = isinstance(value, list) and value and all(len(numbers_in(item) or ()) == 4 for item in value)
    return value if is_chain else [value]


def numbers_of(turn: Turn, model: Raw, spelling: str) -> list[float]:
    """Return the numbers in the order that the model has them."""
    numbers = list(turn.axis)
    numbers.insert(_index_of_angle(model, spelling), turn.angle)
    return numbers


def rotation_of(turn: Turn) -> Quat:
    """The angle is in radians."""
    return rotations.about_axis(normalized(turn.axis), turn.angle) if any(turn.axis) else IDENTITY


def nearest_turn(rotation: Quat, old: Turn) -> Turn:
    """Spell a rotation in radians. The old axis stays wherever it serves, and so do the old angle's whole turns."""
    *parts, w = rotations.unit(rotation)
    vector = vec3(parts)
    if any(old.axis):
        unit_axis = normalized(old.axis)
        along = sum(a * b for a, b in zip(vector, unit_axis, strict=True))
        if math.dist(vector, scaled(unit_axis, along)) < _NOISE:
            return Turn(old.axis, old.angle + math.remainder(2 * math.atan2(along, w) - old.angle, math.tau))
    if length(vector) < _NOISE:
        return Turn(old.axis, 0)
    sine = math.copysign(length(vector), max(vector, key=abs))
    axis = vec3(round(part / sine, _AXIS_DECIMALS) + 0.0 for part in vector)
    return Turn(axis, math.remainder(2 * math.atan2(sine, w), math.tau))


def _index_of_angle(value: Raw, spelling: str) -> int:
    """In a map, the keys say which number is the angle."""
    index = 0
    for key, item in value.items() if isinstance(value, dict) else ():
        if has_word(key, ANGLE_WORDS):
            return index
        index += len(numbers_in(item) or ())
    return 0 if spelling == "angle_axis" else 3
