"""The add-on's page in Blender's Preferences."""

import bpy

from ..operators.preferences import ADDON, Preferences


class LevelsmithPreferences(Preferences, bpy.types.AddonPreferences):
    bl_idname = ADDON

    def draw(self, _context: bpy.types.Context) -> None:
        for name in Preferences.__annotations__:
            self.layout.prop(self, name)


classes = (LevelsmithPreferences,)
