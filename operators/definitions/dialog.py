"""What the dialogs that edit the project file share."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...core.errors import LevelError
from ...core.files.disk import write_atomically
from ...core.project.renames import LEVEL, Owner
from ...core.project.settings import Project
from ...core.project_file.editing import Edit
from ...core.values import Values
from ...scene import projects
from ..base import A_PROJECT, SOUND_PROJECT, LevelOperator, draw_wrapped

GROUPS = (
    ("kinds", "Kinds", "What an entity can be"),
    ("components", "Components", "Groups of fields that any entity can add"),
    ("level", "Level", "The fields that every level has"),
    ("records", "Records", "Groups of fields that one field can hold, such as a row of a loot table"),
)
_DIALOG_WIDTH = 400


def text_property(name: str, description: str) -> Any:
    return StringProperty(name=name, description=description, options={"SKIP_SAVE"})


class DefinitionOperator(LevelOperator):
    """Subclasses work out an `edit`. A dialog shows what is wrong with it before it is confirmed."""

    bl_options = {"INTERNAL"}
    needs = [A_PROJECT, SOUND_PROJECT]

    group: EnumProperty(name="Group", items=GROUPS, options={"HIDDEN", "SKIP_SAVE"})
    owner: text_property("Name", "One word. It is what the level file says")

    @property
    def subject(self) -> Owner:
        return LEVEL if self.group == "level" else Owner(self.group, self.owner.strip())

    def edit(self, project: Project) -> Edit:
        raise NotImplementedError

    def form(self, project: Project) -> Values:
        """Return what the definition now says, by the names of the operator's properties."""
        return {}

    def filled(self, form: Values) -> Values:
        """A script gives only what it changes."""
        return form | {key: getattr(self, key) for key in form if self.properties.is_property_set(key)}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        for key, value in self.filled(self.form(projects.require(context.scene))).items():
            setattr(self, key, value)
        return context.window_manager.invoke_props_dialog(self, width=_DIALOG_WIDTH, title=self.heading())

    def heading(self) -> str:
        return str(self.bl_label)

    def check(self, context: bpy.types.Context) -> bool:
        self.problem = ""
        try:
            self.edit(projects.require(context.scene))
        except LevelError as error:
            self.problem = str(error).rpartition(" was not changed. ")[2]
        return True

    def draw(self, _context: bpy.types.Context) -> None:
        column = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        self.draw_form(column)
        note = self.layout.column(align=True)
        note.alert = True
        draw_wrapped(note, getattr(self, "problem", ""), 65)

    def draw_form(self, layout: bpy.types.UILayout) -> None:
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> None:
        edit = self.edit(projects.require(context.scene))
        write_atomically(edit.file, edit.content)
        self.show_result(context, self.subject)

    def show_result(self, context: bpy.types.Context, owner: Owner) -> None:
        projects.refresh(context.scene)
        shown = context.window_manager.levelsmith_definitions
        shown.group, shown.owner = owner.group, owner.name


class ShownDefinition(bpy.types.PropertyGroup):
    """What the Kinds panel shows."""

    group: EnumProperty(name="Group", items=GROUPS)
    owner: StringProperty(name="Name")


classes = (ShownDefinition,)
PROPERTIES = {"WindowManager.levelsmith_definitions": bpy.props.PointerProperty(type=ShownDefinition)}
