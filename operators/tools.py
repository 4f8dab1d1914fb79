"""The names of Levelsmith's tools, and which one is in hand."""

import bpy

LEVEL_TOOL = "levelsmith.level"
PLACE_TOOL = "levelsmith.place"


def active_tool(context: bpy.types.Context) -> str:
    if context.mode != "OBJECT" or context.workspace is None:
        return ""
    tool = context.workspace.tools.from_space_view3d_mode("OBJECT", create=False)
    return str(tool.idname) if tool else ""


def is_level_tool_active(context: bpy.types.Context) -> bool:
    return active_tool(context).startswith("levelsmith.")
