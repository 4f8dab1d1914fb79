"""The draw handlers. Each layer of the overlay is a function that a module adds to one of the two lists."""

from collections.abc import Callable

import bpy

from ..operators.tools import is_level_tool_active
from ..scene import levels
from .labels import Labels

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
