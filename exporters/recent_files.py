"""Each file's latest version that was read, so that an export, its checks and the list of levels parse it once."""

from pathlib import Path

from ..core.cache import UNTIL_LOAD
from .format import LevelFile, Source
from .native import NativeFormat

_latest: dict[Path, LevelFile] = UNTIL_LOAD.keep({})


def recall(source: Source) -> LevelFile | None:
    """Return the file if what has been read is enough. If not, the last version still helps to parse this one."""
    last = _latest.get(source.path)
    if last is None:
        return None
    # An engine's format also reads the files around it, which may have changed.
    is_same = last.source.text == source.text and last.source.project is source.project
    if is_same and isinstance(last.format, NativeFormat):
        return last
    if syntax := getattr(last.format, "syntax", None):  # A script's format may have none.
        source.parse_after(last.source, syntax)
    return None


def note(file: LevelFile) -> LevelFile:
    _latest[file.source.path] = file
    return file
