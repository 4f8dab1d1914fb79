"""The live list of problems."""

import bpy

from ..core.checks import Problem
from ..core.checks.rule import ERROR, NOTE
from ..scene.checks import live
from ..scene.storage import levels
from .sidebar import LevelOnlyPanel, RowList, paragraph

_MOST_ROWS_AT_FIRST = 4


class LEVELSMITH_UL_problems(RowList):
    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        if index < len(live.results.problems):
            problem = live.results.problems[index]
            finding = problem.finding
            name = finding.title.partition('"')[2].removesuffix('"') or finding.title
            layout.active = finding.level in (None, levels.name_of(context.scene))
            text = finding.text if problem.note_id else f"{name}: {finding.text.partition('. ')[0]}"
            layout.label(text=text, icon=_icon(problem), translate=False)


class LEVELSMITH_PT_checks(LevelOnlyPanel):
    bl_label = "Checks"
    bl_order = 5
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        """The count shows while the panel is closed, too. A level that was only just made isn't scolded."""
        results = live.shown(context.scene)
        if results is None or not context.scene.objects:
            return
        row = self.layout.row()
        row.alert = any(problem.severity == ERROR for problem in results.problems[:1])
        row.label(text=results.summary, icon=_icon(results.problems[0]) if results.problems else "CHECKMARK")
        row.separator()

    def draw(self, context: bpy.types.Context) -> None:
        layout, results = self.layout, live.shown(context.scene)
        if results is None:
            layout.label(text="Checking...")
        elif not results.problems:
            paragraph(context, layout, "The level is checked as you edit.")
        if results and results.problems:
            listing = context.window_manager.levelsmith_problems
            rows = min(len(listing.rows), _MOST_ROWS_AT_FIRST)
            layout.template_list(
                LEVELSMITH_UL_problems.__name__, "", listing, "rows", listing, "clicked",
                item_dyntip_propname="name", rows=rows, maxrows=_MOST_ROWS_AT_FIRST,
            )  # fmt: skip
            if len(results.problems) > live.MOST_ROWS:
                layout.label(text=f"The first {live.MOST_ROWS} are listed")
            if 0 <= listing.chosen < len(results.problems):
                _draw_problem(context, layout, results, listing.chosen)
        if results and not results.problems:
            layout.operator("levelsmith.check", text="Check Now", icon="FILE_REFRESH")
        layout.operator("levelsmith.pin_note", icon="PINNED")


def _draw_problem(context: bpy.types.Context, layout: bpy.types.UILayout, results: live.Results, index: int) -> None:
    problem = results.problems[index]
    finding = problem.finding
    paragraph(context, layout, problem.message)
    column = layout.column(align=True)
    if finding.level not in (None, levels.name_of(context.scene)):
        text = f'Show in "{finding.level}"'
        column.operator("levelsmith.show_problem", text=text, icon="SCENE_DATA", translate=False).index = index
    if problem.note_id:
        row = column.row(align=True)
        for name, text in (("edit_note", "Edit"), ("pin_note", "Move"), ("resolve_note", "Resolve")):
            row.operator(f"levelsmith.{name}", text=text).note = problem.note_id
        return
    for choice, fix in enumerate(finding.fixes):
        row = column.row(align=True)
        one = row.operator("levelsmith.fix_problem", text=fix.label, icon="MODIFIER", translate=False)
        one.code, one.entity, one.message, one.choice = problem.code, finding.entity_id or "", problem.message, choice
        if (count := results.fixable[problem.code]) > 1:
            part = row.row(align=True)
            part.ui_units_x = 3
            every = part.operator("levelsmith.fix_problem", text=f"All {count}")
            every.code, every.choice, every.every = problem.code, choice, True
    row = layout.row()
    code = row.row()
    code.active = False
    code.label(text=problem.code, translate=False)
    row.operator("levelsmith.check", text="", icon="FILE_REFRESH", emboss=False)


def _icon(problem: Problem) -> str:
    return {ERROR: "CANCEL", NOTE: "PINNED"}.get(problem.severity, "ERROR")


classes = (LEVELSMITH_UL_problems, LEVELSMITH_PT_checks)
