"""The Tile tool: what each mode does to the cells that the mouse has passed, its preview, and what it holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_UNREGISTER
from ...core.errors import LevelError, suggest
from ...core.geometry.grid import Cell
from ...core.tiles import strokes
from ...core.tiles.editing import Changes, Clip
from ...core.tiles.layer import is_walkable
from ...core.tiles.looks import look_of
from ...core.tiles.strokes import corners, route
from ...core.values import RawMap
from ...core.vectors import Vec3
from .canvas import Canvas

MOST_PREVIEWED = 10_000
"""Of more cells than this, a preview shows the outline or the nearest, so that it keeps up with the mouse."""

Box = tuple[Cell, Cell]
"""The lowest and the highest cell."""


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


@dataclass(eq=False)
class Preview:
    label: str
    tints: dict[Vec3 | None, list[Cell]] = field(default_factory=dict)
    """The cells that will change, by the colour of what they get. None is for those that are erased."""
    covered: frozenset[Cell] = frozenset()
    box: Box | None = None
    is_refused: bool = False
    is_whole_fill: bool = False
    """It is then the same from each of its cells, which spares working it out on every move."""


def preview_stroke(canvas: Canvas, brush: Brush, trail: Sequence[Cell]) -> Preview:
    start, end = trail[0], trail[-1]
    label = f"{end.i}, {end.j}"
    if brush.mode == "RECTANGLE" and start != end:
        outline = preview_box(corners(start, end))
        if (abs(end.i - start.i) + 1) * (abs(end.j - start.j) + 1) > MOST_PREVIEWED:
            return outline
        label = outline.label
    try:
        plan = plan_stroke(canvas, brush, trail, MOST_PREVIEWED)
    except LevelError as error:
        return refused(str(error), start, end)
    if not plan.cells:
        return refused(f"{end.i}, {end.j} is outside the grid", end)
    if brush.mode != "RECTANGLE" and len(plan.cells) > 1:
        is_cut = brush.mode == "FILL" and len(plan.cells) == MOST_PREVIEWED
        label = f"{len(plan.cells):,} cells{' or more' * is_cut}"
        if plan.note and not is_cut:
            label = f"{label}. {plan.note}"
    covered = frozenset(plan.cells)
    tints = _tints(canvas, {cell: tile for cell, tile in plan.changes.items() if cell in covered})
    is_whole_fill = brush.mode == "FILL" and (not plan.note or len(covered) == MOST_PREVIEWED)
    return Preview(label, tints, covered, is_whole_fill=is_whole_fill)


def preview_paste(canvas: Canvas, clip: Clip, low: Cell) -> Preview:
    preview = preview_box((low, clip.far_corner(low)))
    if len(clip.cells) <= MOST_PREVIEWED:
        preview.tints = _tints(canvas, canvas.editor.placed(clip, low))
    return preview


def preview_box(box: Box) -> Preview:
    low, high = box
    return Preview(f"{high.i - low.i + 1} \N{MULTIPLICATION SIGN} {high.j - low.j + 1}", box=box)


def refused(cause: str, *cells: Cell) -> Preview:
    return Preview(cause, covered=frozenset(cells), is_refused=True)


def _tints(canvas: Canvas, changes: Changes) -> dict[Vec3 | None, list[Cell]]:
    colors = [None, *(look_of(entry, canvas.tiles).color for entry in canvas.layer.palette)]
    tints = defaultdict(list)
    for cell, tile in changes.items():
        tints[colors[tile.number]].append(cell)
    return tints


class Selection(NamedTuple):
    layer: int
    """Its `session_uid`."""
    box: Box


@dataclass
class Session:
    """What the Tile tool holds between strokes. Operators set it, gizmos draw it, and nothing stores it."""

    selection: Selection | None = None
    clipboard: Clip | None = None
    is_pasting: bool = False
    stroke: Preview | None = None
    """Of the drag under way."""
    cell: Cell | None = None
    """Under the mouse."""

    def selected_on(self, layer: bpy.types.Collection | None) -> Box | None:
        return self.selection.box if self.selection and layer and self.selection.layer == layer.session_uid else None

    def select(self, layer: bpy.types.Collection | None, box: Box | None) -> None:
        self.selection = Selection(layer.session_uid, box) if layer and box else None


session = UNTIL_UNREGISTER.keep(Session())


def forget_selection() -> None:
    """After undo the tiles may be elsewhere."""
    session.selection = session.stroke = None
