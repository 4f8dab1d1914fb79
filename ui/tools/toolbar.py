"""Puts the tools in the toolbar, and redraws the sidebar, whose buttons show which one is in hand."""

import bpy

from ...scene import feedback
from .blockout import BlockoutTool
from .entities import LevelTool, PlaceTool
from .tiles import TileTool

_TOOLS = (LevelTool, PlaceTool, TileTool, BlockoutTool)
_OWNER = object()


def redraw_on_tool_change() -> None:
    """Loading a file drops all subscriptions to the message bus, so this is called again then."""
    bpy.msgbus.clear_by_owner(_OWNER)
    bpy.msgbus.subscribe_rna(
        key=(bpy.types.WorkSpace, "tools"), owner=_OWNER, args=(), notify=feedback.redraw_viewports
    )


def register() -> None:
    for tool in _TOOLS:
        bpy.utils.register_tool(tool, separator=tool is _TOOLS[0])
    redraw_on_tool_change()


def unregister() -> None:
    bpy.msgbus.clear_by_owner(_OWNER)
    for tool in reversed(_TOOLS):
        bpy.utils.unregister_tool(tool)
