"""The notice that the level's file has changed, and the comparison with another version."""

from pathlib import Path

import bpy

from ..core.cache import UNTIL_LOAD
from ..scene import feedback
from ..scene.storage import levels
from ..scene.sync import comparison, git_conflicts, merging, outside_changes
from .sidebar import SidebarPanel, paragraph

_changed: dict[int, Path | git_conflicts.GitDispute] = UNTIL_LOAD.keep({})
"""By the scene's `session_uid`."""

_MOST_LISTED = 30
_CHANGE_ICONS = {"added": "ADD", "removed": "REMOVE", "moved": "TRACKING_FORWARDS_SINGLE", "painted": "BRUSH_DATA"}


class LEVELSMITH_PT_changed_file(SidebarPanel):
    bl_label = "Changed on Disk"
    bl_order = 0
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.scene.session_uid in _changed

    def draw(self, context: bpy.types.Context) -> None:
        box, notice = self.layout.box(), _changed[context.scene.session_uid]
        dispute = merging.disputes.get(context.scene.session_uid)
        if isinstance(notice, Path):
            paragraph(context, box, f"{notice.name} has changed on disk.", icon="ERROR")
            row = box.row(align=True)
            row.operator("levelsmith.merge")
            row.operator("levelsmith.reload", text="Reload")
            row.operator("levelsmith.export", text="Overwrite").force = True
        else:
            paragraph(context, box, f"Git could not merge {notice.file.path.name}.", icon="ERROR")
            dispute = dispute or notice
            if not dispute.unresolved():
                box.operator("levelsmith.finish_git_merge")
        if dispute:
            _draw_conflicts(context, box, dispute)


def _draw_conflicts(context: bpy.types.Context, layout: bpy.types.UILayout, dispute: merging.Dispute) -> None:
    unresolved = [index for index, conflict in enumerate(dispute.conflicts) if conflict not in dispute.for_them]
    if not unresolved:
        return
    conflict, count = dispute.conflicts[unresolved[0]], len(dispute.conflicts)
    layout.separator(type="LINE")
    paragraph(context, layout, f"Conflict {count - len(unresolved) + 1} of {count}: {conflict.title}")
    paragraph(context, layout, f"You {conflict.ours}.\nThey {conflict.theirs}.")
    if conflict.entity_id:
        layout.operator("levelsmith.show_conflict", text="Select It", icon="RESTRICT_SELECT_OFF").index = unresolved[0]
    row = layout.row(align=True)
    for side, text in (("OURS", "Keep Mine"), ("THEIRS", "Take Theirs")):
        button = row.operator("levelsmith.settle_conflict", text=text)
        button.index, button.side = unresolved[0], side


def look_at_file(scene: bpy.types.Scene) -> None:
    notice = (
        (git_conflicts.dispute_of(scene) or outside_changes.changed_file(scene)) if levels.is_level(scene) else None
    )
    now = {scene.session_uid: notice} if notice else {}
    if now != _changed:
        if not isinstance(notice, Path):
            merging.disputes.pop(scene.session_uid, None)
        _changed.clear()
        _changed.update(now)
        feedback.redraw_viewports()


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
            paragraph(context, layout, change.text, icon=_CHANGE_ICONS.get(change.action, "GREASEPENCIL"))
        if len(shown.changes) > _MOST_LISTED:
            layout.label(text=f"And {len(shown.changes) - _MOST_LISTED} more")


classes = (LEVELSMITH_PT_changed_file, LEVELSMITH_PT_compare)
