"""Blender leaves `matrix_world` at identity in a scene that is first shown after its file was loaded.

It evaluates the scene before making it the active one, and only an active one is written back. Markers and
handles read `matrix_world`, so they would all sit at the origin.
"""

from collections.abc import Iterator

import bpy

from ..runtime import scheduler


def mend_soon(view_layer: bpy.types.ViewLayer) -> None:
    """Drawing may ask for this, and may not change anything itself."""
    if not scheduler.is_waiting(mend) and any(_stale(view_layer)):
        scheduler.soon(mend)


def mend() -> None:
    for window in bpy.context.window_manager.windows:
        for obj in list(_stale(window.view_layer)):
            obj.update_tag(refresh={"OBJECT"})


def _stale(view_layer: bpy.types.ViewLayer) -> Iterator[bpy.types.Object]:
    if depsgraph := view_layer.depsgraph:
        yield from (
            obj for obj in view_layer.objects if obj and obj.matrix_world != obj.evaluated_get(depsgraph).matrix_world
        )
