"""Making existing objects entities, and back."""

import bpy
from bpy.props import EnumProperty

from ..core.errors import LevelError
from ..scene import entities, levels, placing
from ..scene.models import watching
from .base import LevelOperator, kind_items


class LEVELSMITH_OT_make_entity(LevelOperator):
    """Make the selected objects entities of a kind. An entity keeps its id and the values that were set"""

    bl_idname = "levelsmith.make_entity"
    bl_label = "Make Entity"
    bl_options = {"REGISTER", "UNDO"}
    bl_property = "kind"

    kind: EnumProperty(name="Kind", description="The kind of entity", items=kind_items)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context) and cls.requires(context.selected_objects, "Select an object first")

    def run(self, context: bpy.types.Context) -> None:
        context.view_layer.update()
        kind = levels.project_of(context.scene).kind(self.kind)
        refusals = []
        for obj in context.selected_objects:
            try:
                placing.make_entity(context.scene, obj, kind.name)
            except LevelError as error:
                refusals.append(str(error))
                continue
            watching.follow(obj)
            if kind.size_field and placing.is_off_center(obj):
                self.report({"WARNING"}, f'"{obj.name}": its box is centred on its origin. Use Object > Set Origin')
        if len(refusals) == len(context.selected_objects):
            raise LevelError("\n".join(refusals))
        for refusal in refusals:
            self.report({"WARNING"}, refusal)


class LEVELSMITH_OT_clear_entity(LevelOperator):
    """Make the selected entities plain objects again, removing their fields"""

    bl_idname = "levelsmith.clear_entity"
    bl_label = "Make Plain Object"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.requires(any(map(entities.is_entity, context.selected_editable_objects)), "Select an entity first")

    def run(self, context: bpy.types.Context) -> None:
        for obj in filter(entities.is_entity, context.selected_editable_objects):
            entities.erase(obj)


classes = (LEVELSMITH_OT_make_entity, LEVELSMITH_OT_clear_entity)
