"""Making, placing, editing and unpacking prefabs."""

import bpy
from bpy.props import StringProperty

from ..scene.objects.members import expand, prefab_of
from ..scene.prefabs import catalog, making, unpacking
from ..scene.storage import entities
from .base import LevelOperator, ObjectModeOperator
from .context import select_new
from .place import AtPickedPoint
from .view import frame


def _prefab_names(_self: object, _context: bpy.types.Context, _text: str) -> list[str]:
    return [prefab.name for prefab in catalog.all_prefabs()]


def _select(context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
    context.view_layer.update()
    present = set(context.view_layer.objects)
    select_new(context, [obj for obj in objects if obj in present])


class LEVELSMITH_OT_make_prefab(LevelOperator):
    """Make the selected objects and their children a prefab, and leave an instance of it in their place"""

    bl_idname = "levelsmith.make_prefab"
    bl_label = "Make Prefab"
    bl_options = {"UNDO"}
    bl_property = "name"

    name: StringProperty(name="Name", description="The prefab's name", default="Prefab", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_entity = any(entities.is_entity(obj) or prefab_of(obj) for obj in context.view_layer.objects.selected)
        return cls.in_object_mode(context) and cls.requires(has_entity, "Select one or more entities first")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.invoke_props_dialog(self, confirm_text="Make Prefab")
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        chosen = sorted(context.selected_objects, key=lambda obj: obj != context.active_object)
        _select(context, [making.make_prefab(context.scene, chosen, self.name)])


class LEVELSMITH_OT_place_prefab(AtPickedPoint):
    """Add an instance of a prefab at the picked point"""

    bl_idname = "levelsmith.place_prefab"
    bl_label = "Place Prefab"
    bl_options = {"REGISTER", "UNDO"}

    prefab: StringProperty(name="Prefab", description="The name of the prefab's collection", search=_prefab_names)

    def run(self, context: bpy.types.Context) -> None:
        prefab = catalog.named(self.prefab)
        _select(context, [catalog.place(context.scene, context.collection, prefab, self.origin(context))])


class LEVELSMITH_OT_edit_prefab(ObjectModeOperator):
    """Show or put away a prefab's original. Every instance follows the changes made to it"""

    bl_idname = "levelsmith.edit_prefab"
    bl_label = "Edit Prefab"
    bl_options = {"UNDO"}

    prefab: StringProperty(name="Prefab", description="The name of the prefab's collection", search=_prefab_names)

    def run(self, context: bpy.types.Context) -> None:
        prefab = catalog.named(self.prefab)
        if catalog.is_open(context.view_layer, prefab):
            catalog.close(context.view_layer, prefab)
            return
        catalog.open_for_editing(context.scene, context.view_layer, prefab)
        _select(context, list(prefab.all_objects))
        frame(context, list(expand(prefab.all_objects)))


class LEVELSMITH_OT_unpack_prefab(LevelOperator):
    """Replace the selected instances by entities of their own. Ids and links stay as they are"""

    bl_idname = "levelsmith.unpack_prefab"
    bl_label = "Unpack Prefab"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_instance = any(map(unpacking.is_unpackable, context.view_layer.objects.selected))
        return cls.in_object_mode(context) and cls.requires(has_instance, "Select an instance of a prefab first")

    def run(self, context: bpy.types.Context) -> None:
        instances = list(filter(unpacking.is_unpackable, context.view_layer.objects.selected))
        _select(context, unpacking.unpack(context.scene, instances))


classes = (
    LEVELSMITH_OT_make_prefab,
    LEVELSMITH_OT_place_prefab,
    LEVELSMITH_OT_edit_prefab,
    LEVELSMITH_OT_unpack_prefab,
)
