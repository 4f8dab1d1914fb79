"""Draws the gesture under way: a drag's guide line, wedge and readout, and the selection box."""

import bpy
import numpy as np

from ..core.vectors import add, scaled
from ..scene.feedback import gesture
from ..scene.viewport.picking import to_pixels
from .labels import Labels
from .overlay import screen_layer, world_layer
from .shapes import fan, loop, rectangle
from .sketch import AXIS_COLORS, WHITE, Sketch, blended


@world_layer(order=40)
def _draw_guide(context: bpy.types.Context) -> None:
    drag = gesture.drag
    if drag and drag.guide:
        reach = context.region_data.view_distance * 2
        sketch = Sketch()
        ends = [add(drag.anchor, scaled(drag.guide, side * reach)) for side in (-1, 1)]
        sketch.add_lines(ends, (*AXIS_COLORS.get(drag.handle, WHITE), 0.7))
        if drag.arc:
            wedge = (drag.anchor, *drag.arc)
            sketch.add_triangles(fan(wedge), (*AXIS_COLORS.get(drag.handle, WHITE), 0.3))
            sketch.add_lines(loop(wedge), (*WHITE, 0.8))
        with blended(behind_geometry=False):
            sketch.draw(line_width=1)


@screen_layer(order=0)
def _draw_readout(context: bpy.types.Context, labels: Labels) -> None:
    if drag := gesture.drag or gesture.note:
        x, y, _ = to_pixels(context, np.array([drag.anchor]))[0]
        typed = f"[{gesture.typed}]   " if gesture.typed else ""
        labels.add(typed + drag.readout, x, y - (108 if drag.arc else 62) * labels.scale, size=14)
    if gesture.selection_box:
        (corner, opposite), sketch = gesture.selection_box, Sketch()
        sketch.add_polygon(rectangle(*corner, *opposite), WHITE, fill=0.06, outline=0.8)
        with blended(behind_geometry=False):
            sketch.draw(line_width=1)
