"""Exporting every level of the project: this .blend's as they are now, and the other .blends' as they were saved."""

import bpy

from ..cli.background import BackgroundExport
from ..core.errors import LevelError
from ..core.files.disk import find_blends
from ..core.wording import counted
from ..scene import projects
from ..scene.project import watching
from ..scene.reading.open_levels import open_levels
from ..scene.sync.export_writing import write_export
from ..scene.sync.exporting import plan_mended_export, prepare_export
from ..scene.waiting import showing_progress
from .base import A_PROJECT, LevelOperator, Need
from .export import MOST_MESSAGES, report_with_warnings


class _Run:
    """One Export All. The other .blends are opened by a second Blender, which works while this one stays usable."""

    current: "_Run | None" = None

    def __init__(self, scene: bpy.types.Scene) -> None:
        project = projects.require(scene)
        if project.root is None:
            raise LevelError("There is no project to export. Make one first")
        self.written = 0
        self.errors: list[str] = []
        self.warnings: list[str] = []
        watching.refresh(scene)
        for level in open_levels(project):
            self._export(level)
        blend = projects.blend_path()
        skip = [blend] if blend else []
        has_others = any(other != blend for other in find_blends(project.root))
        self.others = BackgroundExport([project.root], bpy.app.binary_path, skip) if has_others else None

    def _export(self, scene: bpy.types.Scene) -> None:
        try:
            export = plan_mended_export(prepare_export(scene))
            self.written += len(write_export(export))
            self.warnings += export.warnings
        except LevelError as error:
            self.errors.append(str(error))

    def finish(self) -> None:
        if self.others:
            summary = self.others.summary()
            self.written += summary.written
            self.warnings += summary.warnings
            self.errors += summary.errors


class LEVELSMITH_OT_export_all(LevelOperator):
    """Export every level of the project: those here as they are now, and those of other .blends as they were saved"""

    bl_idname = "levelsmith.export_all"
    bl_label = "Export All"
    needs = [A_PROJECT, Need(lambda _context: _Run.current is None, "The other .blends are being exported")]

    def run(self, context: bpy.types.Context) -> None:
        self._finish(context, _Run(context.scene))

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        with showing_progress():
            run = _Run(context.scene)
            if run.others is None:
                self._finish(context, run)
                return {"FINISHED"}
            _Run.current = run
            self.timer = context.window_manager.event_timer_add(0.2, window=context.window)
            context.window_manager.modal_handler_add(self)
            context.workspace.status_text_set("Exporting the project's other .blends…")
            return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        run = _Run.current
        if run and run.others and not run.others.is_done:
            return {"PASS_THROUGH"}
        self._end(context)
        with self.reporting_errors():
            if run:
                self._finish(context, run)
        return {"FINISHED", "PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender is closing the file. Each level is written in one step, so stopping between them is safe."""
        unregister()
        self._end(context)

    def _end(self, context: bpy.types.Context) -> None:
        _Run.current = None
        context.window_manager.event_timer_remove(self.timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def _finish(self, context: bpy.types.Context, run: _Run) -> None:
        run.finish()
        watching.refresh(context.scene)
        done = f"Wrote {counted(run.written, 'file')}"
        report_with_warnings(self, done if run.written or run.errors else "Every level is up to date", run.warnings)
        if run.errors:
            raise LevelError("\n".join([f"{done}, but not every level was exported:", *run.errors[:MOST_MESSAGES]]))


classes = (LEVELSMITH_OT_export_all,)


def unregister() -> None:
    if _Run.current and _Run.current.others:
        _Run.current.others.stop()
    _Run.current = None
