"""Where the mouse is. Beyond the viewport no gizmo hears of it, so a paint cursor that draws nothing does."""

from collections.abc import Callable
from dataclasses import dataclass

import bpy

from ...core.cache import UNTIL_UNDO, UNTIL_UNREGISTER
from ..feedback import Pixel

Watcher = Callable[[int], None]
"""Is given the address of the region that the mouse is in."""


@dataclass
class Pointer:
    region: int = 0
    """The address of the viewport's region that the mouse is in."""
    pixel: Pixel = (0, 0)


pointer = UNTIL_UNREGISTER.keep(Pointer())


def pixel_in(context: bpy.types.Context) -> Pixel | None:
    return pointer.pixel if pointer.region == context.region.as_pointer() else None


def _stop() -> None:
    for handle in _handles.values():
        bpy.types.WindowManager.draw_cursor_remove(handle)


_handles: dict[Watcher, object] = UNTIL_UNDO.keep({}, release=_stop)
"""Loading a file frees all paint cursors, so none may be kept that long."""


def watch(watcher: Watcher) -> None:
    """Call a function whenever the mouse moves over a window. Ask again and again, since undo and loading end it."""
    if watcher not in _handles:
        # With no type of space or region, it is for all of them.
        _handles[watcher] = bpy.types.WindowManager.draw_cursor_add(  # type: ignore[call-arg]
            lambda _pixel: watcher(bpy.context.region.as_pointer()), ()
        )
