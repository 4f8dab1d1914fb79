"""The buttons for the current storey."""

import bpy
from bpy.props import BoolProperty

from ...scene.storage import levels
from ...scene.tiles import cutaway, storeys


def draw_storey(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    scene, row = context.scene, layout.row(align=True)
    row.operator("levelsmith.go_to_storey", text="", icon="TRIA_DOWN").by = -1
    row.operator("levelsmith.go_to_storey", text="", icon="TRIA_UP").by = 1
    icon = "HIDE_ON" if scene.levelsmith_hide_above else "HIDE_OFF"
    row.prop(scene, "levelsmith_hide_above", text=storeys.current(scene).label, icon=icon, translate=False)


def _set_hide_above(scene: bpy.types.Scene, hides: bool) -> None:
    if levels.is_level(scene) and scene.is_editable:
        cutaway.switch(scene, hides)


PROPERTIES = {
    "Scene.levelsmith_hide_above": BoolProperty(
        name="Hide Above",
        description="Hide the storeys above this one. They are still exported and checked",
        get=cutaway.is_on,
        set=_set_hide_above,
        options=set(),
    )
}
