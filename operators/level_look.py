"""Showing a level's look in a viewport."""

import bpy

from ..scene.values import world
from .base import LevelOperator


class LEVELSMITH_OT_show_level_look(LevelOperator):
    """Use the level's look as this viewport's world. The skybox and ambient light show in Material Preview"""

    bl_idname = "levelsmith.show_level_look"
    bl_label = "Show in Viewport"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_viewport(context)

    def run(self, context: bpy.types.Context) -> None:
        world.follow(context.scene, insist=True)
        world.show_in(context.space_data.shading)


classes = (LEVELSMITH_OT_show_level_look,)
