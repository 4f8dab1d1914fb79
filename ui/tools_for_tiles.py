"""The Tile tool. Modules register in the order of their names, so this follows the tools that it stands beside."""

from typing import Any

import bpy

from ..operators.tiles.base import TILE_TOOL, active_canvas
from ..operators.tools import PLACE_TOOL
from .tool_icons import tool_icon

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


def _key(operator: str, key: str, modifier: str = "", **properties: object) -> tuple[str, Any, Any]:
    event = {"type": key, "value": "PRESS"} | ({modifier: True} if modifier else {})
    return f"levelsmith.{operator}", event, {"properties": list(properties.items())}


class TileTool(bpy.types.WorkSpaceTool):
    bl_idname = TILE_TOOL
    bl_label = "Tile"
    bl_description = "Paint tiles and paths. Ctrl erases, Shift picks, R turns. Esc goes back to the Level tool"
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_icon = tool_icon("tile")
    bl_keymap = (
        _key("tile_stroke", "LEFTMOUSE"),
        _key("tile_stroke", "LEFTMOUSE", "ctrl", erase=True),
        _key("tile_stroke", "LEFTMOUSE", "shift", pick=True),
        *(_key("tile_mode", key, mode=mode) for key, mode in _MODE_KEYS.items()),
        _key("tile_mode", "R", "shift", mode="TURN"),
        _key("turn_tiles", "R"),
        *(_key("copy_tiles", "C", command) for command in ("ctrl", "oskey")),
        *(_key("delete_tiles", "X", command, cut=True) for command in ("ctrl", "oskey")),
        *(_key("paste_tiles", "V", command) for command in ("ctrl", "oskey")),
        *(_key("delete_tiles", key) for key in ("X", "DEL")),
        _key("leave_tiles", "ESC"),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        options = context.window_manager.levelsmith_tiles
        layout.row(align=True).prop(options, "mode", expand=True, icon_only=True)
        layout.prop(options, "tile", text="")
        layout.operator("levelsmith.turn_tiles", text=f"{options.turns * 90}°", icon="LOOP_BACK")
        layout.popover("LEVELSMITH_PT_tile_layers", text=active_canvas(context).layer.name, translate=False)


def register() -> None:
    bpy.utils.register_tool(TileTool, after={PLACE_TOOL})


def unregister() -> None:
    bpy.utils.unregister_tool(TileTool)
