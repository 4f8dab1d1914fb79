"""Tidies the selection: each object goes to the grid, down to the ground, or into line with the others."""

import bpy
import numpy as np

from ...core.errors import LevelError
from ...core.geometry.grid import snapped
from ...core.geometry.rays import Ray
from ...core.vectors import DOWN, Vec3, dot, scaled, subtract, vec3
from ..editing.placing import mesh_bounds
from ..objects.ancestry import from_the_top, with_any_above
from ..objects.matrices import Array
from ..objects.members import expand
from ..storage import entities, levels
from . import snapping
from .markers import Marker, shown_marker
from .moving import Move, Start
from .surfaces import Surfaces

_SUNK = 0.01
"""How deep in a floor something may be, and still find that floor below it."""


def snap_to_grid(context: bpy.types.Context) -> None:
    step, space = snapping.step_in_meters(context.scene), levels.project_of(context.scene).space
    for obj in from_the_top(context.selected_editable_objects):
        start = Start.of(obj, space)
        start.shift(subtract(vec3(snapped(part, step) for part in start.position), start.position))


def drop_to_ground(context: bpy.types.Context) -> None:
    """Stand each object on the nearest surface under its middle, else on the ground plane."""
    move = Move(context)
    starts = move.starts
    surfaces = Surfaces(context, without=carried(context, {start.obj for start in starts}))
    drops = []
    for start in starts:
        points = extremes(context, start.obj)
        x, y, middle = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
        rays = (Ray((x, y, height + _SUNK), DOWN) for height in (middle, float(points[:, 2].max())))
        floors = (surfaces.geometry_along(ray) for ray in rays)
        floor = next((floor.point[2] for floor in floors if floor), 0.0)
        drops.append(floor - float(points[:, 2].min()))
    for start, drop in zip(starts, drops, strict=True):
        start.shift((0, 0, drop))
    move.routes.follow()


def align(context: bpy.types.Context, axis: Vec3, side: str) -> None:
    """Bring the "MIN", "CENTER" or "MAX" of each object's box along an axis, or its "ORIGIN", to the lead object's."""
    move = Move(context)

    def measure(obj: bpy.types.Object) -> float:
        if side == "ORIGIN":
            return dot(vec3(obj.matrix_world.translation), axis)
        low, high = _span(context, obj, axis)
        return {"MIN": low, "MAX": high}.get(side, (low + high) / 2)

    goal = measure(move.lead or move.starts[0].obj)
    for start in move.starts:
        start.shift(scaled(axis, goal - measure(start.obj)))
    move.routes.follow()


def distribute(context: bpy.types.Context, axis: Vec3, by_gaps: bool) -> None:
    """Even out the distances between origins, or the gaps between boxes. The outermost two objects stay."""
    move = Move(context)
    if len(move.starts) < 3:
        raise LevelError("Select at least three objects to distribute")
    spans = [(_span(context, it.obj, axis) if by_gaps else (dot(it.position, axis),) * 2, it) for it in move.starts]
    spans.sort(key=lambda pair: sum(pair[0]))
    reached, end = spans[0][0][0], spans[-1][0][1]
    gap = (end - reached - sum(high - low for (low, high), _ in spans)) / (len(spans) - 1)
    for (low, high), start in spans:
        start.shift(scaled(axis, reached - low))
        reached += high - low + gap
    move.routes.follow()


def _span(context: bpy.types.Context, obj: bpy.types.Object, axis: Vec3) -> tuple[float, float]:
    along = extremes(context, obj) @ axis
    return float(along.min()), float(along.max())


def carried(context: bpy.types.Context, objects: set[bpy.types.Object]) -> set[bpy.types.Object]:
    """Return objects with their descendants."""
    return objects | set(with_any_above((obj for obj in context.visible_objects if obj.parent), objects.__contains__))


def extremes(context: bpy.types.Context, obj: bpy.types.Object) -> Array:
    """Return the corners of an object's boxes. An entity with no body stands on its position, as when placed."""
    units = levels.project_of(context.scene).space.units_per_meter
    points: list[Vec3] = []
    for marker in _markers(context, obj):
        if marker.has_mesh or marker.kind.size_field:
            points += marker.box.corners()
        else:
            points += [marker.position, subtract(marker.position, (0, 0, marker.kind.lift / units))]
    return np.array(points)


def _markers(context: bpy.types.Context, obj: bpy.types.Object) -> list[Marker]:
    """Measure an object, or the members of a prefab, whether they are entities or not."""
    project, members = levels.project_of(context.scene), list(expand([obj]))
    bodies = [member for member in members if entities.is_entity(member.obj) or mesh_bounds(member.obj)]
    return [shown_marker(member, project) for member in bodies or members[:1]]
