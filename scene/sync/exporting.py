"""Exports a Scene. The menu, the Export button, export on save and the command line all come through here."""

from pathlib import Path

import bpy

from ...core.bulk import without_garbage_collection
from ...core.errors import LevelError
from ...core.files.disk import absolute_path, check_level_name, list_folder
from ...core.project.settings import Project
from ...exporters.format import Format
from ...exporters.formats import format_for_suffix, format_named
from ...exporters.project.overwriting import OverwriteError
from .. import events
from ..migration.preparing import prepare
from ..models import model_updates
from ..objects.missing_data import require_libraries
from ..reading.scene_to_level import ensure_ids
from ..storage import levels, own_file
from ..tiles import following
from ..waiting import showing_progress
from . import layout_changes, prefab_files, relinking, shared_files
from .export_plan import Export, Job, plan_export
from .export_writing import replaced_file, write_export
from .outside_changes import rebase_on_own_export


class NoDestinationError(LevelError):
    """The level has no project and no file yet, so someone has to say where it goes."""


@showing_progress()
@without_garbage_collection()
def export_level(
    scene: bpy.types.Scene,
    path: Path | None = None,
    format_name: str = "",
    force: bool = False,
    navigation: bool = False,
) -> Export:
    job = prepare_export(scene, path=path, format_name=format_name, force=force)
    export = plan_mended_export(job, navigation)
    write_export(export)
    return export


def plan_mended_export(job: Job, navigation: bool = False) -> Export:
    """A stray link shows only once the level has been read. That is rare, so it is mended and the plan made again."""
    export = plan_export(job, navigation)
    return plan_export(job, navigation) if relinking.mend_stray_links(export) else export


@without_garbage_collection()
def prepare_export(
    scene: bpy.types.Scene,
    *,
    path: Path | None = None,
    folder: Path | None = None,
    format_name: str = "",
    force: bool = False,
) -> Job:
    """Make every change that the scene needs before it is read. With no `path` or `folder`, it goes to its own file."""
    if not force:
        require_libraries(scene, "exported", ". Forcing the export leaves it out")
    project = prepare(scene, path or folder)
    file, format = _destination(scene, project, path, folder, format_name)
    list_folder(file.parent)  # Raises if it can't be read.
    if not (path or force or replaced_file(scene, project, file, format)):
        _refuse_other_format(scene, project, file, format)
    model_updates.take_in_changed_files()
    following.look_at_project(scene)
    _update_base(scene, format)
    project = project.in_space(levels.space_of(scene))
    events.emit("before_export", scene=scene, path=file, format=format.name)
    prefab_files.ensure_ids(project)
    return Job(scene, ensure_ids(scene), project, file, format, force)


def _update_base(scene: bpy.types.Scene, format: Format) -> None:
    """Take in what differs between the base and the level's file without being anyone's edit of the level."""
    if not format.has_ids:
        rebase_on_own_export(scene)
    layout_changes.follow(scene)
    shared_files.follow_others(scene)


def _destination(
    scene: bpy.types.Scene, project: Project, path: Path | None, folder: Path | None, format_name: str
) -> tuple[Path, Format]:
    name = levels.name_of(scene)
    own_format, former = own_file.format_of(scene, project), own_file.former_file(scene, project)
    if former and former.path != path:
        own_format = format_named(project.format, project)
    if not (own_format.has_free_title and scene.levelsmith.base_text):
        check_level_name(name)
    format = format_named(format_name, project) if format_name else own_format
    if path:
        if not format_name and path.suffix.lower() not in own_format.suffixes:
            format = format_for_suffix(path, project) or own_format
        path = path if path.suffix else path.with_name(path.name + format.suffixes[0])
    elif folder:
        path = own_file.file_in(folder, name, format)
    elif own := own_file.path_of(scene, project):
        path = own if format is own_format and not former else own_file.file_in(own.parent, name, format)
    else:
        raise NoDestinationError(f'Level "{name}" has no project and no file yet. Choose where to export it')
    return absolute_path(path), format


def _refuse_other_format(scene: bpy.types.Scene, project: Project, path: Path, format: Format) -> None:
    """Several formats share a suffix, so a copy in another one can fall on the level's own file."""
    own_format = own_file.format_of(scene, project)
    if format.name != own_format.name and path == own_file.path_of(scene, project):
        raise OverwriteError(
            f'Level "{levels.name_of(scene)}" was not written as {format.label}: {path} is its own file, in the format '
            f'"{own_format.name}". Export to another folder, or force the export to change its format'
        )
