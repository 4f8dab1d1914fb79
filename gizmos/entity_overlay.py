"""Draws every visible entity, from batches that are rebuilt only where something changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np

from ..scene.viewport.index import CHUNK, EntityIndex, index_for
from ..scene.viewport.markers import Marker
from ..scene.viewport.picking import to_pixels
from .culling import Detail, details
from .labels import Labels
from .marker_drawing import RESTING, SELECTED, Look, label_point, sketch_marker
from .overlay import screen_layer, world_layer
from .shapes import CUBE_LINES, CUBE_TRIANGLES, RING_LINES
from .sketch import WHITE, Sketch, blended

_MOST_NAMES = 60
_LONGEST_NAME = 32
_SELECTION, _APART = "selected", "selected, as at rest"
_LARGEST_SPECK = 4
"""In metres from its centre."""
_SPECK = np.array(list(combinations([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)], 3))).reshape(-1, 3) * 0.6
"""The triangles of a tetrahedron, the cheapest shape that shows from every side."""
_BOUNDS_COLOR = (1.0, 0.85, 0.3)
_BOUNDS_REACH = 100
"""A limit that is farther from the entity than this, in metres, is drawn as if it were here."""


class _Batch(NamedTuple):
    made_from: object
    sketch: Sketch


_batches: WeakKeyDictionary[EntityIndex, dict[object, _Batch]] = WeakKeyDictionary()
_sketches: dict[Look, WeakKeyDictionary[Marker, Sketch]] = {look: WeakKeyDictionary() for look in (RESTING, SELECTED)}
"""Kept so that when one entity moves, only it is sketched again."""


@world_layer(order=20)
def _draw_entities(context: bpy.types.Context) -> None:
    if not context.window_manager.levelsmith.show_entities:
        return
    index = index_for(context)
    # A small selection has a batch of its own, so that dragging it rebuilds no chunk.
    apart = set(index.selected) if len(index.selected) <= CHUNK else set()
    made_from = (index.selected, index.chunk_versions[:])
    with blended():
        for chunk, detail in enumerate(details(context, index.chunk_bounds)):
            if detail is not Detail.NONE:
                _chunk(index, chunk, detail, apart).draw()
        _cached(index, _APART, made_from, partial(_sketch_rows, index, apart)).draw()
    selected = _cached(index, _SELECTION, made_from, partial(_sketch_rows, index, index.selected, SELECTED))
    with blended():
        selected.draw(line_width=2.5)
    with blended(behind_geometry=False):
        selected.draw_lines(0.6)


@screen_layer(order=20)
def _draw_names(context: bpy.types.Context, labels: Labels) -> None:
    """Name the selected entities, and then as many of the nearest as there is room for."""
    options = context.window_manager.levelsmith
    if not (options.show_entities and options.show_names):
        return
    index = index_for(context)
    pixels = to_pixels(context, index.centers)
    on_screen = ((pixels[:, :2] > 0) & (pixels[:, :2] < (context.region.width, context.region.height))).all(axis=1)
    pixels[index.selected, 2] = -np.inf
    rows = np.flatnonzero(on_screen)
    if len(rows) > _MOST_NAMES:
        rows = np.sort(rows[np.argpartition(pixels[rows, 2], _MOST_NAMES)[:_MOST_NAMES]])
    rows = rows[np.argsort(pixels[rows, 2], kind="stable")]
    markers = [index.markers[row] for row in rows]
    tops = to_pixels(context, np.array([label_point(marker) for marker in markers]).reshape(-1, 3))
    for row, marker, (x, y, _) in zip(rows, markers, tops.tolist(), strict=True):
        if np.isfinite(x):
            color = WHITE if np.isinf(pixels[row, 2]) else marker.kind.color
            labels.add(_short_name(marker), x, y + 10 * labels.scale, color)


def _chunk(index: EntityIndex, chunk: int, detail: Detail, apart: set[int]) -> Sketch:
    def look_again() -> Sketch:
        rows = [row for row in index.rows_in(chunk) if row not in apart]
        make = partial(_from_afar if detail is Detail.COARSE else _sketch_rows, index, rows)
        return _cached(index, (chunk, detail, "markers"), [index.markers[row] for row in rows], make)

    return _cached(index, (chunk, detail), (index.chunk_versions[chunk], apart), look_again)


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


def _from_afar(index: EntityIndex, rows: list[int]) -> Sketch:
    """An entity of a few pixels is a speck of its kind's colour. A large one looks as it does nearby."""
    sketch = _sketch_rows(index, [row for row in rows if index.markers[row].drawn_reach > _LARGEST_SPECK])
    by_color = defaultdict(list)
    for row in rows:
        if index.markers[row].drawn_reach <= _LARGEST_SPECK:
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
        rings = np.concatenate([np.roll(RING_LINES, axis, axis=1) for axis in range(3)])
        sketch.add_lines(rings * marker.pick_radius + marker.position, (*marker.kind.color, 0.2))
    return sketch


def _short_name(marker: Marker) -> str:
    name = "".join(filter(str.isprintable, marker.name))
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
