"""Decides whether a level may replace the file that is already at its path."""

import contextlib
import hashlib
from collections.abc import Container
from pathlib import Path

from ..core.errors import LevelError, NewerVersionError, ReadError
from ..core.files import Text, case_twin, read_bytes
from ..core.level import Level
from ..core.project import Project
from .format import Source
from .formats import MAP_FORMATS
from .level_files import read_level_file


class OverwriteError(LevelError):
    """Writing would destroy something, but the user may insist."""


class ChangedOnDiskError(OverwriteError):
    """The level's own file holds work that this copy of the level hasn't seen."""


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _refuse_map(path: Path, content: bytes, level: Level, project: Project) -> None:
    formats = [format for format in MAP_FORMATS.values() if path.suffix.lower() in format.suffixes]
    with contextlib.suppress(ReadError):
        source = Source(Text.decode(content), path, project)
        formats += [format for format in MAP_FORMATS.values() if format.recognises(source)]
    if formats:
        raise LevelError(
            f'Level "{level.name}" was not written: {path} belongs to {formats[0].label}, whose files are only read. '
            "Choose another file, or move that one"
        )


def check_overwrite(path: Path, level: Level, expected: Container[str], project: Project, force: bool) -> None:
    """Raise unless the file is absent, empty, or has one of the `expected` fingerprints.

    `force` overrides all but a file from a newer release, another editor's map, and a name that differs
    only by letter case.
    """
    if twin := case_twin(path):
        raise LevelError(
            f'Level "{level.name}" was not written: {path.name} and {twin.name} would be one file on Windows and '
            "macOS. Rename one of the levels"
        )
    if not path.exists():
        return
    content = read_bytes(path)
    if not content.strip() or fingerprint(content) in expected:
        return
    _refuse_map(path, content, level, project)
    try:
        file = read_level_file(path, project)
    except NewerVersionError:
        raise
    except ReadError as error:
        if force:
            return
        raise OverwriteError(f"{error}. It was not overwritten: mend it, or force the export") from None
    if force or file.format.is_placeholder(file.source):
        return
    other = file.level
    if other.id != level.id:
        raise OverwriteError(
            f'Level "{level.name}" was not written: {path} already holds a different level named "{other.name}" '
            f"(id {other.id}). Rename this level or choose another file, or force the export to replace that one"
        )
    raise ChangedOnDiskError(
        f"{path} has changed on disk since it was last read or written here, and was not overwritten. "
        "Merge or reload it, or force the export"
    )
