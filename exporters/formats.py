"""The table of level formats."""

from pathlib import Path

from ..core.errors import LevelError, ReadError, suggest
from .format import Format, Source
from .native import JSON_FORMAT, YAML_FORMAT

FORMATS: dict[str, Format] = {format.name: format for format in (JSON_FORMAT, YAML_FORMAT)}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise LevelError(f'"{name}" is not a level format. {suggest(name, FORMATS)}')
    return FORMATS[name]


def format_for_suffix(path: Path) -> Format | None:
    return next((format for format in FORMATS.values() if path.suffix.lower() in format.suffixes), None)


def recognise(source: Source) -> Format:
    """Tell the format from the content. If none fits, the file's name says whose error explains it best."""
    for format in FORMATS.values():
        if format.recognises(source):
            return format
    likely = format_for_suffix(source.path)
    if likely or source.text.content.lstrip().startswith("{"):
        source.document((likely or JSON_FORMAT).syntax)
    raise ReadError(f'this is not a level in any known format ({", ".join(FORMATS)}): it has no "levelsmith" key', 1)
