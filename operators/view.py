"""Turning the viewport to the game's views."""

import math

import bpy
from bpy.props import IntProperty
from mathutils import Euler, Quaternion, Vector

from ..core.errors import LevelError
from ..core.gestures.views import (
    ISOMETRIC_TILTS,
    SIDE_TILT,
    nearest_diagonal,
    nearest_side,
    tilt_and_yaw,
    viewport_lens,
)
from ..core.sections.camera import Camera
from ..scene import entities, levels
from ..scene.matrices import world_matrices
from ..scene.members import placed_members
from ..scene.viewport import moving
from .base import LevelOperator


class ViewOperator(LevelOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_viewport(context) and cls.requires(
            not _view(context).lock_rotation, "This view's rotation is locked"
        )


class TurningViewOperator(ViewOperator):
    """An orthographic view that has four directions. Subclasses write `rotation`."""

    turn: IntProperty(
        name="Turn",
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
    return context.region_data or context.space_data.region_3d


def _upright(tilt: float, yaw: float) -> Quaternion:
    return Euler((tilt, 0, yaw)).to_quaternion()


def _followed_point(context: bpy.types.Context) -> Vector:
    if lead := moving.lead_object(context):
        return lead.matrix_world.translation
    for member in placed_members(context.scene):
        if entities.is_entity(member.obj) and entities.kind_name(member.obj) == "player_start":
            return Vector(world_matrices(context.scene, [member])[0, :3, 3])
    raise LevelError("The camera has nothing to follow. Select something, or place a player start")


classes = (LEVELSMITH_OT_isometric_view, LEVELSMITH_OT_side_view, LEVELSMITH_OT_top_view, LEVELSMITH_OT_follow_view)
