"""What each mode of the Tile tool does to the cells that the mouse has passed."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.errors import LevelError, suggest
from ...core.grid import Cell
from ...core.tiles import strokes
from ...core.tiles.editing import Changes
from ...core.tiles.layer import is_walkable
from ...core.tiles.looks import look_of
from ...core.tiles.routing import route
from ...core.values import RawMap
from .canvas import Canvas


class Brush(NamedTuple):
    mode: str
    tile: str
    turns: int = 0
    erases: bool = False
    """Erase in the mode's shape."""

    def is_turnable(self, canvas: Canvas) -> bool:
        """Tell whether it paints something of which the heading is the designer's to choose, and shows."""
        entry = canvas.entry_named(self.tile)
        if entry is None or self.mode in ("ERASE", "TURN", "PICK", "SELECT"):
            return False
        look = look_of(entry, canvas.tiles)
        return not look.joins and bool(self.turns or look.models[0])


class Plan(NamedTuple):
    cells: list[Cell]
    """What the stroke covers within the bounds, changed or not."""
    changes: Changes
    note: str = ""


def plan_stroke(canvas: Canvas, brush: Brush, trail: Sequence[Cell], most: int = strokes.MAX_STROKE_CELLS) -> Plan:
    """`trail` starts at the press and ends at the mouse. A fill stops at `most` cells."""
    entry = None if brush.erases or brush.mode in ("ERASE", "TURN") else _entry(canvas, brush.tile)
    start, end, note = trail[0], trail[-1], ""
    if brush.mode == "LINE":
        cells = strokes.line(start, end)
    elif brush.mode == "RECTANGLE":
        cells = _rectangle(canvas, start, end, hollow=bool(entry and look_of(entry, canvas.tiles).joins))
    elif brush.mode == "FILL":
        cells, limit = strokes.flood(end, lambda cell: canvas.tile_at(cell).number, canvas.grid, most)
        note = limit and f"The fill {limit}"
    elif brush.mode == "PATH":
        cells = _route(canvas, start, end, brush.tile)
    else:
        cells = list(dict.fromkeys([start, *(cell for pair in pairwise(trail) for cell in strokes.line(*pair))]))
    if entry:
        columns, rows = strokes.cell_ranges(canvas.grid)
        cells = [cell for cell in cells if cell.i in columns and cell.j in rows]
    changes = canvas.editor.turned(cells) if brush.mode == "TURN" else canvas.editor.painted(cells, entry, brush.turns)
    return Plan(cells, changes, note)


def tile_names(canvas: Canvas) -> list[str]:
    """Return what can be painted: the project's types, then any others that the layer came with."""
    return list(dict.fromkeys([*canvas.tiles.types, *(entry["name"] for entry in canvas.layer.palette)]))


def label_of(canvas: Canvas, name: str) -> str:
    return canvas.tiles.types[name].label if name in canvas.tiles.types else name


def describe_tile(canvas: Canvas, name: str) -> str:
    entry = canvas.entry_named(name) or {"name": name}
    known = canvas.tiles.types.get(name)
    sentences = (
        known.help if known else "Not a type of the project: it came with this layer",
        "Can be walked on" if is_walkable(entry) else "Can't be walked on",
        "Joins up with its neighbours" * look_of(entry, canvas.tiles).joins,
    )
    return ". ".join(filter(None, sentences))


def _entry(canvas: Canvas, name: str) -> RawMap:
    if entry := canvas.entry_named(name):
        return entry
    raise LevelError(f'"{name}" is not a type of tile. {suggest(name, tile_names(canvas))}')


def _rectangle(canvas: Canvas, start: Cell, end: Cell, hollow: bool) -> list[Cell]:
    """A solid block of walls is no use, so what joins up is laid round the edge."""
    low, high = strokes.corners(start, end)
    columns, rows = strokes.cell_ranges(canvas.grid)
    if high.i < columns.start or low.i >= columns.stop or high.j < rows.start or low.j >= rows.stop:
        return []
    return strokes.rectangle(canvas.grid.clamped(low), canvas.grid.clamped(high), hollow)


def _route(canvas: Canvas, start: Cell, end: Cell, name: str) -> list[Cell]:
    """A path keeps to the ground, unless one of its ends has none. A wall may follow walls of its own type."""
    ground, layer = canvas.ground(), canvas.layer
    if not (canvas.grid.contains(start) and canvas.grid.contains(end)):
        raise LevelError("A path has to start and end within the grid's bounds")
    columns, rows = strokes.cell_ranges(canvas.grid)

    def state_of(cell: Cell) -> bool | None:
        footing = ground.footing_near((cell.i + 0.5) * layer.tile, (cell.j + 0.5) * layer.tile, layer.height)
        return footing and (footing.walkable or footing.name == name)

    free = (True, None) if None in (state_of(start), state_of(end)) else (True,)
    return route(start, end, lambda cell: cell.i in columns and cell.j in rows and state_of(cell) in free)
