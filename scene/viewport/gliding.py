"""A free drag over the level's surfaces. Points are in Blender's axes."""

import math

import bpy
from mathutils import Matrix, Vector

from ...core.geometry.rays import Ray
from ...core.gestures.placement import FREE, STEP, Bulk
from ...core.vectors import UP, Vec3, add, dot, multiply, subtract, vec3, with_component
from ..editing.placing import mesh_bounds
from ..storage import entities
from .arranging import carried, extremes
from .moving import Move
from .surfaces import RELIEF, Surfaces

_TOUCHING = 0.08
"""How far from a floor or a wall a thing may be while it counts as standing or hanging there."""
_IN_FRONT = 0.3


class Glide:
    """The selection's foot follows the surfaces, and the selection keeps its height above that.

    One prop that is dragged alone also goes onto walls, and comes off them.
    """

    def __init__(self, context: bpy.types.Context, move: Move, ray: Ray) -> None:
        lead, self.origin = move.lead, move.origin
        self.surfaces = Surfaces(context, without=carried(context, {start.obj for start in move.starts}))
        self.heading = lead.matrix_world.to_euler().z if lead else 0.0
        self.bulk = _bulk_of(lead) if lead and len(move.starts) == 1 else None
        heights = extremes(context, lead)[:, 2] if lead else (self.origin[2],)
        floor = self.surfaces.below(with_component(self.origin, 2, (min(heights) + max(heights)) / 2 + 0.01))
        self.foot = floor.point if floor.target else with_component(self.origin, 2, self.surfaces.ground_height)
        is_resting = abs(min(heights) - self.foot[2]) < _TOUCHING
        self.height = self.origin[2] - (float(min(heights)) if is_resting and floor.target else self.foot[2])
        if self.bulk and (wall := self._wall_behind(self.bulk)) and not is_resting:
            self.foot, self.height = wall, self.bulk.lift
        grab = ray.at(dot(subtract(self.origin, ray.origin), ray.direction))
        self.shift = subtract(self.foot, grab)
        self.is_hidden = True
        """The foot has been behind something ever since the press, and mustn't leap onto that."""
        self.place(ray, snaps=False)

    def place(self, mouse: Ray, snaps: bool) -> tuple[Vec3, float] | None:
        """Return the offset and the turn, or None where there is no surface to follow."""
        ray, surfaces = Ray(add(mouse.origin, self.shift), mouse.direction), self.surfaces
        if self.is_hidden:
            level, hit = ray.meets_plane(self.foot, UP), surfaces.geometry_along(ray)
            if level and hit and math.dist(hit.point, ray.origin) < math.dist(level, ray.origin) - _IN_FRONT:
                return None
            self.is_hidden = False
        spot = surfaces.spot_along(ray, STEP if snaps else FREE, self.bulk, is_bounded=False)
        if spot is None:
            return None
        point = surfaces.space.point_to_blender(spot.point)
        if spot.wall_height is None or self.bulk is None:
            return subtract(add(point, (0, 0, self.height)), self.origin), 0.0
        offset = Matrix.Rotation(spot.heading, 3, "Z") @ Vector(self.bulk.origin_on_wall(spot.wall_height))
        turn = math.remainder(spot.heading - self.heading, math.tau)
        return subtract(add(point, vec3(offset)), self.origin), turn if abs(turn) > 1e-5 else 0.0

    def _wall_behind(self, bulk: Bulk) -> Vec3 | None:
        """Return the spot on the wall that the thing hangs from."""
        turn = Matrix.Rotation(self.heading, 3, "Z")
        spot = subtract(self.origin, vec3(turn @ Vector(bulk.origin_on_wall(math.inf))))
        back = turn @ Vector((0, 1, 0))
        wall = self.surfaces.geometry_along(Ray(subtract(spot, vec3(back * _TOUCHING)), vec3(back)), 2 * RELIEF)
        return wall.point if wall and wall.is_wall else None


def _bulk_of(obj: bpy.types.Object) -> Bulk | None:
    """Only an upright entity that shows a model has a back to put against a wall."""
    bounds = mesh_bounds(obj) if entities.is_entity(obj) and obj.type == "EMPTY" else None
    if bounds is None or obj.matrix_world.col[2].xyz.normalized().z < 0.999:
        return None
    scale = vec3(obj.matrix_world.to_scale())
    return Bulk.around(multiply(corner, scale) for corner in Bulk.centered(*bounds).corners())
