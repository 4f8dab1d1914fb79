"""The active object's panel: an entity's fields, or the way to make it one."""

import bpy

from ..core.fields import Field
from ..core.level import Value, Values
from ..core.project import Project
from ..operators.base import icon_of
from ..scene import entities, levels
from . import field_proxies, watcher
from .sidebar import SidebarPanel, paragraph


class LEVELSMITH_PT_inspector(SidebarPanel):
    bl_label = "Entity"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.active_object
        if obj is None or not obj.select_get():
            paragraph(context, layout, "Select an entity to edit it, or any object to make it one.")
            return
        if entities.is_entity(obj):
            _draw_entity(context, layout, obj)
        else:
            layout.label(text=obj.name, icon="OBJECT_DATA", translate=False)
            layout.operator_menu_enum("levelsmith.make_entity", "kind", icon="ADD")
        layout.prop(obj, "levelsmith_editor_only")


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
    row = layout.row(align=True)
    row.prop(obj, "name", text="")
    row.operator_menu_enum("levelsmith.make_entity", "kind", text=kind.label, icon=icon_of(kind))
    row.operator("levelsmith.clear_entity", text="", icon="X")
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    values = entities.values_of(obj, kind, context.scene)
    for spec in kind.fields.values():
        if problem := spec.problem(values[spec.name]):
            box = column.box()
            paragraph(context, box, f"{spec.label}: {problem}", icon="ERROR")
            box.operator("levelsmith.reset_field").field = spec.name
        if not spec.type_problem(values[spec.name]):
            _draw_field(context, column, obj, project, spec, values[spec.name])


def _draw_field(
    context: bpy.types.Context,
    layout: bpy.types.UILayout,
    obj: bpy.types.Object,
    project: Project,
    spec: Field,
    value: Value,
) -> None:
    if spec.type == "ref":
        _draw_refs(context, layout, spec, value)
    elif name := field_proxies.property_name(project, entities.kind_name(obj), spec.name):
        layout.prop(obj.levelsmith_fields, name)
    else:
        watcher.check_soon()


def _draw_refs(context: bpy.types.Context, layout: bpy.types.UILayout, spec: Field, value: Value) -> None:
    split = layout.split(factor=0.4)
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=spec.label)
    column = split.column(align=True)
    for index, ref in enumerate(spec.items(value)):
        row = column.row(align=True)
        text, is_whole = _describe_ref(context, ref) if ref else ("None", True)
        row.alert = not is_whole
        buttons = [row.operator("levelsmith.choose_ref", text=text, icon="LINKED", translate=False)]
        if ref or spec.is_list:
            buttons.append(row.operator("levelsmith.remove_item", text="", icon="X"))
        for button in buttons:
            button.field, button.index = spec.name, index
    if spec.is_list:
        column.operator("levelsmith.choose_ref", text="Add", icon="ADD").field = spec.name


def _describe_ref(context: bpy.types.Context, ref: Values) -> tuple[str, bool]:
    """Return the name of a link's target, and whether the link is whole as far as this .blend can tell."""
    is_local = ref["level"] == entities.THIS_LEVEL
    others = (scene for scene in levels.all_levels() if levels.name_of(scene) == ref["level"])
    scene = context.scene if is_local else next(others, None)
    if scene is None:
        return f"{ref['entity']} ({ref['level']})", True
    target = entities.find(scene, ref["entity"].partition("/")[0]) or entities.find(scene, ref["entity"])
    if target is None:
        return "Missing", False
    return entities.name_of(target) + ("" if is_local else f" ({ref['level']})"), True


classes = (LEVELSMITH_PT_inspector, LEVELSMITH_PT_collection)
