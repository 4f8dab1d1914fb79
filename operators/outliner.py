"""Keeps tile layers folded in the Level workspace's Outliner, where their chunks would bury the entities.

Blender unfolds each new collection, and a script can only fold all that is listed. So for one redraw, a search lists
nothing but the layers.
"""

import bpy

from ..core.cache import UNTIL_LOAD
from ..scene.feedback import WORKSPACE
from ..scene.runtime import scheduler
from ..scene.runtime.lifecycle import Update
from ..scene.tiles import layers

_SECONDS_FOR_A_REDRAW = 0.01

_folded: set[int] = UNTIL_LOAD.keep(set())
"""The layers' `session_uid`s. One that the user unfolds stays so until there is a new one."""
_searches: dict[int, str] = UNTIL_LOAD.keep({})
"""What the user had typed, by the address of the area."""


def note_update(update: Update) -> None:
    if update.may_add_or_remove:
        scheduler.when_idle(fold_new_layers)


def fold_new_layers() -> None:
    for window, area in _outliners():
        present = {layer.session_uid for layer in layers.all_layers(window.scene)}
        _folded.intersection_update(present)  # Redo brings a layer back unfolded.
        if present - _folded:
            _folded.update(present)
            _searches.setdefault(area.as_pointer(), area.spaces.active.filter_text)
            area.spaces.active.filter_text = layers.COLLECTION_PREFIX
            area.tag_redraw()
            scheduler.soon(_fold_listed, _SECONDS_FOR_A_REDRAW)


def _fold_listed() -> None:
    for window, area in _outliners():
        if area.as_pointer() in _searches:
            with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
                if bpy.ops.outliner.show_one_level.poll():  # It refuses in a minimised window.
                    bpy.ops.outliner.show_one_level(open=False)
            area.spaces.active.filter_text = _searches.pop(area.as_pointer())


def _outliners() -> list[tuple[bpy.types.Window, bpy.types.Area]]:
    windows = [window for window in bpy.context.window_manager.windows if WORKSPACE in window.workspace]
    return [(window, area) for window in windows for area in window.screen.areas if area.type == "OUTLINER"]
