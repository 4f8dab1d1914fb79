"""The table of level formats."""

from functools import lru_cache
from pathlib import Path

from ..core.errors import LevelError, ReadError, suggest
from ..core.project import Project
from ..core.project_file import default_project
from ..core.sections.formats import Layouts
from .editors.ldtk.format import LdtkFormat
from .editors.tiled.format import TiledFormat
from .engines.babylon import BabylonFormat
from .engines.helios import HeliosFormat
from .engines.layout import LayoutFormat
from .format import Format, Source
from .native import JSON_FORMAT, YAML_FORMAT

_PVG_FORMAT = LayoutFormat(default_project().section(Layouts).by_name["pvg"])
FORMATS: dict[str, Format] = {
    format.name: format for format in (JSON_FORMAT, YAML_FORMAT, _PVG_FORMAT, BabylonFormat(), HeliosFormat())
}
"""The formats that need no project: the built-in ones, then those that scripts have registered."""
MAP_FORMATS: dict[str, Format] = {format.name: format for format in (LdtkFormat(), TiledFormat())}
"""Those of other editors, which are only read."""
_BUILT_IN = frozenset(FORMATS | MAP_FORMATS)


def register_format(format: Format) -> None:
    """Add a format. One that a script registered under the same name is replaced, so the script can run again."""
    if not isinstance(format, Format):
        raise LevelError(f"{format!r} is not a format. Pass an instance of a subclass of Format")
    if missing := [name for name in ("name", "label", "suffixes") if not getattr(format, name, None)]:
        raise LevelError(f"The format {type(format).__name__} has no {missing[0]}. Give it one")
    if format.name in _BUILT_IN:
        raise LevelError(f'"{format.name}" is a built-in format. Give yours another name')
    FORMATS[format.name] = format


def unregister_format(name: str) -> None:
    if name not in _BUILT_IN:
        FORMATS.pop(name, None)


def formats_of(project: Project | None) -> dict[str, Format]:
    """Return every format, with the layouts that the project describes."""
    return FORMATS | _described(project.section(Layouts)) if project else FORMATS


@lru_cache(maxsize=16)
def _described(layouts: Layouts) -> dict[str, Format]:
    return {name: LayoutFormat(layout) for name, layout in layouts.by_name.items() if layout != _PVG_FORMAT.layout}


def format_named(name: str, project: Project | None = None) -> Format:
    formats = formats_of(project)
    if name in MAP_FORMATS and name not in formats:
        raise LevelError(f'"{name}" is only read, never written. Choose from {", ".join(formats)}')
    if name not in formats:
        raise LevelError(f'"{name}" is not a level format. {suggest(name, formats)}')
    return formats[name]


def format_for_suffix(path: Path, project: Project | None = None) -> Format | None:
    return next((format for format in formats_of(project).values() if path.suffix.lower() in format.suffixes), None)


def recognise(source: Source) -> Format:
    """Tell the format from the content. If none fits, the file's name says whose error explains it best."""
    formats = MAP_FORMATS | formats_of(source.project)
    # A description may fit more than it was meant for, so Levelsmith's own formats go first, then the project's.
    for name in dict.fromkeys((JSON_FORMAT.name, YAML_FORMAT.name, *MAP_FORMATS, source.project.format, *formats)):
        if name in formats and formats[name].recognises(source):
            return formats[name]
    likely = formats.get(source.project.format)
    if likely is None or source.path.suffix.lower() not in likely.suffixes:
        likely = format_for_suffix(source.path, source.project)
    if likely or source.text.content.lstrip()[:1] in ("{", ""):
        source.document(getattr(likely, "syntax", JSON_FORMAT.syntax))
    raise ReadError(f'this is not a level in any known format ({", ".join(formats)}): it has no "levelsmith" key', 1)
