"""The Tile tool."""

import bpy

from ...operators.tiles.base import TILE_TOOL, active_canvas
from .base import PLAY_KEYS, ObjectModeTool, key, tool_icon

_MODE_KEYS = {
    "B": "BRUSH",
    "L": "LINE",
    "U": "RECTANGLE",
    "F": "FILL",
    "P": "PATH",
    "E": "ERASE",
    "I": "PICK",
    "S": "SELECT",
}


class TileTool(ObjectModeTool):
    bl_idname = TILE_TOOL
    bl_label = "Tile"
    bl_description = "Paint tiles and paths. Ctrl erases, Shift picks, R turns. Esc goes back to the Level tool"
    bl_icon = tool_icon("tile")
    bl_keymap = (
        key("levelsmith.tile_stroke", "LEFTMOUSE"),
        key("levelsmith.tile_stroke", "ctrl LEFTMOUSE", erase=True),
        key("levelsmith.tile_stroke", "shift LEFTMOUSE", pick=True),
        *(key("levelsmith.tile_mode", letter, mode=mode) for letter, mode in _MODE_KEYS.items()),
        key("levelsmith.tile_mode", "shift R", mode="TURN"),
        key("levelsmith.turn_tiles", "R"),
        *PLAY_KEYS,
        *(key("levelsmith.copy_tiles", chord) for chord in ("ctrl C", "oskey C")),
        *(key("levelsmith.delete_tiles", chord, cut=True) for chord in ("ctrl X", "oskey X")),
        *(key("levelsmith.paste_tiles", chord) for chord in ("ctrl V", "oskey V")),
        *(key("levelsmith.delete_tiles", chord) for chord in ("X", "DEL")),
        key("levelsmith.leave_tiles", "ESC"),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        options = context.window_manager.levelsmith_tiles
        layout.row(align=True).prop(options, "mode", expand=True, icon_only=True)
        layout.prop(options, "tile", text="")
        layout.operator("levelsmith.turn_tiles", text=f"{options.turns * 90}°", icon="LOOP_BACK")
        layout.popover("LEVELSMITH_PT_tile_layers", text=active_canvas(context).layer.name, translate=False)
