"""The palette of kinds, and the Quick Place prompt."""

import bpy
from bpy.props import StringProperty

from ..core.gestures import quick_place
from ..operators.base import icon_of
from ..operators.context import BLOCKOUT_TOOL, LEVEL_TOOL, PLACE_TOOL, active_tool
from ..scene.brush import hand
from ..scene.brush.things import Thing
from ..scene.storage import levels
from .sidebar import SidebarPanel, run_from_field
from .toolbar import draw_shape_choice


class LEVELSMITH_PT_place(SidebarPanel):
    bl_label = "Place"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout, tool = self.layout, active_tool(context)
        layout.operator("levelsmith.choose_level_tool", icon="RESTRICT_SELECT_OFF", depress=tool == LEVEL_TOOL)
        palette = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for kind in levels.project_of(context.scene).kinds.values():
            in_hand = tool == PLACE_TOOL and Thing(kind.name) in hand.chosen(context)
            button = palette.operator("levelsmith.take_brush", text=kind.label, icon=icon_of(kind), depress=in_hand)
            button.kind = kind.name
        if tool == PLACE_TOOL:
            layout.row().prop(context.window_manager.levelsmith, "place_snap", expand=True)
        row = layout.row(align=True)
        row.menu("LEVELSMITH_MT_add", text="At Point", icon="CURSOR")
        row.operator_menu_enum("levelsmith.choose_blockout", "what", text="Draw", icon="MESH_CUBE")
        row.operator("levelsmith.quick_place", text="", icon="CONSOLE")
        if tool == BLOCKOUT_TOOL:
            draw_shape_choice(context, layout)


def _place_typed(owner: bpy.types.WindowManager, _context: bpy.types.Context) -> None:
    text = owner.levelsmith_quick_place
    if text:
        owner.levelsmith_quick_place = ""
        run_from_field(bpy.ops.levelsmith.quick_place, "Nothing was placed", text=text)


# A popup with one field, like Blender's Rename, so that one Enter is enough.
class LEVELSMITH_PT_quick_place(bpy.types.Panel):
    bl_label = "Quick Place"
    bl_space_type = "TOPBAR"
    bl_region_type = "HEADER"
    bl_ui_units_x = 16

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.label(text="Type a kind and a name: door TownDoor")
        self.layout.activate_init = True
        self.layout.prop(context.window_manager, "levelsmith_quick_place", text="")


classes = (LEVELSMITH_PT_place, LEVELSMITH_PT_quick_place)
PROPERTIES = {
    "WindowManager.levelsmith_quick_place": StringProperty(
        name="Kind and Name",
        description="A kind, or its first letters, and then a name",
        search=lambda _self, context, text: quick_place.completions(text, levels.project_of(context.scene)),
        search_options={"SUGGESTION"},
        update=_place_typed,
    )
}
