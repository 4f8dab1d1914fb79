"""Whether the selected mesh or prop is solid."""

import bpy

from ..scene.solid import solids
from .sidebar import SidebarPanel


class LEVELSMITH_PT_solid(SidebarPanel):
    bl_label = "Solid"
    bl_order = 21

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        return obj is not None and obj.select_get() and solids.can_be_solid(obj)

    def draw(self, context: bpy.types.Context) -> None:
        row, current = self.layout.row(align=True), solids.solidity(context.active_object).upper() or "NONE"
        for how, text in (("NONE", "No"), ("WALL", "Wall"), ("FLOOR", "Floor"), ("SLOPE", "Slope")):
            row.operator("levelsmith.set_solid", text=text, depress=how == current).how = how


classes = (LEVELSMITH_PT_solid,)
