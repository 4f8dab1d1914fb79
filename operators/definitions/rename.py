"""Renaming a kind, component, field or enum value across the project."""

import textwrap
from collections.abc import Iterable
from typing import Any
from dataclasses import replace

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, StringProperty

from ...core import definition_forms as forms
from ...core import project_editing
from ...core.errors import LevelError, suggest
from ...core.fields import EMPTY_VALUES, ROLES, Field, title
from ...core.files import write_atomically
from ...core.kinds import SHAPES, Component, Kind
from ...core.level import Values
from ...core.project import Project
from ...core.project_editing import Edit
from ...core.renames import LEVEL, Owner, Rename
from ...scene import feedback, levels, projects, renaming
from ..base import LevelOperator
from .dialog import DefinitionOperator, owners_in, text_property


def _names_to_move_to(operator: bpy.types.OperatorProperties, context: bpy.types.Context, _text: str) -> list[str]:
    """Orphaned values can take any name that is defined. A defined name needs a new one."""
    try:
        rename = _rename_of(operator)
        names = project_editing.names_beside(rename, levels.project_of(context.scene))
    except LevelError:
        return []
    return [] if rename.old in names else names


def _enum_values(operator: bpy.types.OperatorProperties, context: bpy.types.Context, _text: str) -> tuple[str, ...]:
    spec = levels.project_of(context.scene).fields_of(_rename_of(operator).owner).get(operator.field)
    return spec.values if spec else ()


def _rename_of(operator: bpy.types.OperatorProperties) -> Rename:
    owner = LEVEL if operator.group == "level" else Owner(operator.group, operator.owner)
    return Rename(owner, operator.to.strip(), operator.field or None, operator.value or None)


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
    to: StringProperty(name="New Name", description="What it is called from now on", options={"SKIP_SAVE"}, search=_names_to_move_to)

    def heading(self) -> str:
        return f'Rename "{self.field or self.owner}" Everywhere' if not self.value else f'Rename a Value of "{self.field}" Everywhere'

    def draw_form(self, layout: bpy.types.UILayout) -> None:
        if _enum_values(self, bpy.context, ""):
            layout.prop(self, "value", placeholder="The field itself")
        layout.prop(self, "to")
        layout.label(text="This rewrites the level files. To take it back, rename again.")

    def edit(self, project: Project) -> Edit:
        return project_editing.rename(project, _rename_of(self))

    def run(self, context: bpy.types.Context) -> None:
        rename = _rename_of(self)
        count = renaming.rename_everywhere(context.scene, rename)
        self.show_result(context, rename.owner if rename.field else replace(rename.owner, name=rename.to))
        self.report({"INFO"}, f'Renamed "{rename.old}" to "{rename.to}". Level files changed: {count}')


classes = (LEVELSMITH_OT_rename_definition,)
