"""Draws the level's notes: each a pin with its text above it."""

import textwrap

import bpy
import numpy as np

from ..scene.editing import notes
from ..scene.viewport.picking import to_pixels
from .culling import nearest_on_screen
from .labels import Labels
from .overlay import screen_layer
from .shapes import circle, fan
from .sketch import Sketch

_COLOR = (1.0, 0.87, 0.35)
_MOST_NOTES = 100
_LETTERS_PER_LINE, _MOST_LINES = 36, 6
_PIN_HEIGHT, _PIN_RADIUS = 26, 4
"""In pixels."""


@screen_layer(order=10)
def _draw_notes(context: bpy.types.Context, labels: Labels) -> None:
    pinned = notes.of_level(context.scene) if context.window_manager.levelsmith.show_notes else []
    if not pinned:
        return
    points, pins = np.array([note.position for note in pinned], dtype=np.float64), Sketch()
    pixels = to_pixels(context, points)
    for row in nearest_on_screen(context, points, _MOST_NOTES):
        x, y, _ = pixels[row]
        top = y + _PIN_HEIGHT * labels.scale
        pins.add_lines([(x, y, 0), (x, top, 0)], (*_COLOR, 1))
        pins.add_triangles(fan(circle(12) * _PIN_RADIUS * labels.scale + (x, y, 0)), (*_COLOR, 1))
        lines = textwrap.wrap(pinned[row].text, _LETTERS_PER_LINE, max_lines=_MOST_LINES, placeholder=" …")
        labels.add_paragraph(lines, x, top, _COLOR, size=12)
    pins.draw_on_top(line_width=1.5)
