"""The menu that a right-click on an entity opens."""

import bpy

from ..scene import entities


class LEVELSMITH_MT_entity(bpy.types.Menu):
    bl_label = "Entity"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        if entities.is_entity(context.active_object):
            layout.operator_menu_enum("levelsmith.make_entity", "kind", text="Change Kind", icon="FILE_REFRESH")
            layout.separator()
        layout.operator("object.duplicate", text="Duplicate", icon="DUPLICATE")
        layout.operator("levelsmith.snap_to_grid", icon="SNAP_INCREMENT")
        layout.operator("levelsmith.drop_to_ground", icon="TRIA_DOWN_BAR")
        layout.separator()
        layout.operator_context = "EXEC_REGION_WIN"
        layout.operator("object.delete", text="Delete", icon="X")


classes = (LEVELSMITH_MT_entity,)
