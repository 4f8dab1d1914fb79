"""The viewport: the game's views, framing entities, and showing a level's look."""

import math
from collections.abc import Sequence

import bpy
import numpy as np
from bpy.props import IntProperty
from mathutils import Euler, Quaternion, Vector

from ..core.errors import LevelError
from ..core.gestures.views import (
    ISOMETRIC_TILTS,
    SIDE_TILT,
    VIEWPORT_SENSOR,
    nearest_diagonal,
    nearest_side,
    tilt_and_yaw,
    viewport_lens,
)
from ..core.project.sections.camera import Camera
from ..core.vectors import Vec3, vec3
from ..scene import feedback
from ..scene.editing.placing import mesh_bounds
from ..scene.feedback import viewports
from ..scene.migration import world
from ..scene.objects.matrices import world_matrices
from ..scene.objects.members import Member, expand, placed_members
from ..scene.storage import entities, levels
from ..scene.viewport import moving
from ..scene.viewport.markers import marker_for
from .base import VIEWPORT, LevelOperator, Need

_MARGIN = 1.6
_LEAST_RADIUS = 1
_FAR_OUT = 0.05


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
    matrices = world_matrices(context.scene, bodies)
    boxes = [marker_for(member, matrix, project).box for member, matrix in zip(bodies, matrices, strict=True)]
    centers = np.array([box.center for box in boxes])
    reaches = np.array([box.reach() for box in boxes])
    low = np.quantile(centers - reaches, left_out, axis=0, method="lower")
    high = np.quantile(centers + reaches, 1 - left_out, axis=0, method="higher")
    _look_at(context, vec3((low + high) / 2), float(np.linalg.norm(high - low)) / 2)


def _look_at(context: bpy.types.Context, center: Vec3, radius: float = 0) -> None:
    view = context.region_data or context.space_data.region_3d
    region = next(region for region in context.area.regions if region.type == "WINDOW" and region.data == view)
    short, long = sorted((region.width, region.height))
    half_angle = math.atan(VIEWPORT_SENSOR / 2 / context.space_data.lens * short / long)
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
    view.view_location, view.view_distance = center, max(radius, _LEAST_RADIUS) * _MARGIN / math.sin(half_angle)


class LEVELSMITH_OT_frame(LevelOperator):
    """Fill the view with the selected entities' boxes, or else look at the picked point"""

    bl_idname = "levelsmith.frame"
    bl_label = "Frame Selection"
    needs = [
        VIEWPORT,
        Need(lambda context: moving.lead_object(context) or moving.pivot(context), "Select something first"),
    ]

    def run(self, context: bpy.types.Context) -> None:
        if members := list(expand(context.view_layer.objects.selected)):
            frame(context, members)
        elif point := moving.pivot(context):
            _look_at(context, point)


class ViewOperator(LevelOperator):
    needs = [VIEWPORT, Need(lambda context: not _view(context).lock_rotation, "This view's rotation is locked")]


class TurningViewOperator(ViewOperator):
    """An orthographic view that has four directions. Subclasses write `rotation`."""

    turn: IntProperty(
        name="Turns",
        description="Quarter turns to make if the view is of this kind already",
        default=1,
        options={"SKIP_SAVE"},
    )

    def rotation(self, context: bpy.types.Context, yaw: float, turns: int) -> Quaternion:
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> None:
        view = _view(context)
        right = view.view_rotation @ Vector((1, 0, 0))
        yaw = math.atan2(right.y, right.x)
        nearest = self.rotation(context, yaw, 0)
        is_there = view.view_perspective == "ORTHO" and abs(nearest.dot(view.view_rotation)) > 1 - 1e-6
        view.view_perspective = "ORTHO"
        view.view_rotation = self.rotation(context, yaw, self.turn) if is_there else nearest


class LEVELSMITH_OT_isometric_view(TurningViewOperator):
    """Look at the level isometrically. Click again to turn a quarter"""

    bl_idname = "levelsmith.isometric_view"
    bl_label = "Isometric View"

    def rotation(self, context: bpy.types.Context, yaw: float, turns: int) -> Quaternion:
        return _upright(
            ISOMETRIC_TILTS[context.window_manager.levelsmith.isometric_style], nearest_diagonal(yaw, turns)
        )


class LEVELSMITH_OT_side_view(TurningViewOperator):
    """Look at the level from the nearest side. Click again to turn a quarter"""

    bl_idname = "levelsmith.side_view"
    bl_label = "Side View"

    def rotation(self, context: bpy.types.Context, yaw: float, turns: int) -> Quaternion:
        return _upright(SIDE_TILT, nearest_side(yaw, turns))


class LEVELSMITH_OT_top_view(ViewOperator):
    """Look straight down on the level, with the game's X to the right"""

    bl_idname = "levelsmith.top_view"
    bl_label = "Top View"

    def run(self, context: bpy.types.Context) -> None:
        view = _view(context)
        view.view_perspective, view.view_rotation = "ORTHO", _upright(0, 0)


class LEVELSMITH_OT_follow_view(ViewOperator):
    """Look through the game's follow camera, at the selection or else at the player start"""

    bl_idname = "levelsmith.follow_view"
    bl_label = "Follow Camera View"

    def run(self, context: bpy.types.Context) -> None:
        project, view = levels.project_of(context.scene), _view(context)
        camera = project.section(Camera)
        offset = project.space.point_to_blender(camera.offset)
        view.view_location = _followed_point(context)
        view.view_perspective, view.view_distance = "PERSP", Vector(offset).length
        view.view_rotation = _upright(*tilt_and_yaw(offset))
        region = next(region for region in context.area.regions if region.type == "WINDOW" and region.data == view)
        context.space_data.lens = viewport_lens(camera.fov, region.width, region.height)


def _view(context: bpy.types.Context) -> bpy.types.RegionView3D:
    return context.region_data or (feedback.viewport_of(context) or context.area).spaces.active.region_3d


def _upright(tilt: float, yaw: float) -> Quaternion:
    return Euler((tilt, 0, yaw)).to_quaternion()


def _followed_point(context: bpy.types.Context) -> Vector:
    if lead := moving.lead_object(context):
        return lead.matrix_world.translation
    for member in placed_members(context.scene):
        if entities.is_entity(member.obj) and entities.kind_name(member.obj) == "player_start":
            return Vector(world_matrices(context.scene, [member])[0, :3, 3])
    raise LevelError("The camera has nothing to follow. Select something, or place a player start")


class LEVELSMITH_OT_show_level_look(LevelOperator):
    """Use the level's look as this viewport's world. The skybox and ambient light show in Material Preview"""

    bl_idname = "levelsmith.show_level_look"
    bl_label = "Show in Viewport"
    bl_options = {"UNDO"}
    needs = [VIEWPORT]

    def run(self, context: bpy.types.Context) -> None:
        world.follow(context.scene, insist=True)
        world.show_in(context.space_data.shading)


classes = (
    LEVELSMITH_OT_frame,
    LEVELSMITH_OT_isometric_view,
    LEVELSMITH_OT_side_view,
    LEVELSMITH_OT_top_view,
    LEVELSMITH_OT_follow_view,
    LEVELSMITH_OT_show_level_look,
)
