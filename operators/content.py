"""What the content panel does with a file. Paths are from the project's root."""

import bpy
from bpy.props import StringProperty

from ..core.errors import LevelError
from ..core.files.assets import find_content, type_of
from ..core.model import prop_names
from ..core.model.fields import Field
from ..scene import projects
from ..scene.brush import hand, things
from ..scene.brush.things import Thing
from ..scene.content import sounds
from ..scene.content.replacing import replace_asset
from ..scene.editing import field_access
from ..scene.models import display, library
from ..scene.storage import entities
from .base import A_PROJECT, OBJECT_MODE, LevelOperator, Need
from .context import active_entity
from .place import AtPickedPoint


def file_fields(context: bpy.types.Context) -> list[Field]:
    """Return the fields of the active entity that take a file."""
    obj = active_entity(context)
    return [spec for spec in field_access.kind_of(obj).fields.values() if spec.is_path] if obj else []


def _similar_files(operator: "LEVELSMITH_OT_replace_asset", context: bpy.types.Context, _text: str) -> list[str]:
    root, wanted = projects.cached(context.scene).project.root, type_of(operator.old)
    found = find_content(root).paths if root else {}
    return [path for type, paths in found.items() if wanted in (None, type) for path in paths]


class LEVELSMITH_OT_place_model(AtPickedPoint):
    """Add a prop that shows this model, at the picked point"""

    bl_idname = "levelsmith.place_model"
    bl_label = "Place as Prop"
    bl_options = {"REGISTER", "UNDO"}

    path: StringProperty(name="Model", description="The model's file, from the project's root")

    def run(self, context: bpy.types.Context) -> None:
        if not self.path:
            raise LevelError("Give the path of a model's file")
        thing = Thing(things.PROP, field_access.project_path(self.path, projects.require(context.scene)))
        things.body_of(thing, context.scene)  # A file that can't be read is refused.
        self.place(context, thing)


class LEVELSMITH_OT_use_asset(LevelOperator):
    """Put this file in a field of the selected entities. A list gets it as one more"""

    bl_idname = "levelsmith.use_asset"
    bl_label = "Use File"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, Need(file_fields, "Select an entity that has a file field")]

    path: StringProperty(name="File")
    field: StringProperty(name="Field")

    def run(self, context: bpy.types.Context) -> None:
        chosen = list(filter(entities.is_entity, context.selected_editable_objects))
        for obj in chosen:
            spec = field_access.kind_of(obj).fields.get(self.field)
            if spec and spec.is_path:
                old = field_access.get_field(obj, self.field)
                others = old if isinstance(old, list) else []
                field_access.set_field(obj, self.field, [*others, self.path] if spec.is_list else self.path)
                if self.field == display.MODEL_FIELD and isinstance(old, str):
                    entities.set_name(obj, prop_names.following(entities.name_of(obj), old, self.path))
        display.show(chosen, context.scene)


class LEVELSMITH_OT_play_sound(LevelOperator):
    """Play this sound, or stop it if it is playing"""

    bl_idname = "levelsmith.play_sound"
    bl_label = "Play or Stop"
    bl_options = {"INTERNAL"}

    path: StringProperty(name="Sound")

    def run(self, context: bpy.types.Context) -> None:
        sounds.play_or_stop(library.file_for(self.path, context.scene))


class LEVELSMITH_OT_replace_asset(LevelOperator):
    """Use another file wherever the project uses this one. This rewrites the level files and the project file"""

    bl_idname = "levelsmith.replace_asset"
    bl_label = "Replace Asset"
    bl_options = {"UNDO"}
    needs = [OBJECT_MODE, A_PROJECT]

    old: StringProperty(
        name="Replace",
        description="The path to replace, from the project's root. Its file may be gone",
        search=_similar_files,
    )
    new: StringProperty(
        name="With", description="The file to use instead", search=_similar_files, options={"SKIP_SAVE"}
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self, width=420, confirm_text="Replace in All Levels")

    def run(self, context: bpy.types.Context) -> None:
        changed = replace_asset(context.scene, self.old, self.new)
        project = projects.require(context.scene)
        hand.replace_model(context, *(field_access.project_path(path, project) for path in (self.old, self.new)))
        self.report({"INFO"}, f"Replaced {self.old} in {', '.join(changed)}")


classes = (LEVELSMITH_OT_place_model, LEVELSMITH_OT_use_asset, LEVELSMITH_OT_play_sound, LEVELSMITH_OT_replace_asset)
