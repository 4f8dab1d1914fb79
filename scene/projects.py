"""The project that the open .blend belongs to, kept fresh without touching the disk on each redraw."""

from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import bpy

from ..core.cache import UNTIL_LOAD, setting
from ..core.errors import LevelError, ReadError
from ..core.files.disk import read_bytes
from ..core.parsing.data_files import DataFiles
from ..core.project.settings import Project
from ..core.project_file.loading import default_project, find_project_file, load_project, open_project_file
from ..exporters.editors.definitions import Definitions
from ..exporters.formats import format_named

MAP_FOLDER = "ls_map_folder"
"""On a level from a map that lies in no project: what its paths start from, until it has one."""
WAITING_DEFINITIONS = "ls_definitions"
"""The kinds of an imported map, which its scene holds for want of a project file. See `map_kinds`."""


@dataclass(frozen=True)
class Loaded:
    project: Project
    """The last version that could be read, or the defaults."""
    file: Path | None = None
    content: bytes | None = None
    error: LevelError | None = None
    has_been_read: bool = True
    data_files: DataFiles | None = None


_by_start: dict[tuple[str, str, str], Loaded] = UNTIL_LOAD.keep({})
_by_file: dict[Path, Loaded] = UNTIL_LOAD.keep({})
_saving_as = ContextVar("saving_as", default="")


def blend_path() -> Path | None:
    path = _saving_as.get() or bpy.data.filepath
    return Path(path) if path else None


def saving_as(path: str) -> AbstractContextManager[None]:
    """During `save_pre`, Blender still reports the file's old path."""
    return setting(_saving_as, path)


def cached(scene: bpy.types.Scene) -> Loaded:
    """Return a scene's project as it was last seen. This is what drawing code uses."""
    return _by_start.get(_start_of(scene)) or refresh(scene)


def refresh(scene: bpy.types.Scene) -> Loaded:
    loaded = _find(blend_path(), scene.levelsmith.file)
    if loaded.file is None and WAITING_DEFINITIONS in scene:
        loaded = _with_definitions(scene[WAITING_DEFINITIONS])
    _by_start[_start_of(scene)] = loaded
    return loaded


def require(scene: bpy.types.Scene, level_file: Path | None = None) -> Project:
    """Return the project as it is on disk now, for work that would go wrong with the defaults in its place.

    `level_file` finds the project when neither the .blend nor the level's own file lies in one.
    """
    loaded = refresh(scene)
    other = loaded if loaded.file else _find(level_file)
    return _usable(other if other.file else loaded)


def require_for_file(level_file: Path) -> Project:
    return _usable(_find(blend_path(), level_file))


def _usable(loaded: Loaded) -> Project:
    if loaded.error and not loaded.has_been_read:
        raise loaded.error
    return loaded.project


def _start_of(scene: bpy.types.Scene) -> tuple[str, str, str]:
    blend = _saving_as.get() or bpy.data.filepath
    return (blend, scene.levelsmith.file, scene.get(WAITING_DEFINITIONS, ""))


@lru_cache(maxsize=16)
def _with_definitions(text: str) -> Loaded:
    return Loaded(Definitions.from_text(text).applied_to(default_project()))


def _find(*starts: Path | str | None) -> Loaded:
    for start in filter(None, starts):
        try:
            file = open_project_file(Path(start))
        except LevelError as error:  # No work may be based on files that are half changed, or out of reach.
            return Loaded(default_project(), find_project_file(Path(start)), error=error, has_been_read=False)
        if file:
            _by_file[file] = _load(file, _by_file.get(file))
            return _by_file[file]
    return Loaded(default_project())


def _load(file: Path, last: Loaded | None) -> Loaded:
    content, files = None, DataFiles(file.parent)
    try:
        content = read_bytes(file)
        if last and last.content == content and last.data_files and not last.data_files.have_changed():
            return last
        project = load_project(file, files)
        format_named(project.format, project)
    except LevelError as error:
        named = error if isinstance(error, ReadError) else ReadError(f"format: {error}", file=file)
        kept = last or Loaded(default_project(), has_been_read=False)
        return Loaded(kept.project, file, content, named, kept.has_been_read, files)
    return Loaded(project, file, content, data_files=files)
