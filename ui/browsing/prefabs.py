"""The Prefabs panel."""

import bpy

from ...core.cache import UNTIL_UNDO
from ...scene.prefabs import catalog
from ...scene.runtime.lifecycle import Update
from ..sidebar import SidebarPanel, paragraph

_listed: list[list[bpy.types.Collection]] = UNTIL_UNDO.keep([])
"""Empty until the panel is drawn, and again after a collection changes."""


class LEVELSMITH_PT_prefabs(SidebarPanel):
    bl_label = "Prefabs"
    bl_order = 26
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        row = layout.row(align=True)
        row.operator("levelsmith.make_prefab", text="Make...", icon="PACKAGE")
        row.operator("levelsmith.unpack_prefab", text="Unpack", icon="UGLYPACKAGE")
        if not _listed:
            _listed.append(catalog.all_prefabs())
        # A collection that is in no scene can be removed without any update.
        existing = set(bpy.data.collections)
        prefabs = [prefab for prefab in _listed[0] if prefab in existing]
        if not prefabs:
            paragraph(context, layout, "Select entities that belong together, and make them a prefab to place again.")
        column = layout.column(align=True)
        for prefab in prefabs:
            row = column.row(align=True)
            row.operator("levelsmith.place_prefab", text=prefab.name, icon="ADD", translate=False).prefab = prefab.name
            row.operator("levelsmith.take_brush", text="", icon="BRUSH_DATA").prefab = prefab.name
            is_open = catalog.is_open(context.view_layer, prefab)
            icon = "CHECKMARK" if is_open else "GREASEPENCIL"
            row.operator("levelsmith.edit_prefab", text="", icon=icon, depress=is_open).prefab = prefab.name


def note_update(update: Update) -> None:
    if update.may_add_or_remove:
        _listed.clear()


classes = (LEVELSMITH_PT_prefabs,)
