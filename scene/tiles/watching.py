"""Shows a change of the project's tile types without waiting for the next stroke."""

import bpy

from ...core.errors import LevelError
from ...core.project import Project
from .. import feedback, levels, projects, timers
from ..models.watching import is_busy
from . import layers
from .following import follow_tile_types

_SECONDS = 1.0
_followed: dict[int, Project] = {}


def catch_up() -> float:
    scene = bpy.context.scene
    if scene is None or not levels.is_level(scene) or not layers.all_layers(scene) or is_busy():
        return _SECONDS
    project = projects.cached(scene).project
    if _followed.get(scene.session_uid) is not project:
        _followed[scene.session_uid] = project
        try:
            if follow_tile_types(scene):
                # New prototypes have to be in an undo step, or the next undo would free them while they are in use.
                with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
                    bpy.ops.ed.undo_push(message="Update Tile Types")
        except LevelError as error:
            feedback.alert("The tiles were not updated", str(error))
    return _SECONDS


def register() -> None:
    timers.start(catch_up, persistent=True)


def unregister() -> None:
    _followed.clear()
