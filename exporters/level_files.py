"""Reading a level from a file and turning one into a file's text: the one path that every caller takes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..core import progress
from ..core.edits.space_conversion import convert_level
from ..core.errors import ReadError, naming
from ..core.files.disk import Text, read_text
from ..core.model.ids import id_from
from ..core.model.level import Level
from ..core.model.prefab_names import PREFAB, without_prefab_name
from ..core.project.sections.export import ExportOptions
from ..core.project.sections.formats import Layouts
from ..core.project.settings import Project
from ..core.project_file.loading import find_project_file, load_project, project_for
from .editors.base import MapFormat
from .format import SCENE_MARK, Format, LevelFile, NamesIn, Package, Source
from .formats import FORMATS, format_named, recognise
from .native import NativeFormat


@dataclass(frozen=True)
class Output:
    text: Text
    losses: tuple[str, ...]
    companions: dict[Path, bytes]
    ids: dict[str, str] | None
    """See `Written`."""


def read_level_file(path: Path, project: Project | None = None, format_name: str = "") -> LevelFile:
    """Read a level in any format. The project defaults to the one that the file lies in.

    Of a file's several scenes it is the first, unless `format_name` is that of another.
    """
    source = Source(read_text(path), path, project or project_for(path))
    if SCENE_MARK in format_name:
        return format_named(format_name, source.project).level_file_of(source)
    return parse_level_file(source)


def parse_level_file(source: Source) -> LevelFile:
    """Read a text's first level, in whichever format it is."""
    progress.note(f"Reading {source.path.name}")
    with naming(source.path):
        source, format = _recognised(source)
        return format.scenes_in(source)[0].level_file_of(source)


def parse_levels(source: Source, map_project: Project | None = None, map_home: Path | None = None) -> list[LevelFile]:
    """Read every level of a text, which may hold several.

    `map_project` is where another editor's map goes, and `map_home` the folder that its paths are to start from.
    """
    with naming(source.path):
        source, format = _recognised(source)
        scenes = format.scenes_in(source)
    if isinstance(format, MapFormat):
        return [*format.read_all(replace(source, project=map_project) if map_project else source, map_home)]
    return [scene.level_file_of(source) for scene in scenes]


def _recognised(source: Source) -> tuple[Source, Format]:
    """A file outside any project may be one whose layout was detected into the current folder's."""
    if source.project.root is None and (file := find_project_file(Path())):
        with suppress(ReadError):
            visitor = replace(source, project=load_project(file))
            format = recognise(visitor)
            if format.name in visitor.project.section(Layouts).own:
                return visitor, format
    return source, recognise(source)


def has_own_id(file: LevelFile) -> bool:
    """Where a file states no id, the level's is made from its name, and so changes with it."""
    return file.level.id != id_from(file.level.name)


def levels_in(
    path: Path, project: Project | None = None, map_project: Project | None = None, map_home: Path | None = None
) -> list[LevelFile]:
    return parse_levels(Source(read_text(path), path, project or project_for(path)), map_project, map_home)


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

    `models` are the level's standard .glb files. `names_in` serves formats that lack Levelsmith's ids.
    """
    if base and base.format.family != format.family:
        base = None
    elif base and format.name == format.family != base.format.name:
        format = base.format
    progress.note(f"Writing {path.name}")
    level = convert_level(level, format.space or level.space, project)
    if project.section(ExportOptions).prefab_names and not isinstance(format, NativeFormat):
        level = _without_prefab_names(level, base)
    level = format.with_named_links(level, names_in) if names_in else level
    package = format.package(level, models, path, project) if models else Package(level, {})
    written = format.write(package.level, base, path, project)
    text = replace(base.source.text, content=written.content) if base else Text(written.content)
    return Output(text, package.losses + written.losses, package.files | written.companions, written.ids)


def _without_prefab_names(level: Level, base: LevelFile | None) -> Level:
    """An engine's file that has a key just like ours keeps it."""
    own = {entity.id for entity in base.level.entities if PREFAB in entity.extras} if base else set()
    return replace(level, entities=[it if it.id in own else without_prefab_name(it) for it in level.entities])
