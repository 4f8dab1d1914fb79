"""Notices when the project file changes, and brings the levels and the widgets up to date."""

import bpy

from ..scene import feedback, levels, projects
from ..scene.preparing import follow_project_space
from . import field_proxies

_SECONDS = 1.0


def check_now() -> None:
    scene = bpy.context.scene
    if scene is None or feedback.gesture.is_under_way:
        return
    before, loaded = projects.cached(scene), projects.refresh(scene)
    if levels.is_level(scene) and scene.is_editable:
        follow_project_space(scene, loaded.project)
    if field_proxies.follow(levels.project_of(scene)) or loaded != before:
        feedback.redraw_viewports()


def check_soon() -> None:
    """For drawing code, which may change nothing itself."""
    if not bpy.app.timers.is_registered(check_now):
        bpy.app.timers.register(check_now)


def _tick() -> float:
    check_now()
    return _SECONDS


def register() -> None:
    bpy.app.timers.register(_tick, persistent=True)


def unregister() -> None:
    for timer in (_tick, check_now):
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
