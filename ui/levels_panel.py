"""The list of the project's levels. A job fills it while it is on show, so drawing only reads it."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty

from ..scene import feedback, projects
from ..scene.feedback import sidebars
from ..scene.project import watching
from ..scene.project.watching import Row
from ..scene.runtime import scheduler
from ..scene.storage import levels
from .sidebar import ProjectPanel, RowList, offer_project, paragraph, run_from_field

_SECONDS = 1.0
_PAUSE_SECONDS = 0.5
"""Filling compares each edited level with its file, which would be felt between two edits."""


def _rename(row: "LevelRow", name: str) -> None:
    if run_from_field(bpy.ops.levelsmith.rename_level, "The level was not renamed", level=row.name, name=name):
        row.name = name


class LevelRow(bpy.types.PropertyGroup):
    title: StringProperty(
        name="Name", description="Double-click to rename the level", get=lambda row: row.name, set=_rename
    )
    is_open: BoolProperty()
    is_unexported: BoolProperty()
    error: StringProperty()
    mark: BoolProperty(
        name="Not Exported",
        description="This level has changes that its file lacks",
        get=lambda _row: False,
        set=lambda _row, _value: None,
    )


class LevelList(bpy.types.PropertyGroup):
    rows: CollectionProperty(type=LevelRow)
    index: IntProperty(name="Level", description="Double-click to rename the level")
    shown: StringProperty(description="The level that was current when the list was last filled")


def fill() -> None:
    scene, listed = bpy.context.scene, bpy.context.window_manager.levelsmith_levels
    rows, current = watching.rows(scene), levels.name_of(scene)
    old = [Row(row.name, row.is_open, row.is_unexported, row.error) for row in listed.rows]
    if rows == old and listed.shown == current:
        return
    chosen = old[listed.index].name if listed.shown == current and 0 <= listed.index < len(old) else current
    listed.rows.clear()
    for values in rows:
        row = listed.rows.add()
        row.name, row.is_open, row.is_unexported, row.error = values
    listed.index, listed.shown = max(listed.rows.find(chosen), 0), current
    feedback.redraw_viewports()


def _fill_while_on_show() -> None:
    """Drawing the panel starts this again, and a change to the list redraws the panel."""
    fill()
    if not _is_on_show():
        scheduler.cancel(_fill_while_on_show)


def _is_on_show() -> bool:
    if feedback.panes() and bpy.context.window_manager.levelsmith_panes.tools == ProjectPanel.bl_category:
        return True
    return any(bar.width > 1 and bar.active_panel_category == ProjectPanel.bl_category for bar in sidebars())


class LEVELSMITH_UL_levels(RowList):
    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        row, item = layout.row(align=True), context.window_manager.levelsmith_levels.rows[index]
        if item.error:
            row.alert = True
            row.label(text=item.name, icon="ERROR", translate=False)
            return
        is_current = item.is_open and item.name == levels.name_of(context.scene)
        icon = "RADIOBUT_ON" if is_current else "SCENE_DATA" if item.is_open else "FILE"
        row.operator("levelsmith.open_level", text="", icon=icon, emboss=False).level = item.name
        row.prop(item, "title", text="", emboss=False)
        if item.is_unexported:
            row.prop(item, "mark", text="", icon="KEYTYPE_KEYFRAME_VEC", emboss=False)
        star = "SOLO_ON" if item.name == levels.project_of(context.scene).start else "SOLO_OFF"
        row.operator("levelsmith.set_start_level", text="", icon=star, emboss=False).level = item.name


class LEVELSMITH_PT_levels(ProjectPanel):
    bl_label = "Levels"
    bl_order = 2  # After the Level tab's first panel, which puts the tabs in that order.

    def draw(self, context: bpy.types.Context) -> None:
        scheduler.every(_SECONDS, _fill_while_on_show, _PAUSE_SECONDS)
        layout, listed = self.layout, context.window_manager.levelsmith_levels
        chosen = listed.rows[listed.index] if 0 <= listed.index < len(listed.rows) else None
        if listed.rows:
            layout.template_list(LEVELSMITH_UL_levels.__name__, "", listed, "rows", listed, "index", rows=4)
        else:
            paragraph(context, layout, "No levels yet. Add one, or place an entity in this scene.")
        if chosen and chosen.error:
            paragraph(context, layout.box(), chosen.error, icon="ERROR")
        row = layout.row(align=True)
        row.operator("levelsmith.new_level", text="New" if chosen else "New Level...")
        if chosen and not chosen.error:
            row.operator("levelsmith.open_level", text="Open").level = chosen.name
            row.operator("levelsmith.rename_level", text="Rename").level = chosen.name
        if projects.cached(context.scene).file:
            layout.operator("levelsmith.export_all", icon="EXPORT")
        else:
            offer_project(context, layout, "A project keeps a game's levels, kinds and content in one folder.")


classes = (LevelRow, LevelList, LEVELSMITH_UL_levels, LEVELSMITH_PT_levels)
PROPERTIES = {"WindowManager.levelsmith_levels": PointerProperty(type=LevelList)}
