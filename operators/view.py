"""Turning the viewport to the game's views."""

import bpy
from bpy.props import IntProperty
from mathutils import Euler

from ..core.views import ISOMETRIC_TILTS, nearest_diagonal
from .base import LevelOperator


class LEVELSMITH_OT_isometric_view(LevelOperator):
    """Look at the level isometrically. Click again to turn a quarter"""

    bl_idname = "levelsmith.isometric_view"
    bl_label = "Isometric View"

    turn: IntProperty(
        name="Turn",
        description="Quarter turns to make if the view is isometric already",
        default=1,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_viewport(context)

    def run(self, context: bpy.types.Context) -> None:
        view = context.region_data or context.space_data.region_3d
        tilt = ISOMETRIC_TILTS[context.window_manager.levelsmith.isometric_style]
        yaw = view.view_rotation.to_euler().z
        nearest = Euler((tilt, 0, nearest_diagonal(yaw))).to_quaternion()
        is_there = view.view_perspective == "ORTHO" and abs(nearest.dot(view.view_rotation)) > 1 - 1e-6
        view.view_perspective = "ORTHO"
        view.view_rotation = Euler((tilt, 0, nearest_diagonal(yaw, self.turn if is_there else 0))).to_quaternion()


classes = (LEVELSMITH_OT_isometric_view,)
