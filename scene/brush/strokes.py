"""What a stroke would scatter, erase or line up. Nothing here changes the scene."""

import math
from collections.abc import Collection, Iterable, Sequence
from random import Random

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.errors import LevelError
from ...core.geometry.rays import Ray
from ...core.gestures import strokes
from ...core.vectors import DOWN, UP, Vec3, add, dot, normalized, rounded, subtract, vec3
from ..storage import entities, levels
from ..viewport.curve_lines import lines_of
from ..viewport.index import EntityIndex
from ..viewport.surfaces import RELIEF, Surface, Surfaces
from .hand import Brush
from .things import Copy, Thing, thing_of

_HEADROOM = 1.5
"""How many metres above a row's path the ground is looked for."""
_ABOVE_PLINTHS = 0.7
_GRAZING = 4
"""A look along a wall meets it this many times as far past a copy as the wall is from that."""
_SHORTEST_PIECE = 0.05


class Scatter:
    def __init__(self, surfaces: Surfaces, brush: Brush, radius: float, density: float, spacing: float) -> None:
        self.surfaces, self.brush, self.radius = surfaces, brush, radius
        self.seeds = strokes.JitteredGrid(density, brush.seed)
        self.taken = strokes.SpacedPoints(spacing, (it.position for it in surfaces.index.markers))
        self.copies: list[Copy] = []

    def paint(self, centers: Iterable[Vec3]) -> None:
        for center in centers:
            self._dab(center)

    def _dab(self, center: Vec3) -> None:
        # A script's path may run some way above or below the ground.
        rays = ((Ray(add(center, (0, 0, reach)), DOWN), 2 * reach) for reach in (0.25, self.radius))
        under = next(filter(None, (self.surfaces.geometry_along(*ray) for ray in rays)), None)
        center = under.point if under else center
        for seed in self.seeds.about(center, self.radius):
            body, turn, scale = self.brush.roll(seed.dice)
            ground = self._ground(seed.x, seed.y, center, under)
            if ground and not self._is_walled_off(center, ground.point, min(body.bulk.size[:2]) * scale / 2):
                pose = body.standing(ground.point, turn, scale, ground.normal if self.brush.aligns else UP)
                if self.taken.admits(pose.location):
                    self.copies.append(Copy(body, pose))
        if len(self.copies) > strokes.MOST_COPIES:
            raise strokes.too_many()

    def _ground(self, x: float, y: float, center: Vec3, under: Surface | None) -> Surface | None:
        """Copies don't spill over the edge of the level, or onto other props than the brush is on."""
        surfaces, space = self.surfaces, self.surfaces.space
        if not surfaces.grid.contains(surfaces.grid.cell_at(space.point_to_game((x, y, 0)), space)):
            return None
        rise = math.dist((x, y), center[:2]) + 0.25
        ground = surfaces.geometry_along(Ray((x, y, center[2] + rise), DOWN), 2 * rise)
        if ground is None and under is None and abs(center[2] - surfaces.ground_height) < rise:
            ground = Surface((x, y, surfaces.ground_height), UP)
        if ground is None or ground.is_wall or ground.is_back:
            return None
        return None if entities.is_entity(ground.owner) and not (under and under.owner == ground.owner) else ground

    def _is_walled_off(self, center: Vec3, point: Vec3, room: float) -> bool:
        """Tell whether a wall stands between the brush and a point, or less than `room` from that."""
        if center[:2] == point[:2]:
            return False
        eye = add(center, (0, 0, _ABOVE_PLINTHS))
        # The look that ends at the ground keeps copies off the top of a wall.
        for end, gap in ((add(point, (0, 0, _ABOVE_PLINTHS)), room), (add(point, (0, 0, 0.15)), 0)):
            sight = Ray(eye, normalized(subtract(end, eye)))
            obstacle = self.surfaces.geometry_along(sight, math.dist(eye, end) + gap * _GRAZING)
            wall = obstacle and self.surfaces.as_wall(obstacle)
            if wall and dot(subtract(end, wall.point), wall.normal) < gap:
                return True
        return False


class Eraser:
    """Takes only copies of what the brush holds."""

    def __init__(self, index: EntityIndex, held: Collection[Thing], radius: float) -> None:
        self.radius = radius
        self.objects = [obj for obj in copies_of(index, held) if not (obj.hide_select or obj in index.locked)]
        self.points = np.array([obj.matrix_world.translation for obj in self.objects]).reshape(-1, 3)
        self.is_erased = np.zeros(len(self.objects), bool)

    def paint(self, centers: Iterable[Vec3]) -> None:
        for center in centers:
            self.is_erased |= np.linalg.norm(self.points - center, axis=1) <= self.radius

    @property
    def erased(self) -> list[bpy.types.Object]:
        return [self.objects[row] for row in np.flatnonzero(self.is_erased)]


def copies_of(index: EntityIndex, held: Collection[Thing]) -> list[bpy.types.Object]:
    return [obj for obj in index.holders if obj.is_editable and thing_of(obj) in held]


def row(surfaces: Surfaces, brush: Brush, path: Sequence[Vec3], spacing: float) -> list[Copy]:
    """Each copy's long side follows the path. With no `spacing` they are end to end, by the first thing's length."""
    piece = brush.bodies[0].bulk.posed(_lengthwise(brush.bodies[0].bulk.size) + brush.turn, 1).size[0]
    borne_by = {surfaces.below(add(end, (0, 0, RELIEF))).owner for end in (*path[:1], *path[-1:])}
    copies = []
    for number, post in enumerate(strokes.row_along(path, max(spacing or piece, _SHORTEST_PIECE), not spacing)):
        body, turn, scale = brush.roll(Random(f"{brush.seed} {number}"))
        if not spacing:  # Chance would open gaps.
            turn, scale = brush.turn, 1
        heading = post.angle + _lengthwise(body.bulk.size) + turn
        ground = surfaces.below(add(post.point, (0, 0, _HEADROOM)))
        if entities.is_entity(ground.owner) and ground.owner not in borne_by:  # A fence doesn't hop onto a table.
            ground = surfaces.below(add(post.point, (0, 0, RELIEF)))
        point = (post.point[0], post.point[1], ground.point[2])
        if not spacing:
            middle = Matrix.Rotation(heading, 3, "Z") @ Vector((*body.bulk.center[:2], 0))
            point = subtract(point, vec3(middle))
        up = ground.normal if brush.aligns and not ground.is_wall else UP
        copies.append(Copy(body, body.standing(rounded(point, 4), heading, scale, up)))
    return copies


def paths_of(curve: bpy.types.Object, scene: bpy.types.Scene) -> list[list[Vec3]]:
    """Return the points along each of a curve's splines."""
    lines = list(lines_of(curve.data, levels.project_of(scene).space)) if curve.type == "CURVE" else []
    if not lines:
        raise LevelError(f'"{curve.name}" is not a curve with points. Choose one that is')
    return [[vec3(curve.matrix_world @ Vector(point)) for point in line] for line in lines]


def _lengthwise(size: Vec3) -> float:
    """Return the turn that lays a thing's long side along X."""
    return math.pi / 2 if size[1] > 1.2 * size[0] else 0.0
