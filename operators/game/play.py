"""Play in Game, with the dialog in which a project's commands are approved."""

import textwrap

import bpy
from bpy.props import BoolProperty, StringProperty

from ...core.errors import LevelError
from ...core.launching.approvals import Approval
from ...core.sections.commands import Commands
from ...scene import feedback, levels, projects
from ...scene.viewport import selection
from ..base import LevelOperator
from ..export import report_with_warnings
from . import session

# Even a row of the widest letters must fit, or Blender would cut out its middle.
_DIALOG_WIDTH, _LETTERS_IN_A_ROW, _MOST_ROWS = 680, 60, 20


class LEVELSMITH_OT_play_in_game(LevelOperator):
    """Export what changed, build the game and start it in this level. A game that is running is restarted"""

    bl_idname = "levelsmith.play_in_game"
    bl_label = "Play in Game"

    from_here: BoolProperty(
        name="From Here", description="Start at the picked point, not at the player start", options={"SKIP_SAVE"}
    )
    approved: StringProperty(
        description="The digest of the commands that the user has been shown", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return "Export what changed, build the game and start it at the picked point" if properties.from_here else ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        commands = levels.project_of(context.scene).section(Commands)
        return (
            cls.in_level(context)
            and cls.requires(commands.play, "Add a play command to [commands] in the project file")
            and cls.in_object_mode(context)
        )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        with self.reporting_errors():
            approval = Approval.needed_for(projects.require(context.scene))
            if approval.is_given:
                return self.execute(context)
            self.approved, self.shown = approval.digest, approval
            answer: set[str] = context.window_manager.invoke_props_dialog(
                self, width=_DIALOG_WIDTH, title="Run this project's commands?", confirm_text="Approve and Play"
            )
            return answer
        return {"CANCELLED"}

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
        warnings = session.play(scene, project, approval, selection.picked_point(scene) if self.from_here else None)
        report_with_warnings(self, "Building the game" if approval.commands.build else "Starting the game", warnings)
        feedback.redraw_viewports()


class LEVELSMITH_OT_stop_game(LevelOperator):
    """End the build or the game, with everything that it started"""

    bl_idname = "levelsmith.stop_game"
    bl_label = "Stop Game"

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return cls.requires(session.session.is_under_way, "The game is not running")

    def run(self, _context: bpy.types.Context) -> None:
        session.stop()
        feedback.redraw_viewports()


classes = (LEVELSMITH_OT_play_in_game, LEVELSMITH_OT_stop_game)
