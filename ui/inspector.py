"""The active object's panels: its values, what refers to it, and whether it is solid."""

from collections import Counter
from itertools import islice

import bpy

from ..core.geometry.shapes import BOX, POLYGON
from ..core.model.colliders import SHAPE_HASH
from ..core.model.fields import title
from ..core.model.kinds import Kind
from ..core.model.places import EXTRAS, FIELDS, Place
from ..core.model.shape_fields import OUTLINE, SHAPE
from ..core.project.kind_tables import layer_names
from ..core.project.renames import Owner
from ..core.values import Values
from ..core.wording import capitalised
from ..operators.base import icon_of
from ..operators.shapes import SHAPE_ITEMS
from ..scene.editing import game_transform, value_editing
from ..scene.links import targets
from ..scene.solid import solids
from ..scene.storage import entities, levels, marks
from .entity_menu import draw_door_buttons
from .instance_inspector import draw_instance
from .sidebar import EntitySubpanel, SidebarPanel, paragraph
from .values.rows import Rows, labelled, rename_button

_HOW_TO_BEGIN = (
    "Nothing here yet. Paint ground on the Tiles tab, or click a kind, such as Player Start, and then "
    "click in the viewport."
)
_HOW_TO_SELECT = "Select an entity to edit it, or any object to make it one."
_MOST_COMPARED = 50
"""How much of a selection is looked at on each redraw, to mark the values that differ."""

_MOST_REFERRERS = 12
_ROWS = (
    (("NONE", "No"), ("WALL", "Wall"), ("FLOOR", "Floor")),
    (("SLOPE", "Slope"), ("HULL", "Hull"), ("MESH", "Mesh")),
)


class LEVELSMITH_PT_inspector(SidebarPanel):
    bl_label = "Entity"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.active_object
        if obj is None or not obj.select_get():
            paragraph(context, layout, _HOW_TO_SELECT if context.scene.objects else _HOW_TO_BEGIN)
            return
        shows_member = draw_instance(context, layout, obj)
        if entities.is_entity(obj):
            if not shows_member:
                _draw_entity(context, layout, obj)
        else:
            if not shows_member:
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
    bl_label = "Levelsmith"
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
        paragraph(context, layout.box(), capitalised(cause), icon="ERROR")
    draw_door_buttons(context, layout.column(align=True))

    rows = Rows(context, obj, others)
    column = layout.column()
    column.enabled = obj.is_editable
    fields = value_editing.values_in(obj, FIELDS)
    if kind.shape_fields:
        fields = _draw_shape(labelled(column, "Shape"), kind, fields)
    rows.group(column, Place(FIELDS), fields, Owner("kinds", kind.name))
    _draw_tags(context, labelled(column, "Tags"), obj, others)
    rows.components(layout)
    rows.extras(layout, EXTRAS)
    layout.operator("levelsmith.add_component", icon="ADD")


def _draw_shape(column: bpy.types.UILayout, kind: Kind, fields: Values) -> Values:
    """Return the fields that this doesn't stand for."""
    form = kind.form_in(fields)
    name = form.name if form else str(fields[SHAPE]) if kind.is_mesh(fields) else BOX
    icon = next((icon for shape, _, _, icon, _ in SHAPE_ITEMS if shape == name), "MESH_DATA")
    row = column.row(align=True)
    row.operator_menu_enum("levelsmith.set_shape", "shape", text=title(name), icon=icon)
    row.label(icon="BLANK1")
    shown = {SHAPE, OUTLINE} if name == POLYGON else {SHAPE} if fields.get(SHAPE) == name else set()
    return {key: value for key, value in fields.items() if key not in shown | ({SHAPE_HASH} & kind.shape_fields.keys())}


def _draw_tags(
    context: bpy.types.Context, column: bpy.types.UILayout, obj: bpy.types.Object, others: list[bpy.types.Object]
) -> None:
    counts = Counter(tag for tagged in (obj, *others) for tag in dict.fromkeys(entities.get_tags(tagged)))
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


class LEVELSMITH_PT_links(EntitySubpanel):
    bl_label = "Referred to By"
    bl_order = 1

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool(targets.referrers(context.scene, context.active_object, 1))

    def draw(self, context: bpy.types.Context) -> None:
        column, project = self.layout.column(align=True), levels.project_of(context.scene)
        found = targets.referrers(context.scene, context.active_object, _MOST_REFERRERS + 1)
        for source, field in found[:_MOST_REFERRERS]:
            icon = icon_of(project.kind(source.kind))
            text = f"{source.label}: {field}"
            button = column.operator("levelsmith.open_level", text=text, icon=icon, translate=False)
            button.level, button.entity = source.level, source.id
        if len(found) > _MOST_REFERRERS:
            column.label(text="and more")


class LEVELSMITH_PT_solid(SidebarPanel):
    bl_label = "Solid"
    bl_order = 21

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        return obj is not None and obj.select_get() and solids.can_be_solid(obj)

    def draw(self, context: bpy.types.Context) -> None:
        obj, project = context.active_object, levels.project_of(context.scene)
        current = solids.solidity(obj, project).upper() or "NONE"
        column = self.layout.column(align=True)
        for ways in _ROWS:
            row = column.row(align=True)
            for how, text in ways:
                row.operator("levelsmith.set_solid", text=text, depress=how == current).how = how
        if current != "NONE" and (names := layer_names(project.kinds)):
            self._draw_layers(names, solids.layers_of(obj, project))

    def _draw_layers(self, names: tuple[str, ...], chosen: list[str]) -> None:
        self.layout.label(text="Collision Layers")
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in names:
            button = grid.operator("levelsmith.set_solid_layer", text=name, translate=False, depress=name in chosen)
            button.layer, button.on = name, name not in chosen


classes = (
    LEVELSMITH_PT_inspector,
    LEVELSMITH_PT_game_transform,
    LEVELSMITH_PT_collection,
    LEVELSMITH_PT_links,
    LEVELSMITH_PT_solid,
)
