"""The menu that a right-click on an entity opens, and a door's buttons, which the inspector has too."""

import bpy

from ..scene.editing import field_access
from ..scene.links import doors
from ..scene.reading import link_index
from ..scene.storage import entities, levels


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


class LEVELSMITH_MT_entity(bpy.types.Menu):
    bl_label = "Entity"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        if entities.is_entity(context.active_object):
            _draw_links(context, layout)
            layout.operator_menu_enum("levelsmith.make_entity", "kind", text="Change Kind", icon="FILE_REFRESH")
            layout.operator("levelsmith.add_component", text="Add Component...", icon="ADD")
            layout.separator()
        layout.operator("object.duplicate", text="Duplicate", icon="DUPLICATE")
        layout.operator("levelsmith.snap_to_grid", icon="SNAP_INCREMENT")
        layout.operator("levelsmith.drop_to_ground", icon="TRIA_DOWN_BAR")
        layout.menu("LEVELSMITH_MT_arrange", icon="ALIGN_CENTER")
        layout.separator()
        layout.operator_context = "EXEC_REGION_WIN"
        layout.operator("object.delete", text="Delete", icon="X")


def _draw_links(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    refs = [spec for spec in field_access.kind_of(context.active_object).fields.values() if spec.is_link]
    for spec in refs:
        layout.operator("levelsmith.choose_ref", text=f"Link {spec.label}...", icon="LINKED").field = spec.name
    draw_door_buttons(context, layout, is_menu=True)
    if refs:
        layout.separator()


classes = (LEVELSMITH_MT_other_side, LEVELSMITH_MT_entity)
