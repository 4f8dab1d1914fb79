"""Draws the running game's player: a figure that shows through walls, with its name."""

import bpy

from ..core.vectors import add
from ..scene.live import player
from ..scene.viewport.picking import to_pixels
from .labels import Labels
from .overlay import screen_layer, world_layer
from .shapes import ball, circle, lathe, loop
from .sketch import Sketch

_COLOR = (0.1, 0.9, 1.0)
_HEIGHT = 1.7


@world_layer(order=50)
def _draw_figure(context: bpy.types.Context) -> None:
    if feet := player.feet_in(context.scene):
        figure = Sketch()
        figure.add_triangles(lathe([(0, 0), (0.3, 1.15), (0, 1.25)]) + feet, (*_COLOR, 0.6))
        figure.add_triangles(ball(0.22, _HEIGHT - 0.22) + feet, (*_COLOR, 0.6))
        figure.add_lines(loop(circle() * 0.5) + feet, (*_COLOR, 1))
        figure.draw_on_top(line_width=2)


@screen_layer(order=5)
def _draw_name(context: bpy.types.Context, labels: Labels) -> None:
    if feet := player.feet_in(context.scene):
        x, y, _ = to_pixels(context, [add(feet, (0, 0, _HEIGHT))])[0]
        labels.add("Player", x, y + 12 * labels.scale, _COLOR)
