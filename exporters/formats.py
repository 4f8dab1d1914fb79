"""The table of level formats."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ..core.errors import LevelError, ReadError, require_known
from ..core.project.sections.formats import BUILT_IN_LAYOUTS, WRITTEN_IN_CODE, Layouts
from ..core.project.settings import Project
from ..core.project_file.loading import default_project
from .editors.ldtk.format import LdtkFormat
from .editors.tiled.format import TiledFormat
from .engines.babylon.format import BabylonFormat
from .engines.helios.format import HeliosFormat
from .engines.helios.meshes import read_hvemesh
from .engines.layouts import LayoutFormat
from .format import SCENE_MARK, Format, Source
from .native import JSON_FORMAT, YAML_FORMAT
from .prefab_file import is_prefab
from .syntax import SJSON, YAML_DOCUMENTS

_LAYOUTS = {name: LayoutFormat(layout) for name, layout in default_project().section(Layouts).by_name.items()}
FORMATS: dict[str, Format] = {
    format.name: format for format in (JSON_FORMAT, YAML_FORMAT, _LAYOUTS["pvg"], BabylonFormat(), HeliosFormat())
}
"""The formats that need no project: the built-in ones, then those that scripts have registered."""
MAP_FORMATS: dict[str, Format] = {format.name: format for format in (LdtkFormat(), TiledFormat())}
"""Those of other editors, which are only read."""
_BUILT_IN = frozenset(FORMATS | MAP_FORMATS)
"""A script's format may be older than the other layouts that come with Levelsmith, and so may take their names."""
FORMATS |= _LAYOUTS
MESH_READERS = {".hvemesh": read_hvemesh}
"""By suffix: the engines' own kinds of model, for which Blender has no importer."""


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
        FORMATS.update({name: _LAYOUTS[name]} if name in _LAYOUTS else {})


def formats_of(project: Project | None) -> dict[str, Format]:
    """Return every format, with the layouts that the project describes."""
    if project is None:
        return FORMATS
    layouts = project.section(Layouts)
    described = _described(layouts).items()
    return FORMATS | {name: it for name, it in described if name in layouts.own or FORMATS[name] is _LAYOUTS[name]}


@lru_cache(maxsize=16)
def _described(layouts: Layouts) -> dict[str, Format]:
    changed = (it for it in layouts.by_name.values() if it.name not in _LAYOUTS or it != _LAYOUTS[it.name].layout)
    return {layout.name: LayoutFormat(layout) for layout in changed}


def format_named(name: str, project: Project | None = None) -> Format:
    formats = formats_of(project)
    family, mark, scene = name.partition(SCENE_MARK)
    if mark and family in formats and name not in formats:
        return formats[family].of_scene(scene)
    if name in MAP_FORMATS and name not in formats:
        raise LevelError(f'"{name}" is only read, never written. Choose from {", ".join(formats)}')
    require_known(name, formats, "a level format")
    return formats[name]


def format_for_suffix(path: Path, project: Project | None = None) -> Format | None:
    return next((format for format in formats_of(project).values() if path.suffix.lower() in format.suffixes), None)


class UnknownFormatError(ReadError):
    """A well-formed file that no format claims. Its layout may be there to detect."""


def recognise(source: Source) -> Format:
    """Tell the format from the content. If none fits, the file's name says whose error explains it best."""
    if is_prefab(source):
        raise ReadError("this is a prefab for the game to spawn, not a level. Edit it in the .blend that it comes from")
    formats = MAP_FORMATS | formats_of(source.project)
    if found := next(_claimants(source, formats), None):
        return found
    likely = formats.get(source.project.format)
    if likely is None or source.path.suffix.lower() not in likely.suffixes:
        likely = format_for_suffix(source.path, source.project)
    if (likely or source.text.content.lstrip()[:1] in ("{", "")) and not _is_dialect_of_others(source):
        source.document(getattr(likely, "syntax", JSON_FORMAT.syntax))
    cause = f'this is not a level in any known format ({", ".join(formats)}): it has no "levelsmith" key'
    error = ReadError if _has_our_entities(source) else UnknownFormatError
    raise error(f"{cause}. If it is an engine's scene, `levelsmith detect` works out its layout", 1)


def _has_our_entities(source: Source) -> bool:
    """A level of ours that has lost its first key is to be mended, and not taken for some engine's."""
    entries = (source.root(SJSON) or source.root(YAML_FORMAT.syntax)).get("entities")
    ours = {"id", "kind", "position", "fields"}
    return isinstance(entries, list) and any(isinstance(entry, dict) and ours <= entry.keys() for entry in entries)


def _is_dialect_of_others(source: Source) -> bool:
    """Comments, bare words and several documents are mistakes in a level of ours, but some engines allow them."""
    with suppress(ReadError):
        data = source.document(SJSON).data
        return bool(data) and "levelsmith" not in data
    with suppress(ReadError):
        documents = source.document(YAML_DOCUMENTS).data
        return len(documents) > 1 and not any(isinstance(it, dict) and "levelsmith" in it for it in documents)
    return False


def _claimants(source: Source, formats: dict[str, Format]) -> Iterator[Format]:
    """Yield the formats that fit, the surest first. A description may fit more than it was meant for."""
    project, suffix = source.project, source.path.suffix.lower()
    wanted = (project.format, *project.section(Layouts).own)
    names = [name for name in dict.fromkeys(wanted) if name not in WRITTEN_IN_CODE]
    own = [format for name in names if isinstance(format := formats.get(name), LayoutFormat)]
    own.sort(key=lambda format: suffix not in format.suffixes)
    # These share their keys with many engines, so a list of the right name is not enough.
    shipped = [it for name in BUILT_IN_LAYOUTS[1:] if isinstance(it := formats[name], LayoutFormat) and it not in own]
    yield from (it for it in (JSON_FORMAT, YAML_FORMAT, *MAP_FORMATS.values()) if it.recognises(source))
    yield from (format for format in own if format.is_plain_in(source))
    if project.format in formats and formats[project.format].recognises(source):
        yield formats[project.format]
    yield from (format for format in shipped if format.is_plain_in(source) and format.describes_all_of(source))
    yield from (format for format in formats.values() if format not in shipped and format.recognises(source))
    by_suffix = (format for format in shipped if suffix in format.suffixes and suffix != ".json")
    yield from (format for format in by_suffix if format.recognises(source) and format.describes_all_of(source))
    yield from (format for format in own if suffix in format.suffixes and format.has_its_keys(source))
