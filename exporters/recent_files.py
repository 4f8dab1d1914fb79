"""Each file's latest version that was read, so that an export, its checks and the list of levels parse it once."""

from contextlib import suppress
from pathlib import Path

from ..core.errors import ReadError
from .format import LevelFile, Source
from .native import JSON_FORMAT, YAML_FORMAT, NativeFormat

_latest: dict[Path, LevelFile] = {}


def recall(source: Source) -> LevelFile | None:
    """Return the file if what has been read is enough, or nearly. In any case, text it shares is not parsed again."""
    last = _latest.get(source.path)
    if last is None:
        return None
    # An engine's format also reads the files around it, which may have changed.
    is_same = last.source.text == source.text and last.source.project is source.project
    if is_same and isinstance(last.format, NativeFormat):
        return last
    if syntax := getattr(last.format, "syntax", None):  # A script's format may have none.
        source.parse_after(last.source, syntax)
    if isinstance(last.format, NativeFormat):
        format = next((format for format in (JSON_FORMAT, YAML_FORMAT) if format.recognises(source)), None)
        with suppress(ReadError):  # The caller's own reading names the file in it.
            return note(LevelFile(format, source, format.read(source, last))) if format is last.format else None
    return None


def note(file: LevelFile) -> LevelFile:
    _latest[file.source.path] = file
    return file


def forget() -> None:
    _latest.clear()
