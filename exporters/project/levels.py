"""All of a project's level files: reading them, and changing them together."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from ...core import progress
from ...core.errors import LevelError, ReadError
from ...core.files import git
from ...core.files.disk import list_folder, read_bytes
from ...core.files.journal import Contents, change_files
from ...core.files.stamps import stamp_of
from ...core.model.level import Level, same_entity
from ...core.project.settings import Project
from ...core.values import same_value
from .. import recent_files
from ..editors.base import MapFormat
from ..format import Format, LevelFile, Source
from ..formats import format_for_suffix, format_named, formats_of, recognise
from ..level_files import parse_levels, render_level

Change = Callable[[Level], Level]
"""Returns a changed copy of a level, or the level itself. It must not alter the one that it is given."""


class UnmergedError(LevelError):
    """A change to several files would hide a conflict, or miss the side of it that only git holds."""


@dataclass(frozen=True)
class ProjectFiles:
    files: list[LevelFile] = field(default_factory=list)
    """One for each level, in the order of their paths. A file that hasn't changed is the same object as last time."""
    errors: dict[Path, ReadError] = field(default_factory=dict)


@dataclass(frozen=True)
class Rewrite:
    old: LevelFile
    new: LevelFile
    companions: Contents = field(default_factory=dict)
    """What the format writes along with it, such as an engine's list of assets."""


def level_paths(project: Project) -> list[Path]:
    """Return the files in the levels folder that are named like level files. Raise if it can't be read."""
    suffixes = {suffix for format in formats_of(project).values() for suffix in format.suffixes}
    paths = sorted(list_folder(project.levels_folder)) if project.levels_folder else []
    named = (path for path in paths if path.suffix.lower() in suffixes and path.name[0] != ".")
    # A link that leads nowhere is a level that can't be read, not one that is gone.
    return [path for path in named if os.path.isfile(path) or not os.path.exists(path)]  # noqa: PTH110, PTH113


def read_project_files(project: Project, others: Iterable[Path] = ()) -> ProjectFiles:
    """Read the levels folder, and any `others` that exist. Well-formed files that are no levels are passed over."""
    found = ProjectFiles()
    try:
        paths = {*level_paths(project), *others}
    except ReadError as error:
        folder = Path(error.file or "")
        found.errors[folder], paths = error, {path for path in others if path.parent != folder}
    for path in sorted(paths):
        files = _levels_at(path, project)
        if isinstance(files, ReadError):
            found.errors[path] = files
        else:
            found.files.extend(files)
    return found


def require_project_files(project: Project, others: Iterable[Path] = ()) -> list[LevelFile]:
    """Read the level files for a change that must reach them all."""
    found = read_project_files(project, others)
    _require_merged([*(file.source.path for file in found.files), *found.errors])
    if found.errors:
        causes = [str(error) for error in found.errors.values()]
        raise LevelError("\n".join(["Nothing was changed, because not every level file can be read:", *causes]))
    return found.files


def plan_rewrites(
    project: Project, change: Change, others: Iterable[Path] = (), pending: Source | None = None
) -> list[Rewrite]:
    """Work out what a change does to each level that it affects. Raise if any file can't be read.

    `pending` is a text that is to be written in the same step, and stands in for its file.
    """
    files = require_project_files(project, others)
    if pending:
        files = [*(file for file in files if file.source.path != pending.path), *parse_levels(pending)]
    by_path = groupby(files, key=lambda file: file.source.path)
    return [rewrite for _, scenes in by_path for rewrite in _plan_within_file(scenes, change)]


def _plan_within_file(scenes: Iterable[LevelFile], change: Change) -> list[Rewrite]:
    """Change one scene after another, so that all their rewrites lead from the file's text to the same new one."""
    rewrites: list[Rewrite] = []
    for scene in scenes:
        current = _scene_in(rewrites[-1].new.source, scene) if rewrites else scene
        if (rewrite := plan_rewrite(current, change)).new is not current:
            rewrites.append(replace(rewrite, old=scene))
    return [replace(rewrite, new=_scene_in(rewrites[-1].new.source, rewrite.new)) for rewrite in rewrites]


def _scene_in(source: Source, scene: LevelFile) -> LevelFile:
    return scene if scene.source is source else scene.format.level_file_of(source)


def plan_rewrite(file: LevelFile, change: Change) -> Rewrite:
    """Work out what a change does to a file. One that is named after its level follows the level's name."""
    level, project = change(file.level), file.source.project
    if _is_same(level, file.level):
        return Rewrite(file, file)
    path = _path_for(level.name, file)
    output = render_level(level, file.format, file, path, project)
    source = Source(output.text, path, project)
    return Rewrite(file, _format_in(source, file).level_file_of(source), output.companions)


def _format_in(source: Source, file: LevelFile) -> Format:
    """A scene's key may have changed with its name."""
    scenes = format_named(file.format.family, source.project).scenes_in(source) if file.format.is_of_scene else []
    return next((it for it in scenes if it.path_in(source) == file.format.path_in(file.source)), file.format)


def _path_for(level_name: str, file: LevelFile) -> Path:
    path, project, format = file.source.path, file.source.project, file.format
    if format.is_of_scene and len(format_named(format.family, project).scenes_in(file.source)) > 1:
        return path
    if format.file_name(file.level.name) == path.name:
        return path.with_name(format.file_name(level_name))
    return path.with_name(level_name + path.suffix) if path.stem == file.level.name else path


def rewritten(file: LevelFile, change: Change) -> LevelFile:
    return plan_rewrite(file, change).new


def write_rewrites(rewrites: Iterable[Rewrite], also: Contents | None = None) -> None:
    """Write planned files, and with them any others, such as the project file: all of them, or none."""
    removed: dict[Path, bytes | None] = {}
    written: dict[Path, bytes | None] = {}
    project, others = None, dict(also or {})
    for rewrite in rewrites:
        old, new, project = rewrite.old.source, rewrite.new.source, rewrite.old.source.project
        if also and also.get(old.path) == old.text.encode():  # It was planned from a pending text.
            others.pop(old.path, None)
        elif read_bytes(old.path) != old.text.encode():
            recent_files.forget_stamp(old.path)
            raise LevelError(f"Nothing was changed, because {old.path} has just changed on disk. Try again")
        if old.path != new.path:
            removed[old.path] = None
        written |= {**rewrite.companions, new.path: new.text.encode()}
    write_together({**removed, **written, **others}, project)


def write_together(contents: Contents, project: Project | None = None) -> None:
    """Write and remove files as one step, which a kill doesn't leave half done. See `core/files/journal.py`."""
    _require_merged(contents)
    for path in contents:
        recent_files.forget_stamp(path)
    if contents:
        change_files(contents, (project and project.root) or next(iter(contents)).parent)


def _require_merged(paths: Collection[Path]) -> None:
    for folder in sorted(filter(git.is_in_repository, {path.parent for path in paths})):
        with contextlib.suppress(git.GitError, OSError):  # Without git there is no merge under way.
            if path := next((path for path in git.unmerged_files(folder) if path in paths), None):
                raise UnmergedError(
                    f"Nothing was changed, because git has {path} unmerged. Settle its conflicts first: "
                    "`levelsmith check` lists those of a level"
                )


def read_project_file(path: Path, project: Project) -> LevelFile | ReadError | None:
    """Return a file's first level, or None if the file is absent or no level."""
    files = _levels_at(path, project)
    return files if isinstance(files, ReadError) else next(iter(files), None)


def _levels_at(path: Path, project: Project) -> list[LevelFile] | ReadError:
    stamp = stamp_of(path)
    return recent_files.on_disk(path, stamp, project, _levels_in) if stamp else _why_out_of_reach(path) or []


def _why_out_of_reach(path: Path) -> ReadError | None:
    """Return None if the file is simply absent."""
    try:
        path.stat()
    except ValueError:  # A level's name may be no file name.
        return None
    except OSError as error:
        if os.path.islink(path):  # noqa: PTH114 (this one never raises)
            return ReadError(f"this is a symbolic link that can't be followed: {error.strerror}", file=path)
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            return ReadError(f"the file can't be read: {error.strerror}", file=path)
    return None


def _levels_in(source: Source) -> list[LevelFile]:
    """A well-formed file that is no level has none."""
    progress.note(f"Reading {source.path.name}")
    try:
        format = recognise(source)
    except ReadError:
        syntax = getattr(format_for_suffix(source.path, source.project), "syntax", None)
        if syntax is None:
            raise
        source.document(syntax)
        return []
    return (
        []
        if isinstance(format, MapFormat)
        else [recent_files.parsed(source, scene) for scene in format.scenes_in(source)]
    )


def _is_same(a: Level, b: Level) -> bool:
    return a is b or (
        a == b
        and same_value([a.settings, a.layers, a.extras], [b.settings, b.layers, b.extras])
        and all(one is other or same_entity(one, other) for one, other in zip(a.entities, b.entities, strict=True))
    )
