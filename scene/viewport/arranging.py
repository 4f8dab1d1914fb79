"""Tidies the selection: each object goes to the grid, or down to the ground, by itself."""

from collections import defaultdict

import bpy
import numpy as np
from mathutils import Matrix

from ...core.geometry.grid import snapped
from ...core.geometry.rays import Ray
from ...core.vectors import Vec3, subtract, vec3
from ..editing.placing import mesh_bounds
from ..objects.matrices import Array, member_matrix
from ..objects.members import Member, expand
from ..storage import entities, levels
from . import picking, snapping
from .markers import Marker, marker_for
from .moving import Move, Start, ancestors

_SUNK = 0.01
"""How deep in a floor something may be, and still find that floor below it."""


def snap_to_grid(context: bpy.types.Context) -> None:
    """Parents go first, since each takes its children along."""
    step, space = snapping.step_in_meters(context.scene), levels.project_of(context.scene).space
    by_depth = defaultdict(list)
    for obj in context.selected_editable_objects:
        by_depth[len(list(ancestors(obj)))].append(obj)
    for depth in sorted(by_depth):
        context.view_layer.update()
        for start in (Start.of(obj, space) for obj in by_depth[depth]):
            start.shift(subtract(vec3(snapped(part, step) for part in start.position), start.position))


def drop_to_ground(context: bpy.types.Context) -> None:
    """Stand each object on the nearest surface under its middle, else on the ground plane."""
    move = Move(context)
    starts = move.starts
    falling = {start.obj for start in starts}
    shown = _shown_by(falling)

    def is_falling(obj: bpy.types.Object, matrix: Matrix) -> bool:
        is_instance = any(np.allclose(matrix, own, atol=1e-3) for own in shown.get(obj, ()))
        return is_instance or not falling.isdisjoint((obj, *ancestors(obj)))

    drops = []
    for start in starts:
        points = _extremes(context, start.obj)
        x, y, middle = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
        rays = (Ray((x, y, height + _SUNK), picking.DOWN) for height in (middle, float(points[:, 2].max())))
        floors = (picking.geometry_along(context, ray, is_falling) for ray in rays)
        floor = next((floor.point[2] for floor in floors if floor), 0.0)
        drops.append(floor - float(points[:, 2].min()))
    for start, drop in zip(starts, drops, strict=True):
        start.shift((0, 0, drop))
    move.routes.follow()


def _shown_by(objects: set[bpy.types.Object]) -> dict[bpy.types.Object, list[Array]]:
    """A ray names the object inside a model or prefab, so only its matrix tells whose instance was hit."""
    shown = defaultdict(list)
    known = {obj: np.array(obj.matrix_world, dtype=np.float64) for obj in objects}
    for member in expand(objects):
        for inner in getattr(member.obj.instance_collection, "all_objects", ()):
            shown[inner].append(member_matrix(Member(inner, (*member.instancers, member.obj)), known))
    return shown


def _extremes(context: bpy.types.Context, obj: bpy.types.Object) -> Array:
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
    known = {obj: np.array(obj.matrix_world, dtype=np.float64)}
    return [
        marker_for(member, project.kind(entities.kind_name(member.obj)), member_matrix(member, known), project.space)
        for member in bodies or members[:1]
    ]
