"""Many transforms at once as a level file has them: in the game's space, and rounded by `core.numbers`' rules."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ..core.numbers import FINE_SCALE_TOLERANCE, LENGTH_DECIMALS, ROTATION_DECIMALS, shortest_near
from ..core.rotations import Quat
from ..core.space import Space
from ..core.vectors import Vec3, vec3
from .decomposing import Parts
from .matrices import Array


def game_parts(parts: Parts, aimed: Sequence[bool], space: Space) -> Iterator[tuple[Vec3, Quat, Vec3]]:
    """Yield each position, rotation and scale. `aimed` says which are those of cameras and lights."""
    # The space's arithmetic serves for a whole column of numbers as it does for one.
    position, rotation, scale = (_columns(rows) for rows in (parts.positions, parts.rotations, parts.scales))
    positions = np.array(space.point_to_game(position))
    rotations = np.where(aimed, space.rotation_to_game(rotation, True), space.rotation_to_game(rotation, False))
    scales = np.where(aimed, space.local_axes(True).swap(scale), space.local_axes(False).swap(scale))
    rounded = (_round_lengths(positions, space.units_per_meter), _round_rotations(rotations), _round_lengths(scales, 1))
    return zip(*map(_rows, rounded), strict=True)


def fine_scale(parts: Parts, row: int, is_aimed: bool, space: Space) -> Vec3:
    """Return one scale with all the digits that Blender has of it, however small it is."""
    scale = space.local_axes(is_aimed).swap(vec3(parts.scales[row].tolist()))
    return vec3(shortest_near(part, FINE_SCALE_TOLERANCE) for part in scale)


def _columns(rows: Array) -> Any:
    return tuple(rows.T)


def _rows(columns: Array) -> Iterable[Any]:
    """Equal numbers become one object. Levels repeat themselves, and each object is paid for at every later step."""
    distinct, places = np.unique(columns, return_inverse=True)
    parts = distinct.astype(object)[places.reshape(columns.shape)].tolist()
    if len(distinct) == 1:
        return repeat(tuple(part[0] for part in parts), columns.shape[1])
    return zip(*parts, strict=True)


def _round_lengths(values: Array, units_per_meter: float) -> Array:
    rounded = values.round(LENGTH_DECIMALS)
    noise = np.spacing(np.abs(values / units_per_meter)) * 2**29 * units_per_meter
    is_coarse = noise > 10**-LENGTH_DECIMALS / 4
    for decimals in reversed(range(LENGTH_DECIMALS)):
        short = values.round(decimals)
        rounded = np.where(is_coarse & (np.abs(short - values) <= noise), short, rounded)
    return rounded + 0.0


def _round_rotations(columns: Array) -> Array:
    rounded = columns.round(ROTATION_DECIMALS)
    x, y, z, w = rounded
    leading = np.select([w != 0, x != 0, y != 0], [w, x, y], z)
    signed: Array = rounded * np.copysign(1, leading) + 0.0
    return signed
