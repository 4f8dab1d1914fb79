"""What the highlight shows of an edit before it is made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.errors import LevelError
from ...core.grid import Cell
from ...core.tiles.editing import Changes, Clip
from ...core.tiles.looks import look_of
from ...core.tiles.strokes import corners
from ...core.vectors import Vec3
from .canvas import Canvas
from .painting import Brush, plan_stroke

MOST_PREVIEWED = 10_000
"""Of more cells than this, a preview shows the outline or the nearest, so that it keeps up with the mouse."""

Box = tuple[Cell, Cell]
"""The lowest and the highest cell."""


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
