"""Makes the next undo restore everything, after a change that has no undo step of its own.

Blender's undo reads back only the data that differs between two steps. It would take the file watch's conversion back
on some objects and leave it on others, and those would then be converted twice, or never.
"""

from dataclasses import dataclass

import bpy

from ...core.cache import UNTIL_UNREGISTER


@dataclass
class _State:
    is_requested: bool = False
    were_preferences_changed: bool | None = None
    """None unless such an undo is under way."""


_state = UNTIL_UNREGISTER.keep(_State())


def request() -> None:
    _state.is_requested = True


def before_undo() -> None:
    preferences = bpy.context.preferences
    if _state.is_requested and preferences.edit.use_global_undo:
        _state.is_requested = bpy.context.mode != "OBJECT"  # Other modes have steps that restore no objects.
        _state.were_preferences_changed = preferences.is_dirty
        preferences.edit.use_global_undo = False  # While this is off, Blender reuses nothing.


def after_undo() -> None:
    if _state.were_preferences_changed is not None:
        preferences = bpy.context.preferences
        preferences.edit.use_global_undo = True
        preferences.is_dirty, _state.were_preferences_changed = _state.were_preferences_changed, None
