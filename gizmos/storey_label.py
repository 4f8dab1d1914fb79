"""Says which storey is being edited, so that nobody wonders where the rest of the level has gone."""

import bpy

from ..core.wording import counted
from ..scene.tiles import cutaway, storeys
from .labels import Labels
from .overlay import screen_layer


@screen_layer(order=0)
def _draw_storey(context: bpy.types.Context, labels: Labels) -> None:
    if cutaway.is_on(context.scene):
        storey = storeys.current(context.scene)
        above = storeys.all_storeys(context.scene)[-1].number - storey.number
        text = f"{storey.label}, with {counted(above, 'storey')} hidden above" if above else storey.label
        labels.add(text, context.region.width / 2, 12 * labels.scale, size=13)
