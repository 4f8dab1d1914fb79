"""Draws every visible entity, from batches that are rebuilt only where something changed."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import bpy
import numpy as np

from ..scene.index import CHUNK, EntityIndex, index_for
from ..scene.markers import Marker
from ..scene.picking import to_pixels
from .labels import Labels
from .marker_drawing import RESTING, SELECTED, Look, label_point, sketch_marker
from .overlay import screen_layer, world_layer
from .sketch import WHITE, Sketch, blended

_MOST_NAMES = 60
_LONGEST_NAME = 32
_SELECTION = -1

_sketches: WeakKeyDictionary[EntityIndex, dict[int, tuple[object, Sketch]]] = WeakKeyDictionary()
"""By chunk: what it was made from, and the sketch."""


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
    cache = _sketches.setdefault(index, {})
    if key not in cache or cache[key][0] != made_from:
        sketch = Sketch()
        for row in rows:
            sketch_marker(sketch, index.markers[row], look)
        cache[key] = (made_from, sketch)
    return cache[key][1]


def _short_name(marker: Marker) -> str:
    name = "".join(filter(str.isprintable, marker.name))
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
