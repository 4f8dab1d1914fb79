"""Importing a level file, and reloading the current level from its own."""

import bpy
from bpy.props import BoolProperty, StringProperty

from ..exporters.editors.base import losses_of
from ..exporters.engines.helios.project import PROJECT_SUFFIX
from ..exporters.formats import MAP_FORMATS
from ..scene.exchange import backdrop, importing, syncing
from .base import LevelSceneOperator, ObjectModeOperator
from .paths import LevelFileBrowser, chosen_path


class IMPORT_SCENE_OT_levelsmith(LevelFileBrowser, ObjectModeOperator):
    """Open a level file, or an LDtk or Tiled map, as a scene. If this .blend has that level already, update it"""

    bl_idname = "import_scene.levelsmith"
    bl_label = "Import Level"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE"})
    backdrop: BoolProperty(
        name="Show Geometry", description="Load the level's .glb to look at and place on", default=True
    )

    @classmethod
    def suffixes(cls, context: bpy.types.Context) -> set[str]:
        of_maps = (suffix for format in MAP_FORMATS.values() for suffix in format.suffixes)
        return {*super().suffixes(context), *of_maps, PROJECT_SUFFIX}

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


class LEVELSMITH_OT_reload(LevelSceneOperator):
    """Replace this level's entities, tiles and settings with those of its file. The art stays as it is"""

    bl_idname = "levelsmith.reload"
    bl_label = "Reload from File"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        syncing.reload(context.scene)


classes = (IMPORT_SCENE_OT_levelsmith, LEVELSMITH_OT_reload)
