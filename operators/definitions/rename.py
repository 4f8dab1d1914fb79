"""Renaming a kind, component, field or enum value across the project."""

from dataclasses import replace

import bpy
from bpy.props import StringProperty

from ...core import project_editing
from ...core.errors import LevelError
from ...core.project import Project
from ...core.project_editing import Edit
from ...core.renames import LEVEL, Owner, Rename
from ...scene import levels
from ...scene.values import renaming
from .dialog import DefinitionOperator, text_property


def _names_to_move_to(operator: "LEVELSMITH_OT_rename_definition", context: bpy.types.Context, _text: str) -> list[str]:
    """Orphaned values can take any name that is defined. A defined name needs a new one."""
    try:
        rename = _rename_of(operator)
        names = project_editing.names_beside(rename, levels.project_of(context.scene))
    except LevelError:
        return []
    return [] if rename.old in names else names


def _enum_values(
    operator: "LEVELSMITH_OT_rename_definition", context: bpy.types.Context, _text: str
) -> tuple[str, ...]:
    spec = levels.project_of(context.scene).fields_of(_rename_of(operator).owner).get(operator.field)
    return spec.values if spec else ()


def _rename_of(operator: "LEVELSMITH_OT_rename_definition") -> Rename:
    owner = LEVEL if operator.group == "level" else Owner(operator.group, operator.owner)
    return Rename(owner, operator.to.strip() or operator.existing, operator.field or None, operator.value or None)


class LEVELSMITH_OT_rename_definition(DefinitionOperator):
    """Rename this in the project file and in every level. A closed .blend catches up when it is opened"""

    bl_idname = "levelsmith.rename_definition"
    bl_label = "Rename Everywhere"
    bl_options = {"UNDO", "INTERNAL"}

    field: text_property("Field", "The field to rename; if empty, the kind or component itself")
    value: StringProperty(
        name="Value",
        description="The enum value to rename; if empty, the field itself",
        options={"SKIP_SAVE"},
        search=_enum_values,
    )
    to: text_property("New Name", "What it is called from now on")
    existing: StringProperty(
        name="Becomes",
        description="What the orphaned values become",
        options={"SKIP_SAVE"},
        search=_names_to_move_to,
        search_options={"SORT"},
    )

    def heading(self) -> str:
        return (
            f'Rename "{self.field or self.owner}" Everywhere'
            if not self.value
            else f'Rename a Value of "{self.field}" Everywhere'
        )

    def draw_form(self, layout: bpy.types.UILayout) -> None:
        if _enum_values(self, bpy.context, ""):
            layout.prop(self, "value", placeholder="The field itself")
        layout.prop(self, "existing" if _names_to_move_to(self, bpy.context, "") else "to")
        layout.label(text="This rewrites the level files. To take it back, rename again.")

    def edit(self, project: Project) -> Edit:
        return project_editing.rename(project, _rename_of(self))

    def run(self, context: bpy.types.Context) -> None:
        rename = _rename_of(self)
        count = renaming.rename_everywhere(context.scene, rename)
        self.show_result(context, rename.owner if rename.field else replace(rename.owner, name=rename.to))
        self.report({"INFO"}, f'Renamed "{rename.old}" to "{rename.to}". Level files changed: {count}')


classes = (LEVELSMITH_OT_rename_definition,)
