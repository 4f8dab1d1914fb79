"""Decides how much of each part of a large level is worth drawing."""

from enum import Enum

import bpy
import numpy as np

from ..scene.matrices import Array

_LEAST_PIXELS_PER_METER = 5
_CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])


class Detail(Enum):
    NONE = "out of view"
    COARSE = "so far away that an entity is a few pixels"
    FULL = "near"


def details(context: bpy.types.Context, bounds: Array) -> list[Detail]:
    """`bounds` has the lowest and the highest corner of each part. A level of one part is always drawn in full."""
    if len(bounds) <= 1:
        return [Detail.FULL] * len(bounds)
    view = context.region_data
    matrix = np.array(view.perspective_matrix)
    clip = bounds[:, _CORNERS, (0, 1, 2)] @ matrix[:, :3].T + matrix[:, 3]
    across, depth = clip[..., :2], clip[..., 3:]
    is_outside = ((across > depth).all(axis=1) | (across < -depth).all(axis=1)).any(axis=1)
    pixels_at_depth_one = view.window_matrix[0][0] * context.region.width / 2
    is_far = depth.min(axis=(1, 2)) * _LEAST_PIXELS_PER_METER > pixels_at_depth_one
    return [
        Detail.NONE if outside else Detail.COARSE if far else Detail.FULL
        for outside, far in zip(is_outside.tolist(), is_far.tolist(), strict=True)
    ]
