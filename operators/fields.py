"""Editing the active entity's links and lists, for which Blender has no widget that stores an id."""

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..core.errors import LevelError
from ..core.fields import Field
from ..core.level import Value
from ..scene import entities, feedback, field_access, levels
from .base import EnumItem, LevelOperator, kept_alive


class FieldOperator(LevelOperator):
    bl_options = {"UNDO", "INTERNAL"}

    field: StringProperty(name="Field")
    index: IntProperty(
        name="Index", description="The place in a list; -1 is its end", default=-1, options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        return cls.requires(entities.is_entity(obj), "Select an entity first") and cls.requires(
            obj.is_editable, "This entity is linked from another file"
        )

    def spec(self, obj: bpy.types.Object) -> Field:
        spec = field_access.kind_of(obj).fields.get(self.field)
        if spec is None:
            raise LevelError(f'{entities.describe(obj)} has no field "{self.field}"')
        return spec

    def replace_item(self, obj: bpy.types.Object, items: list[Value]) -> None:
        """Put none or one value in the place that `index` names."""
        spec = self.spec(obj)
        if spec.is_list:
            value = field_access.get_field(obj, self.field)
            start = len(value) if self.index < 0 else self.index
            value[start : start + 1] = items
        else:
            value = items[0] if items else spec.default
        field_access.set_field(obj, self.field, value)


def _target_items(operator: bpy.types.OperatorProperties, context: bpy.types.Context | None) -> list[EnumItem]:
    obj = (context or bpy.context).active_object
    spec = field_access.kind_of(obj).fields.get(operator.field) if entities.is_entity(obj) else None
    items: list[EnumItem] = []
    for scene in levels.all_levels() if spec else ():
        elsewhere = "" if scene == bpy.context.scene else f"  ({levels.name_of(scene)})"
        items += [
            (str(target.session_uid), entities.name_of(target) + elsewhere, "")
            for target in entities.in_scene(scene)
            if target != obj and spec and (not spec.kinds or entities.kind_name(target) in spec.kinds)
        ]
    return kept_alive("targets", items)


class LEVELSMITH_OT_choose_ref(FieldOperator):
    """Choose the entity that this links to"""

    bl_idname = "levelsmith.choose_ref"
    bl_label = "Choose Entity"
    bl_property = "target"

    target: EnumProperty(name="Entity", items=_target_items)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if not _target_items(self, context):
            self.report({"WARNING"}, "There is no entity that this could link to. Place one first")
            return {"CANCELLED"}
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        chosen = self.target
        self.replace_item(context.active_object, [obj for obj in bpy.data.objects if str(obj.session_uid) == chosen])
        feedback.redraw_viewports()


class LEVELSMITH_OT_remove_item(FieldOperator):
    """Remove this"""

    bl_idname = "levelsmith.remove_item"
    bl_label = "Remove"

    def run(self, context: bpy.types.Context) -> None:
        self.replace_item(context.active_object, [])


class LEVELSMITH_OT_reset_field(FieldOperator):
    """Give this field its default value"""

    bl_idname = "levelsmith.reset_field"
    bl_label = "Reset to Default"

    def run(self, context: bpy.types.Context) -> None:
        field_access.set_field(context.active_object, self.field, self.spec(context.active_object).default)


classes = (LEVELSMITH_OT_choose_ref, LEVELSMITH_OT_remove_item, LEVELSMITH_OT_reset_field)
