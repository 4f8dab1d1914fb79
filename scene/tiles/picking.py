"""Where a ray meets tiles. Layers are planes, so no tile's mesh has to be searched."""

import contextlib
import math

import bpy

from ...core.errors import LevelError
from ...core.grid import Cell
from ...core.rays import Ray
from ...core.vectors import UNIT_AXES, Vec3
from . import layers
from .canvas import Canvas


def cell_along(canvas: Canvas, ray: Ray) -> Cell | None:
    """Return the cell of a layer that a ray points at, filled or not and within the bounds or not."""
    point = _point_on(canvas, ray)
    return point and canvas.grid.cell_at(canvas.space.point_to_game(point), canvas.space)


def tile_point_along(context: bpy.types.Context, ray: Ray) -> Vec3 | None:
    """Return the nearest point at which a ray meets a tile that is shown, at its layer's height."""
    points = []
    for layer in layers.all_layers(context.scene):
        canvas = Canvas(context.scene, layer)
        point, cell = _point_on(canvas, ray), cell_along(canvas, ray)
        with contextlib.suppress(LevelError):  # A damaged chunk is reported by an edit or an export.
            if point and cell and layers.is_shown(layer, context.view_layer) and canvas.tile_at(cell).number:
                points.append(point)
    return min(points, key=lambda point: math.dist(point, ray.origin), default=None)


def _point_on(canvas: Canvas, ray: Ray) -> Vec3 | None:
    z = canvas.layer.height / canvas.space.units_per_meter
    point = ray.meets_plane((0, 0, z), UNIT_AXES[2])
    return point and (point[0], point[1], z)
