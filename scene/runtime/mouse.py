"""Follows the mouse beyond the viewport, where no gizmo hears of it, by way of a paint cursor that draws nothing."""

from collections.abc import Callable

import bpy

from ...core.cache import UNTIL_UNDO

Watcher = Callable[[int], None]
"""Is given the address of the region that the mouse is in."""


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
