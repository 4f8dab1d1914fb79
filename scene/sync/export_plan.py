"""Works out the files of an export. Nothing here changes the .blend or the disk."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import bpy

from ...core.bulk import without_garbage_collection
from ...core.files.disk import Text, is_up_to_date
from ...core.model.level import Level
from ...core.project.sections.export import ExportOptions
from ...core.project.settings import Project
from ...core.wording import counted
from ...exporters.format import Format, LevelFile
from ...exporters.level_files import Output, render_level
from ...exporters.native import NativeFormat
from .. import projects
from ..art.files import Art, collision_files
from ..art.navigation import navigation_files
from ..checks.checking import problems_at_export
from ..objects.members import Contents
from ..reading.scene_to_level import read_level_as_is
from ..storage import data_fields, entities, own_file
from . import file_ids, prefab_files, shared_files, undone_exports
from .prefab_files import PrefabFiles


@dataclass(frozen=True)
class Job:
    """A scene that is ready to be read, and where it is to go."""

    scene: bpy.types.Scene
    contents: Contents
    project: Project
    path: Path
    format: Format
    force: bool


@dataclass(frozen=True)
class Export(Job):
    """Everything that an export will write, worked out before any of it is."""

    level: Level
    linked_levels: set[str]
    text: Text
    ids: dict[str, str]
    """What the file calls each entity, in a format that has no ids of its own."""
    art: Art
    companions: dict[Path, bytes]
    """The files that the level file names, such as its geometry."""
    navigation: dict[Path, bytes]
    prefabs: PrefabFiles
    warnings: list[str]

    @property
    def left_out(self) -> str:
        """What to say of the objects that are marked Editor Only, if there are any."""
        count = len(self.contents.editor_only)
        return f"{counted(count, 'Editor Only object')} left out" if count else ""

    @cached_property
    def files(self) -> dict[Path, bytes]:
        """The level file comes last, so that it never names a file that isn't there yet."""
        return self.prefabs.files | self.companions | self.navigation | {self.path: self.text.encode()}

    def stale_files(self) -> list[Path]:
        unread = {path: content for path, content in self.files.items() if self.art.unchanged.get(path) != content}
        return [path for path, content in unread.items() if not is_up_to_date(path, content)]


@without_garbage_collection()
def plan_export(job: Job, navigation: bool = False) -> Export:
    scene, contents, project = job.scene, job.contents, job.project
    format, level, art, output = _rendered(job)
    companions = art.files_to_write(level, output.companions) | collision_files(level, project, job.path, job.force)
    problems, linked_levels = problems_at_export(scene, level, project, art.glbs)
    warnings = [str(error)] if (error := projects.cached(scene).error) else []
    warnings += [*art.warnings, *contents.warnings, *art.losses(), *output.losses, *(it.message for it in problems)]
    warnings += _unwritten_curves(contents, project)
    is_own = job.path == own_file.path_of(scene, project)
    prefabs = prefab_files.plan(scene, project, job.force) if is_own else PrefabFiles()
    warnings += [*prefabs.warnings, *_unmet_options(project, format)]
    navigation = navigation or project.section(ExportOptions).navigation
    return Export(
        **vars(replace(job, format=format)),
        level=level,
        linked_levels=linked_levels,
        text=output.text,
        ids=output.ids or {},
        art=art,
        companions=companions,
        navigation=navigation_files(level, project, job.path) if navigation else {},
        prefabs=prefabs,
        warnings=warnings,
    )


def planned_model(job: Job) -> bytes | None:
    """Return what the level's art makes in its format, whatever is on disk."""
    _, _, art, output = _rendered(job)
    file = art.file_among(output.companions)
    return output.companions[file] if file else None


def _rendered(job: Job) -> tuple[Format, Level, Art, Output]:
    scene, contents, project, path = job.scene, job.contents, job.project, job.path
    format, base = _format_and_base(job)
    level = read_level_as_is(scene, project, base.level if base else None, contents)
    art = Art(scene, contents, project, path, format, job.force)
    level = art.add_to(level)
    names_in = partial(file_ids.names_in, project)
    output = render_level(level, format, base, path, project, models=art.glbs, names_in=names_in)
    return format, level, art, replace(output, companions=art.reuse_unchanged(output.companions))


def _unwritten_curves(contents: Contents, project: Project) -> list[str]:
    """Name the curves that were made entities before level files could hold curves."""
    found = {it.obj for it in contents.entities if it.obj.type == "CURVE"} if bpy.data.curves else ()
    unwritten = (obj for obj in found if not data_fields.has_any(obj, project.kind(entities.kind_name(obj))))
    advice = "its curve is not in the level file. To add it, choose the entity's kind again"
    return sorted(f"{entities.describe(obj)}: {advice}" for obj in unwritten)


def _unmet_options(project: Project, format: Format) -> list[str]:
    options = project.section(ExportOptions)
    asked = {"prefab_names": options.prefab_names, "local_transforms": options.local_transforms}
    unmet = [] if isinstance(format, NativeFormat) else [key for key, is_asked in asked.items() if is_asked]
    return [f"A {format.label} file has no place for what the project's export.{key} asks for" for key in unmet]


def _format_and_base(job: Job) -> tuple[Format, LevelFile | None]:
    """In a file of several scenes the base says which is the level's. Even a forced export keeps the others."""
    base = undone_exports.start_of_export(job.scene, job.project)
    if not (base and base.format.is_of_scene and base.format.family == job.format.family):
        return job.format, base
    on_disk = shared_files.to_overwrite(job.scene, job.path, base.format, job.project) if job.force else None
    return base.format, on_disk or base
