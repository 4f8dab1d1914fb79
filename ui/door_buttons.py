"""A door's buttons, for the inspector and the entity's menu."""

import bpy

from ..scene import levels
from ..scene.linking import doors, link_index


class LEVELSMITH_MT_other_side(bpy.types.Menu):
    """Add a door to a level, and link it and this one to each other"""

    bl_label = "Create the Other Side"

    def draw(self, context: bpy.types.Context) -> None:
        layout, here = self.layout, levels.name_of(context.scene)
        layout.operator_context = "INVOKE_DEFAULT"
        for name in link_index.level_names():
            if name != here:
                layout.operator("levelsmith.create_other_side", text=f'In "{name}"', translate=False).level = name
        layout.separator()
        layout.operator("levelsmith.create_other_side", text="In This Level").level = here
        layout.operator("levelsmith.create_other_side", text="In a New Level...", icon="ADD")


def draw_door_buttons(context: bpy.types.Context, layout: bpy.types.UILayout, is_menu: bool = False) -> None:
    """Other objects than doors have none. In a panel, two share a row and have no room for icons."""
    if doors.is_door(context.active_object):
        pair = layout if is_menu else layout.row(align=True)
        pair.operator("levelsmith.go_through", icon="FORWARD" if is_menu else "NONE")
        pair.operator("levelsmith.link_both_ways", icon="ARROW_LEFTRIGHT" if is_menu else "NONE")
        layout.menu(LEVELSMITH_MT_other_side.__name__, icon="ADD")


classes = (LEVELSMITH_MT_other_side,)
