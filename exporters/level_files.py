"""Reading a level from a file and turning one into a file's text: the one path that every caller takes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..core import progress
from ..core.conversion import convert_level
from ..core.errors import ReadError
from ..core.files import Text, read_text
from ..core.level import Level, Values
from ..core.project import Project
from ..core.project_file import project_for
from ..core.relabelling import with_refs
from .editors.base import MapFormat
from .format import Format, LevelFile, Package, Source
from .formats import FORMATS, recognise

NamesIn = Callable[[str], Mapping[str, str]]
"""Gives the names of another level's entities, by id."""


@dataclass(frozen=True)
class Output:
    text: Text
    losses: tuple[str, ...]
    companions: dict[Path, bytes]
    ids: dict[str, str] | None
    """See `Written`."""


def read_level_file(path: Path, project: Project | None = None) -> LevelFile:
    """Read a level in any format. The project defaults to the one that the file lies in."""
    return parse_level_file(Source(read_text(path), path, project or project_for(path)))


def parse_level_file(source: Source, format: Format | None = None) -> LevelFile:
    progress.note(f"Reading {source.path.name}")
    try:
        format = format or recognise(source)
        return LevelFile(format, source, format.read(source))
    except ReadError as error:
        raise error.in_file(source.path) from None


def parse_levels(source: Source, map_project: Project | None = None) -> list[LevelFile]:
    """Read every level of a text: another editor's map may hold several. `map_project` is the one that it goes to."""
    try:
        format = recognise(source)
    except ReadError as error:
        raise error.in_file(source.path) from None
    if isinstance(format, MapFormat):
        return [*format.read_all(replace(source, project=map_project) if map_project else source)]
    return [parse_level_file(source, format)]


def levels_in(path: Path, project: Project | None = None, map_project: Project | None = None) -> list[LevelFile]:
    return parse_levels(Source(read_text(path), path, project or project_for(path)), map_project)


def level_files_of(path: Path) -> list[Path]:
    """Return the levels of an engine's own project file, such as a .hveproject. Any other path stands for itself."""
    found = (format.levels_of(path) for format in FORMATS.values())
    return next((paths for paths in found if paths is not None), [path])


def render_level(
    level: Level,
    format: Format,
    base: LevelFile | None,
    path: Path,
    project: Project,
    *,
    models: dict[Path, bytes] | None = None,
    names_in: NamesIn | None = None,
) -> Output:
    """Return a level's text and the files that go with it. A base in the same format lends its text and encoding.

    `models` are the level's standard .glb files. `names_in` serves formats whose links name their targets.
    """
    if base and base.format.name != format.name:
        base = None
    progress.note(f"Writing {path.name}")
    level = convert_level(level, format.space or level.space, project)
    if format.links_by_name and names_in:
        level = _with_named_links(level, cache(names_in))
    package = format.package(level, models, path, project) if models else Package(level, {})
    written = format.write(package.level, base, path, project)
    text = replace(base.source.text, content=written.content) if base else Text(written.content)
    return Output(text, package.losses + written.losses, package.files | written.companions, written.ids)


def _with_named_links(level: Level, names_in: NamesIn) -> Level:
    def named(ref: Values) -> Values:
        if ref["level"] == level.name:
            return ref
        return ref | {"entity": names_in(ref["level"]).get(ref["entity"], ref["entity"])}

    return replace(level, entities=[with_refs(entity, named) for entity in level.entities])
