"""The Game panel: build and start the real game, and see how that went."""

import bpy

from ..core.launching.launch import Status
from ..core.project.sections.commands import Commands
from ..operators.play_in_game import session
from ..scene.storage import levels
from .sidebar import SidebarPanel, paragraph

_ICONS = {Status.IDLE: "NONE", Status.BUILDING: "SORTTIME", Status.SUCCESS: "CHECKMARK", Status.FAILED: "CANCEL"}
_LONGEST_QUOTE = 160


class LEVELSMITH_PT_play_game(SidebarPanel):
    bl_label = "Game"
    bl_parent_id = "LEVELSMITH_PT_play"
    bl_order = 10

    def draw_header_preset(self, _context: bpy.types.Context) -> None:
        status = session.launch.status if session.launch else Status.IDLE
        row = self.layout.row()
        row.alert, row.active = status is Status.FAILED, status is not Status.IDLE
        row.label(text=status.value, icon=_ICONS[status])
        row.separator()

    def draw(self, context: bpy.types.Context) -> None:
        layout, launch = self.layout, session.launch
        row = layout.row(align=True)
        row.operator("levelsmith.play_in_game", text="Restart" if session.is_under_way else "Run", icon="PLAY")
        row.operator("levelsmith.play_in_game", text="From Here").from_here = True
        row.operator("levelsmith.stop_game", text="", icon="SNAP_FACE")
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


classes = (LEVELSMITH_PT_play_game,)
