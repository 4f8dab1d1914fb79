"""Importing a level file, and reloading the current level from its own."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty

from ..exporters.editors.base import losses_of
from ..exporters.formats import UnknownFormatError
from ..scene.exchange import importing, syncing
from ..scene.exchange.detecting import Trial
from .base import LevelSceneOperator, ObjectModeOperator
from .framing import frame_level
from .paths import chosen_path
from .viewports import show_level_tool


class IMPORT_SCENE_OT_levelsmith(ObjectModeOperator):
    """Open a level, any engine's JSON or YAML scene, or an LDtk or Tiled map. Update it if this .blend has it"""

    bl_idname = "import_scene.levelsmith"
    bl_label = "Import Level"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE"})
    backdrop: BoolProperty(
        name="Show Geometry", description="Load the level's .glb to look at and place on", default=True
    )

    filter_glob: StringProperty(default="*", options={"HIDDEN"})  # An engine's scenes may have any suffix.

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        self._has_handed_over = False
        result = super().execute(context)
        return {"CANCELLED"} if self._has_handed_over else result  # The dialog makes the undo step, if it is confirmed.

    def run(self, _context: bpy.types.Context) -> None:
        path, scene_count = chosen_path(self.filepath), len(bpy.data.scenes)
        try:
            files = importing.read_levels([path])
        except UnknownFormatError:
            self._detect(path)
            return
        for file in reversed(files):
            importing.import_and_show(file, self.backdrop)
        if self._is_watched and len(bpy.data.scenes) > scene_count:
            show_level_tool()
            frame_level()
        done, losses = f"Imported {', '.join(file.level.name for file in files)}", losses_of(files)
        for loss in losses:
            self.report({"WARNING"}, loss)
        if losses:
            self.report({"WARNING"}, f"{done}. Click here for what was not carried over")
        else:
            self.report({"INFO"}, done)

    @property
    def _is_watched(self) -> bool:
        return bool(self.options.is_invoke and not bpy.app.background)

    def _detect(self, path: Path) -> None:
        if not self._is_watched:
            trial = Trial(path)
            trial.show(trial.found.choices)
            self.report({"INFO"}, trial.summary)
            return
        self._has_handed_over = True
        try:
            bpy.ops.levelsmith.detect("INVOKE_DEFAULT", filepath=str(path))
        except RuntimeError as error:  # That is how one operator hears of another's report.
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())


class LEVELSMITH_OT_reload(LevelSceneOperator):
    """Replace this level's entities, tiles and settings with those of its file. The art stays as it is"""

    bl_idname = "levelsmith.reload"
    bl_label = "Reload from File"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        syncing.reload(context.scene)


classes = (IMPORT_SCENE_OT_levelsmith, LEVELSMITH_OT_reload)
