"""The inspector of a prefab's instance: its members, and the values of the chosen one with their overrides."""

import bpy

from ..core.model.fields import title
from ..core.model.level import is_ref
from ..core.model.places import ABSENT, FIELDS, Place
from ..core.model.shape_fields import SHAPE
from ..core.project.renames import Owner
from ..core.values import Value, as_list, spell
from ..core.wording import counted
from ..operators.base import icon_of
from ..scene.editing import overriding, value_editing
from ..scene.links import targets
from ..scene.models.display import MODEL_FIELD
from ..scene.objects import member_values
from ..scene.objects.members import Member
from ..scene.prefabs import overrides
from ..scene.storage import entities, levels
from .sidebar import paragraph
from .values.rows import Rows, labelled
from .values.widgets import Layout, button

_MOST_LISTED = 8
_MOST_COMPARED = 50


def draw_instance(context: bpy.types.Context, layout: Layout, instance: bpy.types.Object) -> bool:
    """Return whether a member's values were drawn, which take the place of the object's own."""
    members = member_values.members_of(instance)
    if not members:
        return False
    chosen = overriding.chosen_in(instance)
    row = layout.row(align=True)
    row.prop(instance, "name", text="", icon="OUTLINER_OB_GROUP_INSTANCE")
    row.operator("levelsmith.edit_prefab", text="", icon="GREASEPENCIL").prefab = instance.instance_collection.name
    if len(members) > _MOST_LISTED:
        layout.menu(LEVELSMITH_MT_members.__name__, text=_label(chosen or Member(instance)), translate=False)
    else:
        _draw_members(context, layout.column(align=True), instance)
    if overrides.unused(instance):
        layout.operator("levelsmith.drop_unused_overrides", icon="ORPHAN_DATA")
    if chosen:
        _draw_values(context, layout, chosen)
    return chosen is not None


class LEVELSMITH_MT_members(bpy.types.Menu):
    bl_label = "Members"
    bl_options = {"SEARCH_ON_KEY_PRESS"}

    def draw(self, context: bpy.types.Context) -> None:
        if context.active_object:
            _draw_members(context, self.layout, context.active_object)


def _draw_members(context: bpy.types.Context, layout: Layout, instance: bpy.types.Object) -> None:
    project, chosen = levels.project_of(context.scene), overriding.chosen_in(instance) or Member(instance)
    itself = [Member(instance)] if entities.is_entity(instance) else []
    for member in (*itself, *sorted(member_values.members_of(instance), key=_label)):
        icon = icon_of(project.kind(entities.kind_name(member.obj)))
        choice = layout.operator(
            "levelsmith.choose_member", text=_label(member), icon=icon, depress=member == chosen, translate=False
        )
        choice.member = member_values.id_in_prefab(member) if member.instancers else ""


def _label(member: Member) -> str:
    name = " > ".join([*(instance.name for instance in member.instancers[1:]), entities.name_of(member.obj)])
    count = len(overriding.overridden(member)) if member.instancers else 0
    return f"{name} ({count} overridden)" if count else name


def _draw_values(context: bpy.types.Context, layout: Layout, member: Member) -> None:
    project = levels.project_of(context.scene)
    others = value_editing.edited_with(member, context.view_layer.objects.selected[:_MOST_COMPARED])
    if not member.selectable.is_editable:
        paragraph(context, layout, "Linked from another file. Make a library override to edit it.", icon="LINKED")
    elif others:
        layout.label(text="Edits apply to each selected instance", icon="RESTRICT_SELECT_OFF")
    # The arrow that goes to the kind's default would be taken for the way back to the prefab.
    rows = _MemberRows(context, member, others, offers_defaults=False)
    column = layout.column()
    column.enabled = member.selectable.is_editable
    kind, fields = project.kind(entities.kind_name(member.obj)), value_editing.values_in(member, FIELDS)
    for name in [name for name in kind.shape_fields if name in fields]:
        value = fields.pop(name)
        text = title(value) if isinstance(value, str) else counted(len(as_list(value)), "corner")
        row = labelled(rows.frame(column, Place(FIELDS, (name,))), title(name))
        if name == SHAPE:
            row.operator_menu_enum("levelsmith.set_shape", "shape", text=text)
        else:  # Only the prefab has handles for an outline.
            row.label(text=text, translate=False)
    rows.group(column, Place(FIELDS), fields, Owner("kinds", kind.name))
    rows.components(layout)


class _MemberRows(Rows):
    """Sets an overridden field in a box, with what the prefab has and the ways back to that."""

    holder: Member

    def frame(self, layout: Layout, place: Place) -> Layout:
        if place not in overriding.overridden(self.holder):
            return layout
        box = layout.box().column(align=True)
        inside = box.column()
        box.separator()
        box.label(text=self._in_prefab(place), icon="DECORATE_OVERRIDE", translate=False)
        if place == Place(FIELDS, (MODEL_FIELD,)):
            paragraph(self.context, box, "The game gets this model. The viewport can only show the prefab's.")
        row = box.split(factor=0.36, align=True)
        button(row, "reset_override", place, "LOOP_BACK", "Reset")
        button(row, "apply_override", place, "EXPORT", "Apply to Prefab")
        return inside

    def _in_prefab(self, place: Place) -> str:
        value = overriding.inherited(self.holder, place)
        return "Not in the prefab" if value is ABSENT else f"In the prefab: {self._spelled(value)}"

    def _spelled(self, value: Value) -> str:
        if isinstance(value, list) and any(map(is_ref, value)):
            return ", ".join(map(self._spelled, value))
        if is_ref(value):
            return targets.describe(self.context.scene, value)[0]
        return "None" if value is None else spell(value)


classes = (LEVELSMITH_MT_members,)
