"""The console's buttons."""

import bpy
from bpy.props import StringProperty

from ..core.console import log
from ..scene import console
from .base import LevelOperator


class LEVELSMITH_OT_copy_console(LevelOperator):
    """Copy the lines that the filters let through, oldest first"""

    bl_idname = "levelsmith.copy_console"
    bl_label = "Copy Console"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.requires(console.refresh(context.window_manager.levelsmith_console).lines, "No line is shown")

    def run(self, context: bpy.types.Context) -> None:
        context.window_manager.clipboard = "".join(f"{line.spelled()}\n" for line in reversed(console.shown.lines))


class LEVELSMITH_OT_clear_console(LevelOperator):
    """Remove all lines, also those that are filtered out"""

    bl_idname = "levelsmith.clear_console"
    bl_label = "Clear Console"

    def run(self, _context: bpy.types.Context) -> None:
        log.clear()


class LEVELSMITH_OT_toggle_channel(LevelOperator):
    """Show or hide the lines of this channel"""

    bl_idname = "levelsmith.toggle_channel"
    bl_label = "Toggle Console Channel"
    bl_options = {"INTERNAL"}

    channel: StringProperty(name="Channel")

    def run(self, _context: bpy.types.Context) -> None:
        console.shown.hidden_channels ^= {self.channel}


classes = (LEVELSMITH_OT_copy_console, LEVELSMITH_OT_clear_console, LEVELSMITH_OT_toggle_channel)
