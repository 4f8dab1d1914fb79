"""The Blockout tool and its options."""

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ...core.gestures.blockout import BLOCK, RAMP
from ...operators.base import EnumItem, ViewportOperator, icon_of, kept_alive
from ...operators.tools import BLOCKOUT_TOOL, LEVEL_TOOL
from ...scene import levels
from ...scene.solid import blockout, solids
from ..properties import kept_by_name
from .base import PLAY_KEYS, ObjectModeTool, key, tool_icon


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
        name="Snap",
        description="What the footprint snaps to",
        items=(
            ("CELL", "Cell", "Cover whole cells", "SNAP_FACE_CENTER", 0),
            ("STEP", "Step", "Put the corners on multiples of the move step, for thin walls", "SNAP_INCREMENT", 1),
        ),
    )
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


class BlockoutTool(ObjectModeTool):
    bl_idname = BLOCKOUT_TOOL
    bl_label = "Blockout"
    bl_description = "Draw blocks, ramps, triggers and colliders: drag the footprint, move for the height, and click"
    bl_icon = tool_icon("blockout")
    bl_keymap = (
        key("levelsmith.draw_box", "LEFTMOUSE"),
        key("levelsmith.draw_box", "ctrl LEFTMOUSE"),
        key("wm.tool_set_by_id", "ESC", name=LEVEL_TOOL),
        *PLAY_KEYS,
    )

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: bpy.types.UILayout, _tool: bpy.types.WorkSpaceTool) -> None:
        options = context.window_manager.levelsmith_blockout
        layout.prop(options, "what")
        layout.row().prop(options, "snap", expand=True)
        if options.what in (BLOCK, solids.COLLIDER):
            layout.prop(options, "walkable")


classes = (BlockoutOptions, LEVELSMITH_OT_choose_blockout)


def register() -> None:
    bpy.types.WindowManager.levelsmith_blockout = PointerProperty(type=BlockoutOptions)


def unregister() -> None:
    del bpy.types.WindowManager.levelsmith_blockout
