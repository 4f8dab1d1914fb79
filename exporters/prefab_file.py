"""A prefab as a file of its own, for a game to spawn. It is only ever written, and no format takes it for a level."""

from pathlib import Path

from ..core.files.disk import Text, check_level_name
from ..core.model.level import Level
from ..core.project.sections.export import ExportOptions
from ..core.project.settings import Project
from .format import Source
from .local_transforms import with_locals
from .native import JSON_FORMAT, LEVEL_VERSION, YAML_FORMAT, NativeFormat, new_level_data

MARK = "levelsmith_prefab"
"""Takes the place of a level's `levelsmith` key."""
_OF_LEVELS_ONLY = ("levelsmith", "id", "layers")


def path_of(name: str, project: Project) -> Path:
    folder = project.section(ExportOptions).prefab_files
    assert project.root
    assert folder
    check_level_name(name, of="prefab")
    return project.root / folder / f"{name}.prefab{_format_of(project).suffixes[0]}"


def render(prefab: Level, project: Project) -> tuple[bytes, tuple[str, ...]]:
    """Return the file, and a sentence for each thing that it can't express."""
    prefab, losses = with_locals(prefab) if project.section(ExportOptions).local_transforms else (prefab, ())
    data = {key: value for key, value in new_level_data(prefab).items() if key not in _OF_LEVELS_ONLY}
    return Text(_format_of(project).syntax.dump({MARK: LEVEL_VERSION} | data)).encode(), losses


def is_prefab(source: Source) -> bool:
    return MARK in source.text.content and any(MARK in source.root(it.syntax) for it in (JSON_FORMAT, YAML_FORMAT))


def _format_of(project: Project) -> NativeFormat:
    return YAML_FORMAT if project.format == YAML_FORMAT.name else JSON_FORMAT
