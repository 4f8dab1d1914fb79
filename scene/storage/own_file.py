"""Ties a Scene to its level file: where that is, and the text that was last read from it or written to it."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import bpy

from ...core.errors import LevelError, ReadError
from ...core.files.disk import Text, check_level_name, relative_path
from ...core.parsing.toml_reading import parse_toml
from ...core.project.settings import Project
from ...exporters import recent_files
from ...exporters.format import SCENE_MARK, Format, LevelFile, Source
from ...exporters.formats import format_named, formats_of
from ...exporters.level_files import has_own_id, read_level_file
from ...exporters.project.levels import Change, read_project_file, rewritten
from .. import projects
from . import id_properties, levels

_SCENE_IDS = "ls_scene_ids"


def linked_file(scene: bpy.types.Scene, project: Project) -> Path | None:
    """Return the file that the level was imported from or first exported to. One outside the project is a copy."""
    if not scene.levelsmith.file:
        return None
    path = Path(scene.levelsmith.file)
    return path if project.root is None or path.is_relative_to(project.root) else None


class FormerFile(NamedTuple):
    path: Path
    format: Format


def former_file(scene: bpy.types.Scene, project: Project) -> FormerFile | None:
    """Return the level's file from before the project's `format` changed. It stays its own until the next export."""
    state, folder, name = scene.levelsmith, project.levels_folder, levels.name_of(scene)
    if folder is None or not state.base_format or linked_file(scene, project):
        return None
    formats = formats_of(project)
    paths = [folder / format_named(project.format, project).file_name(name)]  # Formats may share a suffix.
    if not os.path.lexists(paths[0]):
        paths = [folder / file_name for file_name in dict.fromkeys(it.file_name(name) for it in formats.values())]
    elif state.base_format == project.format:
        return None
    for path in paths:
        file, is_base = read_project_file(path, project), path.name == state.base_name
        if isinstance(file, ReadError):
            if is_base and state.base_format in formats:
                return FormerFile(path, formats[state.base_format])
        elif file and (is_base or file.level.id == state.level_id or not has_own_id(file)):
            is_usual = file.format.name == project.format or file.format.is_placeholder(file.source)
            return None if is_usual else FormerFile(path, file.format)
    return None


def format_of(scene: bpy.types.Scene, project: Project) -> Format:
    if former := former_file(scene, project):
        return former.format
    return format_named(scene.levelsmith.file_format if linked_file(scene, project) else project.format, project)


def uses_file_ids(scene: bpy.types.Scene, project: Project) -> bool:
    """Tell whether a level's entities take their ids from its file."""
    return not format_of(scene, project).has_ids


def path_of(scene: bpy.types.Scene, project: Project) -> Path | None:
    """Return the file that the level is kept in step with, or None if an export has to ask for one."""
    if linked := linked_file(scene, project):
        return linked
    former = former_file(scene, project)
    return former.path if former else usual_file(scene, project)


def usual_file(scene: bpy.types.Scene, project: Project) -> Path | None:
    folder = project.levels_folder
    return folder and file_in(folder, levels.name_of(scene), format_named(project.format, project))


def read_own(scene: bpy.types.Scene, project: Project) -> LevelFile | None:
    """Read the level's own file as it is on disk, if there is one."""
    path = path_of(scene, project)
    return read_as_own(scene, path, project) if path and path.is_file() else None


def read_as_own(scene: bpy.types.Scene, path: Path, project: Project) -> LevelFile:
    """Read a file in whatever format it has. Of several scenes, it is the level's."""
    return read_level_file(path, project, scene.levelsmith.file_format)


def is_other_scene(scene: bpy.types.Scene, file: LevelFile) -> bool:
    """Tell whether a level was read from the same file, but is another of its scenes."""
    return file.format.is_of_scene and file.format.name != scene.levelsmith.file_format


def file_in(folder: Path, level_name: str, format: Format) -> Path:
    check_level_name(level_name)
    return folder / format.file_name(level_name)


def link(scene: bpy.types.Scene, path: Path, format: Format, project: Project) -> None:
    """Make a file the level's own. The project's usual one isn't stored, so that it follows the project file."""
    folder = project.levels_folder
    usual = folder and format.name == project.format and path == folder / format.file_name(levels.name_of(scene))
    usual = usual or former_file(scene, project) == (path, format)
    blend = projects.blend_path()
    in_project = blend and project.root and blend.is_relative_to(project.root)
    scene.levelsmith.file = "" if usual and in_project else str(path)
    scene.levelsmith.file_format = format.name


def base_text(scene: bpy.types.Scene) -> Text | None:
    state = scene.levelsmith
    content = state.base_text
    return Text(content, state.base_encoding, state.base_has_mark) if content else None


def base_of(scene: bpy.types.Scene, project: Project) -> LevelFile | None:
    """Return the level as it was last read or written."""
    state, text = scene.levelsmith, base_text(scene)
    if text is None or state.base_format.partition(SCENE_MARK)[0] not in formats_of(project):
        return None
    linked = linked_file(scene, project)
    folder = linked.parent if linked else project.levels_folder or Path()
    source = Source(text, folder / state.base_name, project)
    return in_scene_ids(scene, recent_files.base(source, format_named(state.base_format, project)))


def readable_base(scene: bpy.types.Scene, project: Project) -> LevelFile | None:
    """For work that can do without: a base that can't be read any more is as good as none."""
    try:
        return base_of(scene, project)
    except LevelError:
        return None


def scene_ids(scene: bpy.types.Scene) -> dict[str, str]:
    """Return, by its id in the file, the id of each entity that couldn't take that one. See `file_ids`."""
    return dict(id_properties.get(scene, _SCENE_IDS, {}))


def set_scene_ids(scene: bpy.types.Scene, ids: dict[str, str]) -> None:
    id_properties.put_or_drop(scene, _SCENE_IDS, ids)


def ids_in_file(scene: bpy.types.Scene) -> dict[str, str]:
    """Return `scene_ids` the other way round."""
    return {id: file_id for file_id, id in scene_ids(scene).items()}


def in_scene_ids(scene: bpy.types.Scene, file: LevelFile) -> LevelFile:
    return file.with_ids(scene_ids(scene))


def set_base(scene: bpy.types.Scene, text: Text, format: Format, path: Path) -> None:
    state = scene.levelsmith
    state.base_text, state.base_encoding, state.base_has_mark = text.content, text.encoding, text.has_mark
    state.base_format, state.base_name = format.name, path.name


def set_parsed_base(scene: bpy.types.Scene, file: LevelFile) -> None:
    set_base(scene, file.source.text, file.format, file.source.path)
    recent_files.keep_base(file)


def change_base(scene: bpy.types.Scene, project: Project, change: Change) -> None:
    base = base_of(scene, project)
    if base and (changed := rewritten(base, change)) is not base:
        set_parsed_base(scene, changed)


def layouts_now(scene: bpy.types.Scene) -> str:
    """Return the project file's `[formats]` as JSON, or nothing if there is none that can be read."""
    loaded = projects.cached(scene)
    return _layouts_in(loaded.content) if loaded.content is not None and not loaded.error else ""


@lru_cache(maxsize=4)
def _layouts_in(content: bytes) -> str:
    return json.dumps(parse_toml(Text.decode(content).content).get("formats", {}), default=str)


def anchor_to_blend(scene: bpy.types.Scene, blend: Path) -> None:
    """Before saving: note the way from the .blend to the file."""
    state = scene.levelsmith
    state.file_from_blend = relative_path(Path(state.file), blend.parent) if state.file else ""


def follow_blend(scene: bpy.types.Scene, blend: Path) -> None:
    """After loading: find the file from where the .blend is now."""
    state = scene.levelsmith
    if state.file_from_blend:
        state.file = os.path.normpath(blend.parent / state.file_from_blend)
