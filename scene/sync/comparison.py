"""Compares the open level with another version of it, and keeps that up to date while the level is edited."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.comparing.diff import Change
from ...core.edits.space_conversion import convert_level
from ...core.errors import LevelError, ReadError
from ...core.files.disk import Text, read_text
from ...core.files.git import GitError, git
from ...exporters.format import LevelFile, Source
from ...exporters.level_files import parse_levels
from .. import feedback
from ..migration.preparing import prepare
from ..runtime import scheduler
from ..storage import levels, own_file
from . import file_ids

_PAUSE_SECONDS = 0.5


@dataclass(eq=False)
class Comparison:
    label: str
    other: LevelFile
    changes: list[Change] = field(default_factory=list)
    """From the other version to the open level."""


_by_scene: dict[int, Comparison] = UNTIL_LOAD.keep({})


def current(scene: bpy.types.Scene) -> Comparison | None:
    return _by_scene.get(scene.session_uid)


def compare_with_file(scene: bpy.types.Scene, path: Path) -> Comparison:
    return _start(scene, Comparison(path.name, _read(scene, Source(read_text(path), path, prepare(scene)))))


def compare_with_last_commit(scene: bpy.types.Scene) -> Comparison:
    project = prepare(scene)
    path = own_file.path_of(scene, project)
    if path is None or not path.parent.is_dir():
        raise LevelError(f'Level "{levels.name_of(scene)}" has no file yet. Export it and commit that first')
    try:
        content = git(path.parent, "cat-file", "blob", f"HEAD:./{path.name}").stdout
    except GitError as error:
        raise LevelError(f"{path} is not in the last commit: {error}") from None
    try:
        file = _read(scene, Source(Text.decode(content), path, project))
    except ReadError as error:
        raise LevelError(f"{path}, as the last commit has it, can't be read: {error.cause}") from None
    return _start(scene, Comparison("the last commit", file))


def stop(scene: bpy.types.Scene) -> None:
    _by_scene.pop(scene.session_uid, None)


def _read(scene: bpy.types.Scene, source: Source) -> LevelFile:
    """Of a file's several scenes it is the level's own, or else the first."""
    files = parse_levels(source)
    return next((file for file in files if not own_file.is_other_scene(scene, file)), files[0])


def _start(scene: bpy.types.Scene, comparison: Comparison) -> Comparison:
    _update(scene, comparison)
    _by_scene[scene.session_uid] = comparison
    return comparison


def _update(scene: bpy.types.Scene, comparison: Comparison) -> None:
    project = levels.project_of(scene)
    other = convert_level(comparison.other.level, project.space, project)
    own = file_ids.round_trip_of(scene, comparison.other, other).read_back
    changes = comparison.other.format.diff_levels(other, convert_level(own, project.space, project), project)
    if changes != comparison.changes:
        comparison.changes = changes
        feedback.redraw_viewports()


def _update_current() -> None:
    scene = bpy.context.scene
    if comparison := current(scene):
        with contextlib.suppress(LevelError):  # The checks say what is wrong. The last comparison stands until then.
            _update(scene, comparison)


def note_edit() -> None:
    if _by_scene:
        scheduler.when_idle(_update_current, _PAUSE_SECONDS)
