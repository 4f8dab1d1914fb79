"""The dialogs that define, rename and remove kinds, components, records and fields in the project file."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, StringProperty

from ..core.errors import LevelError, require_known
from ..core.files.disk import write_atomically
from ..core.model.field_types import FIELD_TYPES, ROLES, FloatField
from ..core.model.fields import title
from ..core.model.kinds import SHAPES, Component, Kind
from ..core.project.renames import LEVEL, Owner, Rename
from ..core.project.settings import Project
from ..core.project_file import editing, forms
from ..core.project_file.editing import Edit
from ..core.values import Values
from ..scene import projects
from ..scene.migration import renames
from ..scene.storage import levels
from .base import A_PROJECT, SOUND_PROJECT, LevelOperator, draw_wrapped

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
        return {key: self.given(key, value) for key, value in form.items()}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.fill_in(**self.form(projects.require(context.scene)))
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


def _flag(name: str, description: str) -> Any:
    return BoolProperty(name=name, description=description, options={"SKIP_SAVE"})


def _choice(name: str, description: str, choices: Iterable[str]) -> Any:
    items = [(choice, title(choice), "") for choice in choices]
    return EnumProperty(name=name, description=description, items=items, options={"SKIP_SAVE"})


class LEVELSMITH_OT_define_kind(DefinitionOperator):
    """Make or change a kind, a component or a record in the project file"""

    bl_idname = "levelsmith.define_kind"
    bl_label = "Define Kind"

    is_new: BoolProperty(description="Refuse a name that is taken", options={"HIDDEN", "SKIP_SAVE"})
    label: text_property("Label", "What menus show. If empty, it is made from the name")
    help: text_property("Help", "The tooltip")
    category: text_property("Category", "Its heading in the Add menu")
    color: FloatVectorProperty(
        name="Color",
        description="Its colour in the viewport",
        subtype="COLOR_GAMMA",
        min=0,
        max=1,
        options={"SKIP_SAVE"},
    )
    shape: _choice("Marker Shape", "What is drawn for it, if it has no model", SHAPES)
    model: text_property("Model", "A model to show, as a path from the project's folder")

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        what = "kind of entity" if properties.group == "kinds" else properties.group.removesuffix("s")
        return f"Add a {what} to the project" if properties.is_new else f"Change how this {what} is shown"

    def heading(self) -> str:
        return f"New {title(self.group)[:-1]}" if self.is_new else f'Edit "{self.owner}"'

    def form(self, project: Project) -> Values:
        blank = Kind("", "") if self.group == "kinds" else Component("", "")
        return forms.owner_form(blank if self.is_new else project.owners_in(self.group).get(self.subject.name, blank))

    def draw_form(self, layout: bpy.types.UILayout) -> None:
        looks = ("category", "color", "shape", "model") if self.group == "kinds" else ()
        for key in ("owner",) * self.is_new + ("label", "help", *looks):
            layout.prop(self, key)

    def edit(self, project: Project) -> Edit:
        if self.subject == LEVEL:
            raise LevelError("The level has only fields to define")
        if self.is_new and self.subject.name in project.owners_in(self.group):
            raise LevelError(f'There already is a "{self.subject.name}". Choose another name')
        form = self.form(project)
        return editing.set_owner(project, self.subject, forms.owner_changes(form, self.filled(form)))


def _records(_operator: bpy.types.Operator, context: bpy.types.Context, _text: str) -> Iterable[str]:
    return list(levels.project_of(context.scene).records)


class LEVELSMITH_OT_define_field(DefinitionOperator):
    """Add or change a field in the project file. Stored values are kept, even if they no longer fit"""

    bl_idname = "levelsmith.define_field"
    bl_label = "Define Field"

    is_new: BoolProperty(description="Refuse a name that is taken", options={"HIDDEN", "SKIP_SAVE"})
    field: text_property("Name", "The field's key in the level file")
    type: _choice("Type", "What the field holds", FIELD_TYPES)
    label: text_property("Label", "What the inspector shows. If empty, it is made from the name")
    help: text_property("Help", "The tooltip")
    list: _flag("List", "Hold any number of values")
    required: _flag("Required", "Report an entity that leaves it empty")
    default: text_property("Default", "Such as 10, true, sword, #ff8800, or 1, 2, 3")
    min: text_property("Min", "The least value; none if empty")
    max: text_property("Max", "The greatest value; none if empty")
    wheel: text_property("Wheel Step", "How much one notch of the mouse wheel changes it; none if empty")
    unit: _flag("Length", "It is in the game's units, and follows them")
    handle: _flag("Radius Handle", "Draw it as a circle that can be dragged")
    role: _choice("Meaning", "A size, an offset from the entity or a point in the world follows the game's axes", ROLES)
    values: text_property("Values", "The choices, with commas between them")
    values_file: text_property(
        "From File", "A data file of the game's that lists the choices, from the project's folder"
    )
    values_at: text_property(
        "At", "Where in that file the list or map is, such as data.items. If empty, the whole file"
    )
    values_key: text_property("Key", "The key that names each entry, if that isn't id or name")
    kinds: text_property("Kinds", "The kinds that it may link to, with commas between them; any if empty")
    multiline: _flag("Multiline", "The text may have several lines")
    alpha: _flag("Alpha", "The colour has a fourth number, for how opaque it is")
    of: StringProperty(name="Record", description="The record that it holds", options={"SKIP_SAVE"}, search=_records)

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        if properties.is_new:
            return "Add a field to the project file"
        return "Change this field. Stored values are kept, even if they no longer fit"

    def heading(self) -> str:
        return "New Field" if self.is_new else f'Edit "{self.field}"'

    def form(self, project: Project) -> Values:
        spec = None if self.is_new else project.fields_of(self.subject).get(self.field.strip())
        return forms.field_form(spec or FloatField(""), self._written(project))

    def draw_form(self, layout: bpy.types.UILayout) -> None:
        chosen = FIELD_TYPES[self.type]
        hidden = ("values",) if self.values_file else ("values_at", "values_key")
        default = () if chosen.is_link else ("default",)
        first = (*("field",) * self.is_new, "type", *("list",) * (not chosen.is_set))
        for key in (*first, *chosen.options, *default, "required", "label", "help"):
            if key not in hidden:
                layout.prop(self, key)

    def edit(self, project: Project) -> Edit:
        owner, name = self.subject, self.field.strip()
        if owner != LEVEL:
            require_known(owner.name, project.owners_in(self.group), "defined")
        if self.is_new and name in project.fields_of(owner):
            raise LevelError(f'There already is a "{name}". Choose another name')
        form, is_builtin = self.form(project), editing.is_builtin(project, owner, name)
        changes = forms.field_changes(form, self.filled(form), self._written(project), is_builtin)
        return editing.set_field(project, owner, name, changes)

    def _written(self, project: Project) -> Values:
        return editing.written(project, (*self.subject.path, "fields", self.field.strip())) or {}


class LEVELSMITH_OT_remove_definition(DefinitionOperator):
    """Remove this from the project file. Stored values are kept"""

    bl_idname = "levelsmith.remove_definition"
    bl_label = "Remove Definition"

    field: text_property("Field", "The field to remove; if empty, the whole kind or component")

    def heading(self) -> str:
        return f'Remove "{self.field or self.owner}" from the Project File?'

    def draw_form(self, layout: bpy.types.UILayout) -> None:
        layout.label(text="Levels keep their values. Undo doesn't bring the definition back.")

    def edit(self, project: Project) -> Edit:
        return editing.remove(project, self.subject, self.field or None)


def _names_to_move_to(operator: "LEVELSMITH_OT_rename_definition", context: bpy.types.Context, _text: str) -> list[str]:
    """Orphaned values can take any name that is defined. A defined name needs a new one."""
    try:
        rename = _rename_of(operator)
        names = editing.names_beside(rename, levels.project_of(context.scene))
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
        return editing.rename(project, _rename_of(self))

    def run(self, context: bpy.types.Context) -> None:
        rename = _rename_of(self)
        count = renames.rename_everywhere(context.scene, rename)
        self.show_result(context, rename.owner if rename.field else replace(rename.owner, name=rename.to))
        self.report({"INFO"}, f'Renamed "{rename.old}" to "{rename.to}". Level files changed: {count}')


classes = (
    ShownDefinition,
    LEVELSMITH_OT_define_kind,
    LEVELSMITH_OT_define_field,
    LEVELSMITH_OT_remove_definition,
    LEVELSMITH_OT_rename_definition,
)
PROPERTIES = {"WindowManager.levelsmith_definitions": bpy.props.PointerProperty(type=ShownDefinition)}
