"""The Tile tool's drags. Each only previews until the button is let go, so cancelling has nothing to put back."""

from abc import abstractmethod

import bpy

from ...core.errors import LevelError
from ...core.grid import Cell
from ...core.tiles.strokes import cell_ranges, corners, rectangle
from ...scene.tiles.canvas import Canvas
from ...scene.tiles.painting import Brush, plan_stroke
from ...scene.tiles.previews import Box, Preview, preview_box, preview_paste, preview_stroke
from ...scene.tiles.session import session
from ..gestures import Gesture, mouse_pixel
from .base import active_canvas, cell_under


class TileGesture(Gesture):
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

    def __init__(self, canvas: Canvas, start: Cell, brush: Brush) -> None:
        super().__init__(canvas, start)
        self.brush = brush

    def preview(self) -> Preview:
        return preview_stroke(self.canvas, self.brush, self.trail)

    def commit(self, context: bpy.types.Context) -> bool:
        plan = plan_stroke(self.canvas, self.brush, self.trail)
        self.canvas.apply(plan.changes, context.view_layer)
        self.note = plan.note
        return bool(plan.changes)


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
