"""Brings a scene up to date with its project before it is edited or exported."""

from pathlib import Path

import bpy

from ..core.project import Project
from . import identity, levels, projects
from .converting import follow_project_space
from .exchange import maps
from .tiles.following import follow_tile_types
from .values import renaming


def prepare(scene: bpy.types.Scene, level_file: Path | None = None) -> Project:
    """Mark the scene as a level and return its project, in the level's space."""
    identity.settle_copied_levels()
    maps.hand_over_definitions(scene, level_file)
    project = projects.require(scene, level_file)
    # These come first, because a new level passes for one that has followed.
    renaming.catch_up_together(project)
    follow_project_space(project)
    levels.mark(scene, project)
    renaming.catch_up(scene, project)
    follow_tile_types(scene)
    return project.in_space(levels.space_of(scene))
