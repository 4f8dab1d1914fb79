"""The project's kinds, components, records and level fields, with the buttons that edit the project file."""

from typing import TypeAlias

import bpy

from ..core.model.fields import Field, title
from ..core.model.kinds import Component, Kind
from ..core.project.renames import LEVEL, Owner
from ..core.project.settings import Project
from ..core.project_file.editing import is_builtin
from ..operators.base import icon_of
from ..scene import projects
from .sidebar import ProjectPanel, draw_project_error, paragraph

Layout: TypeAlias = bpy.types.UILayout

_EXPLANATIONS = {
    "components": "A component is a group of fields, such as Health, that any entity can add.",
    "records": "A record is a group of fields, such as a row of a loot table, that one field can hold.",
}


class LEVELSMITH_PT_kinds(ProjectPanel):
    bl_label = "Kinds"
    bl_order = 40
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        self.draw_definitions(context)
        self.layout.separator()
        self.layout.operator("levelsmith.generate_loader", text="Generate Loader...", icon="FILE_SCRIPT")

    def draw_definitions(self, context: bpy.types.Context) -> None:
        layout, loaded = self.layout, projects.cached(context.scene)
        shown = context.window_manager.levelsmith_definitions
        draw_project_error(context, layout)
        if loaded.file is None:
            paragraph(context, layout, "Start a project to add kinds and fields of your own.")
        layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True).prop(shown, "group", expand=True)
        if shown.group == "level":
            _draw_fields(layout, loaded.project, LEVEL)
            return
        chosen = _chosen(context)
        row = layout.row(align=True)
        if chosen:
            row.menu(LEVELSMITH_MT_definitions.__name__, text=chosen.label, icon=_icon(chosen), translate=False)
        owner = Owner(shown.group, chosen.name if chosen else "")
        text = "" if chosen else f"New {title(shown.group)[:-1]}..."
        _button(row, "define_kind", Owner(shown.group), "ADD", text).is_new = True
        if chosen is None:
            paragraph(context, layout, _EXPLANATIONS[shown.group])
            return
        _button(row, "define_kind", owner, "GREASEPENCIL")
        _draw_rename_and_remove(row, owner, None)
        _draw_fields(layout, loaded.project, owner)


class LEVELSMITH_MT_definitions(bpy.types.Menu):
    """Choose which one to show"""

    bl_label = "Definitions"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: bpy.types.Context) -> None:
        group = context.window_manager.levelsmith_definitions.group
        for owner in projects.cached(context.scene).project.owners_in(group).values():
            button = self.layout.operator("wm.context_set_string", text=owner.label, icon=_icon(owner), translate=False)
            button.data_path, button.value = "window_manager.levelsmith_definitions.owner", owner.name


def _chosen(context: bpy.types.Context) -> Kind | Component | None:
    shown = context.window_manager.levelsmith_definitions
    owners = projects.cached(context.scene).project.owners_in(shown.group)
    return owners.get(shown.owner) or next(reversed(list(owners.values())), None)


def _icon(owner: Kind | Component) -> str:
    return icon_of(owner) if isinstance(owner, Kind) else "PROPERTIES"


def _draw_fields(layout: Layout, project: Project, owner: Owner) -> None:
    column = layout.column(align=True)
    for spec in project.fields_of(owner).values():
        row = column.row(align=True)
        text = f"{spec.name}: {spec.record or spec.type}{' list' * (spec.is_list and not spec.is_set)}"
        _button(row, "define_field", owner, "NONE", text).field = spec.name
        _draw_rename_and_remove(row, owner, spec)
    _button(layout, "define_field", owner, "ADD", "Add Field...").is_new = True


def _draw_rename_and_remove(row: Layout, owner: Owner, spec: Field | None) -> None:
    field = spec.name if spec else None
    if not is_builtin(projects.cached(bpy.context.scene).project, owner, field):
        _button(row, "rename_definition", owner, "SORTALPHA").field = field or ""
        _button(row, "remove_definition", owner, "X").field = field or ""


def _button(layout: Layout, name: str, owner: Owner, icon: str, text: str = "") -> bpy.types.OperatorProperties:
    button = layout.operator(f"levelsmith.{name}", text=text, icon=icon, translate=False)
    button.group, button.owner = owner.group, owner.name
    return button


classes = (LEVELSMITH_MT_definitions, LEVELSMITH_PT_kinds)
