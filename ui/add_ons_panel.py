"""Offers to enable an importer or exporter of Blender's that the level has needed."""

import bpy

from ..scene import add_ons
from .sidebar import SidebarPanel, paragraph


class LEVELSMITH_PT_disabled_add_ons(SidebarPanel):
    bl_label = "Disabled Add-ons"
    bl_order = 3
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return bool(add_ons.missing())

    def draw(self, context: bpy.types.Context) -> None:
        for add_on in add_ons.missing():
            box, label = self.layout.box(), add_ons.LABELS[add_on]
            paragraph(context, box, f"This level's models need Blender's {label} add-on, which is disabled.", "ERROR")
            box.operator("preferences.addon_enable", text=f"Enable {label}").module = add_on


classes = (LEVELSMITH_PT_disabled_add_ons,)
