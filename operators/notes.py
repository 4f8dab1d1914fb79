"""Pinning, editing and resolving notes."""

from dataclasses import replace

import bpy
from bpy.props import FloatVectorProperty, StringProperty

from ..core.errors import blenders_message
from ..core.vectors import Vec3, vec3
from ..scene.editing import notes
from ..scene.objects import selection
from ..scene.viewport import picking
from .base import A_PROJECT, OBJECT_MODE, LevelOperator
from .gestures import PointingOperator

_DIALOG_WIDTH = 440


class NoteOperator(LevelOperator):
    bl_options = {"UNDO"}
    needs = [OBJECT_MODE, A_PROJECT]


class NoteDialog(NoteOperator):
    text: StringProperty(name="Text", description="What the note says", options={"SKIP_SAVE"})
    location: FloatVectorProperty(
        name="Location", description="Where it is pinned, in Blender's axes", subtype="XYZ", options={"SKIP_SAVE"}
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "text", text="")


class LEVELSMITH_OT_add_note(NoteDialog):
    """Pin a note at the picked point. Your team gets it through git, and the game never does"""

    bl_idname = "levelsmith.add_note"
    bl_label = "Add Note"
    bl_property = "text"

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, width=_DIALOG_WIDTH, confirm_text="Pin")

    def run(self, context: bpy.types.Context) -> None:
        notes.add(context.scene, self.text, vec3(self.given("location", selection.picked_point(context.scene))))


class LEVELSMITH_OT_edit_note(NoteDialog):
    """Change what this note says"""

    bl_idname = "levelsmith.edit_note"
    bl_label = "Edit Note"
    bl_property = "text"
    bl_options = {"UNDO", "INTERNAL"}

    note: StringProperty(name="Note", description="Its file's name, without the suffix")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.text = notes.require(context.scene, self.note).text
        return context.window_manager.invoke_props_dialog(self, width=_DIALOG_WIDTH)

    def run(self, context: bpy.types.Context) -> None:
        note = notes.require(context.scene, self.note)
        position = vec3(self.given("location", note.position))
        notes.save(context.scene, replace(note, position=position, text=self.given("text", note.text)))


class LEVELSMITH_OT_resolve_note(NoteOperator):
    """Delete this note. Undo brings it back"""

    bl_idname = "levelsmith.resolve_note"
    bl_label = "Resolve Note"
    bl_options = {"UNDO", "INTERNAL"}

    note: StringProperty(name="Note", description="Its file's name, without the suffix")

    def run(self, context: bpy.types.Context) -> None:
        notes.remove(context.scene, notes.require(context.scene, self.note))


class LEVELSMITH_OT_pin_note(NoteOperator, PointingOperator):
    """Click a spot in the level to pin a note there. Your team gets it through git, and the game never does"""

    bl_idname = "levelsmith.pin_note"
    bl_label = "Pin Note"
    bl_options = {"INTERNAL"}

    note: StringProperty(name="Note", description="The note to move; a new one, if empty", options={"SKIP_SAVE"})

    def prompt(self, context: bpy.types.Context, found: Vec3 | None) -> str:
        return "Click where the note belongs"

    def find(self, context: bpy.types.Context, aim: picking.Aim) -> Vec3 | None:
        return picking.clicked_point(context, aim)

    def take(self, context: bpy.types.Context, found: Vec3) -> None:
        try:
            if self.note:
                bpy.ops.levelsmith.edit_note("EXEC_DEFAULT", True, note=self.note, location=found)
            else:
                bpy.ops.levelsmith.add_note("INVOKE_DEFAULT", True, location=found)
        except RuntimeError as error:
            self.report({"ERROR"}, blenders_message(error))


classes = (LEVELSMITH_OT_add_note, LEVELSMITH_OT_edit_note, LEVELSMITH_OT_resolve_note, LEVELSMITH_OT_pin_note)
