"""What the tile operators share, and their drags."""

from abc import abstractmethod

import bpy

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.project.sections.tiles import Tiles
from ...core.tiles.editing import Clip
from ...core.tiles.strokes import cell_ranges, corners, rectangle
from ...core.tiles.walls import cell_at
from ...scene.feedback import Pixel
from ...scene.migration.preparing import prepare
from ...scene.storage import levels
from ...scene.tiles import layers
from ...scene.tiles.canvas import Canvas, cell_along, point_along
from ...scene.tiles.painting import (
    Aim,
    Box,
    Brush,
    Preview,
    aim_along,
    plan_stroke,
    preview_box,
    preview_paste,
    preview_stroke,
    session,
)
from ...scene.tiles.room_mode import room_types
from ...scene.viewport import picking
from ..gestures import Gesture, mouse_pixel

TILE_TOOL = "levelsmith.tile"

STROKE_MODES = (
    ("BRUSH", "Brush", "Paint the cells that the mouse passes (B)", "BRUSH_DATA", 0),
    ("LINE", "Line", "Drag a straight line (L)", "IPO_LINEAR", 1),
    ("RECTANGLE", "Box", "Drag a rectangle. Paths and walls are laid round its edge (U)", "MESH_PLANE", 2),
    ("FILL", "Fill", "Replace a patch of like tiles, or of empty cells (F)", "SNAP_FACE", 3),
    ("PATH", "Route", "Drag from one cell to another, round what can't be walked on (P)", "TRACKING", 4),
    ("ERASE", "Erase", "Erase the cells that the mouse passes (E). Ctrl erases in any mode", "TRASH", 5),
    ("TURN", "Turn", "Give the tiles that the mouse passes a quarter turn (Shift R)", "FILE_REFRESH", 6),
    ("ROOM", "Room", "Drag a room of the floor and the wall last chosen. Rooms that touch join up (O)", "HOME", 9),
)
MODES = (
    *STROKE_MODES,
    ("PICK", "Pick", "Take up the tile that is clicked (I). Shift picks in any mode", "EYEDROPPER", 7),
    ("SELECT", "Select", "Drag to select a region, then drag the region to move it (S)", "SELECT_SET", 8),
)


def active_canvas(context: bpy.types.Context) -> Canvas:
    """For looking: this writes nothing."""
    return Canvas(context.scene, layers.active_layer(context.scene))


def prepared_canvas(context: bpy.types.Context, layer_name: str = "") -> Canvas:
    prepare(context.scene)
    return (
        Canvas(context.scene, layers.layer_named(context.scene, layer_name)) if layer_name else active_canvas(context)
    )


def brush_in_hand(context: bpy.types.Context, erases: bool = False) -> Brush:
    options = context.window_manager.levelsmith_tiles
    if options.mode == "ROOM":
        floor, wall = room_types(levels.project_of(context.scene).section(Tiles), session.chosen)
        return Brush("ROOM", floor, 0, erases, wall)
    return Brush(options.mode, options.tile_name, options.turns, erases)


def aim_at(context: bpy.types.Context, pixel: Pixel, brush: Brush) -> Aim | None:
    return aim_along(context, brush, picking.mouse_ray(context, pixel))


def cell_under(context: bpy.types.Context, canvas: Canvas, pixel: Pixel) -> Cell | None:
    return cell_along(canvas, picking.mouse_ray(context, pixel))


def corner_around(cell: Cell, clip: Clip) -> Cell:
    """Return where a clip starts when the mouse holds it by its middle."""
    return Cell(cell.i - clip.size[0] // 2, cell.j - clip.size[1] // 2)


class TileGesture(Gesture):
    """It only previews until the button is let go, so cancelling has nothing to put back."""

    def __init__(self, canvas: Canvas, start: Cell) -> None:
        self.canvas = canvas
        self.trail = [start]
        self.note = ""
        """What the designer should hear of once it is done."""

    @abstractmethod
    def preview(self) -> Preview: ...

    @abstractmethod
    def commit(self, context: bpy.types.Context) -> bool: ...

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        cell = cell_under(context, self.canvas, mouse_pixel(event))
        if cell and cell != self.trail[-1]:
            self.trail.append(cell)
            session.stroke = None
        session.cell = self.trail[-1]
        session.stroke = session.stroke or self.preview()

    def finish(self, context: bpy.types.Context) -> bool:
        session.stroke = None
        self.canvas = active_canvas(context)  # Without the palette entries that previews have tried out.
        return self.commit(context)

    def cancel(self, context: bpy.types.Context) -> None:
        session.stroke = None


class Stroke(TileGesture):
    hint = "Release: paint    Esc or right-click: cancel"

    def __init__(self, aim: Aim) -> None:
        super().__init__(aim.canvas, cell_at(aim.point))
        self.brush, self.points = aim.brush, [aim.point]

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        if self.brush.at_walls:
            aim = aim_at(context, mouse_pixel(event), self.brush._replace(at_walls=False))
            is_alike = aim and aim.brush == self.brush and aim.canvas.collection == self.canvas.collection
            point = aim.point if aim and is_alike else None
        else:
            point = point_along(self.canvas, picking.mouse_ray(context, mouse_pixel(event)))
        if point and (self.brush.on_edges or cell_at(point) != cell_at(self.points[-1])):
            self.points.append(point)
            session.stroke = None
        session.cell = cell_at(self.points[-1])
        session.stroke = session.stroke or self.preview()

    def preview(self) -> Preview:
        return preview_stroke(self.canvas, self.brush, self.points)

    def finish(self, context: bpy.types.Context) -> bool:
        session.stroke = None
        self.canvas = self.canvas.afresh()
        return self.commit(context)

    def commit(self, context: bpy.types.Context) -> bool:
        plan = plan_stroke(self.canvas, self.brush, self.points)
        self.note, changed = plan.note, plan.apply(context.view_layer)
        if changed and self.canvas.collection:
            layers.activate(context.scene, self.canvas.collection)
        return changed


class Selecting(TileGesture):
    def preview(self) -> Preview:
        return preview_box(corners(self.trail[0], self.trail[-1]))

    def commit(self, context: bpy.types.Context) -> bool:
        """A click beside the selection lets go of it."""
        lets_go = len(self.trail) == 1 and session.selected_on(self.canvas.collection)
        session.select(self.canvas.collection, None if lets_go else corners(self.trail[0], self.trail[-1]))
        return False


class Moving(TileGesture):
    hint = "Release: move the tiles    Esc or right-click: cancel"

    def __init__(self, canvas: Canvas, start: Cell, box: Box) -> None:
        super().__init__(canvas, start)
        self.box, self.clip = box, canvas.editor.copied(*box)

    @property
    def low(self) -> Cell:
        return Cell(
            *(at + now - then for at, now, then in zip(self.box[0], self.trail[-1], self.trail[0], strict=True))
        )

    def preview(self) -> Preview:
        return preview_paste(self.canvas, self.clip, self.low)

    def commit(self, context: bpy.types.Context) -> bool:
        return move_region(context, self.canvas, self.box, self.low)


def move_region(context: bpy.types.Context, canvas: Canvas, box: Box, low: Cell, turn: bool = False) -> bool:
    """Move a region's lowest corner to a cell, and select it there. Return whether anything changed."""
    clip = canvas.editor.copied(*box)
    clip = clip.turned() if turn else clip
    columns, rows = cell_ranges(canvas.grid)
    if any(cell.i not in columns or cell.j not in rows for cell in canvas.editor.placed(clip, low)):
        raise LevelError("Some of the tiles would leave the grid's bounds, so none were moved")
    changes = canvas.editor.pasted(clip, low, cleared=rectangle(*box))
    canvas.apply(changes, context.view_layer)
    session.select(canvas.collection, (low, clip.far_corner(low)))
    return bool(changes)
