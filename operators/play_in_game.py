"""Play in Game: the dialog that approves a project's commands, the game that has been started, and the Live switch."""

import textwrap
from dataclasses import dataclass

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..cli.background import BackgroundExport
from ..core.cache import UNTIL_UNREGISTER
from ..core.console import log
from ..core.errors import LevelError
from ..core.launching.approvals import Approval
from ..core.launching.launch import Launch, Start, Status, start_position
from ..core.project.sections.commands import Commands
from ..core.project.settings import Project
from ..core.vectors import Vec3
from ..scene import feedback, projects
from ..scene.live import session as live
from ..scene.objects import selection
from ..scene.project import watching
from ..scene.reading.open_levels import known_levels
from ..scene.runtime import scheduler
from ..scene.storage import levels
from ..scene.sync import unexported
from ..scene.sync.exporting import export_level
from .base import A_LEVEL, A_PROJECT, OBJECT_MODE, LevelOperator, Need
from .export import report_with_warnings

_POLL_SECONDS = 0.1


# Even a row of the widest letters must fit, or Blender would cut out its middle.
_DIALOG_WIDTH, _LETTERS_IN_A_ROW, _MOST_ROWS = 680, 60, 20


_COMMAND = Need(
    lambda context: levels.project_of(context.scene).section(Commands).play,
    "Add a play command to [commands] in the project file",
)


@dataclass
class Session:
    """The game that this Blender has started. It outlives undo and the opening of other files."""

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
    watching.refresh(scene)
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


class LEVELSMITH_OT_play_in_game(LevelOperator):
    """Export what changed, build the game and start it in this level. A game that is running is restarted"""

    bl_idname = "levelsmith.play_in_game"
    bl_label = "Play in Game"
    needs = [A_LEVEL, _COMMAND, OBJECT_MODE]

    from_here: BoolProperty(
        name="From Here", description="Start at the picked point, not at the player start", options={"SKIP_SAVE"}
    )
    approved: StringProperty(
        description="The digest of the commands that the user has been shown", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Export what changed, build the game and start it at the picked point" if properties.from_here else ""

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        approval = Approval.needed_for(projects.require(context.scene))
        if approval.is_given:
            return self.execute(context)
        self.approved, self.shown = approval.digest, approval
        return context.window_manager.invoke_props_dialog(
            self, width=_DIALOG_WIDTH, title="Run this project's commands?", confirm_text="Approve and Play"
        )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.label(text=f"In {self.shown.root}", icon="FILE_FOLDER", translate=False)
        column = self.layout.box().column(align=True)
        rows = [row for line in self.shown.shown() for row in textwrap.wrap(line, _LETTERS_IN_A_ROW)]
        for row in rows[:_MOST_ROWS]:
            column.label(text=row, translate=False)
        if len(rows) > _MOST_ROWS:
            column.alert = True
            column.label(text=f"{len(rows) - _MOST_ROWS} more lines don't fit. Read them in the project file first")
        column = self.layout.column(align=True)
        column.label(
            text="They can do anything that you can. Approve them only if you trust the project.", icon="ERROR"
        )
        column.label(text="You will be asked again when they change.", icon="BLANK1")

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        project = projects.require(scene)
        if error := projects.cached(scene).error:  # The last commands that could be read are not what the user means.
            raise error
        approval = Approval.needed_for(project)
        if self.approved == approval.digest:
            approval.give()
        elif self.approved:
            raise LevelError("The project's commands have just changed, so nothing was run. Try again")
        approval.require()
        warnings = play(scene, project, approval, selection.picked_point(scene) if self.from_here else None)
        report_with_warnings(self, "Building the game" if approval.commands.build else "Starting the game", warnings)


class LEVELSMITH_OT_stop_game(LevelOperator):
    """End the build or the game, with everything that it started"""

    bl_idname = "levelsmith.stop_game"
    bl_label = "Stop Game"
    needs = [Need(lambda _context: session.is_under_way, "The game is not running")]

    def run(self, _context: bpy.types.Context) -> None:
        stop()


class LEVELSMITH_OT_live(LevelOperator):
    """Let the running game follow your edits as you make them, with nothing saved or exported"""

    bl_idname = "levelsmith.live"
    bl_label = "Live"
    needs = [A_PROJECT, A_LEVEL]

    action: EnumProperty(
        name="Action",
        description="Whether to switch live editing on or off",
        items=[("TOGGLE", "Toggle", ""), ("ON", "On", ""), ("OFF", "Off", "")],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live.state.is_on or super().poll(context)

    def run(self, context: bpy.types.Context) -> None:
        if self.action == "ON" or (self.action == "TOGGLE" and not live.state.is_on):
            live.start(context.scene)
        else:
            live.stop()


classes = (LEVELSMITH_OT_play_in_game, LEVELSMITH_OT_stop_game, LEVELSMITH_OT_live)


def unregister() -> None:
    """Blender calls this when it quits, too."""
    stop()
    if session.launch:
        session.launch.kill()
        session.launch = None
    scheduler.cancel(advance)
