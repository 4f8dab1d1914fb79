"""The Level and Place tools."""

import bpy

from ...operators.tools import LEVEL_TOOL, PLACE_TOOL
from ...scene.viewport import snapping
from .base import PLAY_KEYS, ObjectModeTool, key, tool_icon

_SHARED_KEYS = (key("levelsmith.quick_place", "P"), *PLAY_KEYS)
_MODES = {"W": "MOVE", "E": "ROTATE", "R": "SCALE"}
_NUDGES = {
    "RIGHT_ARROW": "RIGHT",
    "LEFT_ARROW": "LEFT",
    "UP_ARROW": "AWAY",
    "DOWN_ARROW": "NEARER",
    "PAGE_UP": "UP",
    "PAGE_DOWN": "DOWN",
}
_WHEEL = {"WHEELUPMOUSE": 1, "WHEELDOWNMOUSE": -1}


class LevelTool(ObjectModeTool):
    bl_idname = LEVEL_TOOL
    bl_label = "Level"
    bl_description = (
        "Select, move (W), rotate (E) and scale (R) entities on the game's grid. Click the level to pick a point"
    )
    bl_icon = tool_icon("level")
    bl_keymap = (
        key("levelsmith.pick", "LEFTMOUSE"),
        key("levelsmith.pick", "ctrl LEFTMOUSE"),
        key("levelsmith.pick", "shift LEFTMOUSE", extend=True),
        key("levelsmith.entity_menu", "RIGHTMOUSE"),
        *(
            key("wm.context_set_enum", name, data_path="window_manager.levelsmith.transform_mode", value=mode)
            for name, mode in _MODES.items()
        ),
        key("levelsmith.frame", "F"),
        key("object.duplicate", "ctrl D"),
        *(key("levelsmith.nudge", name, repeat=True, direction=way) for name, way in _NUDGES.items()),
        key("levelsmith.quarter_turn", "shift LEFT_ARROW"),
        key("levelsmith.quarter_turn", "shift RIGHT_ARROW", clockwise=True),
        key("levelsmith.drop_to_ground", "END"),
        key("levelsmith.snap_to_grid", "ctrl END"),
        *(key("levelsmith.step_field", f"ctrl {name}", notches=way) for name, way in _WHEEL.items()),
        *(key("levelsmith.step_field", name, notches=way, is_bare=True) for name, way in _WHEEL.items()),
        *_SHARED_KEYS,
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        options, is_header = context.window_manager.levelsmith, context.region.type == "TOOL_HEADER"
        layout.use_property_split = False
        layout.row(align=True).prop(options, "transform_mode", expand=True, icon_only=is_header)
        layout.row(align=True).prop(options, "transform_space", expand=True)
        steps = layout.row(align=True) if is_header else layout.column(align=True)
        icon = "SNAP_ON" if options.snap_always else "SNAP_OFF"
        steps.prop(options, "snap_always", icon=icon, icon_only=is_header)
        steps.prop(options, "snap_move")
        steps.prop(options, "snap_rotate")
        steps.prop(options, "snap_scale")
        if snapping.is_changed(context.scene):
            steps.operator("levelsmith.reset_steps", text="" if is_header else "Reset Steps", icon="LOOP_BACK")
        layout.prop(options, "slide_on_ground")


class PlaceTool(ObjectModeTool):
    bl_idname = PLACE_TOOL
    bl_label = "Place"
    bl_description = "Click to add the entity that the ghost shows. Esc goes back to the Level tool"
    bl_icon = tool_icon("place")
    bl_keymap = (
        key("levelsmith.place_at_mouse", "LEFTMOUSE"),
        key("wm.tool_set_by_id", "ESC", name=LEVEL_TOOL),
        *_SHARED_KEYS,
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        options = context.window_manager.levelsmith
        layout.prop(options, "place_kind")
        layout.row().prop(options, "place_snap", expand=True)
