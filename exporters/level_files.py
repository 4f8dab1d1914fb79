"""Reading a level from a file and turning one into a file's text: the one path that every caller takes."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..core.conversion import convert_level
from ..core.errors import ReadError
from ..core.files import Text, read_text
from ..core.level import Level
from ..core.project import Project
from ..core.project_file import project_for
from .format import Format, LevelFile, Source
from .formats import recognise


@dataclass(frozen=True)
class Output:
    text: Text
    losses: tuple[str, ...]


def read_level_file(path: Path, project: Project | None = None) -> LevelFile:
    """Read a level in any format. The project defaults to the one that the file lies in."""
    return parse_level_file(Source(read_text(path), path, project or project_for(path)))


def parse_level_file(source: Source, format: Format | None = None) -> LevelFile:
    try:
        format = format or recognise(source)
        return LevelFile(format, source, format.read(source))
    except ReadError as error:
        raise error.in_file(source.path) from None


def render_level(level: Level, format: Format, base: LevelFile | None, path: Path, project: Project) -> Output:
    """Return a level's text. A base in the same format lends its text and its encoding."""
    if base and base.format.name != format.name:
        base = None
    level = convert_level(level, format.space or level.space, project)
    written = format.write(level, base, path, project)
    text = replace(base.source.text, content=written.content) if base else Text(written.content)
    return Output(text, written.losses)
