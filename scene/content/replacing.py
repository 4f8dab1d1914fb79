"""Replace Asset: one path for another in the project file, every level file and every open level."""

import posixpath
from dataclasses import replace
from functools import partial

import bpy

from ...core.edits.asset_replacement import Replacement
from ...core.errors import LevelError
from ...core.files.disk import read_bytes, read_text
from ...core.files.journal import Contents
from ...core.files.stamps import stamp_of
from ...core.model.level import Level
from ...core.project.settings import Project
from ...exporters.project.levels import Rewrite
from .. import projects
from ..editing.field_access import project_path
from ..models import display
from ..reading import open_levels
from ..runtime import file_steps


def replace_asset(scene: bpy.types.Scene, old: str, new: str) -> list[str]:
    """Return the names of the levels that changed, and the project file's if it did. The old file needn't exist."""
    project = projects.require(scene)
    if project.root is None or project.file is None:
        raise LevelError("This .blend is in no project. Save it in one, or use New Project")
    if error := projects.cached(scene).error:
        raise LevelError(f"Nothing was changed, because the project file has a mistake: {error}")
    if not old.strip() or not new.strip():
        raise LevelError("Give both the path to replace and the file to use instead")
    replacement = Replacement(*(posixpath.normpath(project_path(path, project)) for path in (old, new)))
    if stamp_of(project.root / replacement.new) is None or (project.root / replacement.new).is_dir():
        raise LevelError(f"There is no file {replacement.new} in {project.root}. Choose one that exists")
    if replacement.old == replacement.new:
        raise LevelError(f"Both paths are {replacement.new}. Choose another file")
    changed: set[str] = set()

    def change(level: Level) -> Level:
        after = replacement.in_level(level, project)
        if after != level:
            changed.add(level.name)
        return after

    text = read_text(project.file)
    edited = replace(text, content=replacement.in_project_file(text.content))
    before, after = ({project.file: version.encode()} if edited != text else {} for version in (text, edited))
    rewrites = open_levels.rewrite_project(scene, change, after)
    if not changed and edited == text:
        raise LevelError(f"Nothing in the project uses {replacement.old}")
    reversals = [Rewrite(rewrite.new, rewrite.old) for rewrite in rewrites]
    file_steps.note(
        partial(_write, project, rewrites, before, after), partial(_write, project, reversals, after, before)
    )
    display.show_all()
    return sorted(changed) + [project.file.name] * (edited != text)


def _write(project: Project, rewrites: list[Rewrite], old: Contents, new: Contents) -> None:
    """For undo and redo, which must not overwrite what was written since."""
    if stale := [path for path, content in old.items() if read_bytes(path) != content]:
        raise LevelError(f"{stale[0]} has changed since the asset was replaced")
    open_levels.write_files(project, rewrites, new)
