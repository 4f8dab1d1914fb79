"""What the content panel lists, and its previews. Drawing only asks for them; a scheduled job does the work."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_UNREGISTER
from ...core.errors import LevelError, ReadError
from ...core.files.assets import Content, find_content
from ...core.files.disk import relative_path
from ...core.files.stamps import Stamp, stamp_of
from ...core.model.level import Level
from ...core.model.links import GEOMETRY_SETTINGS
from ...core.names import matches
from ...core.project.settings import Project
from ...exporters.project.levels import read_project_files
from ...scene import feedback, projects
from ...scene.content import thumbnails
from ...scene.objects.matrices import Array
from ...scene.runtime import scheduler
from ..icon_store import ask_for, icon_from, icon_store


class Item(NamedTuple):
    type: str
    path: str
    """From the project's root."""
    file: Path

    @property
    def name(self) -> str:
        level = _cache.levels.get(self.file)
        return level.name if isinstance(level, Level) else self.file.name


class Preview(NamedTuple):
    icon: int = 0
    problem: str = ""
    stamp: Stamp = None


@dataclass
class _Cache:
    project: Project | None = None
    content: Content = field(default_factory=Content)
    levels: dict[Path, Level | ReadError] = field(default_factory=dict)
    found: dict[tuple[str, str], list[Item]] = field(default_factory=dict)
    """By type and search. Of the searches only the last is kept."""
    previews: dict[Item, Preview] = field(default_factory=dict)
    in_view: set[Item] = field(default_factory=set)


_cache = UNTIL_UNREGISTER.keep(_Cache())


def items_of(project: Project, type: str, search: str) -> list[Item] | None:
    """Return None until the project's folder has been looked through."""
    if project.root is None or _cache.project is None or _cache.project.root != project.root:
        scheduler.when_idle(list_again)
        return None
    if (type, search) not in _cache.found:
        paths = _paths(project.root, type)
        _cache.found = {key: items for key, items in _cache.found.items() if not key[1]}
        _cache.found[type, search] = [Item(type, at, project.root / at) for at in paths if matches(search, at)]
    return _cache.found[type, search]


def preview_of(item: Item) -> Preview:
    _cache.in_view.add(item)
    if item not in _cache.previews:
        ask_for(str(item.file), lambda: _cache.previews.update({item: _make_preview(item)}))
    return _cache.previews.get(item, Preview())


def _paths(root: Path, type: str) -> list[str]:
    if type == "LEVEL":
        return [relative_path(path, root) for path in sorted(_cache.levels)]
    # A level's own art is not a model to place.
    art = {
        relative_path(path.parent / str(level.settings.get(key)), root)
        for path, level in _cache.levels.items()
        for key in GEOMETRY_SETTINGS
        if isinstance(level, Level)
    }
    return [path for path in _cache.content.paths.get(type, ()) if path not in art]


def list_again() -> None:
    project = projects.cached(bpy.context.scene).project
    files = read_project_files(project)
    _cache.project, _cache.found = project, {}
    _cache.content = find_content(project.root) if project.root else Content()
    _cache.levels = {file.source.path: file.level for file in files.files} | files.errors
    feedback.redraw_panels()


def _make_preview(item: Item) -> Preview:
    key, stamp = str(item.file), stamp_of(item.file)
    if item.type == "TEXTURE":
        if key in icon_store():
            del icon_store()[key]
        return Preview(icon_store().load(key, key, "IMAGE", True).icon_id, stamp=stamp)
    try:
        return Preview(icon_from(key, _picture(item)), stamp=stamp)
    except LevelError as error:
        return Preview(problem=getattr(error, "cause", str(error)), stamp=stamp)


def _picture(item: Item) -> Array:
    if item.type == "MODEL":
        return thumbnails.of_model(item.file)
    if item.type == "SOUND":
        return thumbnails.of_sound(item.file)
    level = _cache.levels.get(item.file, ReadError("there is no such file"))
    if isinstance(level, ReadError):
        raise level
    return thumbnails.of_level(level, projects.cached(bpy.context.scene).project)


def look_at_files(_scene: bpy.types.Scene) -> None:
    """Notice new, changed and removed files, once the panel has been opened."""
    if _cache.project:
        changed = [item for item in _cache.in_view if _is_out_of_date(item)]
        if changed or _cache.content.is_stale:
            for item in changed:
                del _cache.previews[item]
            _cache.in_view.clear()
            list_again()


def _is_out_of_date(item: Item) -> bool:
    return item in _cache.previews and _cache.previews[item].stamp != stamp_of(item.file)
