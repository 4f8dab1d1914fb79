"""The snap steps in force: the project's, or what the tool's header has been changed to for this session."""

import bpy

from ...core.cache import UNTIL_UNREGISTER
from ...core.project.settings import Snap
from ..storage import levels

_changed: dict[Snap, Snap] = UNTIL_UNREGISTER.keep({})
"""By the project's steps, so that an edit of the project file takes over again."""


def snap_of(scene: bpy.types.Scene) -> Snap:
    snap = levels.project_of(scene).snap
    return _changed.get(snap, snap)


def change(scene: bpy.types.Scene, snap: Snap) -> None:
    _changed[levels.project_of(scene).snap] = snap


def is_changed(scene: bpy.types.Scene) -> bool:
    return snap_of(scene) != levels.project_of(scene).snap


def reset(scene: bpy.types.Scene) -> None:
    _changed.pop(levels.project_of(scene).snap, None)


def step_in_meters(scene: bpy.types.Scene) -> float:
    return snap_of(scene).move / levels.project_of(scene).space.units_per_meter


def is_on(scene: bpy.types.Scene, event: bpy.types.Event) -> bool:
    """Ctrl does the opposite of the setting."""
    return bool(snap_of(scene).always != holds_ctrl(event))


def holds_ctrl(event: bpy.types.Event) -> bool:
    """Cmd stands for Ctrl."""
    return bool(event.ctrl or event.oskey)
