"""What lies under the mouse in a viewport. Points are in Blender's axes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import bpy
import numpy as np
from bpy_extras import view3d_utils
from mathutils import Vector
from numpy.typing import ArrayLike

from ...core.geometry.rays import Box, Ray, pick_order
from ...core.vectors import ZERO, Vec3, normalized, rounded, vec3
from ..feedback import Pixel, ui_scale
from ..objects.matrices import Array
from .index import EntityIndex, index_for
from .markers import Marker
from .surfaces import Surfaces

_EMBEDDED = 0.5
"""How many metres behind a surface an entity can still be picked, such as the collider in a wall."""


@dataclass(frozen=True)
class Aim:
    """Where a press pointed. It stays true when the view changes afterwards."""

    pixel: Pixel
    ray: Ray
    forward: Vec3
    """The direction in which the view looked."""


def aim_at(context: bpy.types.Context, pixel: Pixel) -> Aim:
    """For operators. An event can follow a deletion before Blender has updated, so this updates it."""
    context.evaluated_depsgraph_get()
    return Aim(pixel, mouse_ray(context, pixel), normalized(vec3(-context.region_data.view_matrix[2].xyz)))


def gizmo_unit(context: bpy.types.Context, point: Vec3) -> float:
    """Return how many metres one unit of a handle's shape spans at a point."""
    return float(meters_per_pixel(context, point) * context.preferences.view.gizmo_size * ui_scale())


def meters_per_pixel(context: bpy.types.Context, point: Vec3) -> float:
    view = context.region_data
    depth = abs(view.perspective_matrix[3].dot(Vector((*point, 1))))
    return float(2 * depth / (view.window_matrix[0][0] * context.region.width))


def view_direction(context: bpy.types.Context, point: Vec3) -> Vec3:
    """Return the direction in which the viewer looks at a point."""
    camera = context.region_data.view_matrix.inverted()
    toward = Vector(point) - camera.translation if context.region_data.is_perspective else -camera.col[2].xyz
    return vec3(toward.normalized())


def mouse_ray(context: bpy.types.Context, pixel: Pixel) -> Ray:
    region, view = context.region, context.region_data
    origin = view3d_utils.region_2d_to_origin_3d(region, view, pixel)
    return Ray(vec3(origin), normalized(vec3(view3d_utils.region_2d_to_vector_3d(region, view, pixel))))


def to_pixels(context: bpy.types.Context, points: ArrayLike) -> Array:
    """Project points into the region, as rows of x, y and depth. Those behind the viewer are NaN."""
    matrix = np.array(context.region_data.perspective_matrix)
    clip = np.reshape(points, (-1, 3)) @ matrix[:, :3].T + matrix[:, 3]
    unit = clip[:, :3] / np.where(clip[:, 3] > 0, clip[:, 3], np.nan)[:, None]
    pixels: Array = (unit + 1) * (context.region.width / 2, context.region.height / 2, 1)
    return pixels


def entities_along(context: bpy.types.Context, ray: Ray) -> list[Marker]:
    """Return the selectable entities that a ray hits, draggable or not, nearest first."""
    return list(_in_pick_order(context, ray, _candidates(context, ray)))


def next_pick(context: bpy.types.Context, ray: Ray, cycles: bool = True) -> Marker | None:
    """Return what a click would take: the first hit, or the one after it if a click has already taken that."""
    candidates, active = _draggable(context, ray), context.view_layer.objects.active
    hits = _in_pick_order(context, ray, candidates)
    first = hit = next(hits, None)
    if cycles and active and active.select_get() and any(marker.selectable == active for marker in candidates):
        while hit and hit.selectable != active:
            hit = next(hits, None)
        return next(hits, first)
    return first


def drag_target(context: bpy.types.Context, ray: Ray) -> Marker | None:
    """Return what a drag would take: the first hit, unless clicks have selected one that lies behind it."""
    candidates = _draggable(context, ray)
    selected = [marker for marker in candidates if marker.selectable.select_get()]
    return next(_in_pick_order(context, ray, selected), None) or next(_in_pick_order(context, ray, candidates), None)


def entities_in_box(context: bpy.types.Context, corner: Pixel, opposite: Pixel) -> list[bpy.types.Object]:
    index = index_for(context)
    pixels = to_pixels(context, index.centers)[:, :2]
    inside = ((pixels >= np.minimum(corner, opposite)) & (pixels <= np.maximum(corner, opposite))).all(axis=1)
    markers = (index.markers[row] for row in np.flatnonzero(inside))
    return [marker.selectable for marker in markers if _is_selectable(marker, index)]


def clicked_point(context: bpy.types.Context, aim: Aim) -> Vec3 | None:
    """Return the surface under a click. A look along the ground meets the view's plane through the origin instead."""
    if surface := Surfaces(context).along(aim.ray):
        return surface.point
    point = aim.ray.meets_plane(ZERO, aim.forward)
    return point and rounded(point, 3)


def _candidates(context: bpy.types.Context, ray: Ray) -> list[Marker]:
    index = index_for(context)
    return [marker for marker in index.near_ray(ray) if _is_selectable(marker, index)]


def _draggable(context: bpy.types.Context, ray: Ray) -> list[Marker]:
    return [marker for marker in _candidates(context, ray) if marker.settings.draggable]


def _in_pick_order(context: bpy.types.Context, ray: Ray, markers: list[Marker]) -> Iterator[Marker]:
    """A prefab is hit once, by the first of its members."""
    shapes, spheres = [marker.met_by(ray).shape for marker in markers], [marker.sphere for marker in markers]
    rows = list(pick_order(ray, shapes, spheres))
    is_x_ray = getattr(getattr(context.space_data, "shading", None), "show_xray", False)
    if rows and not is_x_ray and (surface := Surfaces(context).geometry_along(ray)):
        if any(markers[row].has_mesh and markers[row].selectable == surface.owner for row in rows):
            # The mesh under the mouse comes before those that only have their boxes in the way.
            rows.sort(key=lambda row: markers[row].has_mesh and markers[row].selectable != surface.owner)
        elif surface.owner not in index_for(context).rows_of:
            reach = math.dist(surface.point, ray.origin) + _EMBEDDED
            rows = [row for row in rows if any(_begins_within(it, ray, reach) for it in (shapes[row], spheres[row]))]
    seen = set()
    for marker in (markers[row] for row in rows):
        if marker.selectable not in seen:
            seen.add(marker.selectable)
            yield marker


def _begins_within(shape: Box | None, ray: Ray, reach: float) -> bool:
    return shape is not None and any(span.enter <= reach for span in shape.spans(ray))


def _is_selectable(marker: Marker, index: EntityIndex) -> bool:
    obj = marker.selectable
    is_locked = obj.hide_select or obj in index.locked or marker.kind.name in index.locked_kinds
    return not (marker.settings.is_template or is_locked)
