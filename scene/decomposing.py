"""Splits many matrices at once into position, rotation and scale, and finds those that can't be split."""

from dataclasses import dataclass

import numpy as np

from .matrices import Array

_SMALLEST_SCALE = 5e-5
"""Anything less is written as 0."""
_MOST_SHEAR = 1e-4


@dataclass(frozen=True)
class Parts:
    """In Blender's axes. A mirrored matrix has a negative X scale."""

    positions: Array
    rotations: Array
    scales: Array
    problems: dict[int, str]
    """By index: why that matrix has no such parts."""


def decompose(matrices: Array) -> Parts:
    finite = np.isfinite(matrices.sum(axis=(1, 2)))
    matrices = np.where(finite[:, None, None], matrices, np.eye(4))
    linear = matrices[:, :3, :3]
    scales = np.linalg.norm(linear, axis=1)
    flat = scales.min(axis=1) < _SMALLEST_SCALE
    scales[:, 0] *= np.where((np.cross(linear[:, 0], linear[:, 1]) * linear[:, 2]).sum(axis=1) < 0, -1, 1)
    turns = np.where(flat[:, None, None], np.eye(3), linear / np.where(flat[:, None], 1, scales)[:, None, :])
    sheared = np.abs(turns.transpose(0, 2, 1) @ turns - np.eye(3)).max(axis=(1, 2)) > _MOST_SHEAR
    causes = (
        (sheared, "it is sheared, being turned inside a parent that is stretched. Apply the parent's scale"),
        (flat, "its scale is zero on an axis. Give it a scale other than zero"),
        (~finite, "its transform is not a number (NaN or infinity). Reset its location, rotation and scale"),
    )
    problems = {int(index): cause for found, cause in causes for index in np.flatnonzero(found)}
    return Parts(matrices[:, :3, 3], _quaternions(turns), scales, problems)


def _quaternions(turns: Array) -> Array:
    """Each row of `products` is the quaternion times one of its own parts; the largest is the most exact."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turns.transpose(1, 2, 0)
    products = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    ).transpose(2, 0, 1)
    best: Array = products[np.arange(len(turns)), np.einsum("nii->ni", products).argmax(axis=1)]
    best /= np.linalg.norm(best, axis=1, keepdims=True)
    return best
