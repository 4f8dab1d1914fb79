"""Draws every visible entity, from batches that are rebuilt only where something changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, combinations
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np

from ..core.cache import UNTIL_UNDO
from ..scene.viewport.index import EntityIndex, index_for
from ..scene.viewport.markers import Marker
from ..scene.viewport.picking import to_pixels
from .culling import Detail, nearest_on_screen, parts_in_view
from .labels import Labels, shortened
from .marker_drawing import PLAIN, RESTING, SELECTED, Look, sketch_marker
from .occlusion import in_sight
from .overlay import screen_layer, world_layer
from .shapes import CUBE_LINES, CUBE_TRIANGLES, SPHERE_LINES
from .sketch import HAIRLINE, WHITE, Sketch, blended, draw_lines, draw_triangles
from .tile_highlight import hover

_MOST_NAMES = 60
_LOOKED_AT_PER_NAME = 3
"""The nearest entities may be behind a wall."""
_LONGEST_NAME = 32
_SELECTION = "selected"
_LINE_WIDTHS = {Detail.COARSE: HAIRLINE, Detail.PLAIN: HAIRLINE, Detail.FINE: 0.9, Detail.FULL: 1.5}
_SMALL = 4
"""The most metres that a small entity reaches from its centre."""
_SPECK = np.array(list(combinations([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)], 3))).reshape(-1, 3) * 0.6
"""The triangles of a tetrahedron, the cheapest shape that shows from every side."""
_BOUNDS_COLOR = (1.0, 0.85, 0.3)
_BOUNDS_REACH = 100
"""A limit that is farther from the entity than this, in metres, is drawn as if it were here."""


class _Batch(NamedTuple):
    made_from: object
    sketch: Sketch


_batches: WeakKeyDictionary[EntityIndex, dict[object, _Batch]] = UNTIL_UNDO.keep(WeakKeyDictionary())
_sketches: dict[Look, WeakKeyDictionary[Marker, Sketch]] = UNTIL_UNDO.keep(defaultdict(WeakKeyDictionary))
"""Kept so that when one entity moves, only it is sketched again."""


@world_layer(order=20)
def _draw_entities(context: bpy.types.Context) -> None:
    if not context.window_manager.levelsmith.show_entities:
        return
    index = index_for(context)
    by_width = defaultdict(list)
    for chunk, detail in parts_in_view(context, index.chunk_bounds).items():
        by_width[_LINE_WIDTHS[detail]].append(_chunk(index, chunk, detail))
    made_from = (index.selection_version, index.chunk_versions[:])
    selected = _cached(index, _SELECTION, made_from, partial(_sketch_rows, index, index.selected, SELECTED))
    with blended():
        draw_triangles(chain(*by_width.values(), [selected]))
        for width in sorted(by_width):
            draw_lines(by_width[width], width)
        draw_lines([selected], 2.5)
    with blended(behind_geometry=False):
        draw_lines([selected], 0.6)


@screen_layer(order=20)
def _draw_names(context: bpy.types.Context, labels: Labels) -> None:
    """Name the selected entities and the hovered one, and then as many of the nearest in sight as there is room for."""
    options = context.window_manager.levelsmith
    if not (options.show_entities and options.show_names):
        return
    index = index_for(context)
    hovered = hover.marker if hover.is_shown(context) else None
    wanted = index.are_named.copy()
    wanted[list(index.selected)] = True
    named = np.flatnonzero(wanted)
    first = np.searchsorted(named, list(index.selected)).tolist()
    rows = named[nearest_on_screen(context, index.centers[named], _MOST_NAMES * _LOOKED_AT_PER_NAME, first)].tolist()
    tops = np.array([index.markers[row].top for row in rows]).reshape(-1, 3)
    are_seen = in_sight(context, tops) | in_sight(context, index.centers[rows])
    others = [row for row, is_seen in zip(rows, are_seen, strict=True) if is_seen and row not in index.selected]
    selected = [index.markers[row] for row in rows if row in index.selected]
    lit = [*selected, hovered] if hovered and hovered not in selected else selected
    markers = [*lit, *(index.markers[row] for row in others if index.markers[row] is not hovered)][:_MOST_NAMES]
    pixels = to_pixels(context, [marker.top for marker in markers])
    for number, (marker, (x, y, _)) in enumerate(zip(markers, pixels.tolist(), strict=True)):
        color = WHITE if number < len(selected) else marker.kind.color
        texts = (shortened(text, _LONGEST_NAME) for text in (marker.name, *marker.shown_values))
        labels.add("  |  ".join(texts), x, y + 10 * labels.scale, color)


def _chunk(index: EntityIndex, chunk: int, detail: Detail) -> Sketch:
    """The selection is left out, so that dragging it rebuilds no chunk."""

    def look_again() -> Sketch:
        rows = [row for row in index.rows_in(chunk) if row not in index.selected]
        make = partial(_sketch_in_detail, index, rows, detail)
        return _cached(index, (chunk, detail, "markers"), [index.markers[row] for row in rows], make)

    return _cached(index, (chunk, detail), (index.chunk_versions[chunk], index.selection_version), look_again)


def _cached(index: EntityIndex, key: object, made_from: object, make: Callable[[], Sketch]) -> Sketch:
    cache = _batches.setdefault(index, {})
    if key not in cache or cache[key].made_from != made_from:
        cache[key] = _Batch(made_from, make())
    return cache[key].sketch


def _sketch_rows(index: EntityIndex, rows: Iterable[int], look: Look = RESTING) -> Sketch:
    sketch, known = Sketch(), _sketches[look]
    for marker in map(index.markers.__getitem__, rows):
        sketch.add_sketch(known.get(marker) or known.setdefault(marker, _sketch_of(marker, look)))
    return sketch


def _sketch_in_detail(index: EntityIndex, rows: list[int], detail: Detail) -> Sketch:
    """Only small entities lose anything with distance."""
    small = [row for row in rows if detail <= Detail.PLAIN and index.markers[row].drawn_reach <= _SMALL]
    sketch = _sketch_rows(index, [row for row in rows if row not in small])
    sketch.add_sketch(_specks(index, small) if detail is Detail.COARSE else _sketch_rows(index, small, PLAIN))
    return sketch


def _specks(index: EntityIndex, rows: list[int]) -> Sketch:
    sketch, by_color = Sketch(), defaultdict(list)
    for row in rows:
        if not index.markers[row].is_quiet:
            by_color[index.markers[row].kind.color].append(row)
    for color, specks in by_color.items():
        sketch.add_triangles((index.centers[specks, None] + _SPECK).reshape(-1, 3), (*color, RESTING.line))
    return sketch


def _sketch_of(marker: Marker, look: Look) -> Sketch:
    sketch = Sketch()
    sketch_marker(sketch, marker, look)
    if look is SELECTED and marker.settings.limits:
        bounds, position = marker.settings.bounds, np.array(marker.position)
        low, high = np.clip((bounds.low, bounds.high), position - _BOUNDS_REACH, position + _BOUNDS_REACH)
        sketch.add_lines(CUBE_LINES * (high - low) + (low + high) / 2, (*_BOUNDS_COLOR, 0.7))
        sketch.add_triangles(CUBE_TRIANGLES * (high - low) + (low + high) / 2, (*_BOUNDS_COLOR, 0.03))
    if look is SELECTED and marker.pick_radius:
        sketch.add_lines(SPHERE_LINES * marker.pick_radius + marker.position, (*marker.kind.color, 0.2))
    return sketch
