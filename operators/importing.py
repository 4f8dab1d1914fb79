"""Importing a level file or an unknown engine's scene, and reloading the current level."""

from dataclasses import asdict
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ..core.errors import LevelError, blenders_message, message_of
from ..core.geometry.rotations import EULER_ORDERS
from ..core.project.tile_pictures import picture_of
from ..core.wording import counted
from ..exporters.detection import NOTHING_TURNED, Choices, found_lines
from ..exporters.editors.base import losses_of
from ..exporters.formats import UnknownFormatError
from ..scene.feedback import viewports
from ..scene.sync import importing, outside_changes
from ..scene.sync.detecting import Trial
from .base import LevelSceneOperator, ObjectModeOperator, draw_wrapped
from .context import show_level_tool
from .paths import FileBrowser, chosen_path
from .tiles.sheets import show_pictures
from .view import frame_level

_WIDTH = 340
_CHARACTERS_IN_A_LINE = 56


class IMPORT_SCENE_OT_levelsmith(FileBrowser, ObjectModeOperator):
    """Open a level, any engine's JSON or YAML scene, or an LDtk or Tiled map. Update it if this .blend has it"""

    bl_idname = "import_scene.levelsmith"
    bl_label = "Import Level"
    bl_options = {"UNDO"}

    filepath: StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE"})
    backdrop: BoolProperty(
        name="Show Geometry", description="Load the level's .glb to look at and place on", default=True
    )

    filter_glob: StringProperty(default="*", options={"HIDDEN"})  # An engine's scenes may have any suffix.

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
            entries = (entry for layer in files[0].level.layers for entry in layer.get("palette") or ())
            if picture := next(filter(None, map(picture_of, entries)), None):
                show_pictures(picture.is_sprite)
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
            self.report({"ERROR"}, blenders_message(error))


class LEVELSMITH_OT_reload(LevelSceneOperator):
    """Replace this level's entities, tiles and settings with those of its file. The art stays as it is"""

    bl_idname = "levelsmith.reload"
    bl_label = "Reload from File"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        outside_changes.reload(context.scene)


class LEVELSMITH_OT_detect(ObjectModeOperator):
    """Work out the layout of an engine's scene file, write it into the project file, and import the file"""

    bl_idname = "levelsmith.detect"
    bl_label = "Open Engine Scene"
    bl_options = {"UNDO", "INTERNAL"}

    filepath: StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE"})
    up: EnumProperty(
        name="Up Axis",
        description="The game's axis that points up",
        items=[("y", "Y", "The ground is X and Z"), ("z", "Z", "The ground is X and Y")],
        options={"SKIP_SAVE"},
    )
    handedness: EnumProperty(
        name="Handedness",
        description="Switch this if the level is a mirror image",
        items=[("right", "Right", "As in OpenGL and Godot"), ("left", "Left", "As in Direct3D, Unity and Unreal")],
        options={"SKIP_SAVE"},
    )
    units_per_meter: FloatProperty(
        name="Units per Meter",
        description="How many of the game's units make a metre: 100 for centimetres",
        default=1,
        min=1e-3,
        max=1e6,
        step=100,
        options={"SKIP_SAVE"},
    )
    angles: EnumProperty(
        name="Angles",
        description="Switch this if things are turned too little, or any which way",
        items=[("degrees", "Degrees", "A quarter turn is 90"), ("radians", "Radians", "A quarter turn is 1.57")],
        options={"SKIP_SAVE"},
    )
    euler_order: EnumProperty(
        name="Euler Order",
        description="The axes in the order that their turns are applied. Switch this if only tilted things look wrong",
        items=[(order, order, "") for order in EULER_ORDERS],
        options={"SKIP_SAVE"},
    )

    _trial: Trial | None = None
    _problem = ""

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        self._show()
        show_level_tool()
        frame_level()
        _point_beside_level()
        return context.window_manager.invoke_props_dialog(self, width=_WIDTH, confirm_text="Open")

    def check(self, _context: bpy.types.Context) -> bool:
        try:
            self._show()
            self._problem = ""
            frame_level()
        except (LevelError, OSError) as error:
            self._problem = message_of(error)
        return True

    def draw(self, _context: bpy.types.Context) -> None:
        layout, trial = self.layout, self._trial
        assert trial
        if trial.outcome:
            _paragraph(layout, f"{trial.path.name}: {next(found_lines(trial.found, trial.outcome))}")
        if hidden := sum(len(found.survey.other_entries) for found in trial.found.lists):
            _paragraph(layout, f"Kept, but not shown: {counted(hidden, 'other entry', 'other entries')}")
        if self._problem:
            _paragraph(layout, self._problem, is_alert=True)
        _paragraph(layout, "A file doesn't say these. Switch them until the level looks as it does in the game.")
        column = layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        column.row().prop(self, "up", expand=True)
        column.row().prop(self, "handedness", expand=True)
        column.prop(self, "units_per_meter")
        if trial.found.has_angles:
            column.row().prop(self, "angles", expand=True)
        if trial.found.reasons.get("angles") == NOTHING_TURNED:
            _paragraph(column, "Nothing is turned yet, so go by your engine's code.")
        if trial.found.has_euler_angles:
            column.prop(self, "euler_order")
        _paragraph(layout, f"The layout is kept in {Path(*trial.project_file.parts[-2:])}")

    def cancel(self, _context: bpy.types.Context) -> None:
        if self._trial:
            with self.reporting_errors():
                self._trial.take_back()

    def run(self, _context: bpy.types.Context) -> None:
        self.report({"INFO"}, self._show().summary)

    def _show(self) -> Trial:
        if self._trial is None:
            self._trial = Trial(chosen_path(self.filepath))
            self.fill_in(**asdict(self._trial.found.choices))
        units = float(f"{self.units_per_meter:.6g}")  # Without the noise of a 32-bit float.
        units = int(units) if units.is_integer() else units
        self._trial.show(Choices(self.up, self.handedness, units, self.angles, self.euler_order))
        return self._trial


def _paragraph(layout: bpy.types.UILayout, text: str, is_alert: bool = False) -> None:
    column = layout.column(align=True)
    column.alert, column.scale_y = is_alert, 0.8
    draw_wrapped(column, text, _CHARACTERS_IN_A_LINE)


def _point_beside_level() -> None:
    """A dialog opens at the pointer, where it would hide what it is about."""
    for window, area in viewports():
        if window == bpy.context.window:
            window.cursor_warp(area.x + _WIDTH, area.y + 40)
            return


classes = (IMPORT_SCENE_OT_levelsmith, LEVELSMITH_OT_reload, LEVELSMITH_OT_detect)
