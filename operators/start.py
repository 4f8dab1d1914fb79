"""The first minutes: a new project, or the example."""

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..core.project_file.presets import PRESETS
from ..scene.feedback import viewports
from ..scene.project import starting
from ..scene.storage import entities
from .base import ObjectModeOperator
from .context import preferences, show_level_tool
from .paths import chosen_path, documents_folder
from .workspace import open_workspace

_RESCUE_NOTE = "Unsaved work is kept in the folder, as .levelsmith/unsaved.blend"


class LEVELSMITH_OT_new_project(ObjectModeOperator):
    """Make a project in a folder, and save a .blend with its first level there"""

    bl_idname = "levelsmith.new_project"
    bl_label = "New Project"
    bl_options = {"UNDO"}

    directory: StringProperty(name="Folder", description="The game's folder", subtype="DIR_PATH")
    preset: EnumProperty(
        name="Preset",
        description="The game's axes, units and format",
        items=[(name, preset.label, preset.help) for name, preset in PRESETS.items()],
    )
    level_name: StringProperty(name="Level Name", description="The name of the first level", default="town")
    keep_scene: BoolProperty(
        name="Keep This Scene",
        description="Make the current scene the first level, instead of starting with a clean one",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.directory = self.directory or str(documents_folder() / "My Game")
        self.keep_scene = bool(entities.in_scene(context.scene))
        return context.window_manager.invoke_props_dialog(self, width=420, confirm_text="Create")

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("directory", "preset", "level_name", "keep_scene"):
            self.layout.prop(self, name)
        self.layout.label(text=f"{PRESETS[self.preset].label}: {PRESETS[self.preset].help}", icon="PRESET")
        if bpy.data.is_dirty and not self.keep_scene:
            self.layout.label(text=_RESCUE_NOTE, icon="INFO")

    def run(self, context: bpy.types.Context) -> None:
        keep_scene = self.given("keep_scene", bool(entities.in_scene(context.scene)))
        blend = starting.new_project(chosen_path(self.directory), self.preset, self.level_name, keep_scene)
        _begin_work(context)
        self.report({"INFO"}, f"Saved {blend}")


class LEVELSMITH_OT_open_example(ObjectModeOperator):
    """Copy a small example project into a folder, and open it"""

    bl_idname = "levelsmith.open_example"
    bl_label = "Open Example"
    bl_options = {"UNDO"}

    directory: StringProperty(name="Folder", description="Where to put the example", subtype="DIR_PATH")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self.directory = self._folder()
        return context.window_manager.invoke_props_dialog(self, width=420, confirm_text="Open")

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "directory")
        if bpy.data.is_dirty:
            self.layout.label(text=_RESCUE_NOTE, icon="INFO")

    def run(self, context: bpy.types.Context) -> None:
        starting.open_example(chosen_path(self._folder()))
        _begin_work(context)
        for _, area in viewports():
            starting.show_example(area.spaces.active)

    def _folder(self) -> str:
        return str(self.directory or documents_folder() / "Levelsmith Example")


def _begin_work(context: bpy.types.Context) -> None:
    show_level_tool()
    if preferences(context).opens_workspace and not bpy.app.background:
        open_workspace(context.window or context.window_manager.windows[0])


classes = (LEVELSMITH_OT_new_project, LEVELSMITH_OT_open_example)
