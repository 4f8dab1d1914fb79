"""The Tile tool's highlight: the cells that a click or the stroke under way will change."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ..core.cache import UNTIL_EDIT, UNTIL_LOAD
from ..core.errors import LevelError
from ..core.geometry.grid import Cell, corners_around
from ..core.tiles.edges import Edge, Spot, place_name
from ..core.tiles.pieces import SIDES
from ..core.tiles.walls import cell_at
from ..core.vectors import Vec3
from ..operators.context import active_tool
from ..operators.tiles.base import TILE_TOOL, active_canvas, aim_at, brush_in_hand
from ..scene.objects.matrices import Array
from ..scene.rooms.hand import hand, selection
from ..scene.runtime import mouse
from ..scene.tiles.aiming import Aim
from ..scene.tiles.canvas import Canvas
from ..scene.tiles.previews import Preview, preview_stroke, refused, session
from ..scene.viewport import picking
from .labels import Labels
from .overlay import screen_layer
from .shapes import fan, loop
from .sketch import CELL_COLOR, WHITE, Sketch

_REFUSED: Vec3 = (1.0, 0.3, 0.25)
_CORNERS = np.array(((0, 0), (1, 0), (1, 1), (0, 1)))
_BEYOND_EDGES = ((0, -1), (1, 0), (0, 1), (-1, 0))
"""The neighbour across the edge that starts at each of `_CORNERS`."""

_sketches: WeakKeyDictionary[Preview, Sketch] = UNTIL_LOAD.keep(WeakKeyDictionary())


@dataclass
class _Resting:
    """What a click would do, the options that it was worked out from, and for which cell."""

    preview: Preview | None = None
    key: object = None
    cell: Spot | None = None
    pointed: Spot | None = None
    """Where the mouse last moved to, which may not have been drawn yet."""


_resting = UNTIL_EDIT.keep(_Resting())


def shown_preview(context: bpy.types.Context) -> Preview | None:
    if active_tool(context) != TILE_TOOL or mouse.pixel_in(context) is None or hand.held or selection.drag:
        return None
    if session.stroke:
        return session.stroke
    if (aim := _aim(context)) is None:
        session.cell = None
        return None
    canvas, brush, cell, session.cell = aim.canvas, aim.brush, aim.spot, cell_at(aim.point)
    refusal = canvas.refusal(context.view_layer)
    is_same_fill = _resting.preview and _resting.preview.is_whole_fill and cell in _resting.preview.covered
    key = (brush, refusal, canvas.collection, canvas.grid, canvas.layer.height)
    if _resting.key != key or not (is_same_fill or _resting.cell == cell):
        try:
            preview = refused(refusal, cell) if refusal else _resting_preview(aim)
        except LevelError as error:
            preview = refused(str(error), cell)
        _resting.preview, _resting.key, _resting.cell = replace(preview, layer=canvas.layer), key, cell
    return _resting.preview


def _aim(context: bpy.types.Context) -> Aim | None:
    try:
        return aim_at(context, mouse.pointer.pixel, brush_in_hand(context))
    except LevelError:  # A damaged chunk is reported by the click.
        return None


def _resting_preview(aim: Aim) -> Preview:
    canvas, spot = aim.canvas, aim.spot
    if aim.brush.mode == "SELECT":
        return Preview(place_name(spot), covered=frozenset([spot]))
    if aim.brush.mode == "PICK":
        number = canvas.tile_at(spot).number
        name = canvas.layer.palette[number - 1]["name"] if number else "empty"
        return Preview(f"{place_name(spot)}: {name}", covered=frozenset([spot]))
    return preview_stroke(canvas, aim.brush, [aim.point])


def _canvas_of(context: bpy.types.Context, preview: Preview) -> Canvas:
    return Canvas(context.scene, None, preview.layer) if preview.layer else active_canvas(context)


def _panels(canvas: Canvas, spots: Iterable[Spot]) -> Array:
    """Return the four corners of an upright square on each edge."""
    ends = _in_world(canvas, [spot.ends for spot in spots if isinstance(spot, Edge)]).reshape(-1, 2, 3)
    return np.concatenate((ends, ends[:, ::-1] + (0, 0, canvas.layer.tile / canvas.space.units_per_meter)), axis=1)


def _in_world(canvas: Canvas, points: ArrayLike) -> Array:
    """From fractional cell coordinates."""
    meters = 1 / canvas.space.units_per_meter
    ground = np.reshape(points, (-1, 2)) * (1, canvas.space.row_direction) * canvas.layer.tile * meters
    return np.column_stack((ground, np.full(len(ground), canvas.layer.height * meters)))


def _color_of(preview: Preview) -> Vec3:
    return _REFUSED if preview.is_refused else CELL_COLOR


def _sketch_of(preview: Preview, canvas: Canvas) -> Sketch:
    sketch = Sketch()
    inset = 0.04 + 0.92 * fan(_CORNERS)
    for color, spots in preview.tints.items():
        if cells := [spot for spot in spots if not isinstance(spot, Edge)]:
            sketch.add_triangles(_in_world(canvas, np.array(cells)[:, None] + inset), (*(color or _REFUSED), 0.7))
        sketch.add_triangles(fan(_panels(canvas, spots)), (*(color or _REFUSED), 0.45))
    sketch.add_lines(loop(_panels(canvas, preview.covered)), (*_color_of(preview), 1))
    covered = {spot for spot in preview.covered if not isinstance(spot, Edge)}
    edges = [
        _CORNERS[[side, (side + 1) % 4]] + np.array(cells)[:, None]
        for side, (i, j) in enumerate(_BEYOND_EDGES)
        if (cells := [cell for cell in covered if (cell.i + i, cell.j + j) not in covered])
    ]
    if edges:
        sketch.add_lines(_in_world(canvas, np.concatenate(edges)), (*_color_of(preview), 1))
    if preview.box:
        sketch.add_lines(loop(_in_world(canvas, corners_around(*preview.box))), (*CELL_COLOR, 1))
    return sketch


def _sketch_arrow(sketch: Sketch, canvas: Canvas, cell: Cell, towards: int) -> None:
    middle = _in_world(canvas, (cell.i + 0.5, cell.j + 0.5))[0]
    size = canvas.layer.tile / canvas.space.units_per_meter
    ahead, aside = (np.array((*SIDES[side % 4], 0)) * size for side in (towards, towards + 1))
    # It is long and narrow, since a slanted view makes any corner of a wide one look like its tip.
    tip, base = middle + ahead * 0.42, middle - ahead * 0.2
    sketch.add_triangles([tip, base + aside * 0.12, base - aside * 0.12], (*WHITE, 0.9))


def has_moved_on(context: bpy.types.Context) -> bool:
    """After a move of the mouse: tell whether it has reached another cell or edge, or carries a room."""
    before, _resting.pointed = _resting.pointed, aim.spot if (aim := _aim(context)) else None
    return bool(hand.held) or before != _resting.pointed


def draw(context: bpy.types.Context) -> None:
    if not (preview := shown_preview(context)):
        return
    canvas, marks = _canvas_of(context, preview), Sketch()
    if preview.tints and session.cell and (side := brush_in_hand(context).arrow_side(canvas)) is not None:
        _sketch_arrow(marks, canvas, session.cell, side)
    if preview not in _sketches:
        _sketches[preview] = _sketch_of(preview, canvas)
    _sketches[preview].draw_on_top(line_width=2)
    marks.draw_on_top(line_width=2)


@screen_layer(order=5)
def _draw_label(context: bpy.types.Context, labels: Labels) -> None:
    if (preview := shown_preview(context)) and (cell := session.cell):
        pixels = picking.to_pixels(context, _in_world(_canvas_of(context, preview), corners_around(cell, cell)))
        labels.add_below(preview.label, pixels, _color_of(preview))
