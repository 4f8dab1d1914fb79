"""Brings a scene up to date with its project before it is edited or exported."""

import contextlib
from pathlib import Path

import bpy

from ...core.project.settings import Project
from .. import feedback, projects
from ..storage import levels, unique_ids
from ..tiles.following import follow_tile_types
from . import map_kinds, renames, world
from .space_change import UnconvertibleError, follow_project_space


def prepare(scene: bpy.types.Scene, level_file: Path | None = None) -> Project:
    """Mark the scene as a level and return its project, in the level's space."""
    unique_ids.ensure_for_copied_levels()
    map_kinds.hand_over_definitions(scene, level_file)
    project = projects.require(scene, level_file)
    # These come first, because a new level passes for one that has followed.
    renames.apply_pending_in_project(project)
    follow_project_space(project)
    levels.mark(scene, project)
    renames.apply_pending(scene, project)
    follow_tile_types(scene)
    return project.in_space(levels.space_of(scene))


def follow_project_file(scene: bpy.types.Scene) -> None:
    """Notice when the project file or one of its data files has changed, and bring the levels up to date."""
    before, loaded = projects.cached(scene), projects.refresh(scene)
    has_changed = loaded != before
    if levels.is_level(scene) and scene.is_editable:
        if has_changed:
            renames.apply_pending_everywhere(loaded.project)
        else:
            has_changed = renames.apply_pending(scene, loaded.project)
        with contextlib.suppress(UnconvertibleError):  # The next edit or export says why.
            follow_project_space(loaded.project)
        has_changed |= world.follow(scene)
    if has_changed:
        feedback.redraw_viewports()
        feedback.redraw_status_bars()
