"""The Select mode's drags: selecting a room, and moving it."""

import bpy

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.rooms.room import Area
from ...scene.feedback import Pixel
from ...scene.migration.preparing import prepare
from ...scene.rooms import room_edits
from ...scene.rooms.contents import LAYER, Contents, room_around, tile_of
from ...scene.rooms.hand import Drag, hand, pointed_area, pointed_cell, selection
from ...scene.viewport import picking
from ..gestures import Gesture, event_ray
from .base import active_canvas


def contents_of(context: bpy.types.Context, area: Area) -> Contents:
    """For looking: this writes nothing."""
    return selection.contents(context.scene, area, context.window_manager.levelsmith_rooms.scope)


def select(context: bpy.types.Context, start: Cell, end: Cell | None) -> None:
    """Select between two cells of the active layer. With one, select the walled room that it is in, or else just it."""
    canvas = active_canvas(context)
    scope = context.window_manager.levelsmith_rooms.scope
    is_alone = scope == LAYER
    if is_alone and (refusal := canvas.refusal(context.view_layer)):
        raise LevelError(refusal)
    room = None if end or is_alone else room_around(canvas, start)
    area = room or Area.between(tile_of(canvas), start, end or start)
    selection.set(context.scene, Contents.of(context.scene, area, scope).area)


def paste_at(context: bpy.types.Context, pixel: Pixel) -> list[str] | None:
    """Paste what hangs on the mouse. Return what the designer should hear of, or None if it points at the sky."""
    scene = context.scene
    prepare(scene)
    room = hand.held and room_edits.suited(scene, hand.held)
    area = room and pointed_area(scene, picking.mouse_ray(context, pixel), room)
    return room_edits.paste(scene, room, area) if room and area else None


class RoomGesture(Gesture):
    """It only previews until the button is let go, so cancelling has nothing to put back."""

    def __init__(self, step: float, start: Cell) -> None:
        self.step, self.start, self.end = step, start, start

    @staticmethod
    def at(context: bpy.types.Context, press: Pixel) -> "RoomGesture | None":
        scene, ray = context.scene, picking.mouse_ray(context, press)
        area = selection.area_in(scene)
        if area and (cell := pointed_cell(scene, ray, area.step)) and area.contains(cell):
            contents = contents_of(context, area)
            return _Moving(contents, pointed_cell(scene, ray, contents.area.step) or cell)
        step = tile_of(active_canvas(context))
        cell = pointed_cell(scene, ray, step)
        return cell and _Selecting(step, cell)

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        self.end = pointed_cell(context.scene, event_ray(context, event), self.step) or self.end

    def cancel(self, context: bpy.types.Context) -> None:
        selection.drag = None


class _Selecting(RoomGesture):
    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        super().follow(context, event)
        selection.drag = Drag(Area.between(self.step, self.start, self.end))

    def finish(self, context: bpy.types.Context) -> bool:
        """A click beside the selection lets go of it, unless it is in another room."""
        is_click, selection.drag = selection.drag is None, None
        if is_click and selection.area_in(context.scene) and not room_around(active_canvas(context), self.start):
            selection.area = None
        else:
            select(context, self.start, None if is_click else self.end)
        return False


class _Moving(RoomGesture):
    hint = "Release: move the room    Esc or right-click: cancel"

    def __init__(self, contents: Contents, start: Cell) -> None:
        super().__init__(contents.area.step, start)
        self.contents, self.room = contents, contents.room()

    @property
    def area(self) -> Area:
        spans = zip(self.contents.area.low, self.end, self.start, strict=True)
        return self.room.area_at(Cell(*(low + now - then for low, now, then in spans)))

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        super().follow(context, event)
        selection.drag = Drag(self.area, self.room)

    def finish(self, context: bpy.types.Context) -> bool:
        selection.drag = None
        if self.end == self.start:
            return False
        room_edits.move(self.contents, self.room, self.area)
        return bool(self.room.layers or self.room.things)
