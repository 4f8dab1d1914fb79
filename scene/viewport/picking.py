"""What lies under the mouse in a viewport. Points are in Blender's axes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import bpy
import numpy as np
from bpy_extras import view3d_utils
from mathutils import Matrix, Vector

from ...core.gestures.placement import Spot, find_spot
from ...core.rays import Ray, pick_order
from ...core.vectors import ZERO, Vec3, add, normalized, scaled, vec3
from .. import entities, levels
from ..feedback import Pixel
from ..matrices import Array
from ..models.marks import is_model
from ..tiles.chunks import is_chunk
from ..tiles.picking import tile_point_along
from . import snapping
from .index import EntityIndex, index_for
from .markers import Marker

UP: Vec3 = (0.0, 0.0, 1.0)
DOWN: Vec3 = (0.0, 0.0, -1.0)
_STEEPEST_FLOOR = 0.5
"""The least upward part of the normal of a face that things can stand on."""
_MOST_SKIPPED_FACES = 64
_SKIN = 0.005
_Filter = Callable[[bpy.types.Object, Matrix], bool]


@dataclass(frozen=True)
class Surface:
    point: Vec3
    normal: Vec3
    is_geometry: bool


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
    view, preferences = context.region_data, context.preferences
    depth = abs(view.perspective_matrix[3].dot(Vector((*point, 1))))
    meters_per_pixel = 2 * depth / (view.window_matrix[0][0] * context.region.width)
    return float(meters_per_pixel * preferences.view.gizmo_size * (preferences.system.ui_scale or 1))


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
    """Return the selectable entities that a ray hits, draggable or not, nearest first."""
    return list(_in_pick_order(ray, _candidates(context, ray)))


def next_pick(context: bpy.types.Context, ray: Ray, cycles: bool = True) -> Marker | None:
    """Return what a click would take: the first hit, or the one after it if a click has already taken that."""
    candidates, active = _draggable(context, ray), context.view_layer.objects.active
    hits = _in_pick_order(ray, candidates)
    first = hit = next(hits, None)
    if cycles and active and active.select_get() and any(marker.selectable == active for marker in candidates):
        while hit and hit.selectable != active:
            hit = next(hits, None)
        return next(hits, first)
    return first


def held_by_press(context: bpy.types.Context, ray: Ray) -> Marker | None:
    """Return what a drag would take: the first hit, unless clicks have selected one that lies behind it."""
    candidates = _draggable(context, ray)
    selected = [marker for marker in candidates if marker.selectable.select_get()]
    return next(_in_pick_order(ray, selected), None) or next(_in_pick_order(ray, candidates), None)


def entities_in_box(context: bpy.types.Context, corner: Pixel, opposite: Pixel) -> list[bpy.types.Object]:
    index = index_for(context)
    pixels = to_pixels(context, index.centers)[:, :2]
    inside = ((pixels >= np.minimum(corner, opposite)) & (pixels <= np.maximum(corner, opposite))).all(axis=1)
    markers = (index.markers[row] for row in np.flatnonzero(inside))
    return [marker.selectable for marker in markers if _is_selectable(marker, index)]


def clicked_point(context: bpy.types.Context, aim: Aim) -> Vec3 | None:
    """Return the surface under a click. A look along the ground meets the view's plane through the origin instead."""
    if surface := surface_along(context, aim.ray):
        return surface.point
    point = aim.ray.meets_plane(ZERO, aim.forward)
    return point and vec3(round(part, 3) + 0.0 for part in point)


def surface_along(context: bpy.types.Context, ray: Ray) -> Surface | None:
    """Return the nearest point of level geometry, else of the ground plane, else None: the sky."""
    if surface := geometry_along(context, ray):
        return surface
    point = ray.meets_plane(ZERO, UP)
    return point and Surface((point[0], point[1], 0.0), UP, is_geometry=False)


def _is_entity_body(obj: bpy.types.Object, _matrix: Matrix) -> bool:
    return entities.is_entity(obj) or is_model(obj)


def geometry_along(context: bpy.types.Context, ray: Ray, passes_through: _Filter = _is_entity_body) -> Surface | None:
    """Return the nearest point of the level's art or tiles. A tile counts as flat, at its layer's height."""
    art, tile = _art_along(context, ray, passes_through), tile_point_along(context, ray)
    if tile and (art is None or math.dist(tile, ray.origin) < math.dist(art.point, ray.origin)):
        return Surface(tile, UP, is_geometry=True)
    return art


def _art_along(context: bpy.types.Context, ray: Ray, passes_through: _Filter) -> Surface | None:
    depsgraph, origin = context.view_layer.depsgraph, Vector(ray.origin)
    for _ in range(_MOST_SKIPPED_FACES):
        hit, point, normal, _, obj, matrix = context.scene.ray_cast(depsgraph, origin, ray.direction)
        if not hit:
            break
        if not (is_chunk(obj.original) or passes_through(obj.original, matrix)):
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
    spot = find_spot(space.point_to_game(point), mode, grid, snapping.snap_of(context.scene).move, space)
    if _STEEPEST_FLOOR <= abs(surface.normal[2]) < 1 - 1e-6:
        # Snapping has moved the point along a slope, so its height is found again.
        x, y, _ = space.point_to_blender(spot.point)
        rise = (surface.normal[0] * (point[0] - x) + surface.normal[1] * (point[1] - y)) / surface.normal[2]
        spot = Spot(space.point_to_game((x, y, round(point[2] + rise, 3))), spot.cell, spot.heading)
    return spot


def _candidates(context: bpy.types.Context, ray: Ray) -> list[Marker]:
    index = index_for(context)
    return [marker for marker in index.near_ray(ray) if _is_selectable(marker, index)]


def _draggable(context: bpy.types.Context, ray: Ray) -> list[Marker]:
    return [marker for marker in _candidates(context, ray) if marker.settings.draggable]


def _in_pick_order(ray: Ray, markers: list[Marker]) -> Iterator[Marker]:
    """A prefab is hit once, by the first of its members."""
    seen = set()
    for row in pick_order(ray, [marker.box for marker in markers], [marker.sphere for marker in markers]):
        if markers[row].selectable not in seen:
            seen.add(markers[row].selectable)
            yield markers[row]


def _is_selectable(marker: Marker, index: EntityIndex) -> bool:
    obj = marker.selectable
    return not (marker.settings.is_template or obj.hide_select or obj in index.locked)
