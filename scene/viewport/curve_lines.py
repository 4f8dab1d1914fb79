"""The line of an entity that is a curve, by which it is drawn and picked. Its box would hide all that it encloses."""

from collections.abc import Iterator
from itertools import pairwise

import bpy
import numpy as np

from ...core.geometry.rays import Ray
from ...core.geometry.space import Space
from ...core.model import curves
from ...core.model.curve_field import has_curve_field
from ...core.model.kinds import Kind
from ...core.vectors import Vec3, vec3
from ..objects.matrices import Array, transformed
from ..storage import curve_data

GRIP: Vec3 = (0.4, 0.4, 0.4)
"""The size of the box at its origin, and of the one that slides along the line to meet the mouse."""


def segments_of(obj: bpy.types.Object, kind: Kind, space: Space, matrix: Array) -> Array | None:
    """Return the world's points in pairs, or None for an entity that is shown as a box."""
    if obj.type != "CURVE" or kind.size_field or not has_curve_field(kind.fields):
        return None
    ends = [pair for points in lines_of(obj.data, space) for pair in pairwise(points)]
    return transformed(ends, matrix) if ends else None


def lines_of(data: bpy.types.Curve, space: Space) -> Iterator[list[Vec3]]:
    """Yield the points along each spline that has any, in the curve's own Blender axes."""
    curve = curve_data.read(data, space)
    for spline in curves.completed(curve) if curves.is_curve(curve) else ():
        if points := [space.offset_to_blender(sample) for sample in spline[curves.SAMPLES]]:
            yield points + points[:1] if spline["closed"] else points


def nearest_to(ray: Ray, segments: Array) -> Vec3:
    """Return the point of the segments that a ray's line passes closest to."""
    offsets = segments - ray.origin
    across = offsets - (offsets @ ray.direction)[..., None] * ray.direction
    starts, steps = across[:, 0], across[:, 1] - across[:, 0]
    shares = np.clip(-(starts * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-12), 0, 1)
    row = np.linalg.norm(starts + steps * shares[:, None], axis=1).argmin()
    return vec3((segments[row, 0] + (segments[row, 1] - segments[row, 0]) * shares[row]).tolist())
