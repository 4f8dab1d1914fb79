"""Checks an open level among the other levels of its project."""

from collections.abc import Callable, Mapping
from pathlib import Path

import bpy

from ...core.checks import Game, Problem, find_problems
from ...core.errors import LevelError
from ...core.model.level import Level
from ...core.project.settings import Project
from ...exporters.project.checking import is_foreign, unreadable
from ..reading.open_levels import KnownLevel, known_levels
from ..storage import levels, own_file
from ..tiles.model_triangles import model_triangles


def problems_at_export(
    scene: bpy.types.Scene, level: Level, project: Project, glbs: Mapping[Path, bytes]
) -> tuple[list[Problem], set[str]]:
    """Return the problems of a level that has just been read, with its new geometry, and the levels that it links to.

    Of the other open levels only those are read, or exporting each of many would read them all.
    """
    alone = Game(project, [level])
    linked = alone.levels[level.name].linked_levels

    def read(other: KnownLevel) -> Level:
        return other.file.level if other.file and other.name not in linked else other.read(may_assign_ids=False)

    game, _ = game_around(scene, level, project, read, alone)
    game.unwritten = {path.name: content for path, content in glbs.items()}
    problems = [problem for problem in find_problems(game, [level.name]) if problem.finding.level == level.name]
    game.close()
    return problems, linked


def game_around(
    scene: bpy.types.Scene,
    level: Level,
    project: Project,
    read: Callable[[KnownLevel], Level],
    earlier: Game | None = None,
) -> tuple[Game, list[Problem]]:
    """Return the game that a scene's level is part of, and a problem for each file of it that can't be read."""
    known = known_levels(scene)
    found, is_whole = [level], bool(levels.project_of(scene).root) and not known.errors
    for other in known.levels:
        if other.scene != scene:
            try:
                found.append(read(other))
            except LevelError:  # Its own list says why.
                is_whole = False
    problems = [
        unreadable(error, f"{path.name}, line {line}" if (line := getattr(error, "line", None)) else path.name)
        for path, error in known.errors.items()
    ]
    formats = {other.name: other.file.format for other in known.levels if other.file}
    formats[level.name] = own_file.format_of(scene, project)
    foreign = {name: format.family for name, format in formats.items() if is_foreign(format)}
    return Game(project, found, is_whole, earlier=earlier, foreign=foreign, read_model=model_triangles), problems
