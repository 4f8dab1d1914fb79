"""Filling the view with entities. Blender's own Frame Selected sees an entity as a point, not as its box."""

import math
from collections.abc import Sequence

import bpy
import numpy as np

from ..core.vectors import Vec3, vec3
from ..scene import entities, levels
from ..scene.matrices import world_matrices
from ..scene.members import Member, expand
from ..scene.placing import mesh_bounds
from ..scene.viewport import moving
from ..scene.viewport.markers import marker_for
from .base import LevelOperator
from .viewports import viewports

_MARGIN = 1.6
_LEAST_RADIUS = 1
_FAR_OUT = 0.05
_VIEWPORT_SENSOR = 72
"""In millimetres, across the viewport's longer side."""


def frame_level() -> None:
    """Show the current level in each viewport, but for the few things that are far out, such as a sky."""
    for window, area in viewports():
        with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
            frame(bpy.context, list(expand(window.scene.objects)), _FAR_OUT)
        space = area.spaces.active
        space.region_3d.view_distance *= 0.8  # A level is flat, and doesn't fill the ball around it.
        space.clip_end = max(space.clip_end, 4 * space.region_3d.view_distance)


def frame(context: bpy.types.Context, members: Sequence[Member], left_out: float = 0) -> None:
    """Hidden members count too, but not a share of `left_out` on each side. Outside a viewport this does nothing."""
    if not members or getattr(context.space_data, "region_3d", None) is None:
        return
    project = levels.project_of(context.scene)
    bodies = [member for member in members if entities.is_entity(member.obj) or mesh_bounds(member.obj)] or members
    boxes = [
        marker_for(member, project.kind(entities.kind_name(member.obj)), matrix, project.space).box
        for member, matrix in zip(bodies, world_matrices(context.scene, bodies), strict=True)
    ]
    centers = np.array([box.center for box in boxes])
    reaches = np.array([np.abs(box.axes).T @ box.half for box in boxes])
    low = np.quantile(centers - reaches, left_out, axis=0, method="lower")
    high = np.quantile(centers + reaches, 1 - left_out, axis=0, method="higher")
    _look_at(context, vec3((low + high) / 2), float(np.linalg.norm(high - low)) / 2)


def _look_at(context: bpy.types.Context, center: Vec3, radius: float = 0) -> None:
    view = context.region_data or context.space_data.region_3d
    region = next(region for region in context.area.regions if region.type == "WINDOW" and region.data == view)
    short, long = sorted((region.width, region.height))
    half_angle = math.atan(_VIEWPORT_SENSOR / 2 / context.space_data.lens * short / long)
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
    view.view_location, view.view_distance = center, max(radius, _LEAST_RADIUS) * _MARGIN / math.sin(half_angle)


class LEVELSMITH_OT_frame(LevelOperator):
    """Fill the view with the selected entities' boxes, or else look at the picked point"""

    bl_idname = "levelsmith.frame"
    bl_label = "Frame Selection"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_subject = moving.lead_object(context) or moving.pivot(context)
        return cls.in_viewport(context) and cls.requires(has_subject, "Select something first")

    def run(self, context: bpy.types.Context) -> None:
        if members := list(expand(context.view_layer.objects.selected)):
            frame(context, members)
        elif point := moving.pivot(context):
            _look_at(context, point)


classes = (LEVELSMITH_OT_frame,)
