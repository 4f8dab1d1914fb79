"""A level is a marked Scene. This module reads and writes the mark, the space and the settings."""

import json
from dataclasses import astuple
from functools import cache

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.geometry.grid import Grid
from ...core.geometry.space import Space
from ...core.model.ids import new_id
from ...core.project.renames import SEEN_RENAMES, keys_of
from ...core.project.settings import Project
from .. import projects
from . import id_properties

EXTRAS = "ls_extras"
ASIDE_FROM = "ls_aside_from"
"""On the collection of what was set aside from a level: the level's id."""

_first_ids: dict[int, str] = UNTIL_LOAD.keep({})
"""By the scene's `session_uid`. Undo can take a level's mark away after its file has been written with the id."""
_SEEN_NAMES = "ls_level_names"
"""Links name their level. This is what each level's id was called when the scene's links were last right."""


def is_level(scene: bpy.types.Scene) -> bool:
    return bool(scene.levelsmith.version)


def all_levels() -> list[bpy.types.Scene]:
    """Return this .blend's own levels. A linked scene is its library's to export."""
    return [scene for scene in bpy.data.scenes if scene.library is None and is_level(scene)]


def name_of(scene: bpy.types.Scene) -> str:
    return str(scene.levelsmith.level_name if is_level(scene) else scene.name)


def named(name: str) -> bpy.types.Scene | None:
    return next((scene for scene in all_levels() if name_of(scene) == name), None)


def scene_of(obj: bpy.types.Object) -> bpy.types.Scene:
    """Return the level that an object is in; the current scene if it is in that one, or in none."""
    current = bpy.context.scene
    if len(bpy.data.scenes) == 1 or obj.select_get() or current.objects.get(obj.name) == obj:
        return current
    return next(iter(obj.users_scene), current)


def aside_of(scene: bpy.types.Scene) -> bpy.types.Collection | None:
    """One that has been linked to a scene, or instanced, is an ordinary collection again."""
    unused = (it for it in bpy.data.collections if ASIDE_FROM in it and it.users <= it.use_fake_user and it.is_editable)
    return next((it for it in unused if id_properties.get(it, ASIDE_FROM) == scene.levelsmith.level_id), None)


def mark(scene: bpy.types.Scene, project: Project) -> None:
    """Make a scene a level, unless it is one."""
    id_properties.require_editable(scene)
    state = scene.levelsmith
    if state.version > id_properties.STORAGE_VERSION:
        raise LevelError(f'Level "{state.level_name}" was saved by a newer Levelsmith. Upgrade Levelsmith to edit it')
    if not state.version:
        state.level_id = _first_ids.setdefault(scene.session_uid, new_id())
        state.version, state.level_name = id_properties.STORAGE_VERSION, scene.name
        set_space(scene, project.space, project)
        id_properties.put_field(scene, "grid", project.grid.to_setting())
        id_properties.put_or_drop(scene, SEEN_RENAMES, keys_of(project.renames))


def project_of(scene: bpy.types.Scene) -> Project:
    """Return the scene's project as last seen, with its lengths in the level's own space."""
    project = projects.cached(scene).project
    return project.in_space(space_of(scene)) if is_level(scene) else project


def space_of(scene: bpy.types.Scene) -> Space:
    """A scene that is no level yet, but may hold linked entities, is in its project's."""
    return _parse_space(scene.levelsmith.space) if is_level(scene) else projects.cached(scene).project.space


def followed_space(scene: bpy.types.Scene) -> Space:
    """Return what the project's space was when the level was made, imported or last converted."""
    return _parse_space(scene.levelsmith.project_space)


def set_space(scene: bpy.types.Scene, space: Space, project: Project) -> None:
    scene.levelsmith.space = json.dumps(astuple(space))
    scene.levelsmith.project_space = json.dumps(astuple(project.space))


def grid_of(scene: bpy.types.Scene) -> Grid:
    return Grid.from_setting(id_properties.get_field(scene, "grid"), project_of(scene).grid)


def set_grid(scene: bpy.types.Scene, grid: Grid) -> None:
    old = id_properties.get_field(scene, "grid")
    unknown = {key: old[key] for key in old.keys() - {"tile", "origin", "size"}} if isinstance(old, dict) else {}
    id_properties.put_field(scene, "grid", grid.to_setting() | unknown)


@cache
def _parse_space(text: str) -> Space:
    return Space(*json.loads(text))


def seen_names(scene: bpy.types.Scene) -> dict[str, str]:
    return dict(id_properties.get(scene, _SEEN_NAMES, {}))


def note_seen_names(scene: bpy.types.Scene, names: dict[str, str]) -> None:
    id_properties.put(scene, _SEEN_NAMES, names)
