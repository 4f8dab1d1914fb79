"""The overlay's draw handlers, and its layers for the gesture under way and the current storey."""

from collections.abc import Callable

import bpy

from ..core.vectors import add, scaled
from ..core.wording import counted
from ..operators.context import is_level_tool_active
from ..scene.feedback import gesture
from ..scene.storage import levels
from ..scene.tiles import cutaway, storeys
from ..scene.viewport.picking import to_pixels
from .labels import Labels
from .shapes import fan, loop, rectangle
from .sketch import AXIS_COLORS, WHITE, Sketch

WorldLayer = Callable[[bpy.types.Context], None]
ScreenLayer = Callable[[bpy.types.Context, Labels], None]

_world_layers: dict[WorldLayer, int] = {}
_screen_layers: dict[ScreenLayer, int] = {}


def world_layer(order: int) -> Callable[[WorldLayer], WorldLayer]:
    """Have a function draw in the level's space. Lower orders are drawn first."""

    def add(layer: WorldLayer) -> WorldLayer:
        _world_layers[layer] = order
        return layer

    return add


def screen_layer(order: int) -> Callable[[ScreenLayer], ScreenLayer]:
    """Have a function draw in pixels. Where labels collide, the lower order's is the one shown."""

    def add(layer: ScreenLayer) -> ScreenLayer:
        _screen_layers[layer] = order
        return layer

    return add


def _is_shown(context: bpy.types.Context) -> bool:
    return bool(context.space_data.overlay.show_overlays) and (
        levels.is_level(context.scene) or is_level_tool_active(context)
    )


def _draw_world() -> None:
    if _is_shown(bpy.context):
        for layer in sorted(_world_layers, key=_world_layers.__getitem__):
            layer(bpy.context)


def _draw_screen() -> None:
    if _is_shown(bpy.context):
        labels = Labels()
        for layer in sorted(_screen_layers, key=_screen_layers.__getitem__):
            layer(bpy.context, labels)
        labels.draw()


DRAW_HANDLERS = {"POST_VIEW": _draw_world, "POST_PIXEL": _draw_screen}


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
        sketch.draw_on_top(line_width=1)


@screen_layer(order=0)
def _draw_readout(context: bpy.types.Context, labels: Labels) -> None:
    if drag := gesture.drag or gesture.note:
        x, y, _ = to_pixels(context, [drag.anchor])[0]
        typed = f"[{gesture.typed}]   " if gesture.typed else ""
        labels.add(typed + drag.readout, x, y - (108 if drag.arc else 62) * labels.scale, size=14)
    if gesture.selection_box:
        (corner, opposite), sketch = gesture.selection_box, Sketch()
        sketch.add_polygon(rectangle(*corner, *opposite), WHITE, fill=0.06, outline=0.8)
        sketch.draw_on_top(line_width=1)


@screen_layer(order=0)
def _draw_storey(context: bpy.types.Context, labels: Labels) -> None:
    """Say which storey is being edited, so that nobody wonders where the rest of the level has gone."""
    if cutaway.is_on(context.scene):
        storey = storeys.current(context.scene)
        above = storeys.all_storeys(context.scene)[-1].number - storey.number
        text = f"{storey.label}, with {counted(above, 'storey')} hidden above" if above else storey.label
        labels.add(text, context.region.width / 2, 12 * labels.scale, size=13)
