"""Between Blender's matrices and the positions, rotations and scales of a level file, many at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion

from ...core.geometry.numbers import FINE_SCALE_TOLERANCE, LENGTH_DECIMALS, ROTATION_DECIMALS, shortest_near
from ...core.geometry.rotations import Quat, multiples_of
from ...core.geometry.space import Space
from ...core.model.level import Entity
from ...core.project.settings import Project
from ...core.vectors import Vec3, vec3
from .matrices import Array

_SMALLEST_SCALE = 5e-5
"""Anything less is written as 0."""
_MOST_SHEAR = 1e-4


def to_quaternion(rotation: Quat) -> Quaternion:
    """Blender's has W first."""
    return Quaternion((rotation[3], *rotation[:3]))


def from_quaternion(rotation: Quaternion) -> Quat:
    return (rotation.x, rotation.y, rotation.z, rotation.w)


def matrix_of(entity: Entity, project: Project) -> Matrix:
    """`project` is in the entity's space."""
    space, aimed = project.space, project.kind(entity.kind).aimed
    turn = to_quaternion(space.rotation_to_blender(entity.rotation, aimed)).normalized()
    scale = space.local_axes(aimed).swap(entity.scale)
    return Matrix.LocRotScale(space.point_to_blender(entity.position), turn, scale)


@dataclass(frozen=True)
class Parts:
    """In Blender's axes. A mirrored matrix has a negative X scale."""

    positions: Array
    rotations: Array
    scales: Array
    problems: dict[int, str]
    """By index: why that matrix has no such parts."""


def decompose(matrices: Array) -> Parts:
    cells = matrices.transpose(1, 2, 0).copy()  # numpy is several times as quick with the long axis last.
    finite = np.isfinite(cells.sum(axis=(0, 1)))
    cells[:, :, ~finite] = np.eye(4)[:, :, None]
    linear, unturned = cells[:3, :3], np.eye(3)[:, :, None]
    scales = np.linalg.norm(linear, axis=0)
    flat = scales.min(axis=0) < _SMALLEST_SCALE
    scales[0] *= np.where((np.cross(linear[0], linear[1], axis=0) * linear[2]).sum(axis=0) < 0, -1, 1)
    turns = np.where(flat, unturned, linear / np.where(flat, 1, scales))
    sheared = np.abs(np.einsum("kin,kjn->ijn", turns, turns) - unturned).max(axis=(0, 1)) > _MOST_SHEAR
    causes = (
        (sheared, "it is sheared, being turned inside a parent that is stretched. Apply the parent's scale"),
        (flat, "its scale is zero on an axis. Give it a scale other than zero"),
        (~finite, "its transform is not a number (NaN or infinity). Reset its location, rotation and scale"),
    )
    problems = {int(index): cause for found, cause in causes for index in np.flatnonzero(found)}
    return Parts(cells[:3, 3].T, _quaternions(turns).T, scales.T, problems)


def _quaternions(turns: Array) -> Array:
    """As `rotations.from_axes`, whose arithmetic serves for whole columns too."""
    products = np.array(multiples_of(*turns.swapaxes(0, 1)))
    best: Array = np.choose(products.diagonal().argmax(axis=1), products)
    best /= np.linalg.norm(best, axis=0)
    return best


def game_parts(parts: Parts, aimed: Sequence[bool], space: Space) -> Iterator[tuple[Vec3, Quat, Vec3]]:
    """Yield each position, rotation and scale. `aimed` says which are those of cameras and lights."""
    # The space's arithmetic serves for a whole column of numbers as it does for one.
    position, rotation, scale = (_columns(rows) for rows in (parts.positions, parts.rotations, parts.scales))
    positions, mask = np.array(space.point_to_game(position)), np.array(aimed, bool)
    rotations = np.where(mask, space.rotation_to_game(rotation, True), space.rotation_to_game(rotation, False))
    scales = np.where(mask, space.local_axes(True).swap(scale), space.local_axes(False).swap(scale))
    rounded = (_round_lengths(positions, space.units_per_meter), _round_rotations(rotations), _round_lengths(scales, 1))
    return zip(*map(_rows, rounded), strict=True)


def scaled_rows(parts: Parts) -> list[int]:
    """Return the rows whose scale is more than noise away from 1."""
    return list(np.flatnonzero((np.abs(parts.scales - 1) > FINE_SCALE_TOLERANCE).any(axis=1)).tolist())


def fine_scale(parts: Parts, row: int, is_aimed: bool, space: Space) -> Vec3:
    """Return one scale with all the digits that Blender has of it, however small it is."""
    return space.local_axes(is_aimed).swap(vec3(map(_shortest_scale, parts.scales[row].tolist())))


def _shortest_scale(part: float) -> float:
    return 1.0 if abs(part - 1) <= FINE_SCALE_TOLERANCE * abs(part) else shortest_near(part, FINE_SCALE_TOLERANCE)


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
    for decimals in reversed(range(LENGTH_DECIMALS)) if is_coarse.any() else ():
        short = values.round(decimals)
        rounded = np.where(is_coarse & (np.abs(short - values) <= noise), short, rounded)
    return rounded + 0.0


def _round_rotations(columns: Array) -> Array:
    rounded = columns.round(ROTATION_DECIMALS)
    x, y, z, w = rounded
    leading = np.select([w != 0, x != 0, y != 0], [w, x, y], z)
    signed: Array = rounded * np.copysign(1, leading) + 0.0
    return signed
