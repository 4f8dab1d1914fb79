"""Guesses a game's axes and units. A file rarely says, so each guess comes with its reason."""

import statistics
from collections import Counter
from typing import NamedTuple

from ...core.geometry.space import Space
from ...core.values import Value
from ..engines.layouts.numbers import read_vector
from ..engines.layouts.words import words_in
from .transforms import Transforms

_FAR = 150
"""Few levels in metres have half their entities farther out than this."""
_PIXELS_PER_METER = 32


class Guess(NamedTuple):
    space: Space
    reasons: dict[str, str]
    """By the name of the choice."""


def space_of(transforms: list[Transforms], scenes: list[Value]) -> Guess:
    positions = [position for it in transforms for position in it.positions]
    is_flat = transforms[0].is_flat
    up, why_up = _up(positions, sum((it.turns for it in transforms), Counter()), _gravity(scenes[0]), is_flat)
    reach = statistics.median([max(map(abs, position)) for position in positions if any(position)] or [0])
    units, why_units = 1, "the numbers are small"
    if is_flat and reach > _FAR / 2:
        units, why_units = _PIXELS_PER_METER, "they look like pixels"
    elif reach > _FAR:
        units, why_units = 100, "the numbers are large"
    is_screen = is_flat and up == "z" and units > 1
    why_handed = "Y points down a screen" if is_screen else "no file says so"
    reasons = {"up": why_up, "handedness": why_handed, "units_per_meter": why_units}
    return Guess(Space(up, "left" if is_screen else "right", units), reasons)


def _up(
    positions: list[list[float]], turns: Counter[int], gravity: list[float] | None, is_flat: bool
) -> tuple[str, str]:
    if gravity and (gravity[2] or gravity[1] < 0):
        return "z" if abs(gravity[2]) > abs(gravity[1]) else "y", "gravity points down it"
    if is_flat:
        return "z", "the level is flat"
    x, y, z = (statistics.pstdev(map(float, column)) for column in zip(*positions, strict=True))
    if turns[1] > turns[2] and y < 3 * max(x, z):
        return "y", "things are turned about it"
    if turns[2] > max(2 * turns[1], 1) and 0 < z < y:
        return "z", "things are turned about it"
    covers_ground = max(x, y) < 3 * min(x, y)
    if len(positions) > 3 and covers_ground and 0 < 4 * z < y:
        return "z", "things spread least along it"
    _, ys, zs = zip(*positions, strict=True)
    if max(ys) <= 0 <= min(zs) and sum(part < 0 for part in ys) > 1 and sum(part > 0 for part in zs) > 2:
        return "z", "with Y up, all would be below the ground"
    return "y", "things spread least along it" if y < z else "most engines have it so"


def _gravity(data: Value, depth: int = 3) -> list[float] | None:
    for key, value in data.items() if depth and isinstance(data, dict) else ():
        found = read_vector(value, "xyz", (0, 0, 0)) if "gravity" in words_in(key) else _gravity(value, depth - 1)
        if found and any(found):
            return found
    return None
