"""What lies under the mouse in a viewport. Points are in Blender's axes."""

from dataclasses import dataclass

import bpy
import numpy as np
from bpy_extras import view3d_utils
from mathutils import Vector

from ..core.placement import Spot, find_spot
from ..core.rays import Ray, pick_order
from ..core.vectors import ZERO, Vec3, add, normalized, scaled, vec3
from . import entities, levels
from .feedback import Pixel
from .index import index_for
from .markers import Marker
from .matrices import Array

UP: Vec3 = (0.0, 0.0, 1.0)
DOWN: Vec3 = (0.0, 0.0, -1.0)
_STEEPEST_FLOOR = 0.5
"""The least upward part of the normal of a face that things can stand on."""
_MOST_SKIPPED_FACES = 64
_SKIN = 0.005


@dataclass(frozen=True)
class Surface:
    point: Vec3
    normal: Vec3
    is_geometry: bool


def mouse_ray(context: bpy.types.Context, pixel: Pixel) -> Ray:
    region, view = context.region, context.region_data
    origin = view3d_utils.region_2d_to_origin_3d(region, view, pixel)
    return Ray(vec3(origin), normalized(vec3(view3d_utils.region_2d_to_vector_3d(region, view, pixel))))


def to_pixels(context: bpy.types.Context, points: Array) -> Array:
    """Project points into the region, as rows of x, y and depth. Those behind the viewer are NaN."""
    matrix = np.array(context.region_data.perspective_matrix)
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    unit = clip[:, :3] / np.where(clip[:, 3] > 0, clip[:, 3], np.nan)[:, None]
    pixels: Array = (unit + 1) * (context.region.width / 2, context.region.height / 2, 1)
    return pixels


def entities_along(context: bpy.types.Context, ray: Ray) -> list[Marker]:
    """Return the selectable entities that a ray hits, in the order in which clicks take them."""
    markers = [marker for marker in index_for(context).near_ray(ray) if _is_selectable(marker)]
    first_of_each: dict[bpy.types.Object, Marker] = {}
    for row in pick_order(ray, [marker.box for marker in markers]):
        first_of_each.setdefault(markers[row].selectable, markers[row])
    return list(first_of_each.values())


def next_pick(context: bpy.types.Context, ray: Ray) -> Marker | None:
    """Return what a click would take: the first hit, or the one after it if a click has already taken that."""
    hits = entities_along(context, ray)
    active = context.view_layer.objects.active
    taken = next((row for row, hit in enumerate(hits) if hit.selectable == active and active.select_get()), -1)
    return hits[(taken + 1) % len(hits)] if hits else None


def entities_in_box(context: bpy.types.Context, corner: Pixel, opposite: Pixel) -> list[bpy.types.Object]:
    index = index_for(context)
    pixels = to_pixels(context, index.centers)[:, :2]
    inside = ((pixels >= np.minimum(corner, opposite)) & (pixels <= np.maximum(corner, opposite))).all(axis=1)
    return [index.markers[row].selectable for row in np.flatnonzero(inside) if _is_selectable(index.markers[row])]


def surface_along(context: bpy.types.Context, ray: Ray) -> Surface | None:
    """Return the nearest point of level geometry, else of the ground plane, else None: the sky."""
    if surface := geometry_along(context, ray):
        return surface
    point = ray.meets_plane(ZERO, UP)
    return point and Surface((point[0], point[1], 0.0), UP, is_geometry=False)


def geometry_along(context: bpy.types.Context, ray: Ray) -> Surface | None:
    depsgraph, origin = context.view_layer.depsgraph, Vector(ray.origin)
    for _ in range(_MOST_SKIPPED_FACES):
        hit, point, normal, _, obj, _ = context.scene.ray_cast(depsgraph, origin, ray.direction)
        if not hit:
            break
        if not entities.is_entity(obj.original):
            facing = -normal if normal.dot(ray.direction) > 0 else normal
            # A ray from far away is only good to about a millimetre.
            return Surface(vec3(round(part, 3) for part in point), vec3(facing), is_geometry=True)
        origin = point + Vector(ray.direction) * _SKIN
    return None


def spot_along(context: bpy.types.Context, ray: Ray, mode: str) -> Spot | None:
    """Return where on the grid a ray points, in the game's axes. Pointing at a wall means the floor below it."""
    surface = surface_along(context, ray)
    if surface is None:
        return None
    point = surface.point
    if abs(surface.normal[2]) < _STEEPEST_FLOOR:
        beside = add(point, scaled(surface.normal, _SKIN))
        floor = geometry_along(context, Ray(beside, DOWN))
        point = floor.point if floor else (beside[0], beside[1], min(beside[2], 0.0))
    project = levels.project_of(context.scene)
    space, grid = project.space, levels.grid_of(context.scene)
    spot = find_spot(space.point_to_game(point), mode, grid, project.snap.move, space)
    if _STEEPEST_FLOOR <= abs(surface.normal[2]) < 1 - 1e-6:
        # Snapping has moved the point along a slope, so its height is found again.
        x, y, _ = space.point_to_blender(spot.point)
        rise = (surface.normal[0] * (point[0] - x) + surface.normal[1] * (point[1] - y)) / surface.normal[2]
        spot = Spot(space.point_to_game((x, y, round(point[2] + rise, 3))), spot.cell, spot.heading)
    return spot


def _is_selectable(marker: Marker) -> bool:
    obj = marker.selectable
    if obj.hide_select:
        return False
    locked = [collection for collection in bpy.data.collections if collection.hide_select]
    return not any(obj.name in collection.all_objects for collection in locked)
