"""What the tile operators share, and their drags."""

import bpy

from ...core.project.sections.tiles import Tiles
from ...core.tiles.walls import cell_at
from ...scene.feedback import Pixel
from ...scene.storage import levels
from ...scene.tiles import layers
from ...scene.tiles.aiming import Aim, Brush, aim_along
from ...scene.tiles.canvas import Canvas, point_along
from ...scene.tiles.painting import plan_stroke
from ...scene.tiles.previews import preview_stroke, session
from ...scene.tiles.room_mode import room_types
from ...scene.viewport import picking
from ..gestures import Gesture, event_ray, mouse_pixel

TILE_TOOL = "levelsmith.tile"

STROKE_MODES = (
    ("BRUSH", "Pencil", "Paint the cells that the mouse passes (B)", "GREASEPENCIL", 0),
    ("LINE", "Line", "Drag a straight line (L)", "IPO_LINEAR", 1),
    ("RECTANGLE", "Box", "Drag a rectangle. Paths and walls are laid round its edge (U)", "MESH_PLANE", 2),
    ("FILL", "Fill", "Replace a patch of like tiles, or of empty cells (F)", "SNAP_FACE", 3),
    ("PATH", "Connect", "Drag between two cells to paint the shortest way round obstacles (P)", "TRACKING", 4),
    ("ERASE", "Erase", "Erase the cells that the mouse passes (E). Ctrl erases in any mode", "TRASH", 5),
    ("TURN", "Turn", "Give the tiles that the mouse passes a quarter turn (Shift R)", "FILE_REFRESH", 6),
    ("ROOM", "Room", "Drag a room of the floor and the wall last chosen. Rooms that touch join up (O)", "HOME", 9),
)
MODES = (
    *STROKE_MODES,
    ("PICK", "Pick", "Click a tile to paint with it (I). Shift+click picks in any mode", "EYEDROPPER", 7),
    ("SELECT", "Select", "Drag to select a room with all that is in it, then drag it to move it (S)", "SELECT_SET", 8),
)


def active_canvas(context: bpy.types.Context) -> Canvas:
    """For looking: this writes nothing."""
    return Canvas(context.scene, layers.active_layer(context.scene))


def brush_in_hand(context: bpy.types.Context, erases: bool = False) -> Brush:
    options = context.window_manager.levelsmith_tiles
    if options.mode == "ROOM":
        floor, wall = room_types(levels.project_of(context.scene).section(Tiles), session.chosen)
        return Brush("ROOM", floor, 0, erases, wall)
    return Brush(options.mode, options.tile_name, options.turns, erases)


def aim_at(context: bpy.types.Context, pixel: Pixel, brush: Brush) -> Aim | None:
    return aim_along(context, brush, picking.mouse_ray(context, pixel))


class Stroke(Gesture):
    """It only previews until the button is let go, so cancelling has nothing to put back."""

    hint = "Release: paint    Esc or right-click: cancel"

    def __init__(self, aim: Aim) -> None:
        self.canvas, self.brush, self.points = aim.canvas, aim.brush, [aim.point]

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        if self.brush.at_walls:
            aim = aim_at(context, mouse_pixel(event), self.brush._replace(at_walls=False))
            is_alike = aim and aim.brush == self.brush and aim.canvas.collection == self.canvas.collection
            point = aim.point if aim and is_alike else None
        else:
            point = point_along(self.canvas, event_ray(context, event))
        if point and (self.brush.on_edges or cell_at(point) != cell_at(self.points[-1])):
            self.points.append(point)
            session.stroke = None
        session.cell = cell_at(self.points[-1])
        session.stroke = session.stroke or preview_stroke(self.canvas, self.brush, self.points)

    def cancel(self, context: bpy.types.Context) -> None:
        session.stroke = None

    def finish(self, context: bpy.types.Context) -> bool:
        session.stroke = None
        self.canvas = self.canvas.afresh()
        plan = plan_stroke(self.canvas, self.brush, self.points)
        self.warning, changed = plan.note, plan.apply(context.view_layer)
        if changed and self.canvas.collection:
            layers.activate(context.scene, self.canvas.collection)
        return changed
