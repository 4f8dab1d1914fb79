"""A notice at the top of the sidebar while the level's file holds changes that were made elsewhere, or conflicts."""

from pathlib import Path

import bpy

from ..core.cache import UNTIL_LOAD
from ..scene import feedback, levels
from ..scene.exchange import git_conflicts, merging, syncing
from .sidebar import SidebarPanel, paragraph

_changed: dict[int, Path | git_conflicts.GitDispute] = UNTIL_LOAD.keep({})
"""By the scene's `session_uid`."""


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
            if not dispute.unsettled():
                box.operator("levelsmith.finish_git_merge")
        if dispute:
            _draw_conflicts(context, box, dispute)


def _draw_conflicts(context: bpy.types.Context, layout: bpy.types.UILayout, dispute: merging.Dispute) -> None:
    unsettled = [index for index, conflict in enumerate(dispute.conflicts) if conflict not in dispute.for_them]
    if not unsettled:
        return
    conflict, count = dispute.conflicts[unsettled[0]], len(dispute.conflicts)
    layout.separator(type="LINE")
    paragraph(context, layout, f"Conflict {count - len(unsettled) + 1} of {count}: {conflict.title}")
    paragraph(context, layout, f"You {conflict.ours}.\nThey {conflict.theirs}.")
    if conflict.entity_id:
        layout.operator("levelsmith.show_conflict", text="Select It", icon="RESTRICT_SELECT_OFF").index = unsettled[0]
    row = layout.row(align=True)
    for side, text in (("OURS", "Keep Mine"), ("THEIRS", "Take Theirs")):
        button = row.operator("levelsmith.settle_conflict", text=text)
        button.index, button.side = unsettled[0], side


def look_at_file(scene: bpy.types.Scene) -> None:
    notice = (git_conflicts.dispute_of(scene) or syncing.changed_file(scene)) if levels.is_level(scene) else None
    now = {scene.session_uid: notice} if notice else {}
    if now != _changed:
        if not isinstance(notice, Path):
            merging.disputes.pop(scene.session_uid, None)
        _changed.clear()
        _changed.update(now)
        feedback.redraw_viewports()


classes = (LEVELSMITH_PT_changed_file,)
