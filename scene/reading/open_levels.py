"""All of a project's levels as this .blend sees them: its own stand in for their files."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from ...core.errors import LevelError, suggest
from ...core.files.journal import Contents
from ...core.model.level import Level
from ...core.project.settings import Project
from ...exporters.format import LevelFile
from ...exporters.level_files import has_own_id
from ...exporters.project.levels import Change, Rewrite, plan_rewrites, read_project_files, write_rewrites
from ...exporters.project.overwriting import fingerprint
from .. import projects
from ..migration import stored_levels
from ..storage import export_history, levels, own_file
from .scene_to_level import read_level, read_level_as_is


@dataclass(frozen=True)
class KnownLevel:
    """A level that is open in this .blend, or has a file, or both."""

    id: str
    name: str
    scene: bpy.types.Scene | None
    file: LevelFile | None

    @property
    def ids(self) -> frozenset[str]:
        """Its id in Blender and in its file, which differ only in a format that has none."""
        return frozenset((self.id, self.file.level.id) if self.file else (self.id,))

    def read(self, may_assign_ids: bool = True) -> Level:
        """Return the level as it would be exported now. For an open one this walks its entities, and may raise."""
        if self.scene is None:
            assert self.file
            return self.file.level
        project = levels.project_of(self.scene)
        base = own_file.base_of(self.scene, project)
        read = read_level if may_assign_ids else read_level_as_is
        return read(self.scene, project, base.level if base else None)


@dataclass(frozen=True)
class ProjectLevels:
    levels: list[KnownLevel] = field(default_factory=list)
    """In the order of their names."""
    errors: dict[Path, LevelError] = field(default_factory=dict)
    """The files that can't be read."""

    def named(self, name: str) -> KnownLevel | None:
        """Of two levels with one name, an open one is meant."""
        matches = [level for level in self.levels if level.name == name]
        return min(matches, key=lambda level: level.scene is None, default=None)

    def require(self, name: str) -> KnownLevel:
        if level := self.named(name):
            return level
        if error := next((error for path, error in self.errors.items() if path.stem == name), None):
            raise error
        raise LevelError(f'There is no level "{name}". {suggest(name, (level.name for level in self.levels))}')


def known_levels(scene: bpy.types.Scene) -> ProjectLevels:
    """List the levels of a scene's project. This looks at the disk, so it is not for drawing code."""
    project = projects.cached(scene).project
    found = read_project_files(project, own_files(project))
    unclaimed = list(found.files)
    known = []
    for open_scene in open_levels(project):
        path, level_id = own_path(open_scene, project), open_scene.levelsmith.level_id
        matches = [file for file in unclaimed if _is_file_of(open_scene, file, path)]
        file = min(matches, key=lambda file: file.source.path != path, default=None)
        unclaimed = [other for other in unclaimed if other is not file]
        known.append(KnownLevel(level_id, levels.name_of(open_scene), open_scene, file))
    known += [KnownLevel(file.level.id, file.level.name, None, file) for file in unclaimed]
    return ProjectLevels(sorted(known, key=lambda level: level.name.casefold()), dict(found.errors))


def _is_file_of(scene: bpy.types.Scene, file: LevelFile, path: Path | None) -> bool:
    if own_file.is_other_scene(scene, file) and file.source.path == path:
        return False
    was_exported_there = file.source.path == path and scene.levelsmith.base_name == file.source.path.name
    return file.level.id == scene.levelsmith.level_id or (was_exported_there and not has_own_id(file))


def open_levels(project: Project) -> list[bpy.types.Scene]:
    """Return this .blend's levels of one project. It may hold others, imported from elsewhere."""
    return [scene for scene in levels.all_levels() if projects.cached(scene).project.root in (project.root, None)]


def own_path(scene: bpy.types.Scene, project: Project) -> Path | None:
    try:
        return own_file.path_of(scene, project)
    except LevelError:  # The level's name is no file name.
        return None


def own_paths(project: Project) -> dict[bpy.types.Scene, Path | None]:
    return {scene: own_path(scene, project) for scene in open_levels(project)}


def own_files(project: Project) -> list[Path]:
    return list(filter(None, own_paths(project).values()))


def rewrite_project(scene: bpy.types.Scene, change: Change, also: Contents | None = None) -> list[Rewrite]:
    """Change every level file of a scene's project, and every open level, or raise and change nothing.

    Unexported work stays unexported, and no file counts as changed on disk afterwards. Of an open level, `change`
    is given what `stored_levels` describes. `also` holds files to write in the same step.
    """
    project = projects.require(scene)
    rewrites = plan_rewrites(project, change, own_files(project))
    write_files(project, rewrites, also)
    change_open_levels(project, change)
    return rewrites


def write_files(project: Project, rewrites: list[Rewrite], also: Contents | None = None) -> None:
    paths = own_paths(project)
    write_rewrites(rewrites, also)
    note_rewrites(rewrites, paths)
    for scene in paths:  # The project file may be among the others.
        projects.refresh(scene)


def note_rewrites(rewrites: list[Rewrite], paths: dict[bpy.types.Scene, Path | None]) -> None:
    """A file that this .blend was free to overwrite stays so, even after an undo."""
    for rewrite in rewrites:
        old, new = rewrite.old.source, rewrite.new.source
        # After undo, a scene has its earlier name before its file does.
        for scene in (scene for scene, path in paths.items() if path in (old.path, new.path)):
            is_ours = fingerprint(old.text.encode()) in export_history.last_written(scene, old.path)
            if is_ours or old.text == own_file.base_text(scene):
                export_history.note_written(scene, new.path, fingerprint(new.text.encode()))


def change_open_levels(project: Project, change: Change) -> None:
    """Apply a change to this .blend's levels, and to the texts that they last read or wrote."""
    scenes = open_levels(project)
    for scene in scenes:
        # A base that can't be read any more only means that the next export asks before it overwrites.
        with contextlib.suppress(LevelError):
            own_file.change_base(scene, project, change)
    stored_levels.apply(scenes, change)
