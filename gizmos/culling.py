"""Decides how much of each part of a large level is worth drawing."""

from collections.abc import Iterable
from enum import IntEnum

import bpy
import numpy as np

from ..scene.objects.matrices import Array

_PIXELS_PER_METER = np.array((4.5, 14, 24))
"""Where each `Detail` gives way to the next."""
_CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])


class Detail(IntEnum):
    COARSE = 0
    """So far away that an entity is a few pixels."""
    PLAIN = 1
    """So far away that small marks would run together."""
    FINE = 2
    """Near enough for every mark, but in thin lines."""
    FULL = 3


def parts_in_view(context: bpy.types.Context, bounds: Array) -> dict[int, Detail]:
    """`bounds` has the lowest and the highest corner of each part. A level of one part is always drawn in full."""
    if len(bounds) <= 1:
        return dict.fromkeys(range(len(bounds)), Detail.FULL)
    view = context.region_data
    matrix = np.array(view.perspective_matrix)
    clip = bounds[:, _CORNERS, (0, 1, 2)] @ matrix[:, :3].T + matrix[:, 3]
    across, depth = clip[..., :2], clip[..., 3:]
    parts = np.flatnonzero(~((across > depth).all(axis=1) | (across < -depth).all(axis=1)).any(axis=1))
    pixels_at_depth_one = view.window_matrix[0][0] * context.region.width / 2
    # A part counts as being at its middle, unless it is so wide that one end is much nearer.
    distances = np.minimum(depth[parts].mean(axis=1), 2 * depth[parts].min(axis=1))
    ranks = (distances * _PIXELS_PER_METER <= pixels_at_depth_one).sum(axis=1)
    return dict(zip(parts.tolist(), map(list(Detail).__getitem__, ranks.tolist()), strict=True))


def nearest_on_screen(context: bpy.types.Context, points: Array, most: int, first: Iterable[int] = ()) -> list[int]:
    """Return the rows of the points in view, from near to far, after those that are to come `first`."""
    x, y, z, w = np.array(context.region_data.perspective_matrix) @ np.vstack((points.T, np.ones(len(points))))
    z[list(first)] = -np.inf  # In either projection, z rises with the distance.
    rows = np.flatnonzero((np.abs(x) < w) & (np.abs(y) < w))
    if len(rows) > most:
        rows = np.sort(rows[np.argpartition(z[rows], most)[:most]])
    return list(rows[np.argsort(z[rows], kind="stable")].tolist())
