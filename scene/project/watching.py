"""Keeps what is known of the project's levels fresh: after loading and saving, and as files change."""

import contextlib
from pathlib import Path
from typing import NamedTuple

import bpy

from ...core.errors import LevelError
from ...core.files.disk import relative_path
from .. import feedback, projects
from ..reading import link_index
from ..reading.open_levels import known_levels
from ..storage import levels
from ..sync import unexported
from . import renaming


class Row(NamedTuple):
    name: str
    is_open: bool = False
    is_unexported: bool = False
    error: str = ""


def refresh(scene: bpy.types.Scene) -> None:
    """Take in what has changed on disk."""
    with contextlib.suppress(LevelError):  # The list shows the files that can't be read.
        renaming.follow_renames_on_disk(scene)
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


def look_at_files(scene: bpy.types.Scene) -> None:
    if projects.cached(scene).project.root:
        refresh(scene)


def note_save(path: str) -> None:
    if not levels.all_levels() or path != bpy.data.filepath:
        return
    project = projects.cached(bpy.context.scene).project
    if project.root:
        unexported.note_save(known_levels(bpy.context.scene), project, relative_path(Path(path), project.root))
