"""What lies under the mouse in a viewport. Points are in Blender's axes.

`Scene.ray_cast` visits every entity and every tile for each ray, so plain meshes are asked one by one instead.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np
from bpy_extras import view3d_utils
from mathutils import Matrix, Vector

from ...core.cache import UNTIL_UNDO
from ...core.geometry.rays import Ray, pick_order
from ...core.gestures.placement import Spot, find_spot
from ...core.vectors import ZERO, Vec3, add, normalized, scaled, vec3
from ..feedback import Pixel
from ..objects.matrices import Array
from ..objects.members import GEOMETRY_TYPES, prefab_of
from ..storage import entities, levels
from ..storage.marks import is_model
from ..tiles.canvas import tile_point_along
from ..tiles.chunks import is_chunk
from . import snapping
from .index import EntityIndex, index_for, spheres_on_line
from .markers import Marker

_SKIN = 0.005
"""How far from a face a ray has to start, in metres, so as not to hit it."""
_MOST_SKIPPED_FACES = 64

Filter = Callable[[bpy.types.Object, Matrix], bool]
"""Is asked about an object and the matrix that it is shown with."""

UP: Vec3 = (0.0, 0.0, 1.0)
DOWN: Vec3 = (0.0, 0.0, -1.0)
_STEEPEST_FLOOR = 0.5
"""The least upward part of the normal of a face that things can stand on."""


class Hit(NamedTuple):
    point: Vector
    normal: Vector


class _Art:
    def __init__(self, visible: list[bpy.types.Object], version: int) -> None:
        self.version = version
        objects = [obj for obj in visible if _shows_art(obj)]
        self.is_plain = all(map(_is_plain_mesh, objects))
        self.meshes = objects if self.is_plain else []
        self.matrices = [obj.matrix_world.copy() for obj in self.meshes]
        corners = np.array([obj.bound_box for obj in self.meshes]).reshape(-1, 8, 3)
        matrices = np.array(self.matrices).reshape(-1, 4, 4)
        corners = corners @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
        self.centers = corners.mean(axis=1)
        self.reaches = np.linalg.norm(corners - self.centers[:, None], axis=2).max(axis=1) + _SKIN

    def hits(self, ray: Ray, depsgraph: bpy.types.Depsgraph) -> Iterator[Hit]:
        for row in spheres_on_line(ray, self.centers, self.reaches):
            matrix = self.matrices[row]
            inverse = matrix.inverted_safe()
            # 32-bit floats would blur a ray that starts as far away as an orthographic view's.
            origin = inverse @ Vector(ray.at(max(math.dist(self.centers[row], ray.origin) - self.reaches[row], 0)))
            direction = inverse.to_3x3() @ Vector(ray.direction)
            is_hit, point, normal, _ = self.meshes[row].ray_cast(origin, direction, depsgraph=depsgraph)
            if is_hit:
                yield Hit(matrix @ point, (normal @ inverse.to_3x3()).normalized())


_cache: WeakKeyDictionary[EntityIndex, _Art] = UNTIL_UNDO.keep(WeakKeyDictionary())


@dataclass(frozen=True)
class Surface:
    point: Vec3
    normal: Vec3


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


def view_direction(context: bpy.types.Context, point: Vec3) -> Vec3:
    """Return the direction in which the viewer looks at a point."""
    camera = context.region_data.view_matrix.inverted()
    toward = Vector(point) - camera.translation if context.region_data.is_perspective else -camera.col[2].xyz
    return vec3(toward.normalized())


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
    return point and Surface((point[0], point[1], 0.0), UP)


def geometry_along(context: bpy.types.Context, ray: Ray, passes_through: Filter | None = None) -> Surface | None:
    """Return the nearest point of the level's art or tiles. A tile counts as flat, at its layer's height.

    With `passes_through`, entities' meshes and models count as well, unless it says otherwise.
    """
    hit = _first_hit_past(context, ray, passes_through) if passes_through else _first_hit(context, ray)
    tile = tile_point_along(context, ray)
    if tile and (hit is None or math.dist(tile, ray.origin) < math.dist(hit.point, ray.origin)):
        return Surface(tile, UP)
    if hit is None:
        return None
    facing = -hit.normal if hit.normal.dot(ray.direction) > 0 else hit.normal
    # A ray from far away is only good to about a millimetre.
    return Surface(vec3(round(part, 3) for part in hit.point), vec3(facing))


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


def _first_hit(context: bpy.types.Context, ray: Ray) -> Hit | None:
    """The ray passes through entities, their models and tiles."""
    index = index_for(context)
    if index not in _cache or _cache[index].version != index.art_version:
        _cache[index] = _Art(index.visible, index.art_version)
    if not _cache[index].is_plain:
        return _first_hit_past(context, ray, lambda obj, _matrix: _is_entity_body(obj))
    hits = _cache[index].hits(ray, context.view_layer.depsgraph)
    return min(hits, key=lambda hit: math.dist(hit.point, ray.origin), default=None)


def _first_hit_past(context: bpy.types.Context, ray: Ray, passes_through: Filter) -> Hit | None:
    """The ray always passes through tiles."""
    depsgraph, origin = context.view_layer.depsgraph, Vector(ray.origin)
    for _ in range(_MOST_SKIPPED_FACES):
        is_hit, point, normal, _, obj, matrix = context.scene.ray_cast(depsgraph, origin, ray.direction)
        if not is_hit:
            break
        if not (is_chunk(obj.original) or passes_through(obj.original, matrix)):
            if bpy.app.version < (5, 2):  # These stretch a normal like a direction, which skews a scaled ramp's.
                inverse = matrix.to_3x3().inverted_safe()
                normal = ((inverse @ normal) @ inverse).normalized()
            return Hit(point, normal)
        origin = point + Vector(ray.direction) * _SKIN
    return None


def _is_entity_body(obj: bpy.types.Object) -> bool:
    return entities.is_entity(obj) or is_model(obj)


def _shows_art(obj: bpy.types.Object, instancers: tuple[bpy.types.Object, ...] = ()) -> bool:
    if (prefab := prefab_of(obj)) and obj not in instancers:
        return any(_shows_art(inner, (*instancers, obj)) for inner in prefab.all_objects)
    has_faces = obj.type in GEOMETRY_TYPES or obj.type == "META" or len(obj.modifiers) > 0
    return has_faces and not (_is_entity_body(obj) or is_chunk(obj))


def _is_plain_mesh(obj: bpy.types.Object) -> bool:
    """Anything else may show instances, which only the scene can cast a ray on."""
    return obj.type == "MESH" and not obj.is_instancer and all(it.type != "NODES" for it in obj.modifiers)


def _candidates(context: bpy.types.Context, ray: Ray) -> list[Marker]:
    index = index_for(context)
    return [marker for marker in index.near_ray(ray) if _is_selectable(marker, index)]


def _draggable(context: bpy.types.Context, ray: Ray) -> list[Marker]:
    return [marker for marker in _candidates(context, ray) if marker.settings.draggable]


def _in_pick_order(ray: Ray, markers: list[Marker]) -> Iterator[Marker]:
    """A prefab is hit once, by the first of its members."""
    seen = set()
    for row in pick_order(ray, [marker.met_by(ray).shape for marker in markers], [marker.sphere for marker in markers]):
        if markers[row].selectable not in seen:
            seen.add(markers[row].selectable)
            yield markers[row]


def _is_selectable(marker: Marker, index: EntityIndex) -> bool:
    obj = marker.selectable
    is_locked = obj.hide_select or obj in index.locked or marker.kind.name in index.locked_kinds
    return not (marker.settings.is_template or is_locked)
