"""Painting tiles: with the mouse, and from a script."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, StringProperty

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...scene import feedback
from ...scene.feedback import Pixel
from ...scene.tiles.painting import Brush, describe_tile, plan_stroke, session
from ..base import ObjectModeOperator, ViewportOperator
from ..gestures import GestureOperator
from .base import (
    MODES,
    STROKE_MODES,
    TILE_TOOL,
    Moving,
    Selecting,
    Stroke,
    TileGesture,
    active_canvas,
    brush_in_hand,
    cell_under,
    corner_around,
    prepared_canvas,
)

_FRESH = {"SKIP_SAVE"}


class LEVELSMITH_OT_paint_tiles(ObjectModeOperator):
    """Paint one stroke of tiles between two cells"""

    bl_idname = "levelsmith.paint_tiles"
    bl_label = "Paint Tiles"
    bl_options = {"REGISTER", "UNDO"}

    tile: StringProperty(name="Tile", description="The type of tile", default="grass")
    mode: EnumProperty(name="Mode", description="The stroke's shape", items=STROKE_MODES, options=_FRESH)
    start: IntVectorProperty(name="Start", description="The first cell", size=2)
    end: IntVectorProperty(name="End", description="The last cell; the first, if not given", size=2, options=_FRESH)
    turns: IntProperty(name="Turns", description="Quarter turns, anticlockwise", min=0, max=3, options=_FRESH)
    erase: BoolProperty(name="Erase", description="Erase in the stroke's shape", options=_FRESH)
    layer: StringProperty(name="Layer", description="The layer's name; the active one, if empty", options=_FRESH)

    def run(self, context: bpy.types.Context) -> None:
        canvas = prepared_canvas(context, self.layer)
        trail = [Cell(*self.start), Cell(*(self.end if self.properties.is_property_set("end") else self.start))]
        plan = plan_stroke(canvas, Brush(self.mode, self.tile, self.turns, self.erase), trail)
        canvas.apply(plan.changes, context.view_layer)
        if plan.note:
            self.report({"WARNING"}, plan.note)


class LEVELSMITH_OT_tile_stroke(GestureOperator):
    """Do what the Tile tool's highlight shows"""

    bl_idname = "levelsmith.tile_stroke"
    bl_label = "Edit Tiles"
    bl_options = {"UNDO", "INTERNAL"}

    erase: BoolProperty(name="Erase", options=_FRESH)
    pick: BoolProperty(name="Pick", options=_FRESH)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context) and cls.in_viewport(context)

    def start_gesture(self, context: bpy.types.Context, press: Pixel) -> TileGesture | None:
        if session.is_pasting or self._picks(context):
            return None
        brush, canvas = brush_in_hand(context, self.erase), prepared_canvas(context)
        if (cell := cell_under(context, canvas, press)) is None:
            return None
        if refusal := canvas.refusal(context.view_layer):
            raise LevelError(refusal)
        if brush.mode != "SELECT":
            return Stroke(canvas, cell, brush)
        box = session.selected_on(canvas.collection)
        if box and box[0].i <= cell.i <= box[1].i and box[0].j <= cell.j <= box[1].j:
            return Moving(canvas, cell, box)
        return Selecting(canvas, cell)

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        if self._picks(context):
            _pick(context, self.press)
            return False
        if session.is_pasting:
            return _paste(context, (event.mouse_region_x, event.mouse_region_y))
        gesture = self.start_gesture(context, self.press)
        changed = bool(gesture and gesture.finish(context))
        if gesture and gesture.note:
            self.report({"WARNING"}, gesture.note)
        return changed

    def _picks(self, context: bpy.types.Context) -> bool:
        return bool(self.pick or (brush_in_hand(context).mode == "PICK" and not session.is_pasting))


def _pick(context: bpy.types.Context, pixel: Pixel) -> None:
    canvas, options = active_canvas(context), context.window_manager.levelsmith_tiles
    if (cell := cell_under(context, canvas, pixel)) and (tile := canvas.tile_at(cell)).number:
        options.tile_name, options.turns = canvas.layer.palette[tile.number - 1]["name"], tile.turns
        options.take_up_brush()


def _paste(context: bpy.types.Context, pixel: Pixel) -> bool:
    canvas, clip = prepared_canvas(context), session.clipboard
    if clip is None or (cell := cell_under(context, canvas, pixel)) is None:
        return False
    changes = canvas.editor.pasted(clip, corner_around(cell, clip))
    canvas.apply(changes, context.view_layer)
    return bool(changes)


class LEVELSMITH_OT_tile_mode(ViewportOperator):
    """Take up the Tile tool in this mode"""

    bl_idname = "levelsmith.tile_mode"
    bl_label = "Tile Mode"
    bl_options = {"INTERNAL"}

    mode: EnumProperty(name="Mode", items=MODES)

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(f"{label}: {text}" for mode, label, text, _, _ in MODES if mode == properties.mode)

    def run(self, context: bpy.types.Context) -> None:
        context.window_manager.levelsmith_tiles.mode = self.mode
        bpy.ops.wm.tool_set_by_id(name=TILE_TOOL)
        feedback.redraw_viewports()


class LEVELSMITH_OT_choose_tile(ViewportOperator):
    """Paint with this type of tile"""

    bl_idname = "levelsmith.choose_tile"
    bl_label = "Choose Tile"
    bl_options = {"INTERNAL"}

    tile: StringProperty(name="Tile")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return describe_tile(active_canvas(context), properties.tile)

    def run(self, context: bpy.types.Context) -> None:
        options = context.window_manager.levelsmith_tiles
        options.tile_name = self.tile
        options.take_up_brush()
        bpy.ops.wm.tool_set_by_id(name=TILE_TOOL)


classes = (LEVELSMITH_OT_paint_tiles, LEVELSMITH_OT_tile_stroke, LEVELSMITH_OT_tile_mode, LEVELSMITH_OT_choose_tile)
