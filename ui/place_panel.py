"""The palette of kinds."""

import bpy

from ..operators.base import icon_of
from ..operators.tools import LEVEL_TOOL, PLACE_TOOL, active_tool
from ..scene import levels
from .sidebar import SidebarPanel


class LEVELSMITH_PT_place(SidebarPanel):
    bl_label = "Place"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout, options, tool = self.layout, context.window_manager.levelsmith, active_tool(context)
        layout.operator("levelsmith.choose_level_tool", icon="RESTRICT_SELECT_OFF", depress=tool == LEVEL_TOOL)
        palette = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind in levels.project_of(context.scene).kinds.values():
            in_hand = tool == PLACE_TOOL and options.place_kind == kind.name
            button = palette.operator("levelsmith.choose_kind", text=kind.label, icon=icon_of(kind), depress=in_hand)
            button.kind = kind.name
        if tool == PLACE_TOOL:
            layout.row().prop(options, "place_snap", expand=True)
        row = layout.row(align=True)
        row.menu("LEVELSMITH_MT_add", text="At Point", icon="CURSOR")
        row.operator_menu_enum("levelsmith.choose_blockout", "what", text="Draw", icon="MESH_CUBE")
        row.operator("levelsmith.quick_place", text="", icon="CONSOLE")


classes = (LEVELSMITH_PT_place,)
