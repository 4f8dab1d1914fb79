"""The tools of the toolbar, with their keys and options."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ..core.gestures.blockout import BLOCK, RAMP
from ..core.model.colliders import COLLIDER
from ..operators.base import EnumItem, ViewportOperator, icon_of, kept_alive
from ..operators.context import BLOCKOUT_TOOL, LEVEL_TOOL, PLACE_TOOL, active_tool
from ..operators.shapes import SHAPE_ITEMS
from ..operators.tiles.base import TILE_TOOL, brush_in_hand
from ..scene import feedback
from ..scene.solid import blockout
from ..scene.storage import levels
from ..scene.tiles.aiming import ready_brush
from ..scene.viewport import snapping
from .brush import draw_brush
from .sidebar import field_group, kept_by_name

Key = tuple[str, dict[str, object], object]

IS_MAC = sys.platform == "darwin"
_MODES = {"W": "MOVE", "E": "ROTATE", "R": "SCALE"}
_NUDGES = {
    "RIGHT_ARROW": "RIGHT",
    "LEFT_ARROW": "LEFT",
    "UP_ARROW": "AWAY",
    "DOWN_ARROW": "NEARER",
    "PAGE_UP": "UP",
    "PAGE_DOWN": "DOWN",
}
_BRUSH_MODES = {"B": "SINGLE", "S": "SCATTER", "L": "LINE", "C": "CURVE"}
_WHEEL = {"WHEELUPMOUSE": 1, "WHEELDOWNMOUSE": -1}


_MODE_KEYS = {
    "B": "BRUSH",
    "L": "LINE",
    "U": "RECTANGLE",
    "O": "ROOM",
    "F": "FILL",
    "P": "PATH",
    "E": "ERASE",
    "I": "PICK",
    "S": "SELECT",
}
_OWNER = object()


class ObjectModeTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_keymap: tuple[Key, ...]

    def __init_subclass__(cls) -> None:
        if IS_MAC:
            cls.bl_keymap = tuple(with_cmd(cls.bl_keymap))


def with_cmd(keys: Iterable[Key]) -> Iterator[Key]:
    """Give each key with Ctrl a twin with Cmd, as Blender does for its own on macOS."""
    for idname, event, properties in keys:
        yield idname, event, properties
        if event.get("ctrl"):
            yield idname, event | {"ctrl": False, "oskey": True}, properties


def _tool_icon(name: str) -> str:
    """Return a tool's `bl_icon`. Blender joins it to its own folder, which an absolute path overrides."""
    return str(Path(__file__).parent / "icons" / name)


def key(idname: str, chord: str, repeat: bool = False, **properties: object) -> Key:
    """Return a keymap entry for a chord such as "ctrl D"."""
    *modifiers, name = chord.split()
    event: dict[str, object] = {"type": name, "value": "PRESS", "repeat": repeat, **dict.fromkeys(modifiers, True)}
    return (idname, event, {"properties": list(properties.items())} if properties else None)


_PLAY_KEYS = (
    key("levelsmith.play", "F5"),
    key("levelsmith.play", "shift F5", from_here=True),
    key("levelsmith.play_in_game", "F6"),
    key("levelsmith.play_in_game", "shift F6", from_here=True),
)


_STOREY_KEYS = tuple(
    key("levelsmith.go_to_storey", f"{modifier} {name}", by=way)
    for name, way in (("PAGE_UP", 1), ("PAGE_DOWN", -1))
    for modifier in ("", "shift")
)
_SHARED_KEYS = (key("levelsmith.quick_place", "P"), *_PLAY_KEYS)


class LevelTool(ObjectModeTool):
    bl_idname = LEVEL_TOOL
    bl_label = "Level"
    bl_description = (
        "Select, move (W), rotate (E) and scale (R) entities on the game's grid. Click the level to pick a point"
    )
    bl_icon = _tool_icon("level")
    bl_keymap = (
        key("levelsmith.pick", "LEFTMOUSE"),
        key("levelsmith.pick", "ctrl LEFTMOUSE"),
        key("levelsmith.pick", "shift LEFTMOUSE", extend=True),
        key("levelsmith.entity_menu", "RIGHTMOUSE"),
        key("levelsmith.entity_menu", "shift RIGHTMOUSE", extend=True),
        *(
            key("wm.context_set_enum", name, data_path="window_manager.levelsmith.transform_mode", value=mode)
            for name, mode in _MODES.items()
        ),
        key("levelsmith.frame", "F"),
        key("object.duplicate", "ctrl D"),
        *_STOREY_KEYS,  # Of two entries for one key, Blender tries the later one first.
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
        layout.row(align=True).prop(options, "transform_space", expand=True, icon_only=is_header)
        steps = field_group(context, layout, header_units=15.5)
        icon = "SNAP_ON" if options.snap_always else "SNAP_OFF"
        steps.prop(options, "snap_always", icon=icon, icon_only=is_header)
        steps.prop(options, "snap_move")
        steps.prop(options, "snap_rotate")
        steps.prop(options, "snap_scale")
        if snapping.is_changed(context.scene):
            steps.operator("levelsmith.reset_steps", text="" if is_header else "Reset Steps", icon="LOOP_BACK")
        sliding = layout.row(align=True)
        sliding.prop(options, "slide_on_surfaces", toggle=True)
        sliding.prop(options, "slide_on_ground", toggle=True)
        layout.menu("LEVELSMITH_MT_arrange")
        if not is_header:
            layout.prop(options, "move_routes")


class PlaceTool(ObjectModeTool):
    bl_idname = PLACE_TOOL
    bl_label = "Place"
    bl_description = (
        "Click to place what the preview shows, or drag to scatter or line up copies. "
        "R or the wheel turns it, and Shift+click is an eyedropper. Esc goes back to the Level tool"
    )
    bl_icon = _tool_icon("place")
    bl_keymap = (
        key("levelsmith.brush_stroke", "LEFTMOUSE"),
        key("levelsmith.brush_stroke", "ctrl LEFTMOUSE", erase=True),
        key("levelsmith.place_at_mouse", "LEFTMOUSE"),
        key("levelsmith.sample_brush", "shift LEFTMOUSE"),
        key("levelsmith.sample_brush", "ctrl shift LEFTMOUSE", extend=True),
        key("levelsmith.sample_brush", "I"),
        key("levelsmith.sample_brush", "shift I", extend=True),
        key("levelsmith.turn_brush", "R", repeat=True),
        key("levelsmith.turn_brush", "shift R", repeat=True, steps=-1),
        *(key("levelsmith.turn_brush", name, steps=way) for name, way in _WHEEL.items()),
        *(key("view3d.zoom", f"ctrl {name}", delta=way) for name, way in _WHEEL.items()),
        *(
            key("wm.context_set_enum", name, data_path="window_manager.levelsmith_brush.mode", value=mode)
            for name, mode in _BRUSH_MODES.items()
        ),
        *(
            key("wm.context_scale_float", name, True, data_path="window_manager.levelsmith_brush.radius", value=factor)
            for name, factor in (("LEFT_BRACKET", 0.8), ("RIGHT_BRACKET", 1.25))
        ),
        key("wm.tool_set_by_id", "ESC", name=LEVEL_TOOL),
        *_STOREY_KEYS,
        *_SHARED_KEYS,
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        draw_brush(context, layout)


def drawable_items(_owner: object, _context: bpy.types.Context | None) -> list[EnumItem]:
    kinds = blockout.drawable_kinds(levels.project_of(bpy.context.scene))
    items = [
        (BLOCK, "Block", "A box that is both visible and solid", "MESH_CUBE"),
        (RAMP, "Ramp", "A visible slope that can be walked up. It rises the way you drag", "IPO_LINEAR"),
        *((kind.name, kind.label, kind.help, icon_of(kind)) for kind in kinds),
    ]
    return kept_alive("drawable", ((*item, number) for number, item in enumerate(items)))


class BlockoutOptions(bpy.types.PropertyGroup):
    what_name: StringProperty(default=BLOCK)
    what: EnumProperty(name="Draw", description="What to draw", **kept_by_name(drawable_items, "what_name"))
    snap: EnumProperty(
        name="Snap To",
        description="What the footprint snaps to",
        items=(
            ("CELL", "Cell", "Cover whole cells", "SNAP_FACE_CENTER", 0),
            ("STEP", "Step", "Put the corners on multiples of the move step, for thin walls", "SNAP_INCREMENT", 1),
        ),
    )
    shape: EnumProperty(name="Shape", description="The shape of the entities that are drawn", items=SHAPE_ITEMS)
    walkable: BoolProperty(name="Walkable", description="A surface to stand on, not a wall")


class LEVELSMITH_OT_choose_blockout(ViewportOperator):
    """Draw a block, a ramp or a box-shaped entity: drag its footprint, then move for its height"""

    bl_idname = "levelsmith.choose_blockout"
    bl_label = "Draw with the Mouse"
    bl_options = {"INTERNAL"}

    what: EnumProperty(name="Draw", items=drawable_items)

    def run(self, context: bpy.types.Context) -> None:
        context.window_manager.levelsmith_blockout.what = self.what
        bpy.ops.wm.tool_set_by_id(name=BLOCKOUT_TOOL)


def draw_shape_choice(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    options = context.window_manager.levelsmith_blockout
    if levels.project_of(context.scene).kind(options.what).shape_fields:
        layout.row(align=True).prop(options, "shape", expand=True, icon_only=True)


class BlockoutTool(ObjectModeTool):
    bl_idname = BLOCKOUT_TOOL
    bl_label = "Blockout"
    bl_description = "Draw blocks, ramps, triggers and colliders: drag the footprint, move for the height, and click"
    bl_icon = _tool_icon("blockout")
    bl_keymap = (
        key("levelsmith.draw_box", "LEFTMOUSE"),
        key("levelsmith.draw_box", "ctrl LEFTMOUSE"),
        key("wm.tool_set_by_id", "ESC", name=LEVEL_TOOL),
        *_STOREY_KEYS,
        *_PLAY_KEYS,
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        options = context.window_manager.levelsmith_blockout
        layout.prop(options, "what")
        draw_shape_choice(context, layout)
        layout.row().prop(options, "snap", expand=True)
        if options.what in (BLOCK, COLLIDER):
            layout.prop(options, "walkable")


class TileTool(ObjectModeTool):
    bl_idname = TILE_TOOL
    bl_label = "Tile"
    bl_description = "Paint tiles. Ctrl erases, Shift picks, R turns. Esc goes back to the Level tool"
    bl_icon = _tool_icon("tile")
    bl_keymap = (
        key("levelsmith.tile_stroke", "LEFTMOUSE"),
        key("levelsmith.tile_stroke", "ctrl LEFTMOUSE", erase=True),
        key("levelsmith.tile_stroke", "shift LEFTMOUSE", pick=True),
        *(key("levelsmith.tile_mode", letter, mode=mode) for letter, mode in _MODE_KEYS.items()),
        key("levelsmith.tile_mode", "shift R", mode="TURN"),
        key("levelsmith.turn_tiles", "R"),
        key("levelsmith.mirror_room", "M"),
        key("levelsmith.mirror_room", "shift M", axis="Y"),
        *_STOREY_KEYS,
        *_PLAY_KEYS,
        key("levelsmith.copy_tiles", "ctrl C"),
        key("levelsmith.delete_tiles", "ctrl X", cut=True),
        key("levelsmith.paste_tiles", "ctrl V"),
        *(key("levelsmith.delete_tiles", chord) for chord in ("X", "DEL")),
        key("levelsmith.leave_tiles", "ESC"),
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        options = context.window_manager.levelsmith_tiles
        layout.row(align=True).prop(options, "mode", expand=True, icon_only=True)
        for choice in options.choices():
            layout.prop(options, choice, text="")
        if options.mode != "ROOM":
            layout.operator("levelsmith.turn_tiles", text=f"{options.turns * 90}°", icon="FILE_REFRESH")
        canvas, _ = ready_brush(context.scene, brush_in_hand(context))
        layout.popover("LEVELSMITH_PT_tile_layers", text=canvas.layer.name, translate=False)


TOOLS = (LevelTool, PlaceTool, TileTool, BlockoutTool)


def draw_tool_options(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    """The header has those that fit a window 1,400 pixels wide."""
    if tool := next((tool for tool in TOOLS if tool.bl_idname == active_tool(context)), None):
        tool.draw_settings(context, layout, context.workspace.tools.from_space_view3d_mode("OBJECT"))
    else:
        layout.operator("levelsmith.choose_level_tool", icon="RESTRICT_SELECT_OFF")


def redraw_on_tool_change() -> None:
    """Loading a file drops all subscriptions to the message bus, so this is called again then."""
    bpy.msgbus.clear_by_owner(_OWNER)
    for redraw in (feedback.redraw_viewports, feedback.redraw_status_bars):
        bpy.msgbus.subscribe_rna(key=(bpy.types.WorkSpace, "tools"), owner=_OWNER, args=(), notify=redraw)


classes = (BlockoutOptions, LEVELSMITH_OT_choose_blockout)
PROPERTIES = {"WindowManager.levelsmith_blockout": PointerProperty(type=BlockoutOptions)}


def register() -> None:
    for tool in TOOLS:
        bpy.utils.register_tool(tool, separator=tool is TOOLS[0])
    redraw_on_tool_change()


def unregister() -> None:
    bpy.msgbus.clear_by_owner(_OWNER)
    for tool in reversed(TOOLS):
        bpy.utils.unregister_tool(tool)
