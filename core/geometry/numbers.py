"""How finely numbers are written, and how much of one survives Blender's 32-bit floats."""

import math
from collections.abc import Iterable
from typing import TypeGuard

from .rotations import Quat, quat

LENGTH_DECIMALS = 4
ROTATION_DECIMALS = 6
FINE_SCALE_TOLERANCE = 1e-6
"""The share by which a scale is rounded where it multiplies the positions of children."""
FLOAT32_MAX = 3.4028234e38
_FLOAT32_MIN = 1.2e-38


def is_number(value: object) -> TypeGuard[float]:
    """Tell whether a value is a number that Blender can hold. Booleans are not numbers."""
    return (type(value) is int or isinstance(value, float)) and abs(value) <= FLOAT32_MAX


def is_positive(value: object) -> TypeGuard[float]:
    """Tell whether a value is above 0 in Blender too, and so is safe to divide by."""
    return is_number(value) and value >= _FLOAT32_MIN


def is_integer(value: object) -> TypeGuard[int]:
    """Tell whether a value is a whole number, however large, and whether written `2` or `2.0`."""
    return type(value) is int or (type(value) is float and value.is_integer())


def are_numbers(value: object, count: int) -> TypeGuard[list[float]]:
    return isinstance(value, (list, tuple)) and len(value) == count and all(map(is_number, value))


def float32_step(value: float) -> float:
    """Return the gap between neighbouring 32-bit floats near a value."""
    return math.ulp(value) * 2**29


def round_length(value: float, units_per_meter: float = 1) -> float:
    """Round a length in game units to four decimals, or fewer where 32-bit metres can't tell."""
    rounded = round(value, LENGTH_DECIMALS)
    noise = float32_step(value / units_per_meter) * units_per_meter
    if noise > 10**-LENGTH_DECIMALS / 4:
        shorter = (round(value, decimals) for decimals in range(LENGTH_DECIMALS))
        rounded = next((short for short in shorter if abs(short - value) <= noise), rounded)
    return rounded + 0.0


def round_lengths(values: Iterable[float], units_per_meter: float = 1) -> list[float]:
    return [round_length(value, units_per_meter) for value in values]


def shortest_near(value: float, tolerance: float) -> float:
    """Return the number with the fewest digits that is out by no more than that share of the value."""
    roundings = (float(f"{value:.{digits}g}") for digits in range(1, 9))
    return next((short for short in roundings if abs(short - value) <= tolerance * abs(value)), value)


def rounding_of(length: float) -> float:
    """Return how far a length may have been rounded: not at all, if it has more decimals than a file gets."""
    return 10**-LENGTH_DECIMALS / 2 if length == round(length, LENGTH_DECIMALS) else 0


def round_rotation(rotation: Quat) -> Quat:
    """Round to six decimals, and pick one of the two quaternions that spell each rotation."""
    x, y, z, w = (round(part, ROTATION_DECIMALS) for part in rotation)
    sign = math.copysign(1, w or x or y or z)
    return quat(part * sign + 0.0 for part in (x, y, z, w))


def show(value: float) -> str:
    """Spell a number for a readout: `1.25`, `3`, never `-0`."""
    return f"{round(value, LENGTH_DECIMALS) + 0.0:.{LENGTH_DECIMALS}f}".rstrip("0").rstrip(".")
