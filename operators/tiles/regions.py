"""The Tile tool's keys: copy, cut, paste, delete and turn."""

import bpy
from bpy.props import BoolProperty

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.tiles.strokes import rectangle
from ...scene import feedback
from ...scene.tiles import layers
from ...scene.tiles.painting import Box, session
from ..base import LevelOperator, ViewportOperator
from ..context import LEVEL_TOOL
from .base import TILE_TOOL, active_canvas, move_region, prepared_canvas


def _selected_box(context: bpy.types.Context) -> Box:
    """Not a poll: a key whose poll fails would go on to Blender, which would delete or copy the selected objects."""
    if box := session.selected_on(layers.active_layer(context.scene)):
        return box
    raise LevelError("No tiles are selected. Drag over some in the Select mode (S)")


def _copy(context: bpy.types.Context) -> None:
    clip = active_canvas(context).editor.copied(*_selected_box(context))
    if not clip.cells:
        raise LevelError("The selected region of this layer has no tiles")
    session.clipboard = clip


class LEVELSMITH_OT_copy_tiles(LevelOperator):
    """Copy the selected tiles, to paste them on any layer of any level"""

    bl_idname = "levelsmith.copy_tiles"
    bl_label = "Copy Tiles"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        _copy(context)
        self.report({"INFO"}, "Copied the selected tiles")


class LEVELSMITH_OT_delete_tiles(LevelOperator):
    """Erase the selected tiles"""

    bl_idname = "levelsmith.delete_tiles"
    bl_label = "Delete Tiles"
    bl_options = {"UNDO", "INTERNAL"}

    cut: BoolProperty(name="Cut", description="Copy them first", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        canvas = prepared_canvas(context)
        if self.cut:
            _copy(context)
        canvas.apply(canvas.editor.painted(rectangle(*_selected_box(context)), None), context.view_layer)


class LEVELSMITH_OT_paste_tiles(ViewportOperator):
    """Hang the copied tiles on the mouse. Each click pastes them, R turns them and Esc puts them away"""

    bl_idname = "levelsmith.paste_tiles"
    bl_label = "Paste Tiles"
    bl_options = {"INTERNAL"}

    def run(self, _context: bpy.types.Context) -> None:
        if session.clipboard is None:
            raise LevelError("No tiles have been copied. Select some (S) and press Ctrl+C")
        session.is_pasting, session.selection = True, None
        bpy.ops.wm.tool_set_by_id(name=TILE_TOOL)
        feedback.redraw_viewports()


class LEVELSMITH_OT_turn_tiles(LevelOperator):
    """Give a quarter turn to what is being pasted, else to the selected tiles, else to the brush (R)"""

    bl_idname = "levelsmith.turn_tiles"
    bl_label = "Quarter Turn"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        feedback.redraw_viewports()
        if session.is_pasting and session.clipboard:
            session.clipboard = session.clipboard.turned()
        elif session.selected_on(layers.active_layer(context.scene)):
            return super().execute(context)
        else:
            options = context.window_manager.levelsmith_tiles
            options.turns = (options.turns + 1) % 4
        return {"CANCELLED"}  # The level has not changed, so there is nothing to undo.

    def run(self, context: bpy.types.Context) -> None:
        low, high = box = _selected_box(context)
        # Rounding towards zero brings the region back to its place after two turns.
        shift = int(((high.i - low.i) - (high.j - low.j)) / 2)
        move_region(context, prepared_canvas(context), box, Cell(low.i + shift, low.j - shift), turn=True)


class LEVELSMITH_OT_leave_tiles(LevelOperator):
    """Stop pasting, else let go of the selected tiles, else go back to the Level tool"""

    bl_idname = "levelsmith.leave_tiles"
    bl_label = "Put Away"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        if not (session.is_pasting or session.selected_on(layers.active_layer(context.scene))):
            bpy.ops.wm.tool_set_by_id(name=LEVEL_TOOL)
        session.is_pasting, session.selection = False, None
        feedback.redraw_viewports()


classes = (
    LEVELSMITH_OT_copy_tiles,
    LEVELSMITH_OT_delete_tiles,
    LEVELSMITH_OT_paste_tiles,
    LEVELSMITH_OT_turn_tiles,
    LEVELSMITH_OT_leave_tiles,
)
