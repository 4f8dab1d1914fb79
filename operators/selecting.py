"""The selection, as operators and panels see it."""

from collections.abc import Sequence

import bpy

from ..scene import entities
from ..scene.viewport import selection


def active_entity(context: bpy.types.Context) -> bpy.types.Object | None:
    """Blender keeps an object active after it is deselected. Such a one doesn't count."""
    obj = context.active_object
    return obj if entities.is_entity(obj) and obj.select_get() else None


def select_new(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> None:
    """Select what was just added, and let it into a local view, where it would be invisible."""
    if getattr(context.space_data, "local_view", None):
        context.view_layer.update()
        for obj in objects:
            obj.local_view_set(context.space_data, True)
    selection.select_only(context.view_layer, objects)
