"""The menu that a right-click on an entity opens."""

import bpy

from ..scene import entities
from ..scene.values import field_access
from .door_buttons import draw_door_buttons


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


classes = (LEVELSMITH_MT_entity,)
