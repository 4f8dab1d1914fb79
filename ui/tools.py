"""The Level and Place tools. Their keys work only while one of them is in hand."""

import bpy

from ..core.numbers import show
from ..operators.tools import LEVEL_TOOL, PLACE_TOOL
from ..scene import levels

_SHARED_KEYS = (("levelsmith.quick_place", {"type": "P", "value": "PRESS"}, None),)


class LevelTool(bpy.types.WorkSpaceTool):
    bl_idname = LEVEL_TOOL
    bl_label = "Level"
    bl_description = "Select entities and move them on the game's grid. Click the level to pick a point"
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_icon = "ops.transform.translate"
    bl_keymap = (
        ("levelsmith.pick", {"type": "LEFTMOUSE", "value": "PRESS"}, None),
        ("levelsmith.pick", {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": True}, None),
        ("levelsmith.pick", {"type": "LEFTMOUSE", "value": "PRESS", "shift": True}, {"properties": [("extend", True)]}),
        *_SHARED_KEYS,
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        snap = levels.project_of(context.scene).snap
        layout.label(text=f"Snaps to {show(snap.move)} {'unless' if snap.always else 'while'} Ctrl is held")


class PlaceTool(bpy.types.WorkSpaceTool):
    bl_idname = PLACE_TOOL
    bl_label = "Place"
    bl_description = "Click to add the entity that the ghost shows. Esc goes back to the Level tool"
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_icon = "ops.mesh.primitive_cube_add_gizmo"
    bl_keymap = (
        ("levelsmith.place_at_mouse", {"type": "LEFTMOUSE", "value": "PRESS"}, None),
        ("wm.tool_set_by_id", {"type": "ESC", "value": "PRESS"}, {"properties": [("name", LEVEL_TOOL)]}),
        *_SHARED_KEYS,
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        options = context.window_manager.levelsmith
        layout.prop(options, "place_kind")
        layout.row().prop(options, "place_snap", expand=True)


def register() -> None:
    bpy.utils.register_tool(LevelTool, separator=True)
    bpy.utils.register_tool(PlaceTool, after={LEVEL_TOOL})


def unregister() -> None:
    bpy.utils.unregister_tool(PlaceTool)
    bpy.utils.unregister_tool(LevelTool)
