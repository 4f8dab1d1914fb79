"""Shows long work in Blender, which draws nothing meanwhile but the mouse pointer."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..core import progress


class _Pointer:
    """Counts up through each step, as for Blender's own long work. A step of unknown length shows as waiting."""

    def __init__(self) -> None:
        self._is_changed = False

    def show(self, _step: str, share: float | None) -> None:
        window_manager = bpy.context.window_manager
        if not self._is_changed:
            window_manager.progress_begin(0, 1)
            self._is_changed = True
        if share is not None:
            window_manager.progress_update(share)
        elif bpy.context.window:
            bpy.context.window.cursor_modal_set("WAIT")

    def restore(self) -> None:
        if self._is_changed:
            bpy.context.window_manager.progress_end()
            if bpy.context.window:  # That restores only the window that has the focus.
                bpy.context.window.cursor_modal_restore()


@contextmanager
def showing_progress() -> Iterator[None]:
    pointer = _Pointer()
    try:
        with progress.shown(pointer.show):
            yield
    finally:
        pointer.restore()
