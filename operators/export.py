"""Exporting the current level: with one click, or to a chosen file."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..core.bulk import without_garbage_collection
from ..core.files.disk import relative_path
from ..core.wording import counted
from ..exporters.formats import format_named, formats_of
from ..exporters.project.overwriting import ChangedOnDiskError, OverwriteError
from ..scene import projects
from ..scene.reading.open_levels import own_path
from ..scene.storage import levels, own_file
from ..scene.sync.exporting import NoDestinationError, export_level
from .base import A_LEVEL, EnumItem, LevelOperator, draw_wrapped, kept_alive
from .paths import LevelFileBrowser, chosen_path

_AUTOMATIC = "AUTO"
MOST_MESSAGES = 20


def report_with_warnings(operator: bpy.types.Operator, done: str, warnings: list[str]) -> None:
    """The status bar shows only the last report, so that one has the outcome and the first warning."""
    for warning in warnings[:MOST_MESSAGES]:
        operator.report({"WARNING"}, warning)
    if warnings:
        more = f" (and {len(warnings) - 1} more)" if warnings[1:] else ""
        operator.report({"WARNING"}, f"{done}. {warnings[0]}{more}")
    else:
        operator.report({"INFO"}, done)


@without_garbage_collection()  # Until the export has been freed, so that the collector never walks it.
def _export_and_report(
    operator: bpy.types.Operator, force: bool, scene: bpy.types.Scene, path: Path | None = None, format_name: str = ""
) -> None:
    export = export_level(scene, path, format_name, force)
    count, root = len(export.level.entities), export.project.root
    where = relative_path(export.path, root) if root and export.path.is_relative_to(root) else export.path
    done = f"Exported {counted(count, 'entity', 'entities')} to {where}"
    report_with_warnings(operator, f"{done} ({export.left_out})" if export.left_out else done, export.warnings)


def _format_items(_owner: object, context: bpy.types.Context | None) -> list[EnumItem]:
    formats = formats_of(levels.project_of((context or bpy.context).scene))
    automatic = (_AUTOMATIC, "Automatic", "The format that the file's name or the project asks for")
    return kept_alive("formats", [automatic, *((name, format.label, "") for name, format in formats.items())])


class EXPORT_SCENE_OT_levelsmith(LevelFileBrowser):
    """Write the current scene as a level file"""

    bl_idname = "export_scene.levelsmith"
    bl_label = "Export Level"

    filepath: StringProperty(name="File", description="Without it, the level's own file", subtype="FILE_PATH")
    format: EnumProperty(name="Format", description="The file's format", items=_format_items)
    force: BoolProperty(
        name="Force",
        description="Overwrite the file even if it holds another level, or changes made elsewhere",
        options={"SKIP_SAVE"},
    )
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        scene, project = context.scene, levels.project_of(context.scene)
        name = bpy.path.clean_name(levels.name_of(scene)) + own_file.format_of(scene, project).suffixes[0]
        own, blend = own_path(scene, project), projects.blend_path()
        self.filepath = str(own or (blend.with_name(name) if blend else name))
        return super().invoke(context, event)

    def check(self, context: bpy.types.Context) -> bool:
        """Keep the file browser's name in step with the format."""
        path = Path(self.filepath)
        if self.format == _AUTOMATIC or not path.name:
            return False
        suffixes = format_named(self.format, levels.project_of(context.scene)).suffixes
        if path.suffix.lower() in suffixes:
            return False
        self.filepath = str(path.with_suffix(suffixes[0]))
        return True

    def run(self, context: bpy.types.Context) -> None:
        path = chosen_path(self.filepath) if self.filepath else None
        format_name = "" if self.format == _AUTOMATIC else self.format
        _export_and_report(self, self.force, context.scene, path, format_name)


class LEVELSMITH_OT_export(LevelOperator):
    """Write this level to its file. If it has none yet, ask where"""

    bl_idname = "levelsmith.export"
    bl_label = "Export"

    force: BoolProperty(name="Force", description="Overwrite changes made elsewhere", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Write this level to its file. What was changed there is lost" if properties.force else ""

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        try:
            self.run(context)
        except NoDestinationError:
            bpy.ops.export_scene.levelsmith("INVOKE_DEFAULT")
        except OverwriteError as error:
            _offer_choices(context, error)
        else:
            return {"FINISHED"}
        return {"CANCELLED"}

    def run(self, context: bpy.types.Context) -> None:
        _export_and_report(self, self.force, context.scene)


class LEVELSMITH_OT_export_navigation(LevelOperator):
    """Export this level, and one mesh of everything solid or walkable for baking a navmesh"""

    bl_idname = "levelsmith.export_navigation"
    bl_label = "Export with Navigation"
    needs = [A_LEVEL]

    def run(self, context: bpy.types.Context) -> None:
        export = export_level(context.scene, navigation=True)
        report_with_warnings(self, f"Exported the level and {next(iter(export.navigation)).name}", export.warnings)


def _offer_choices(context: bpy.types.Context, error: OverwriteError) -> None:
    def draw(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
        draw_wrapped(menu.layout, str(error), 70)
        menu.layout.separator()
        if isinstance(error, ChangedOnDiskError):
            menu.layout.operator("levelsmith.merge", text="Merge the File In", icon="AUTOMERGE_OFF")
            menu.layout.operator("levelsmith.reload", text="Reload the File", icon="FILE_REFRESH")
        menu.layout.operator("levelsmith.export", text="Overwrite the File", icon="EXPORT").force = True

    context.window_manager.popup_menu(draw, title="Not Exported", icon="ERROR")


classes = (EXPORT_SCENE_OT_levelsmith, LEVELSMITH_OT_export, LEVELSMITH_OT_export_navigation)
