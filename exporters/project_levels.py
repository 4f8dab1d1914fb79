"""All of a project's level files: reading them, and changing them together."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..core import progress
from ..core.errors import LevelError, ReadError
from ..core.files import case_twin, read_bytes, read_text, write_atomically
from ..core.ids import id_from
from ..core.level import Level, same_entity, same_value
from ..core.names import folded
from ..core.project import Project
from . import recent_files
from .editors.base import MapFormat
from .format import LevelFile, Source
from .formats import format_for_suffix, formats_of, recognise
from .level_files import parse_level_file, render_level

Change = Callable[[Level], Level]
"""Returns a changed copy of a level, or the level itself. It must not alter the one that it is given."""

Contents = Mapping[Path, bytes | None]
"""What files are to hold. None removes a file, or a folder if that is empty by then."""

_Stamp = tuple[int, int, int]
_cache: dict[Path, tuple[_Stamp, Project, LevelFile | ReadError | None]] = {}


@dataclass(frozen=True)
class ProjectFiles:
    files: list[LevelFile] = field(default_factory=list)
    """In the order of their paths. A file that hasn't changed is the same object as last time."""
    errors: dict[Path, ReadError] = field(default_factory=dict)


@dataclass(frozen=True)
class Rewrite:
    old: LevelFile
    new: LevelFile
    companions: Contents = field(default_factory=dict)
    """What the format writes along with it, such as an engine's list of assets."""


def has_own_id(file: LevelFile) -> bool:
    """Where a file states no id, the level's is made from its name, and so changes with it."""
    return file.level.id != id_from(file.level.name)


def level_paths(project: Project) -> list[Path]:
    """Return the files in the levels folder that are named like level files."""
    suffixes = {suffix for format in formats_of(project).values() for suffix in format.suffixes}
    try:
        paths = sorted(project.levels_folder.iterdir()) if project.levels_folder else []
    except OSError:
        return []
    return [path for path in paths if path.suffix.lower() in suffixes and path.name[0] != "." and path.is_file()]


def read_project_files(project: Project, others: Iterable[Path] = ()) -> ProjectFiles:
    """Read the levels folder, and any `others` that exist. Well-formed files that are no levels are passed over."""
    found = ProjectFiles()
    for path in sorted({*level_paths(project), *others}):
        file = _cached(path, project)
        if isinstance(file, ReadError):
            found.errors[path] = file
        elif file:
            found.files.append(file)
    return found


def plan_rewrites(project: Project, change: Change, others: Iterable[Path] = ()) -> list[Rewrite]:
    """Work out what a change does to each file that it affects. Raise if any file can't be read."""
    found = read_project_files(project, others)
    if found.errors:
        causes = [str(error) for error in found.errors.values()]
        raise LevelError("\n".join(["Nothing was changed, because not every level file can be read:", *causes]))
    planned = (plan_rewrite(file, change) for file in found.files)
    return [rewrite for rewrite in planned if rewrite.new is not rewrite.old]


def plan_rewrite(file: LevelFile, change: Change) -> Rewrite:
    """Work out what a change does to a file. One that is named after its level follows the level's name."""
    level, path, project = change(file.level), file.source.path, file.source.project
    if _is_same(level, file.level):
        return Rewrite(file, file)
    if file.format.file_name(file.level.name) == path.name:
        path = path.with_name(file.format.file_name(level.name))
    elif path.stem == file.level.name:
        path = path.with_name(level.name + path.suffix)
    output = render_level(level, file.format, file, path, project)
    return Rewrite(file, parse_level_file(Source(output.text, path, project), file.format), output.companions)


def rewritten(file: LevelFile, change: Change) -> LevelFile:
    return plan_rewrite(file, change).new


def write_rewrites(rewrites: Iterable[Rewrite], also: Contents | None = None) -> None:
    """Write planned files, and with them any others, such as the project file: all of them, or none."""
    removed: dict[Path, bytes | None] = {}
    written: dict[Path, bytes | None] = {}
    for rewrite in rewrites:
        old, new = rewrite.old.source, rewrite.new.source
        if read_bytes(old.path) != old.text.encode():
            _cache.pop(old.path, None)
            raise LevelError(f"Nothing was changed, because {old.path} has just changed on disk. Try again")
        if old.path != new.path:
            removed[old.path] = None
        written |= {**rewrite.companions, new.path: new.text.encode()}
    write_together({**removed, **written, **(also or {})})


def write_together(contents: Contents) -> None:
    """Write and remove files. If one fails, put back those that were done."""
    before = {path: read_bytes(path) if path.is_file() else None for path in contents}
    removed = {folded(str(path)): path for path, content in contents.items() if content is None}
    # Removals come last, so that a crash loses nothing. But `Town` must make way for `town` on Windows and macOS.
    in_the_way = [
        removed[key] for path in contents if contents[path] is not None and (key := folded(str(path))) in removed
    ]
    done = []
    try:
        for path in sorted(contents, key=lambda path: (path not in in_the_way, contents[path] is None)):
            _put(path, contents[path])
            done.append(path)
    except LevelError as error:
        for path in reversed(done):
            with contextlib.suppress(LevelError):
                _put(path, None if in_the_way and folded(str(path)) in removed and contents[path] else before[path])
        raise LevelError(f"Nothing was changed, because {error}") from None


def _put(path: Path, content: bytes | None) -> None:
    _cache.pop(path, None)
    if content is not None:
        write_atomically(path, content)
        # Only on Windows do such paths compare equal, and there a file that is replaced keeps its old letter case.
        if (twin := case_twin(path)) and twin == path:
            _respell(twin, path)
        return
    if path.is_dir():
        with contextlib.suppress(OSError):
            path.rmdir()
        return
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise LevelError(f"{path} could not be removed: {error.strerror}") from None


def _respell(old: Path, new: Path) -> None:
    """Go by way of a third name, since some file systems take the two for one and do nothing."""
    try:
        old.rename(new.with_name(f"{new.name}.renaming")).rename(new)
    except OSError as error:
        raise LevelError(f"{error.filename} could not be renamed to {new.name}: {error.strerror}") from None


def _cached(path: Path, project: Project) -> LevelFile | ReadError | None:
    try:
        status = path.stat()
    except OSError:
        _cache.pop(path, None)
        return None
    # An export replaces the file, which shows in its inode even where the clock is coarse.
    stamp = (status.st_size, status.st_mtime_ns, status.st_ino)
    if path not in _cache or _cache[path][:2] != (stamp, project):
        try:
            _cache[path] = (stamp, project, _read(path, project))
        except ReadError as error:
            _cache[path] = (stamp, project, error.in_file(path))
    return _cache[path][2]


def _read(path: Path, project: Project) -> LevelFile | None:
    source = Source(read_text(path), path, project)
    if known := recent_files.recall(source):
        return known
    progress.note(f"Reading {path.name}")
    try:
        format = recognise(source)
    except ReadError:
        syntax = getattr(format_for_suffix(path, project), "syntax", None)
        if syntax is None:
            raise
        source.document(syntax)
        return None
    return None if isinstance(format, MapFormat) else recent_files.note(parse_level_file(source, format))


def _is_same(a: Level, b: Level) -> bool:
    return a is b or (
        a == b
        and same_value([a.settings, a.layers, a.extras], [b.settings, b.layers, b.extras])
        and all(one is other or same_entity(one, other) for one, other in zip(a.entities, b.entities, strict=True))
    )
