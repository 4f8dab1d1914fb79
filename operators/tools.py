"""The names of Levelsmith's tools, and which one is in hand."""

import bpy

from ..scene.viewport import moving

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
