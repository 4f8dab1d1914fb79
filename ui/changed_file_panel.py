"""A notice at the top of the sidebar while the level's file holds changes that were made elsewhere."""

from pathlib import Path

import bpy

from ..scene import feedback, levels, timers
from ..scene.exchange import merging, syncing
from .sidebar import SidebarPanel, paragraph

_SECONDS = 2.0
_changed: dict[int, Path] = {}
"""By the scene's `session_uid`."""


class LEVELSMITH_PT_changed_file(SidebarPanel):
    bl_label = "Changed on Disk"
    bl_order = 0
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.scene.session_uid in _changed

    def draw(self, context: bpy.types.Context) -> None:
        box = self.layout.box()
        paragraph(context, box, f"{_changed[context.scene.session_uid].name} has changed on disk.", icon="ERROR")
        row = box.row(align=True)
        row.operator("levelsmith.merge")
        row.operator("levelsmith.reload", text="Reload")
        row.operator("levelsmith.export", text="Overwrite").force = True
        if dispute := merging.disputes.get(context.scene.session_uid):
            _draw_conflicts(context, box, dispute)


def _draw_conflicts(context: bpy.types.Context, layout: bpy.types.UILayout, dispute: merging.Dispute) -> None:
    unsettled = [index for index, conflict in enumerate(dispute.conflicts) if conflict not in dispute.for_them]
    if not unsettled:
        return
    conflict, count = dispute.conflicts[unsettled[0]], len(dispute.conflicts)
    layout.separator(type="LINE")
    paragraph(context, layout, f"Conflict {count - len(unsettled) + 1} of {count}: {conflict.title}")
    paragraph(context, layout, f"You {conflict.ours}.\nThey {conflict.theirs}.")
    row = layout.row(align=True)
    for side, text in (("OURS", "Keep Mine"), ("THEIRS", "Take Theirs")):
        button = row.operator("levelsmith.settle_conflict", text=text)
        button.index, button.side = unsettled[0], side


def _watch() -> float:
    scene = bpy.context.scene
    path = syncing.changed_file(scene) if scene and levels.is_level(scene) else None
    now = {scene.session_uid: path} if path else {}
    if now != _changed:
        if scene and not path:
            merging.disputes.pop(scene.session_uid, None)
        _changed.clear()
        _changed.update(now)
        feedback.redraw_viewports()
    return _SECONDS


classes = (LEVELSMITH_PT_changed_file,)


def register() -> None:
    timers.start(_watch, persistent=True)


def unregister() -> None:
    _changed.clear()
