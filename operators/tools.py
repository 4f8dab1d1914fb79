"""The names of Levelsmith's tools, which one is in hand, and going back to the Level tool."""

import bpy

from ..scene.viewport import moving
from .base import ViewportOperator

LEVEL_TOOL = "levelsmith.level"
PLACE_TOOL = "levelsmith.place"
BLOCKOUT_TOOL = "levelsmith.blockout"


def active_tool(context: bpy.types.Context) -> str:
    if context.mode != "OBJECT" or context.workspace is None:
        return ""
    tool = context.workspace.tools.from_space_view3d_mode("OBJECT", create=False)
    return str(tool.idname) if tool else ""


def is_level_tool_active(context: bpy.types.Context) -> bool:
    return active_tool(context).startswith("levelsmith.")


def transform_mode(context: bpy.types.Context) -> str | None:
    """Return whose handles are showing: "MOVE", "ROTATE", "SCALE" or None. The picked point can only be moved."""
    tool = active_tool(context)
    if tool not in (LEVEL_TOOL, PLACE_TOOL) or moving.pivot(context) is None:
        return None
    if tool == PLACE_TOOL or moving.lead_object(context) is None:
        return "MOVE"
    return str(context.window_manager.levelsmith.transform_mode)


class LEVELSMITH_OT_choose_level_tool(ViewportOperator):
    """Take up the Level tool: click an entity to select it, and drag it or its arrows to move it"""

    bl_idname = "levelsmith.choose_level_tool"
    bl_label = "Select and Move"
    bl_options = {"INTERNAL"}

    def run(self, _context: bpy.types.Context) -> None:
        bpy.ops.wm.tool_set_by_id(name=LEVEL_TOOL)


classes = (LEVELSMITH_OT_choose_level_tool,)
