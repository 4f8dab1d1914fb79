"""Notices when the project file or one of its data files changes, and brings the levels up to date."""

import contextlib

import bpy

from ..scene import feedback, levels, projects, timers
from ..scene.converting import UnconvertibleError, follow_project_space
from ..scene.values import renaming, world

_SECONDS = 1.0


def check_now() -> None:
    scene = bpy.context.scene
    if scene is None or feedback.gesture.is_under_way:
        return
    before, loaded = projects.cached(scene), projects.refresh(scene)
    has_changed = loaded != before
    if levels.is_level(scene) and scene.is_editable:
        has_changed |= (
            renaming.catch_up_all(loaded.project) if has_changed else renaming.catch_up(scene, loaded.project)
        )
        with contextlib.suppress(UnconvertibleError):  # The next edit or export says why.
            follow_project_space(loaded.project)
        has_changed |= world.follow(scene)
    if has_changed:
        feedback.redraw_viewports()


def _tick() -> float:
    check_now()
    return _SECONDS


def register() -> None:
    timers.start(_tick, persistent=True)
