"""Checking the level, going to a problem, and fixing it."""

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..core.checks import Problem
from ..core.checks.findings import Finding, Fix
from ..core.checks.rule import NOTE
from ..core.checks.running import tally
from ..core.errors import LevelError
from ..scene.checks import live
from ..scene.checks.fixing import apply_fixes, point_out
from ..scene.storage import levels
from ..scene.sync import importing
from .base import A_LEVEL, LevelOperator, ObjectModeOperator


class LEVELSMITH_OT_check(LevelOperator):
    """Check this level and the links between levels now, and look again at the files on disk"""

    bl_idname = "levelsmith.check"
    bl_label = "Check Level"
    needs = [A_LEVEL]

    def run(self, context: bpy.types.Context) -> None:
        problems = live.check_now(context.scene)
        self.report({"WARNING" if any(problem.severity != NOTE for problem in problems) else "INFO"}, tally(problems))


class LEVELSMITH_OT_show_problem(LevelOperator):
    """Select what this problem is about and centre the view on it, in its own level"""

    bl_idname = "levelsmith.show_problem"
    bl_label = "Show Problem"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Problem", description="Its place in the list", min=0)

    def run(self, context: bpy.types.Context) -> None:
        if self.index >= len(live.results.problems):
            raise LevelError("This problem is no longer in the list")
        finding = live.results.problems[self.index].finding
        if finding.level not in (None, levels.name_of(context.scene)):
            scene = levels.named(finding.level)
            if scene is None:
                raise LevelError(f'Level "{finding.level}" is not in this .blend. Open it from the Project tab')
            importing.show(scene)
        if not point_out(context, finding):
            self.report({"WARNING"}, f"{finding.title} can't be selected here: it may be hidden")


class LEVELSMITH_OT_fix_problem(ObjectModeOperator):
    """Apply a problem's quick fix"""

    bl_idname = "levelsmith.fix_problem"
    bl_label = "Fix Problem"
    bl_options = {"UNDO", "INTERNAL"}

    code: StringProperty(name="Code", description="The check's code", options={"SKIP_SAVE"})
    entity: StringProperty(name="Entity", description="Its id; any, if empty", options={"SKIP_SAVE"})
    message: StringProperty(name="Message", description="The problem's text; any, if empty", options={"SKIP_SAVE"})
    choice: IntProperty(name="Choice", description="Which of the problem's fixes", min=0, options={"SKIP_SAVE"})
    every: BoolProperty(name="All", description="Fix every such problem of the level", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        if properties.every:
            return f"Apply the quick fix of each {properties.code} problem in this level. One undo takes all back"
        return "Apply this quick fix. Undo takes it back"

    def run(self, context: bpy.types.Context) -> None:
        # The list may be a moment old, and a fix is only right for the level as it is now.
        fixes = self._matching(context.scene)
        if not fixes:
            raise LevelError(f"This level has no such {self.code} problem with a quick fix")
        if not self.every:
            apply_fixes(context.scene, fixes[:1])
            live.check_now(context.scene)
            return
        # Two fixes of one list each start from the old list, so one of them takes another round.
        count = len(fixes) + 1
        while 0 < len(fixes) < count:
            apply_fixes(context.scene, fixes)
            count, fixes = len(fixes), self._matching(context.scene)

    def _matching(self, scene: bpy.types.Scene) -> list[tuple[Finding, Fix]]:
        found = [problem.finding for problem in live.check_now(scene) if self._means(problem)]
        return [(finding, finding.fixes[self.choice]) for finding in found if self.choice < len(finding.fixes)]

    def _means(self, problem: Problem) -> bool:
        return (
            problem.code == self.code
            and self.entity in ("", problem.finding.entity_id)
            and self.message in ("", problem.message)
        )


classes = (LEVELSMITH_OT_check, LEVELSMITH_OT_show_problem, LEVELSMITH_OT_fix_problem)
