"""Keeps what is known of the project's levels fresh: after loading, saving and edits, and as files change."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy.app.handlers import persistent

from ...core.errors import LevelError
from ...core.files import relative_path
from .. import events, feedback, levels, projects, timers, updates
from . import level_renaming, link_index, unexported
from .project_levels import known_levels


class Row(NamedTuple):
    name: str
    is_open: bool = False
    is_unexported: bool = False
    error: str = ""


@dataclass
class _Activity:
    was_edited: bool = False
    """Since the timer last looked. Work waits for a pause."""


_activity = _Activity()


def refresh(scene: bpy.types.Scene) -> None:
    """Take in what has changed on disk."""
    with contextlib.suppress(LevelError):  # The list shows the files that can't be read.
        level_renaming.catch_up(scene)
    known = known_levels(scene)
    if link_index.note_files(known, unexported.in_closed_blends(known, projects.cached(scene).project)):
        feedback.redraw_viewports()


def rows(scene: bpy.types.Scene) -> list[Row]:
    """Return the list of levels. This may compare the open ones with their files, so it is not for drawing code."""
    project, known = projects.cached(scene).project, known_levels(scene)
    ahead = unexported.in_closed_blends(known, project)
    found = [
        Row(
            level.name,
            bool(level.scene),
            unexported.is_unexported(level, project) if level.scene else level.name in ahead,
        )
        for level in known.levels
    ]
    found += [Row(name, is_unexported=True) for name in ahead if not known.named(name)]
    found.sort(key=lambda row: row.name.casefold())
    return found + [Row(path.name, error=str(error)) for path, error in known.errors.items()]


def is_busy() -> bool:
    return _activity.was_edited or feedback.gesture.is_under_way


def _tick() -> float:
    scene = bpy.context.scene
    if scene and not is_busy() and projects.cached(scene).project.root:
        refresh(scene)
    _activity.was_edited = False
    return 1.0


@persistent
def _after_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if levels.is_level(scene):
        updated = updates.originals(depsgraph)
        link_index.note_updates(scene, updated)
        unexported.note_updates(scene, updated)
        _activity.was_edited = True


@persistent
def _forget_scenes(*_: object) -> None:
    link_index.forget_scenes()
    unexported.forget()


@persistent
def _forget(*_: object) -> None:
    link_index.forget()
    unexported.forget()


@persistent
def _after_save(path: str, *_: object) -> None:
    if not levels.all_levels() or path != bpy.data.filepath:
        return
    project = projects.cached(bpy.context.scene).project
    if project.root:
        unexported.note_save(known_levels(bpy.context.scene), project, relative_path(Path(path), project.root))


HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, _after_update),
    (bpy.app.handlers.undo_pre, _forget_scenes),
    (bpy.app.handlers.redo_pre, _forget_scenes),
    (bpy.app.handlers.undo_post, _forget_scenes),
    (bpy.app.handlers.redo_post, _forget_scenes),
    (bpy.app.handlers.load_pre, _forget),
    (bpy.app.handlers.save_post, _after_save),
)


def register() -> None:
    events.subscribe("after_import", _forget_scenes)
    timers.start(_tick, persistent=True)


def unregister() -> None:
    _forget()
