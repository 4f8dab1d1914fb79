"""The surface that a ray lands on, and the spot there that a thing is put on. Points are in Blender's axes."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import chain, product
from statistics import median_high

import bpy
from mathutils import Vector

from ...core.geometry.grid import Grid, snapped
from ...core.geometry.rays import Ray
from ...core.gestures.placement import FREE, STEP, Bulk, Spot, find_spot, heading_of
from ...core.vectors import DOWN, UP, Vec3, add, cross, dot, normalized, rounded, scaled, subtract, vec3, with_component
from ..storage import entities, levels
from ..tiles import layers, storeys
from ..tiles.chunks import is_chunk
from . import ray_targets, snapping
from .index import index_for
from .ray_targets import Hit, OwnMesh, Target

_SKIN = 0.005
"""How far from a face a ray has to start, in metres, so as not to hit it."""
_STEEPEST_FLOOR = 0.5
"""The least upward part of the normal of a face that things can stand on."""
RELIEF = 0.3
"""How far bricks, kerbs and stones stand out of the wall or the floor that they belong to."""
_AROUND = 0.12
"""How far about a point the faces are that tell which way its surface faces."""
_GROOVE = 0.08
"""The depth up to which a dip, such as that between two planks, is bridged."""
_ABOVE_LEDGES = (0.7, 0.85, 1.0)
"""A wall still stands this far above its plinth or one of its bricks, where a step or a kerb has ended."""
_SIDES: tuple[Vec3, ...] = ((1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, -1.0, 0.0))
_SQUARE = math.cos(math.radians(30))
"""A wall that faces a thing. A slope or a bevel is turned further away."""
_ALIKE = math.cos(math.radians(5))


@dataclass(frozen=True)
class Surface:
    point: Vec3
    normal: Vec3
    """On the side that the ray came from."""
    target: Target | None = field(default=None, compare=False)
    """None for the ground plane."""
    is_back: bool = field(default=False, compare=False)
    is_flattened: bool = field(default=False, compare=False)
    """It is a built-in tile's, at the height of its layer."""

    @property
    def owner(self) -> bpy.types.Object | None:
        return self.target.owner if self.target else None

    @property
    def is_wall(self) -> bool:
        return abs(self.normal[2]) < _STEEPEST_FLOOR

    def point_beside(self, point: Vec3) -> Vec3:
        """Return the point of a floor's plane that is above or below another."""
        rise = dot(self.normal, subtract(self.point, point)) / self.normal[2]
        return with_component(point, 2, round(point[2] + rise, 3) + 0.0)


class Surfaces:
    """The level's art, tiles and props, less what `without` shows. A drag keeps one from start to end."""

    def __init__(self, context: bpy.types.Context, without: Collection[bpy.types.Object] = ()) -> None:
        self.without = set(without)
        self.index = index_for(context)
        self.art = ray_targets.art_of(self.index, context.view_layer.depsgraph)
        self.ground_height = storeys.placing_height(context.scene)
        self._is_storey_bare = self.ground_height > 0 and layers.active_layer(context.scene) is None
        """With no floor yet, its grid stands in for one, or all would land on the storey below."""
        self.space, self.grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
        self.step = snapping.snap_of(context.scene).move

    def along(self, ray: Ray) -> Surface | None:
        """Return the nearest point of any mesh, else of the ground plane, else None: the sky."""
        surface = self.geometry_along(ray)
        if surface and not (self._is_storey_bare and surface.point[2] < self.ground_height - RELIEF):
            return surface
        point = ray.meets_plane((0, 0, self.ground_height), UP)
        return point and Surface((point[0], point[1], self.ground_height), UP)

    def geometry_along(self, ray: Ray, reach: float = math.inf) -> Surface | None:
        found = None
        targets = chain(self.art.along(ray, reach), ray_targets.entities_along(self.index, ray, reach))
        for target in sorted(targets, key=lambda target: target.nearest):
            if target.nearest > reach:
                break
            hit = None if target.owner in self.without else target.cast(ray)
            if hit and (distance := math.dist(hit.point, ray.origin)) < reach:
                found, reach = (target, hit), distance
        return found and self._surface(*found, ray)

    def below(self, point: Vec3) -> Surface:
        """Return the floor under a point, or else the ground plane."""
        floor = self.geometry_along(Ray(point, DOWN))
        return floor or Surface(with_component(point, 2, min(point[2], self.ground_height)), UP)

    def evened(self, surface: Surface, ray: Ray) -> Surface:
        """Give a surface the plane that most faces about the point have, and not that of a bevel or a groove."""
        if surface.target is None or surface.is_flattened:
            return surface
        turn, samples = Vector(ray.direction).to_track_quat("Z", "Y"), [(surface.point, surface.normal)]
        for offset in filter(any, product((-_AROUND, 0, _AROUND), (-_AROUND, 0, _AROUND), (0,))):
            hit = surface.target.cast(Ray(add(ray.origin, vec3(turn @ Vector(offset))), ray.direction))
            if hit and math.dist(hit.point, surface.point) < 2 * RELIEF:
                samples.append((vec3(hit.point), _facing(hit, ray)))
        alike = max(([it for it in samples if dot(it[1], one[1]) > _ALIKE] for one in samples), key=len)
        normal = alike[0][1]
        depth = round(median_high(dot(subtract(point, surface.point), normal) for point, _ in alike), 3)
        point = add(surface.point, scaled(normal, depth)) if _SKIN < depth < _GROOVE else surface.point
        return replace(surface, point=point, normal=normal)

    def spot_along(
        self, ray: Ray, mode: str, mounts: Bulk | None = None, is_bounded: bool = True, room: float = 0
    ) -> Spot | None:
        """Return the snapped spot that a ray points at.

        `mounts` is the box of a thing that goes on walls. Without it, a wall means the floor below, `room` metres out.
        """
        surface = self.along(ray)
        grid = self.grid if is_bounded else Grid(self.grid.tile)
        return self.spot_on(self.evened(surface, ray), mode, grid, mounts, room) if surface else None

    def spot_at(self, point: Vec3, mode: str, mounts: Bulk | None, room: float = 0) -> Spot | None:
        """Return the snapped spot for a point that lies on a surface, or None if it lies on none."""
        for direction in (DOWN, *_SIDES):
            ray = Ray(subtract(point, scaled(direction, 2 * _SKIN)), direction)
            if (surface := self.geometry_along(ray, 4 * _SKIN)) and not surface.is_back:
                square = Ray(add(surface.point, surface.normal), scaled(surface.normal, -1))
                target = surface.target and surface.target._replace(nearest=0)
                return self.spot_on(self.evened(replace(surface, target=target), square), mode, Grid(), mounts, room)
        return None

    def spot_on(self, surface: Surface, mode: str, grid: Grid, mounts: Bulk | None, room: float = 0) -> Spot:
        if (wall := self.as_wall(surface)) is None:
            return self._on_floor(surface, mode, grid)
        surface = wall
        outward = normalized(with_component(surface.normal, 2, 0))
        near, far = (self.below(add(surface.point, scaled(outward, out))) for out in (_SKIN, RELIEF + _SKIN))
        floor = far if mounts or self.as_wall(near) else near
        is_high = surface.point[2] - floor.point[2] > RELIEF or _wall_above(surface, outward) is not None
        if is_high and mounts:
            return self._on_wall(surface, outward, mode, grid, floor.point[2], mounts)
        if is_high and room and mode != "EDGE":
            floor = self.below(add(with_component(floor.point, 2, surface.point[2]), scaled(outward, room - _SKIN)))
        spot = self._on_floor(replace(floor, normal=UP) if floor.is_wall else floor, mode, grid)
        return replace(spot, heading=heading_of(outward)) if is_high and mode != "EDGE" else spot

    def clear_of_walls(self, spot: Spot, bulk: Bulk) -> Spot:
        """Move a spot on the floor by whole steps, until a box that stands there is out of the walls beside it."""
        point, step = self.space.point_to_blender(spot.point), self.step / self.space.units_per_meter
        middle, moved = add(point, (*bulk.center[:2], min(bulk.size[2] / 2, _ABOVE_LEDGES[0]))), point
        for side in _SIDES:  # Snapping may have put its middle in the wall, so each look starts behind that.
            ray, reach = Ray(subtract(middle, scaled(side, RELIEF)), side), abs(dot(bulk.size, side)) / 2 + RELIEF
            hits = filter(None, (target.cast(ray) for target in self.art.along(ray, reach)))
            gaps = [math.dist(it.point, ray.origin) for it in hits if it.normal.dot(side) < -_SQUARE]
            overlap = reach - min(gaps, default=reach) - _SKIN
            moved = subtract(moved, scaled(side, step * max(math.ceil(overlap / step), 0)))
        return spot if moved == point else replace(spot, point=self.space.point_to_game(moved))

    def as_wall(self, surface: Surface) -> Surface | None:
        """Return None for a floor or a prop's shelf. The top of a plinth or a brick counts as the wall behind it."""
        if surface.is_wall:
            return surface
        if surface.is_flattened or (surface.normal[2] > _ALIKE and entities.is_entity(surface.owner)):
            return None
        walls = [wall for side in _SIDES if (wall := _wall_above(surface, side))]
        for wall in sorted(walls, key=lambda wall: -dot(wall.normal, surface.normal)):
            outward = normalized(with_component(wall.normal, 2, 0))
            front = add(with_component(wall.point, 2, surface.point[2] + _SKIN), scaled(outward, RELIEF + _SKIN))
            if self.below(front).point[2] < surface.point[2] - _GROOVE:
                return replace(surface, normal=wall.normal)
        return None

    def _on_floor(self, floor: Surface, mode: str, grid: Grid) -> Spot:
        """On a prop, snapping gets finer until the spot is still on it. Cells are too coarse for a table."""
        is_prop = entities.is_entity(floor.owner) and floor.point[2] - floor.owner.matrix_world[2][3] > RELIEF
        for finer in (STEP, FREE) if is_prop and mode != FREE else (mode,):
            spot = find_spot(self.space.point_to_game(floor.point), finer, grid, self.step, self.space)
            point = floor.point_beside(self.space.point_to_blender(spot.point))
            # Snapping may have left the face for another step of the stairs, or another slope.
            ray = Ray(add(point, (0, 0, RELIEF)), DOWN)
            is_moved = floor.target and floor.normal[2] > 0 and point[:2] != floor.point[:2]
            if is_moved and (there := self.geometry_along(ray, 2 * RELIEF)):
                is_groove = floor.normal == UP and 0 < point[2] - there.point[2] < _GROOVE
                point = point if is_groove else with_component(point, 2, there.point[2])
                break
        else:
            if is_moved and floor.normal != UP:  # The slope or bevel has ended, and its plane would mislead.
                top = with_component(point, 2, floor.point[2] + RELIEF)
                floor = self.geometry_along(Ray(top, DOWN)) or replace(floor, normal=UP)
                point = with_component(point, 2, floor.point[2])
        return replace(spot, point=self.space.point_to_game(point), normal=floor.normal)

    def _on_wall(self, wall: Surface, outward: Vec3, mode: str, grid: Grid, floor_height: float, bulk: Bulk) -> Spot:
        """Snap along the wall and up it, more finely if that would leave the wall."""
        point, game_point = wall.point, self.space.point_to_game(wall.point)
        height = snapped(point[2], self.step / self.space.units_per_meter)
        for finer in () if mode == FREE else (STEP,) if mode != "CENTER" else (mode, STEP):
            on_grid = self.space.point_to_blender(find_spot(game_point, finer, grid, self.step, self.space).point)
            shift = subtract(with_component(on_grid, 2, height), wall.point)
            along = add(wall.point, subtract(shift, scaled(outward, dot(shift, outward))))
            ray = Ray(add(along, scaled(outward, RELIEF)), scaled(outward, -1))
            if (there := self.geometry_along(ray, 2 * RELIEF)) and not there.is_back:
                point = there.point
                break
        point = add(point, scaled(outward, _relief_behind(bulk, wall, point, outward, point[2] - floor_height)))
        cell = grid.cell_at(self.space.point_to_game(add(point, scaled(outward, _SKIN))), self.space)
        return Spot(self.space.point_to_game(point), cell, heading_of(outward), wall.normal, point[2] - floor_height)

    def _surface(self, target: Target, hit: Hit, ray: Ray) -> Surface:
        # A ray from far away is only good to about a millimetre.
        point = rounded(hit.point, 3)
        if is_chunk(target.owner) and (height := _flat_height(target, hit, self.space.units_per_meter)) is not None:
            return Surface(with_component(point, 2, height), UP, target, is_flattened=True)
        return Surface(point, _facing(hit, ray), target, hit.normal.dot(ray.direction) > 0)


def _wall_above(surface: Surface, outward: Vec3) -> Surface | None:
    """Return the wall that the same mesh has just above a point, if it faces about this way."""
    if surface.target is None:
        return None
    target, faces = surface.target._replace(nearest=0), []
    for height in _ABOVE_LEDGES:
        above = add(surface.point, (0, 0, height))
        ray = Ray(add(above, scaled(outward, RELIEF)), scaled(outward, -1))
        if (hit := target.cast(ray)) is None or math.dist(hit.point, above) > RELIEF:
            break
        faces.append(Surface(vec3(hit.point), rounded(hit.normal, 6), target))
    walls = [face for face in faces if face.is_wall and dot(face.normal, outward) > _STEEPEST_FLOOR]
    return max(walls, key=lambda wall: dot(wall.normal, outward), default=None)  # Not the bevel of a brick.


def _relief_behind(bulk: Bulk, wall: Surface, spot: Vec3, outward: Vec3, height: float) -> float:
    """Return how far bricks and cornices stand out behind a thing, through which they would otherwise poke."""
    if wall.target is None:
        return 0.0
    x, _, z = add(bulk.origin_on_wall(height), bulk.center)
    target, right, front = wall.target._replace(nearest=0), cross(UP, outward), add(spot, scaled(outward, RELIEF))
    depths = [0.0]
    for across, up in product((-0.4, 0, 0.4), (-0.45, -0.15, 0.15, 0.45)):
        start = add(front, add(scaled(right, x + across * bulk.size[0]), (0, 0, z + up * bulk.size[2])))
        hit = target.cast(Ray(start, scaled(outward, -1)))
        if hit and hit.normal.dot(outward) > 0:
            depths.append(round(RELIEF - math.dist(hit.point, start), 3))
    return max(depths)


def _facing(hit: Hit, ray: Ray) -> Vec3:
    normal = -hit.normal if hit.normal.dot(ray.direction) > 0 else hit.normal
    return rounded(normal, 6)


def _flat_height(chunk: Target, hit: Hit, units_per_meter: float) -> float | None:
    """Return a layer's height for the ground of a built-in tile, whose tufts and kerbs are only drawn."""
    layer = next((it for it in layers.all_layers(bpy.context.scene) if chunk.owner.name in it.objects), None)
    if layer is None or not isinstance(chunk.shape, OwnMesh):
        return None
    mesh = chunk.owner.evaluated_get(bpy.context.view_layer.depsgraph).data
    face, header = mesh.polygons[hit.face], layers.read_header(layer)
    material = mesh.materials[face.material_index] if face.material_index < len(mesh.materials) else None
    height, tile = header.height / units_per_meter, header.tile / units_per_meter
    above = (hit.point.z - height) / tile
    is_trimming = above < 0.22 and face.area < 0.11 * tile**2
    is_ground = above < 0.05 and face.normal.z > _ALIKE
    is_built_in = material is not None and material.name.startswith(".Tile ")
    return height if is_built_in and above > -0.01 and (is_trimming or is_ground) else None
