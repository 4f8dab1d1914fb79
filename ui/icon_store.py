"""The one collection that holds every thumbnail and every picture of a tile."""

import bpy
import bpy.utils.previews

from ..core.cache import UNTIL_UNREGISTER


def _free() -> None:
    for icons in _made:
        bpy.utils.previews.remove(icons)


_made: list[bpy.utils.previews.ImagePreviewCollection] = UNTIL_UNREGISTER.keep([], release=_free)


def icon_store() -> bpy.utils.previews.ImagePreviewCollection:
    if not _made:
        _made.append(bpy.utils.previews.new())
    return _made[0]
