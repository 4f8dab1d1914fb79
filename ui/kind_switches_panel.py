"""An eye and a lock for each kind of entity that the level has."""

import bpy

from ..operators.base import icon_of
from ..scene.storage import levels
from ..scene.viewport.index import index_for
from ..scene.viewport.kind_switches import HIDDEN, LOCKED, kinds_that_are
from .sidebar import LevelOnlyPanel, paragraph


class LEVELSMITH_PT_kind_switches(LevelOnlyPanel):
    bl_label = "Show and Lock"
    bl_order = 31
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        scene, column = context.scene, self.layout.column(align=True)
        hidden, locked = kinds_that_are(scene, HIDDEN), kinds_that_are(scene, LOCKED)
        kinds = map(levels.project_of(scene).kind, index_for(context).kind_names | hidden | locked)
        listed = sorted(kinds, key=lambda kind: kind.label)
        if not listed:
            paragraph(context, column, "No entity is in view. Their kinds are listed here.")
        for kind in listed:
            row = column.row(align=True)
            row.label(text=kind.label, icon=icon_of(kind), translate=False)
            for idname, is_on, icons in (
                ("levelsmith.lock_kind", kind.name in locked, ("UNLOCKED", "LOCKED")),
                ("levelsmith.hide_kind", kind.name in hidden, ("HIDE_OFF", "HIDE_ON")),
            ):
                button = row.operator(idname, text="", icon=icons[is_on], emboss=False)
                button.kind, button.on = kind.name, not is_on


classes = (LEVELSMITH_PT_kind_switches,)
