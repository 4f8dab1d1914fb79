"""The Play panel, with the real game's panel and the console below it."""

import bpy

from ..core.console import MOST_LINES, log
from ..core.launching.launch import Status
from ..core.project.sections.commands import Commands
from ..operators import play_in_game
from ..scene.live import session as live
from ..scene.play import console, session
from ..scene.storage import levels
from .sidebar import FilteredRowList, LevelOnlyPanel, SidebarPanel, paragraph

_LINE_ICONS = {"trace": "DOT", "debug": "DOT", "info": "INFO", "warn": "ERROR", "error": "CANCEL"}
_ROWS = 6
_MOST_CHANNELS = 12

_STATUS_ICONS = {Status.IDLE: "NONE", Status.BUILDING: "SORTTIME", Status.SUCCESS: "CHECKMARK", Status.FAILED: "CANCEL"}
_LONGEST_QUOTE = 160


class LEVELSMITH_PT_play(LevelOnlyPanel):
    bl_label = "Play"
    bl_order = 7
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, _context: bpy.types.Context) -> None:
        """The button is there while the panel is closed, too."""
        name, icon = ("levelsmith.stop_playing", "SNAP_FACE") if session.current() else ("levelsmith.play", "PLAY")
        row = self.layout.row()
        row.operator("levelsmith.live", text="Live", depress=live.state.is_on)
        row.operator(name, text="", icon=icon, emboss=False)
        row.separator()

    def draw(self, context: bpy.types.Context) -> None:
        row = self.layout.row(align=True)
        if session.current():
            row.operator("levelsmith.stop_playing", text="Stop", icon="SNAP_FACE", depress=True)
        else:
            row.operator("levelsmith.play", icon="PLAY")
            row.operator("levelsmith.play", text="From Here", icon="PIVOT_CURSOR").from_here = True
        row = self.layout.row(align=True)
        row.prop(context.window_manager.levelsmith_play, "show_wires")
        row.prop(context.window_manager.levelsmith_play, "use_cameras")
        row.prop(context.window_manager, "levelsmith_show_stats")


def _draw_live(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    row = layout.row(align=True)
    row.operator(
        "levelsmith.live", icon="RADIOBUT_ON" if live.state.is_on else "RADIOBUT_OFF", depress=live.state.is_on
    )
    following = row.row(align=True)
    following.active = live.state.is_on
    following.prop(context.window_manager, "levelsmith_follow_player", toggle=True)
    if live.state.problem:
        box = layout.box()
        box.alert = True
        paragraph(context, box, live.state.problem)


class LEVELSMITH_PT_play_game(SidebarPanel):
    bl_label = "Game"
    bl_parent_id = "LEVELSMITH_PT_play"
    bl_order = 10

    def draw_header_preset(self, _context: bpy.types.Context) -> None:
        status = play_in_game.session.launch.status if play_in_game.session.launch else Status.IDLE
        row = self.layout.row()
        row.alert, row.active = status is Status.FAILED, status is not Status.IDLE
        row.label(text=status.value, icon=_STATUS_ICONS[status])
        row.separator()

    def draw(self, context: bpy.types.Context) -> None:
        layout, launch = self.layout, play_in_game.session.launch
        row = layout.row(align=True)
        row.operator(
            "levelsmith.play_in_game", text="Restart" if play_in_game.session.is_under_way else "Run", icon="PLAY"
        )
        row.operator("levelsmith.play_in_game", text="From Here").from_here = True
        row.operator("levelsmith.stop_game", text="", icon="SNAP_FACE")
        _draw_live(context, layout)
        if not levels.project_of(context.scene).section(Commands).play:
            paragraph(
                context, layout, 'To start your game from here, add to levelsmith.toml:\n[commands]\nplay = ["./game"]'
            )
        elif launch and launch.status is not Status.IDLE:
            paragraph(context, layout, launch.message)
            if output := launch.failure_output:
                paragraph(context, layout.box(), "\n".join(line[:_LONGEST_QUOTE] for line in output))
            if launch.status is Status.SUCCESS:
                layout.prop(context.scene.levelsmith, "export_on_save")


class LEVELSMITH_UL_console(FilteredRowList):
    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        if index < len(console.shown.lines):
            line = console.shown.lines[index]
            layout.alert, layout.active = line.level == "error", line.level not in ("trace", "debug")
            layout.label(text=line.text, icon=_LINE_ICONS[line.level], translate=False)


class LEVELSMITH_PT_console(SidebarPanel):
    bl_label = "Console"
    bl_parent_id = "LEVELSMITH_PT_play"
    bl_order = 90

    def draw(self, context: bpy.types.Context) -> None:
        layout, state = self.layout, context.window_manager.levelsmith_console
        shown = console.refresh(state)
        row = layout.row(align=True)
        row.prop(state, "search", text="", icon="VIEWZOOM")
        row.operator("levelsmith.copy_console", text="", icon="COPYDOWN")
        row.operator("levelsmith.clear_console", text="", icon="TRASH")
        filters = layout.column(align=True)
        filters.row(align=True).prop(state, "levels")
        channels = filters.grid_flow(row_major=True, columns=4, align=True)
        for name in shown.channels[:_MOST_CHANNELS]:
            is_on = name not in shown.hidden_channels
            channels.operator("levelsmith.toggle_channel", text=name, depress=is_on, translate=False).channel = name
        if shown.lines:
            layout.template_list(
                "LEVELSMITH_UL_console", "", state, "rows", state, "active", item_dyntip_propname="name", rows=_ROWS
            )
        elif shown.counts:
            paragraph(context, layout, "The filters hide every line.")
        else:
            paragraph(context, layout, "Play, export or start the game, and what happens is listed here.")
        if shown.chosen:
            paragraph(context, layout, shown.chosen.text)
        if log.dropped:
            layout.label(text=f"The newest {MOST_LINES} lines are kept")


classes = (LEVELSMITH_PT_play, LEVELSMITH_PT_play_game, LEVELSMITH_UL_console, LEVELSMITH_PT_console)
