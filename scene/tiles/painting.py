"""What each mode of the Tile tool does to the cells that the mouse has passed."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import bpy

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.tiles import strokes, walls
from ...core.tiles.edges import Spot, edges_in
from ...core.tiles.editing import Changes
from ...core.tiles.layer import is_walkable
from ...core.tiles.looks import look_of
from ...core.tiles.strokes import route
from ...core.tiles.walls import Point, cell_at
from ...core.values import RawMap
from . import storeys
from .aiming import Brush
from .canvas import Canvas
from .palette import label_of, require_entry
from .room_mode import plan_room
from .stairwells import around_stairwells, with_stairwells

Box = tuple[Cell, Cell]
"""The lowest and the highest cell."""


class Plan(NamedTuple):
    cells: list[Spot]
    """What the stroke covers within the bounds, changed or not."""
    changes: dict[Canvas, Changes]
    note: str = ""

    def apply(self, view_layer: bpy.types.ViewLayer) -> bool:
        """Return whether anything changed. Nothing does if a layer refuses."""
        if refusal := next(filter(None, (canvas.refusal(view_layer) for canvas in self.changes)), None):
            raise LevelError(refusal)
        for canvas, changes in self.changes.items():
            canvas.apply(changes, view_layer)
        return any(self.changes.values())


def plan_stroke(canvas: Canvas, brush: Brush, trail: Sequence[Point], most: int = strokes.MAX_STROKE_CELLS) -> Plan:
    """`trail` starts at the press and ends at the mouse. A fill stops at `most` cells."""
    entry = None if brush.erases or brush.is_for_any_tile else require_entry(canvas, brush.tile)
    start, end, note = cell_at(trail[0]), cell_at(trail[-1]), ""
    spots: Sequence[Spot]
    if brush.mode == "ROOM":
        return _room(canvas, brush, start, end)
    if brush.mode == "RECTANGLE":
        hollow = bool(entry and look_of(entry, canvas.tiles).joins and entry.get("role") != "floor")
        box = _bounded(canvas, start, end)
        spots = strokes.rectangle(*box, hollow and not brush.on_edges) if box else []
        if box and brush.on_edges:
            spots = list(walls.outline(strokes.rectangle(*box)) if entry else edges_in(*box))
    elif brush.mode == "FILL":
        cells, limit = strokes.flood(end, lambda cell: canvas.tile_at(cell).number, canvas.grid, most)
        spots, note = list(walls.outline(cells)) if brush.on_edges else cells, limit and f"The fill {limit}"
    elif brush.on_edges:
        follow = walls.edges_picked if brush.at_walls else walls.edges_along
        spots = follow([trail[0], trail[-1]] if brush.mode in ("LINE", "PATH") else trail)
    elif brush.mode == "LINE":
        spots = strokes.line(start, end)
    elif brush.mode == "PATH":
        spots = _route(canvas, start, end, brush.tile)
    else:
        passed = (cell for pair in pairwise(map(cell_at, trail)) for cell in strokes.line(*pair))
        spots = list(dict.fromkeys([start, *passed]))
    spots = list(filter(strokes.within(canvas.grid), spots) if entry else spots)
    if brush.mode == "TURN":
        changes = canvas.editor.turned(spots)
        return Plan(spots, {canvas: changes}, "" if changes else _why_unturned(canvas, spots))
    changes = canvas.editor.painted(spots, entry, brush.turns)
    if brush.mode in ("RECTANGLE", "FILL"):
        changes = around_stairwells(canvas, changes)
    return Plan(spots, with_stairwells(canvas, changes), note)


def _room(canvas: Canvas, brush: Brush, start: Cell, end: Cell) -> Plan:
    floor, wall = require_entry(canvas, brush.tile), require_entry(canvas, brush.wall)
    if floor.get("on") == "edge":
        raise LevelError(f'"{brush.tile}" stands on edges, so it can\'t be the floor of a room')
    if look_of(wall, canvas.tiles).role != "wall":
        raise LevelError(f'"{brush.wall}" is not a wall. Choose one that is, or give it role = "wall"')
    if (box := _bounded(canvas, start, end)) is None:
        return Plan([], {})
    planned = plan_room(canvas, floor, wall, *box, brush.erases)
    return Plan([*strokes.rectangle(*box)], {it: around_stairwells(it, changes) for it, changes in planned.items()})


def _why_unturned(canvas: Canvas, spots: Sequence[Spot]) -> str:
    if number := next(filter(None, (canvas.tile_at(spot).number for spot in spots)), 0):
        return f"{label_of(canvas, canvas.layer.palette[number - 1]['name'])} joins up, so its neighbours turn it"
    return f'Layer "{canvas.layer.name}" has no tile here to turn'


def _bounded(canvas: Canvas, start: Cell, end: Cell) -> Box | None:
    low, high = strokes.corners(start, end)
    columns, rows = strokes.cell_ranges(canvas.grid)
    if high.i < columns.start or low.i >= columns.stop or high.j < rows.start or low.j >= rows.stop:
        return None
    return canvas.grid.clamped(low), canvas.grid.clamped(high)


def _route(canvas: Canvas, start: Cell, end: Cell, name: str) -> list[Cell]:
    """A path keeps to the ground, unless one of its ends has none. A wall may follow walls of its own type."""
    ground, layer = canvas.ground(), canvas.layer
    if not (canvas.grid.contains(start) and canvas.grid.contains(end)):
        raise LevelError("A path has to start and end within the grid's bounds")
    columns, rows = strokes.cell_ranges(canvas.grid)

    def state_of(cell: Cell) -> bool | None:
        footing = ground.footing_near((cell.i + 0.5) * layer.tile, (cell.j + 0.5) * layer.tile, layer.height)
        return footing and (footing.walkable or footing.name == name)

    on_storey = [Canvas(canvas.scene, it) for it in storeys.layers_on(canvas.scene, storeys.current(canvas.scene))]
    walled = [it for it in on_storey if any(entry.get("on") == "edge" for entry in it.layer.palette)]

    def entries_at(spot: Spot, canvases: list[Canvas]) -> list[RawMap]:
        alike = (it for it in canvases if it.layer.tile == layer.tile)
        return [it.layer.palette[number - 1] for it in alike if (number := it.tile_at(spot).number)]

    def is_wall(cell: Cell) -> bool:
        looks = (look_of(entry, canvas.tiles) for entry in entries_at(cell, on_storey))
        return state_of(cell) is False and any(look.role == "wall" or look.shape == "block" for look in looks)

    def is_walled(a: Cell, b: Cell) -> bool:
        return not all(map(is_walkable, entries_at(walls.edge_between(a, b), walled)))

    if is_wall(start) or is_wall(end):  # The path then stops short, on the side that faces its other end.
        clear = [cell for cell in strokes.line(start, end) if not is_wall(cell)] or [start]
        start, end = clear[0], clear[-1]
    free = (True, None) if None in (state_of(start), state_of(end)) else (True,)

    def is_free(cell: Cell) -> bool:
        return cell.i in columns and cell.j in rows and state_of(cell) in free

    return route(start, end, is_free, is_walled if walled else None)
