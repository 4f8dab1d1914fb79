"""The level's own settings: its look, and the fields that the project gives every level."""

import bpy

from ..core.kind_tables import RESERVED_SETTINGS
from ..core.places import LEVEL_EXTRAS, SETTINGS, Place
from ..core.renames import LEVEL
from ..scene.values import editing, world
from .sidebar import SidebarPanel
from .values.rows import Rows


class LEVELSMITH_PT_level_settings(SidebarPanel):
    bl_label = "Level Settings"
    bl_order = 28
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        scene, column = context.scene, self.layout.column()
        rows = Rows(context, scene)
        values = {
            key: value for key, value in editing.values_in(scene, SETTINGS).items() if key not in RESERVED_SETTINGS
        }
        rows.group(column, Place(SETTINGS), values, LEVEL)
        rows.extras(self.layout, LEVEL_EXTRAS)
        if world.has_look(scene) and not (
            world.is_shown(scene) and context.space_data.shading.background_type == "WORLD"
        ):
            self.layout.operator("levelsmith.show_level_look", icon="WORLD")


classes = (LEVELSMITH_PT_level_settings,)
