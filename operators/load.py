"""Importing a level file, and reloading the current level from its own."""

import bpy
from bpy.props import BoolProperty, StringProperty

from ..exporters.editors.base import losses_of
from ..scene import levels
from ..scene.exchange import backdrop, importing, syncing
from .base import LevelOperator
from .paths import chosen_path


class IMPORT_SCENE_OT_levelsmith(LevelOperator):
    """Open a level file, or an LDtk or Tiled map, as a scene. If this .blend has that level already, update it"""

    bl_idname = "import_scene.levelsmith"
    bl_label = "Import Level"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE"})
    backdrop: BoolProperty(
        name="Show Geometry", description="Load the level's .glb to look at and place on", default=True
    )
    filter_glob: StringProperty(
        default="*.json;*.yaml;*.yml;*.sjson;*.hvescn;*.hveproject;*.ldtk;*.ldtkl;*.tmx;*.tmj", options={"HIDDEN"}
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context)

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: bpy.types.Context) -> None:
        files = importing.read_levels([chosen_path(self.filepath)])
        for file in reversed(files):
            backdrop.import_and_show(file, self.backdrop)
        done, losses = f"Imported {', '.join(file.level.name for file in files)}", losses_of(files)
        for loss in losses:
            self.report({"WARNING"}, loss)
        if losses:
            self.report({"WARNING"}, f"{done}. Click here for what was not carried over")
        else:
            self.report({"INFO"}, done)


class LEVELSMITH_OT_reload(LevelOperator):
    """Replace this level's entities, tiles and settings with those of its file. The art stays as it is"""

    bl_idname = "levelsmith.reload"
    bl_label = "Reload from File"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context) and cls.requires(levels.is_level(context.scene), "This scene is no level")

    def run(self, context: bpy.types.Context) -> None:
        syncing.reload(context.scene)


classes = (IMPORT_SCENE_OT_levelsmith, LEVELSMITH_OT_reload)
