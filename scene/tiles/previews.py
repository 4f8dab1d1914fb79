"""What a stroke of the Tile tool would change, and what the tool holds between strokes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.tiles.edges import Edge, Spot, place_name
from ...core.tiles.layer import Layer
from ...core.tiles.strokes import corners
from ...core.tiles.walls import Point, cell_at
from ...core.vectors import Vec3
from .aiming import Brush
from .canvas import Canvas
from .painting import Box, plan_stroke
from .palette import label_of

MOST_PREVIEWED = 10_000
"""Of more cells than this, a preview shows the outline or the nearest, so that it keeps up with the mouse."""


@dataclass(eq=False)
class Preview:
    label: str
    tints: dict[Vec3 | None, list[Spot]] = field(default_factory=dict)
    """The cells and edges that will change, by the colour of what they get. None is for those that are erased."""
    covered: frozenset[Spot] = frozenset()
    box: Box | None = None
    is_refused: bool = False
    is_whole_fill: bool = False
    """It is then the same from each of its cells, which spares working it out on every move."""
    layer: Layer | None = None
    """Whose cells these are, if not the active layer's."""


def preview_stroke(canvas: Canvas, brush: Brush, trail: Sequence[Point]) -> Preview:
    return replace(_preview_stroke(canvas, brush, trail), layer=canvas.layer)


def _preview_stroke(canvas: Canvas, brush: Brush, trail: Sequence[Point]) -> Preview:
    start, end = cell_at(trail[0]), cell_at(trail[-1])
    label, is_box = place_name(brush.spot_at(trail[-1])), brush.mode in ("RECTANGLE", "ROOM")
    if is_box and start != end:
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
    if brush.mode == "TURN" and plan.note:
        return refused(plan.note, *plan.cells)
    if brush.mode == "ROOM":
        label = f"{label}: {label_of(canvas, brush.tile)} with {label_of(canvas, brush.wall)}"
    elif not is_box and len(plan.cells) > 1:
        is_cut = brush.mode == "FILL" and len(plan.cells) == MOST_PREVIEWED
        label = f"{len(plan.cells):,} {'edges' if brush.on_edges else 'cells'}{' or more' * is_cut}"
        if plan.note and not is_cut:
            label = f"{label}. {plan.note}"
    covered = frozenset(plan.cells)
    tints: dict[Vec3 | None, list[Spot]] = defaultdict(list)
    for changed, changes in plan.changes.items():
        colors = {number: look.color for number, look in changed.looks().items()}
        for spot, tile in changes.items():
            if spot in covered or isinstance(spot, Edge):
                tints[colors.get(tile.number)].append(spot)
    is_whole_fill = brush.mode == "FILL" and (not plan.note or len(covered) == MOST_PREVIEWED)
    return Preview(label, tints, covered, is_whole_fill=is_whole_fill)


def preview_box(box: Box) -> Preview:
    low, high = box
    return Preview(f"{high.i - low.i + 1} \N{MULTIPLICATION SIGN} {high.j - low.j + 1}", box=box)


def refused(cause: str, *cells: Spot) -> Preview:
    return Preview(cause, covered=frozenset(cells), is_refused=True)


@dataclass
class Session:
    """What the Tile tool holds between strokes. Operators set it, gizmos draw it, and nothing stores it."""

    stroke: Preview | None = None
    """Of the drag under way."""
    cell: Cell | None = None
    """Under the mouse."""
    chosen: list[str] = field(default_factory=list)
    """The types of tile that have been in hand, the latest last."""


session = UNTIL_LOAD.keep(Session())


def forget_stroke() -> None:
    session.stroke = None
