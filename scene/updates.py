"""What a depsgraph update touched. Listing that walks the whole graph, so it is done once for all handlers."""

from typing import NamedTuple

import bpy
from bpy.app.handlers import persistent


class Update(NamedTuple):
    original: bpy.types.ID
    is_geometry: bool


_listed: dict[int, list[Update]] = {}
_unreported: list[bpy.types.ViewLayer] = []


def of(depsgraph: bpy.types.Depsgraph) -> list[Update]:
    """Only for `depsgraph_update_post` handlers."""
    if _unreported:
        return []
    key = depsgraph.as_pointer()
    if key not in _listed or depsgraph.id_type_updated("COLLECTION"):  # Then a handler may have removed objects.
        _listed[key] = [Update(update.id.original, update.is_updated_geometry) for update in depsgraph.updates]
    return _listed[key]


def originals(depsgraph: bpy.types.Depsgraph) -> list[bpy.types.ID]:
    return [update.original for update in of(depsgraph)]


def run_unreported(view_layer: bpy.types.ViewLayer) -> None:
    """Have Blender do a pending update that is known to be no edit."""
    _unreported.append(view_layer)
    try:
        view_layer.update()
    finally:
        _unreported.pop()


@persistent
def _forget(*_: object) -> None:
    _listed.clear()


HANDLERS = ((bpy.app.handlers.depsgraph_update_pre, _forget),)


def unregister() -> None:
    _forget()
