"""Draws every visible entity, from batches that are rebuilt only where something changed."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np

from ..scene.index import CHUNK, EntityIndex, index_for
from ..scene.markers import Marker
from ..scene.picking import to_pixels
from .labels import Labels
from .marker_drawing import RESTING, SELECTED, Look, label_point, sketch_marker
from .overlay import screen_layer, world_layer
from .shapes import CUBE_LINES, CUBE_TRIANGLES, RING_LINES
from .sketch import WHITE, Sketch, blended

_MOST_NAMES = 60
_LONGEST_NAME = 32
_SELECTION = -1
_BOUNDS_COLOR = (1.0, 0.85, 0.3)
_BOUNDS_REACH = 100
"""A limit that is farther from the entity than this, in metres, is drawn as if it were here."""


class _Batch(NamedTuple):
    made_from: object
    sketch: Sketch
    parts: dict[Marker, Sketch]
    """Kept so that when one entity moves, only it is sketched again."""


_batches: WeakKeyDictionary[EntityIndex, dict[int, _Batch]] = WeakKeyDictionary()


@world_layer(order=20)
def _draw_entities(context: bpy.types.Context) -> None:
    if not context.window_manager.levelsmith.show_entities:
        return
    index = index_for(context)
    with blended():
        for chunk, version in enumerate(index.chunk_versions):
            _cached(
                index, chunk, version, range(chunk * CHUNK, min((chunk + 1) * CHUNK, len(index.markers))), RESTING
            ).draw()
    selected = _cached(index, _SELECTION, (index.selected, index.chunk_versions[:]), index.selected, SELECTED)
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
    rows = rows[np.argsort(pixels[rows, 2], kind="stable")[:_MOST_NAMES]]
    markers = [index.markers[row] for row in rows]
    tops = to_pixels(context, np.array([label_point(marker) for marker in markers]).reshape(-1, 3))
    for row, marker, (x, y, _) in zip(rows, markers, tops.tolist(), strict=True):
        if np.isfinite(x):
            color = WHITE if np.isinf(pixels[row, 2]) else marker.kind.color
            labels.add(_short_name(marker), x, y + 10 * labels.scale, color)


def _cached(index: EntityIndex, key: int, made_from: object, rows: Sequence[int], look: Look) -> Sketch:
    cache = _batches.setdefault(index, {})
    if key not in cache or cache[key].made_from != made_from:
        known = cache[key].parts if key in cache else {}
        markers = (index.markers[row] for row in rows)
        parts = {marker: known.get(marker) or _sketch_of(marker, look) for marker in markers}
        sketch = Sketch()
        for part in parts.values():
            sketch.add_sketch(part)
        cache[key] = _Batch(made_from, sketch, parts)
    return cache[key].sketch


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
