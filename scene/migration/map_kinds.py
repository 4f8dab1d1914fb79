"""Levels that come from another editor's map. Their kinds go into the project, or wait in the scene for one."""

import contextlib
import json
from functools import reduce
from pathlib import Path

import bpy

from ...core.edits.asset_replacement import Replacement
from ...core.errors import LevelError
from ...core.files.disk import relative_path
from ...core.project.settings import Project
from ...exporters.editors.base import MapFile
from ...exporters.editors.definitions import Definitions
from ...exporters.formats import format_named
from .. import projects
from ..storage import id_properties, levels, own_file
from . import stored_levels


def add_definitions(file: MapFile) -> None:
    """Do this before the .blend changes, since a project file may refuse."""
    project = projects.require_for_file(file.source.path)
    if project.file:
        file.definitions.add_to_file(project)


def prepare_scene(scene: bpy.types.Scene, file: MapFile) -> Project:
    """Make a scene ready for a map's level, and return its project. The map doesn't become the level's file."""
    project = projects.require_for_file(file.source.path)
    levels.mark(scene, project)
    scene.levelsmith.level_name = file.level.name
    if project.levels_folder is None:
        id_properties.put(scene, projects.WAITING_DEFINITIONS, file.definitions.to_text())
        scene[projects.MAP_FOLDER] = str(file.source.path.parent)
    elif own_file.linked_file(scene, project) is None:
        format = format_named(project.format, project)
        with contextlib.suppress(LevelError):  # The level's name is no file name. The export will say so.
            own_file.link(scene, own_file.file_in(project.levels_folder, file.level.name, format), format, project)
    projects.refresh(scene)
    return file.definitions.applied_to(projects.require(scene, file.source.path))


def hand_over_definitions(scene: bpy.types.Scene, level_file: Path | None = None) -> None:
    """Once a level has a project, move the definitions that it has been holding into that."""
    if (text := scene.get(projects.WAITING_DEFINITIONS)) and (project := projects.require(scene, level_file)).file:
        definitions = Definitions.from_text(text)
        moves = _moves(scene, definitions, project)
        _moved(definitions, moves).add_to_file(project)
        # Exporting a copy into a project doesn't make it the level's.
        if projects.refresh(scene).file:
            del scene[projects.WAITING_DEFINITIONS]
            scene.pop(projects.MAP_FOLDER, None)
            stored_levels.apply(
                [scene], lambda level: reduce(lambda it, move: move.in_level(it, project), moves, level)
            )


def _moves(scene: bpy.types.Scene, definitions: Definitions, project: Project) -> list[Replacement]:
    """Return what spells the map's paths from the project's root, and no longer from its own folder."""
    if projects.MAP_FOLDER not in scene or project.root is None:
        return []
    folder = Path(scene[projects.MAP_FOLDER])
    moves = (Replacement(path, relative_path(folder / path, project.root)) for path in definitions.paths)
    return [move for move in moves if move.old != move.new]


def _moved(definitions: Definitions, moves: list[Replacement]) -> Definitions:
    """Defaults may be paths."""
    text = definitions.to_text()
    for move in moves:
        text = text.replace(json.dumps(move.old), json.dumps(move.new))
    return Definitions.from_text(text)


def hand_over_after_save(_path: str) -> None:
    for scene in levels.all_levels():
        with contextlib.suppress(LevelError):  # The next edit or export tries again, and reports it.
            hand_over_definitions(scene)
