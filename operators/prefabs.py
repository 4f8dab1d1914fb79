"""Making, placing, editing and unpacking prefabs, and their instances' overrides."""

import bpy
from bpy.props import StringProperty

from ..core.errors import LevelError
from ..core.model.places import Place
from ..scene.brush.things import Thing
from ..scene.editing import overriding, shape_overriding, value_editing
from ..scene.objects.members import Member, expand, prefab_of
from ..scene.prefabs import catalog, making, overrides, unpacking
from ..scene.storage import entities
from .base import OBJECT_MODE, LevelOperator, Need, ObjectModeOperator
from .context import select_new
from .place import AtPickedPoint
from .view import frame


def _prefab_names(_self: object, _context: bpy.types.Context, _text: str) -> list[str]:
    return [prefab.name for prefab in catalog.all_prefabs()]


def _select(context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
    context.view_layer.update()
    present = set(context.view_layer.objects)
    select_new(context, [obj for obj in objects if obj in present])


def _has_selected_entity(context: bpy.types.Context) -> bool:
    return any(entities.is_entity(obj) or prefab_of(obj) for obj in context.view_layer.objects.selected)


def _has_selected_instance(context: bpy.types.Context) -> bool:
    return any(map(unpacking.is_unpackable, context.view_layer.objects.selected))


def _has_active_instance(context: bpy.types.Context) -> bool:
    return bool((obj := context.view_layer.objects.active) and prefab_of(obj))


class LEVELSMITH_OT_make_prefab(LevelOperator):
    """Make the selected objects and their children a prefab, and leave an instance of it in their place"""

    bl_idname = "levelsmith.make_prefab"
    bl_label = "Make Prefab"
    bl_options = {"UNDO"}
    bl_property = "name"
    needs = [OBJECT_MODE, Need(_has_selected_entity, "Select one or more entities first")]

    name: StringProperty(name="Name", description="The prefab's name", default="Prefab", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Make Prefab")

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
        self.place(context, Thing(prefab=catalog.named(self.prefab).name))


class LEVELSMITH_OT_edit_prefab(ObjectModeOperator):
    """Show or hide a prefab's original. Every instance follows the changes made to it"""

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
    needs = [OBJECT_MODE, Need(_has_selected_instance, "Select an instance of a prefab first")]

    def run(self, context: bpy.types.Context) -> None:
        instances = list(filter(unpacking.is_unpackable, context.view_layer.objects.selected))
        _select(context, unpacking.unpack(context.scene, instances))


class InstanceOperator(LevelOperator):
    bl_options = {"UNDO", "INTERNAL"}
    needs = [Need(_has_active_instance, "Select an instance of a prefab first")]


class LEVELSMITH_OT_choose_member(InstanceOperator):
    """Show this member's values. Changing one overrides it in the selected instances"""

    bl_idname = "levelsmith.choose_member"
    bl_label = "Choose Member"
    bl_options = {"INTERNAL"}

    member: StringProperty(
        name="Member", description="Its name, or its id in the prefab. Empty for the instance itself"
    )

    def run(self, context: bpy.types.Context) -> None:
        instance = context.view_layer.objects.active
        overriding.choose(overrides.member_named(instance, self.member) if self.member else Member(instance))


class OverrideOperator(InstanceOperator):
    field: StringProperty(
        name="Field",
        description='The name of a field, or the way to one, such as ["components", "Health", "max"]. Empty for all',
        options={"SKIP_SAVE"},
    )

    def member(self, context: bpy.types.Context) -> Member:
        member = overriding.chosen_in(context.view_layer.objects.active)
        if member is None:
            raise LevelError("Choose a member of the instance first")
        return member

    def fields_of(self, member: Member) -> list[Place]:
        if not self.field:
            return list(overriding.overridden(member))
        value_editing.require(member, Place.parse(self.field))
        return [Place.parse(self.field).field]


class LEVELSMITH_OT_reset_override(OverrideOperator):
    """Follow the prefab again, in all the selected instances"""

    bl_idname = "levelsmith.reset_override"
    bl_label = "Reset Override"

    def run(self, context: bpy.types.Context) -> None:
        member = self.member(context)
        twins = (overriding.twin_in(obj, member) for obj in context.view_layer.objects.selected if obj.is_editable)
        for each in {member, *filter(None, twins)}:
            for field in self.fields_of(each):
                shape_overriding.reset(each, field)


class LEVELSMITH_OT_apply_override(OverrideOperator):
    """Make this the prefab's value. Every instance that doesn't override it follows"""

    bl_idname = "levelsmith.apply_override"
    bl_label = "Apply to Prefab"

    def run(self, context: bpy.types.Context) -> None:
        member = self.member(context)
        for field in self.fields_of(member):
            if self.field or field in overriding.overridden(member):  # A size has gone along with its shape.
                overrides.apply_to_prefab(member, field)


class LEVELSMITH_OT_drop_unused_overrides(InstanceOperator):
    """Forget the overrides of members that have left the prefab or changed their kind"""

    bl_idname = "levelsmith.drop_unused_overrides"
    bl_label = "Remove Unused Overrides"

    def run(self, context: bpy.types.Context) -> None:
        overrides.drop_unused(context.view_layer.objects.active)


classes = (
    LEVELSMITH_OT_make_prefab,
    LEVELSMITH_OT_place_prefab,
    LEVELSMITH_OT_edit_prefab,
    LEVELSMITH_OT_unpack_prefab,
    LEVELSMITH_OT_choose_member,
    LEVELSMITH_OT_reset_override,
    LEVELSMITH_OT_apply_override,
    LEVELSMITH_OT_drop_unused_overrides,
)
