"""Every thumbnail and every picture of a tile, and the queue in which they are made.

Nothing can be imported or loaded while a panel is drawn, so drawing only asks for them.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import bpy
import bpy.utils.previews
import numpy as np
from numpy.typing import NDArray

from ..core.cache import UNTIL_UNREGISTER
from ..scene import feedback
from ..scene.models import model_updates
from ..scene.runtime import scheduler

_SECONDS_OF_WORK, _SECONDS_BETWEEN = 0.1, 0.05
_SMALL = 32


@dataclass
class _Queue:
    wanted: dict[str, tuple[int, Callable[[], object]]] = field(default_factory=dict)
    """In the order of drawing, each with the batch that it was last drawn for. What was scrolled past is behind."""
    batch: int = 0


queue = UNTIL_UNREGISTER.keep(_Queue())


def _free() -> None:
    for icons in _made:
        bpy.utils.previews.remove(icons)


_made: list[bpy.utils.previews.ImagePreviewCollection] = UNTIL_UNREGISTER.keep([], release=_free)


def icon_store() -> bpy.utils.previews.ImagePreviewCollection:
    if not _made:
        _made.append(bpy.utils.previews.new())
    return _made[0]


def ask_for(key: str, make: Callable[[], object]) -> None:
    queue.wanted.pop(key, None)
    queue.wanted[key] = (queue.batch, make)
    scheduler.when_idle(work)


def work() -> None:
    """Make a few pictures, so that Blender stays responsive between them."""
    enough = time.monotonic() + _SECONDS_OF_WORK
    while queue.wanted and model_updates.can_import() and time.monotonic() < enough:
        _, make = queue.wanted.pop(max(queue.wanted, key=lambda key: queue.wanted[key][0]))
        make()
        feedback.redraw_panels()
    queue.batch += 1
    if queue.wanted:
        scheduler.when_idle(work, _SECONDS_BETWEEN)


def icon_from(key: str, picture: NDArray[np.floating]) -> int:
    """Make a square picture the icon of a key. Its side must be a multiple of 32."""
    icon = _icon(key)
    small = picture.reshape(_SMALL, len(picture) // _SMALL, _SMALL, -1, 4).mean(axis=(1, 3))
    icon.image_size, icon.icon_size = picture.shape[:2], small.shape[:2]
    icon.image_pixels_float.foreach_set(picture.astype(np.float32).ravel())
    icon.icon_pixels_float.foreach_set(small.astype(np.float32).ravel())
    return int(icon.icon_id)


def lasting_icon(key: str, draw: Callable[[], NDArray[np.floating]], at_once: bool = False) -> int:
    """For a key that says all that the picture depends on. The icon is blank until its turn has come."""
    if key not in icon_store() and at_once:
        return icon_from(key, draw())
    if key not in icon_store() or key in queue.wanted:
        ask_for(key, lambda: icon_from(key, draw()))
    return int(_icon(key).icon_id)


def _icon(key: str) -> bpy.types.ImagePreview:
    return icon_store()[key] if key in icon_store() else icon_store().new(key)
