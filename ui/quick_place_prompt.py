"""The Quick Place prompt. It is a popup with one field, like Blender's Rename, so that one Enter is enough."""

import bpy
from bpy.props import StringProperty

from ..core.gestures import quick_place
from ..scene import feedback, levels


def _place_typed(owner: bpy.types.WindowManager, _context: bpy.types.Context) -> None:
    text = owner.levelsmith_quick_place
    if text:
        owner.levelsmith_quick_place = ""
        try:
            bpy.ops.levelsmith.quick_place("EXEC_DEFAULT", True, text=text)
        except RuntimeError as error:
            feedback.alert("Nothing was placed", str(error).removeprefix("Error: "))


class LEVELSMITH_PT_quick_place(bpy.types.Panel):
    bl_label = "Quick Place"
    bl_space_type = "TOPBAR"
    bl_region_type = "HEADER"
    bl_ui_units_x = 16

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.label(text="Type a kind and a name: door TownDoor")
        self.layout.activate_init = True
        self.layout.prop(context.window_manager, "levelsmith_quick_place", text="")


classes = (LEVELSMITH_PT_quick_place,)


def register() -> None:
    bpy.types.WindowManager.levelsmith_quick_place = StringProperty(
        name="Kind and Name",
        description="A kind, or its first letters, and then a name",
        search=lambda _self, context, text: quick_place.completions(text, levels.project_of(context.scene)),
        search_options={"SUGGESTION"},
        update=_place_typed,
    )


def unregister() -> None:
    del bpy.types.WindowManager.levelsmith_quick_place
