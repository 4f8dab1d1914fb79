"""The Tiles tab's buttons for the selected room, and the project's stamps."""

import bpy
from bpy.props import EnumProperty, PointerProperty

from ...core.names import printable
from ...core.rooms import stamp_files
from ...scene import projects
from ...scene.rooms.contents import ALL_STOREYS, LAYER, STOREY
from ...scene.rooms.hand import hand, selection
from ..sidebar import SidebarPanel, paragraph, redraw


class RoomOptions(bpy.types.PropertyGroup):
    scope: EnumProperty(
        name="Selection Takes",
        description="What the Select mode takes",
        items=(
            (LAYER, "Layer", "Only the tiles of the active layer"),
            (STOREY, "Storey", "The tiles of every layer of the current storey, and the objects on it"),
            (ALL_STOREYS, "All", "The tiles and the objects of every storey"),
        ),
        default=STOREY,
        update=redraw,
    )


class LEVELSMITH_PT_rooms(SidebarPanel):
    bl_label = "Rooms and Stamps"
    bl_category = "Tiles"
    bl_order = 205

    def draw(self, context: bpy.types.Context) -> None:
        layout, held, is_selected = self.layout, hand.held, bool(selection.area_in(context.scene))
        layout.row().prop(context.window_manager.levelsmith_rooms, "scope", expand=True)
        buttons = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)

        def button(idname: str, text: str, is_enabled: bool, depress: bool = False) -> bpy.types.OperatorProperties:
            cell = buttons.row(align=True)
            cell.enabled = is_enabled
            return cell.operator(idname, text=text, depress=depress)

        button("levelsmith.turn_tiles", "Turn Room", is_selected or bool(held))
        for axis in "XY":
            button("levelsmith.mirror_room", f"Mirror {axis}", is_selected or bool(held)).axis = axis
        button("levelsmith.copy_tiles", "Copy", is_selected)
        button("levelsmith.paste_tiles", "Paste", bool(hand.clipboard), depress=bool(held and not held.stamp))
        button("levelsmith.delete_tiles", "Delete", is_selected)
        layout.operator("levelsmith.save_stamp", text="Save as Stamp...", icon="ADD")
        root = projects.cached(context.scene).project.root
        names, stamps = stamp_files.names_in(root) if root else [], layout.column(align=True)
        if not (names or is_selected):
            paragraph(context, stamps, "Click a room, or drag over it, in the Select mode (S).")
        for name in names:
            row, is_held = stamps.row(align=True), bool(held and held.stamp == name)
            row.operator("levelsmith.paste_tiles", text=printable(name), depress=is_held, translate=False).stamp = name
            row.operator("levelsmith.remove_stamp", text="", icon="X").stamp = name


classes = (RoomOptions, LEVELSMITH_PT_rooms)
PROPERTIES = {"WindowManager.levelsmith_rooms": PointerProperty(type=RoomOptions)}
