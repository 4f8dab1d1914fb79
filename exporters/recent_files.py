"""Each file's latest version that was read, so that an export, its checks and the list of levels parse it once."""

from dataclasses import replace
from pathlib import Path

from ..core.cache import UNTIL_LOAD
from ..core.files.disk import Text
from ..core.project.settings import Project
from .format import LevelFile, Source
from .glb.collision import CollisionFile
from .native import NativeFormat

_latest: dict[Path, LevelFile] = UNTIL_LOAD.keep({})
_written: dict[Path, LevelFile] = UNTIL_LOAD.keep({})
"""What the last export made of an engine's file, unless it also changed the files around that."""


def recall(source: Source) -> LevelFile | None:
    """Return the file if what has been read is enough. If not, the last version still helps to parse this one."""
    if (written := _written.get(source.path)) and is_same(written, source.text, source.project):
        return written
    last = _latest.get(source.path)
    if last is None:
        return None
    # An engine's format also reads the files around it, which may have changed.
    if is_same(last, source.text, source.project) and isinstance(last.format, NativeFormat):
        return last
    if syntax := getattr(last.format, "syntax", None):  # A script's format may have none.
        source.parse_after(last.source, syntax)
    return None


def is_same(file: LevelFile, text: Text, project: Project) -> bool:
    """An export hands on the project in its level's space, which reads the file no differently."""
    space = file.level.space
    return file.source.text == text and file.source.project.in_space(space) is project.in_space(space)


def note(file: LevelFile) -> LevelFile:
    _latest[file.source.path] = file
    return file


def note_export(path: Path, text: Text, changed: list[Path]) -> None:
    """An engine's format reads back what it writes, which then needs no second reading."""
    last = _latest.get(path)
    if changed:
        _written.pop(path, None)
    if changed == [path] and last and last.source.text == text and not (last.format.has_ids or last.format.is_of_scene):
        _written[path] = replace(last, level=replace(last.level, find_triangles=CollisionFile(path, last.level.name)))
