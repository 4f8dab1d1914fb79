"""Painting tiles: with the mouse, and from a script."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, StringProperty

from ...core.errors import LevelError
from ...core.project.sections.tiles import Tiles
from ...core.tiles.edges import Edge
from ...scene.feedback import Pixel
from ...scene.migration.preparing import prepare
from ...scene.rooms.hand import hand
from ...scene.storage import levels
from ...scene.tiles import layers
from ...scene.tiles.aiming import Brush, ready_brush
from ...scene.tiles.painting import plan_stroke
from ...scene.tiles.palette import describe_tile
from ...scene.tiles.room_mode import room_types
from ..base import OBJECT_MODE, VIEWPORT, ObjectModeOperator, ViewportOperator
from ..gestures import GestureOperator, mouse_pixel
from .base import (
    MODES,
    STROKE_MODES,
    TILE_TOOL,
    Stroke,
    active_canvas,
    aim_at,
    brush_in_hand,
)
from .room_gestures import RoomGesture, paste_at

_FRESH = {"SKIP_SAVE"}
_EDGES = {"LOW_I": (0, 0.5), "HIGH_I": (1, 0.5), "LOW_J": (0.5, 0), "HIGH_J": (0.5, 1)}
"""The middle of each edge of cell 0, 0."""
_EDGE_ITEMS = [
    ("AUTO", "Automatic", "The cells, or for a tile that stands on edges the lower edge along the stroke"),
    *((name, name.replace("_", " ").title(), "The edge on this side of the cells") for name in _EDGES),
]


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
    layer: StringProperty(name="Layer", description="The layer's name; if empty, one that suits", options=_FRESH)
    edge: EnumProperty(name="Edge", description="Which edge of the cells is meant", items=_EDGE_ITEMS, options=_FRESH)
    wall: StringProperty(name="Wall", description="For a room: the type of its walls", options=_FRESH)

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        prepare(scene)
        wall = self.wall or room_types(levels.project_of(scene).section(Tiles), [self.tile])[1]
        brush = Brush(self.mode, self.tile, self.turns, self.erase, wall, on_edges=self.edge != "AUTO")
        canvas, brush = ready_brush(scene, brush, self.layer)
        start, end = self.start, self.given("end", self.start)
        u, v = 0.5, 0.5
        if brush.on_edges and self.mode not in ("RECTANGLE", "FILL"):
            along = "LOW_J" if abs(end[0] - start[0]) >= abs(end[1] - start[1]) else "LOW_I"
            u, v = _EDGES.get(self.edge, _EDGES[along])
        plan = plan_stroke(canvas, brush, [(i + u, j + v) for i, j in (start, end)])
        if plan.apply(context.view_layer) and canvas.collection and not self.layer:
            layers.activate(scene, canvas.collection)
        if plan.note:
            self.report({"WARNING"}, plan.note)


class LEVELSMITH_OT_tile_stroke(GestureOperator):
    """Do what the Tile tool's highlight shows"""

    bl_idname = "levelsmith.tile_stroke"
    bl_label = "Tile Stroke"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, VIEWPORT]

    erase: BoolProperty(name="Erase", options=_FRESH)
    pick: BoolProperty(name="Pick", options=_FRESH)

    def start_gesture(self, context: bpy.types.Context) -> Stroke | RoomGesture | None:
        if hand.held or self._picks(context):
            return None
        prepare(context.scene)
        brush = brush_in_hand(context, self.erase)
        if brush.mode == "SELECT":
            return RoomGesture.at(context, self.press)
        if (aim := aim_at(context, self.press, brush)) is None:
            return None
        if refusal := aim.canvas.refusal(context.view_layer):
            raise LevelError(refusal)
        return Stroke(aim)

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        if self._picks(context):
            _pick(context, self.press)
            return False
        if hand.held:
            if notes := paste_at(context, mouse_pixel(event)):
                self.report({"WARNING"}, ". ".join(notes))
            return notes is not None
        gesture = self.start_gesture(context)
        return gesture is not None and self.finish_gesture(context, gesture)

    def _picks(self, context: bpy.types.Context) -> bool:
        return bool(self.pick or (brush_in_hand(context).mode == "PICK" and not hand.held))


def _pick(context: bpy.types.Context, pixel: Pixel) -> None:
    options, aim = context.window_manager.levelsmith_tiles, aim_at(context, pixel, Brush("PICK", ""))
    if aim and (tile := aim.canvas.tile_at(aim.spot)).number:
        options.tile_name = aim.canvas.layer.palette[tile.number - 1]["name"]
        options.turns = tile.turns // 2 if isinstance(aim.spot, Edge) else tile.turns
        options.take_up_brush()


class LEVELSMITH_OT_tile_mode(ViewportOperator):
    """Switch to the Tile tool, in this mode"""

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
