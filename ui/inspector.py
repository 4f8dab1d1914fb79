"""The active object's panel: an entity's values, or the way to make it one. Edits apply to the whole selection."""

from collections import Counter
from itertools import islice

import bpy

from ..core.ids import id_from
from ..core.kinds import Component
from ..core.places import COMPONENTS, EXTRAS, FIELDS, Place
from ..core.renames import Owner
from ..core.values import Values, as_map
from ..operators.base import icon_of
from ..scene import entities, levels
from ..scene.models import marks
from ..scene.values import editing, game_transform, tags
from .door_buttons import draw_door_buttons
from .sidebar import EntitySubpanel, SidebarPanel, paragraph
from .values.rows import Rows, labelled, rename_button

_HOW_TO_BEGIN = (
    "Nothing here yet. Paint ground on the Tiles tab, or click a kind above, such as Player Start, and then "
    "click in the viewport."
)
_HOW_TO_SELECT = "Select an entity to edit it, or any object to make it one."
_MOST_COMPARED = 50
"""How much of a selection is looked at on each redraw, to mark the values that differ."""


class LEVELSMITH_PT_inspector(SidebarPanel):
    bl_label = "Entity"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.active_object
        if obj is None or not obj.select_get():
            paragraph(context, layout, _HOW_TO_SELECT if context.scene.objects else _HOW_TO_BEGIN)
            return
        if entities.is_entity(obj):
            _draw_entity(context, layout, obj)
        else:
            layout.label(text=obj.name, icon="OBJECT_DATA", translate=False)
            layout.operator_menu_enum("levelsmith.make_entity", "kind", icon="ADD")
        layout.prop(obj, "levelsmith_editor_only")


class LEVELSMITH_PT_game_transform(EntitySubpanel):
    bl_label = "Game Transform"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.enabled = context.active_object.is_editable
        for channel in (game_transform.POSITION, game_transform.ROTATION, game_transform.SCALE):
            column = self.layout.column(align=True)
            column.use_property_split, column.use_property_decorate = True, False
            column.prop(context.scene.levelsmith_selection, channel)


class LEVELSMITH_PT_collection(bpy.types.Panel):
    bl_label = "Level"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "collection"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.collection != context.scene.collection)

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(context.collection, "levelsmith_editor_only")


def _draw_entity(context: bpy.types.Context, layout: bpy.types.UILayout, obj: bpy.types.Object) -> None:
    project = levels.project_of(context.scene)
    kind = project.kind(entities.kind_name(obj))
    selected = context.view_layer.objects.selected
    others = [other for other in islice(selected, _MOST_COMPARED) if other != obj and entities.is_entity(other)]
    row = layout.row(align=True)
    row.prop(obj, "name", text="")
    row.operator_menu_enum("levelsmith.make_entity", "kind", text=kind.label, icon=icon_of(kind))
    row.operator("levelsmith.clear_entity", text="", icon="X")
    if not obj.is_editable:
        paragraph(context, layout, "Linked from another file. Make a library override to edit it.", icon="LINKED")
    elif others:
        layout.label(text=f"Edits apply to all {len(selected)} selected", icon="RESTRICT_SELECT_OFF")
    if kind.name not in project.kinds:
        box = layout.box()
        paragraph(context, box, f'The project has no kind "{kind.name}". Its values are kept.', icon="ORPHAN_DATA")
        rename_button(box, Owner("kinds", kind.name), text="Rename Everywhere...")
    if cause := marks.problem_of(obj.instance_collection):
        paragraph(context, layout.box(), cause, icon="ERROR")
    draw_door_buttons(context, layout.column(align=True))

    rows = Rows(context, obj, others)
    column = layout.column()
    column.enabled = obj.is_editable
    rows.group(column, Place(FIELDS), editing.values_in(obj, FIELDS), Owner("kinds", kind.name))
    _draw_tags(context, labelled(column, "Tags"), obj, others)
    for name, values in editing.values_in(obj, COMPONENTS).items():
        _draw_component(layout, rows, project.component(name), as_map(values))
    rows.extras(layout, EXTRAS)
    layout.operator("levelsmith.add_component", icon="ADD")


def _draw_tags(
    context: bpy.types.Context, column: bpy.types.UILayout, obj: bpy.types.Object, others: list[bpy.types.Object]
) -> None:
    counts = Counter(tag for tagged in (obj, *others) for tag in dict.fromkeys(tags.get_tags(tagged)))
    for tag, count in counts.items():
        row = column.row(align=True)
        row.operator("levelsmith.remove_tag", text=tag, icon="X", translate=False).tag = tag
        if count <= len(others):
            row.operator("levelsmith.add_tag", text="", icon="DUPLICATE", emboss=False).tag = tag
        else:
            row.label(icon="BLANK1")
    row = column.row(align=True)
    row.prop(context.scene.levelsmith_selection, "new_tag", text="", icon="ADD", placeholder="Add tag")
    row.label(icon="BLANK1")


def _draw_component(layout: bpy.types.UILayout, rows: Rows, component: Component, values: Values) -> None:
    header, body = layout.panel(f"levelsmith_component_{id_from(component.name)}")
    header.label(text=component.label, translate=False)
    header.operator("levelsmith.remove_component", text="", icon="X", emboss=False).component = component.name
    if body:
        column = body.column()
        column.enabled = rows.holder.is_editable
        rows.group(column, Place(COMPONENTS, (component.name,)), values, Owner("components", component.name))


classes = (LEVELSMITH_PT_inspector, LEVELSMITH_PT_game_transform, LEVELSMITH_PT_collection)
