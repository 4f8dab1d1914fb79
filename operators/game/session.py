"""The game that this Blender has started. It outlives undo and the opening of other files."""

import textwrap
from dataclasses import dataclass

import bpy

from ...cli.background import BackgroundExport
from ...core.cache import UNTIL_UNREGISTER
from ...core.console import log
from ...core.errors import LevelError
from ...core.launching.approvals import Approval
from ...core.launching.arguments import Start, start_position
from ...core.launching.launch import Launch, Status
from ...core.project import Project
from ...core.vectors import Vec3
from ...scene import feedback
from ...scene.exchange.exporting import export_level
from ...scene.linking import level_watch, unexported
from ...scene.linking.project_levels import known_levels
from ...scene.runtime import scheduler

_POLL_SECONDS = 0.1


@dataclass
class Session:
    launch: Launch | None = None
    export: BackgroundExport | None = None
    """A second Blender that exports the other .blends. The build waits for it."""

    @property
    def is_under_way(self) -> bool:
        return bool(self.launch and self.launch.is_under_way)


session = UNTIL_UNREGISTER.keep(Session())


def play(scene: bpy.types.Scene, project: Project, approval: Approval, point: Vec3 | None) -> list[str]:
    """Export what changed and set the rest going. `point` is in Blender's axes. Return the export's warnings."""
    export = export_level(scene)
    warnings, known = list(export.warnings), known_levels(scene)
    for other in known.levels:
        if other.scene and other.scene != scene and unexported.is_unexported(other, project):
            warnings += export_level(other.scene).warnings
    log.add("\n".join(warnings), "warn")
    level_watch.refresh(scene)
    level = export.level
    position = start_position(level, project) if point is None else level.space.point_to_game(point)
    records = unexported.in_closed_blends(known, project).values()
    blends = sorted({blend for record in records if (blend := approval.root / record.blend).is_file()})

    stop()
    session.export = BackgroundExport(blends, bpy.app.binary_path) if blends else None
    session.launch = Launch(approval, Start(level.name, export.path, position), log, earlier=session.launch)
    scheduler.every(_POLL_SECONDS, advance, pause=None)
    return warnings


def stop() -> None:
    if session.export:
        session.export.stop()
        session.export = None
    if session.launch:
        session.launch.stop()


def advance() -> None:
    launch = session.launch
    if launch is None or (session.export and not session.export.is_done):
        return
    before = (launch.status, launch.message)
    if session.export:
        export, session.export = session.export, None
        if errors := _errors_of(export):
            launch.fail("\n".join(["Another .blend's levels were not exported", *errors]))
    if not launch.advance():
        scheduler.cancel(advance)
    if before != (launch.status, launch.message):
        feedback.redraw_viewports()
        if launch.status is Status.FAILED and not bpy.app.background:
            _show_failure(launch)


def _errors_of(export: BackgroundExport) -> list[str]:
    try:
        return export.summary().errors
    except LevelError as error:
        return [str(error)]


def _show_failure(launch: Launch) -> None:
    """The sidebar may be closed."""
    lines = [part for line in (launch.message, *launch.failure_output) for part in textwrap.wrap(line, 120)[:3]]
    feedback.pop_up("Play in Game", "\n".join(lines))


def unregister() -> None:
    """Blender calls this when it quits, too."""
    stop()
    if session.launch:
        session.launch.kill()
        session.launch = None
    scheduler.cancel(advance)
