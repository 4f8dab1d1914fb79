"""Starts a comparison with another version of the level, and lists what differs."""

import bpy

from ..scene.exchange import comparison
from .sidebar import SidebarPanel, paragraph

_MOST_LISTED = 30
_ICONS = {"added": "ADD", "removed": "REMOVE", "moved": "TRACKING_FORWARDS_SINGLE", "painted": "BRUSH_DATA"}


class LEVELSMITH_PT_compare(SidebarPanel):
    bl_label = "Compare with..."
    bl_order = 80
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, shown = self.layout, comparison.current(context.scene)
        row = layout.row(align=True)
        row.operator("levelsmith.compare_with_commit", text="Last Commit", icon="RECOVER_LAST")
        row.operator("levelsmith.compare", text="File...", icon="FILEBROWSER")
        if shown is None:
            paragraph(context, layout, "See in the viewport what differs from another version of this level.")
            return
        row.operator("levelsmith.stop_comparing", text="", icon="X")
        if not shown.changes:
            paragraph(context, layout, f"Nothing differs from {shown.label}.", icon="CHECKMARK")
            return
        paragraph(context, layout, f"Since {shown.label}: green is added, red removed, and yellow moved or changed.")
        for change in shown.changes[:_MOST_LISTED]:
            paragraph(context, layout, change.text, icon=_ICONS.get(change.action, "GREASEPENCIL"))
        if len(shown.changes) > _MOST_LISTED:
            layout.label(text=f"And {len(shown.changes) - _MOST_LISTED} more")


classes = (LEVELSMITH_PT_compare,)
