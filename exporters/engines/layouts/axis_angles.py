"""A rotation as an angle about an axis, in four numbers."""

import math
from typing import NamedTuple

from ....core.geometry import rotations
from ....core.geometry.rotations import IDENTITY, Quat
from ....core.values import Raw
from ....core.vectors import Vec3, length, normalized, scaled, vec3
from .numbers import numbers_in
from .words import words_in

ANGLE_WORDS = frozenset(("angle", "degrees", "deg", "radians", "rad"))

_NOISE = 1e-5
_AXIS_DECIMALS = 6


class Turn(NamedTuple):
    axis: Vec3
    """Of any length."""
    angle: float


def read_turn(value: Raw, spelling: str) -> Turn | None:
    numbers = numbers_in(value)
    if numbers is None or len(numbers) != 4:
        return None
    angle = numbers.pop(_index_of_angle(value, spelling))
    return Turn(vec3(numbers), angle)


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
        if ANGLE_WORDS.intersection(words_in(key)):
            return index
        index += len(numbers_in(item) or ())
    return 0 if spelling == "angle_axis" else 3
