"""The buttons beside a value: resetting, lists, links and files. Each acts on the whole selection, or the level."""

import json
from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..core.errors import LevelError
from ..core.model.fields import Field
from ..core.model.places import ABSENT, Place
from ..core.values import Value, as_list
from ..exporters.syntax import JSON
from ..scene.editing import field_access, value_editing
from ..scene.links import targets
from ..scene.objects.members import Member
from ..scene.storage import entities, levels, unique_ids
from ..scene.viewport import picking
from .base import VIEWPORT, EnumItem, LevelOperator, kept_alive
from .gestures import PointingOperator

_NO_TARGET = "There is no entity that this could link to. Place one first"


class FieldOperator(LevelOperator):
    bl_options = {"UNDO", "INTERNAL"}

    field: StringProperty(
        name="Field",
        description='The name of a field, or the way to any value, such as ["components", "Health", "max"]',
        options={"HIDDEN"},
    )

    @property
    def place(self) -> Place:
        return Place.parse(self.field)

    def holder(self, context: bpy.types.Context) -> value_editing.Holder:
        holder = value_editing.holder_of(context, self.place)
        if holder is None:
            raise LevelError("Select an entity first")
        return holder

    def value(self, context: bpy.types.Context) -> Value:
        return value_editing.require(self.holder(context), self.place)

    def spec(self, context: bpy.types.Context) -> Field | None:
        return value_editing.spec_of(self.holder(context), self.place)

    def edit(self, context: bpy.types.Context, change: Callable[[Value], object], in_list: bool = False) -> None:
        value_editing.edit(context, self.place, change, in_list)

    def set_or_append(self, context: bpy.types.Context, item: Value) -> None:
        if isinstance(self.value(context), list):
            self.edit(context, lambda items: [*as_list(items), item], in_list=True)
        else:
            self.edit(context, lambda _old: item)


class LEVELSMITH_OT_reset_field(FieldOperator):
    """Give this field its default value"""

    bl_idname = "levelsmith.reset_field"
    bl_label = "Reset to Default"

    def run(self, context: bpy.types.Context) -> None:
        value_editing.reset(context, self.place)


class LEVELSMITH_OT_copy_field(FieldOperator):
    """The selected entities differ here. Give them all this value"""

    bl_idname = "levelsmith.copy_field"
    bl_label = "Copy to Selected"

    def run(self, context: bpy.types.Context) -> None:
        value = self.value(context)
        self.edit(context, lambda _old: value)


class LEVELSMITH_OT_remove_value(FieldOperator):
    """Remove this value"""

    bl_idname = "levelsmith.remove_value"
    bl_label = "Remove"

    def run(self, context: bpy.types.Context) -> None:
        self.edit(context, lambda _old: ABSENT)


class LEVELSMITH_OT_add_item(FieldOperator):
    """Add an item to this list"""

    bl_idname = "levelsmith.add_item"
    bl_label = "Add Item"

    def run(self, context: bpy.types.Context) -> None:
        items, spec = self.value(context), self.spec(context)
        if not isinstance(items, list) or (spec and not spec.is_list):
            raise LevelError(f'"{self.place.name}" is not a list')
        self.set_or_append(context, spec.first_item() if spec else items[-1] if items else "")


class LEVELSMITH_OT_move_item(FieldOperator):
    """Move this item up its list; the first goes to the end"""

    bl_idname = "levelsmith.move_item"
    bl_label = "Move Up"

    index: IntProperty(name="Index", description="The item's place in the list", min=0)

    def run(self, context: bpy.types.Context) -> None:
        items = self.value(context)
        if not isinstance(items, list) or self.index >= len(items):
            raise LevelError(f'"{self.place.name}" has no item {self.index}')
        others = items[: self.index] + items[self.index + 1 :]
        others.insert((self.index - 1) % len(items), items[self.index])
        self.edit(context, lambda _old: others, in_list=True)


class _LineOperator(FieldOperator):
    index: IntProperty(name="Index", description="The line's place in the text", min=0)

    def replace_line(self, context: bpy.types.Context, change: Callable[[str], list[str]]) -> None:
        text, index = self.value(context), self.index
        lines = text.split("\n") if isinstance(text, str) else []
        if index >= len(lines):
            raise LevelError(f'"{self.place.name}" has no line {index}')
        lines[index : index + 1] = change(lines[index])
        self.edit(context, lambda _old: "\n".join(lines), in_list=True)


class LEVELSMITH_OT_insert_line(_LineOperator):
    """Add an empty line below this one"""

    bl_idname = "levelsmith.insert_line"
    bl_label = "Insert Line"

    def run(self, context: bpy.types.Context) -> None:
        self.replace_line(context, lambda line: [line, ""])


class LEVELSMITH_OT_remove_line(_LineOperator):
    """Remove this line"""

    bl_idname = "levelsmith.remove_line"
    bl_label = "Remove Line"

    def run(self, context: bpy.types.Context) -> None:
        self.replace_line(context, lambda _line: [])


class LEVELSMITH_OT_edit_as_json(FieldOperator):
    """Edit this value as JSON text, which can also change its type"""

    bl_idname = "levelsmith.edit_as_json"
    bl_label = "Edit as JSON"

    text: StringProperty(name="Value", description='Such as 1.5, "text", null or [1, 2]')

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.text = json.dumps(self.value(context), ensure_ascii=False)
        return context.window_manager.invoke_props_dialog(self, width=420)

    def run(self, context: bpy.types.Context) -> None:
        value = JSON.parse(self.text).data
        self.edit(context, lambda _old: value)


class LEVELSMITH_OT_choose_file(FieldOperator):
    """Choose the file. It is stored as a path from the project's folder"""

    bl_idname = "levelsmith.choose_file"
    bl_label = "Choose File"

    filepath: StringProperty(subtype="FILE_PATH", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if root := levels.project_of(context.scene).root:
            now = self.value(context)
            self.filepath = str(root / now) if now and isinstance(now, str) else f"{root}/"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        if Path(bpy.path.abspath(self.filepath)).is_dir():
            raise LevelError("Choose a file, not a folder")
        self.set_or_append(context, field_access.project_path(self.filepath, levels.project_of(context.scene)))


def _target_items(operator: "LEVELSMITH_OT_choose_ref", context: bpy.types.Context | None) -> list[EnumItem]:
    context, place = context or bpy.context, Place.parse(operator.field)
    holder = value_editing.holder_of(context, place)
    if holder is None:
        return []
    spec = value_editing.spec_of(holder, place)
    found = targets.candidates(context.scene, spec.kinds if spec else (), holder)
    return kept_alive("targets", ((json.dumps(target.ref), target.label, "") for target in found))


class LEVELSMITH_OT_choose_ref(FieldOperator):
    """Search all levels for the entity that this links to"""

    bl_idname = "levelsmith.choose_ref"
    bl_label = "Choose Entity"
    bl_property = "target"

    target: EnumProperty(name="Entity", items=_target_items)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        """A link has no widget, so its field's help is given here."""
        place = Place.parse(properties.field)
        holder = value_editing.holder_of(context, place)
        spec = None if holder is None else value_editing.spec_of(holder, place)
        return spec.help if spec else ""

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        if not _target_items(self, context):
            self.report({"WARNING"}, _NO_TARGET)
            return {"CANCELLED"}
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        if not self.target:
            raise LevelError(_NO_TARGET)
        self.set_or_append(context, json.loads(self.target))


class LEVELSMITH_OT_clear_ref(FieldOperator):
    """Link to nothing"""

    bl_idname = "levelsmith.clear_ref"
    bl_label = "Clear Link"

    def run(self, context: bpy.types.Context) -> None:
        self.edit(context, lambda _old: None)


# Blender's own eyedropper sees only objects, not the shapes drawn for them.
class LEVELSMITH_OT_pick_ref(FieldOperator, PointingOperator):
    """Click the entity that this links to in the viewport"""

    bl_idname = "levelsmith.pick_ref"
    bl_label = "Pick Entity"
    needs = [VIEWPORT]
    cursor = "EYEDROPPER"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        spec = self.spec(context)
        self.kinds = spec.kinds if spec else ()
        return super().invoke(context, event)

    def prompt(self, context: bpy.types.Context, found: Member | None) -> str:
        if found:
            return f"Link to {entities.describe(found.obj)}" + f' in "{found.selectable.name}"' * bool(found.instancers)
        wanted = " or ".join(levels.project_of(context.scene).kind(kind).label for kind in self.kinds)
        return f"Click the {wanted or 'entity'} to link to"

    def find(self, context: bpy.types.Context, aim: picking.Aim) -> Member | None:
        hits = picking.entities_along(context, aim.ray)
        return next((hit.member for hit in hits if hit.member and self._fits(context, hit.member)), None)

    def take(self, context: bpy.types.Context, found: Member) -> None:
        unique_ids.ensure(context.scene)
        self.set_or_append(context, {"level": levels.name_of(context.scene), "entity": found.entity_id})

    def _fits(self, context: bpy.types.Context, member: Member) -> bool:
        is_other = entities.is_entity(member.obj) and value_editing.holder_for(member) != self.holder(context)
        return is_other and (not self.kinds or entities.kind_name(member.obj) in self.kinds)


classes = (
    LEVELSMITH_OT_reset_field,
    LEVELSMITH_OT_copy_field,
    LEVELSMITH_OT_remove_value,
    LEVELSMITH_OT_add_item,
    LEVELSMITH_OT_move_item,
    LEVELSMITH_OT_insert_line,
    LEVELSMITH_OT_remove_line,
    LEVELSMITH_OT_edit_as_json,
    LEVELSMITH_OT_choose_file,
    LEVELSMITH_OT_choose_ref,
    LEVELSMITH_OT_clear_ref,
    LEVELSMITH_OT_pick_ref,
)
