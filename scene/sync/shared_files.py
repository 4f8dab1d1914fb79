"""Levels whose file holds other scenes too. What changes in those is no change to the level, and is never undone."""

import contextlib
from pathlib import Path

import bpy

from ...core.errors import LevelError
from ...core.files.disk import read_text
from ...core.project.settings import Project
from ...exporters.format import Format, LevelFile, Source
from ...exporters.formats import format_named
from ...exporters.level_files import read_level_file
from ...exporters.project.overwriting import fingerprint
from .. import projects
from ..storage import export_history, levels, own_file


def with_only_others_changed(scene: bpy.types.Scene) -> Source | None:
    """Return the level's file, if it differs from the base in nothing but other scenes."""
    with contextlib.suppress(LevelError):
        project = projects.cached(scene).project
        path = own_file.path_of(scene, project) if own_file.format_of(scene, project).is_of_scene else None
        if path and (base := own_file.base_of(scene, project)):
            source = Source(read_text(path), path, project)
            if source.text != base.source.text and base.format.is_same_in(base.source, source):
                return source
    return None


def follow_others(scene: bpy.types.Scene) -> None:
    """Move the base on to such a file, so that the next export is made within it."""
    if source := with_only_others_changed(scene):
        own_file.set_base(scene, source.text, own_file.format_of(scene, source.project), source.path)


def to_overwrite(scene: bpy.types.Scene, path: Path, format: Format, project: Project) -> LevelFile | None:
    """Return the base for a forced export, which replaces the level's own scene and no other."""
    if path != own_file.path_of(scene, project):
        return None
    try:
        first = read_level_file(path, project)
    except LevelError:  # There is nothing to keep.
        return None
    if format.name not in {it.name for it in format_named(format.family, project).scenes_in(first.source)}:
        raise LevelError(
            f'Level "{levels.name_of(scene)}" was not written: {path} no longer has it among its scenes, and the '
            "others would be lost. Put it back there, or export to another file"
        )
    return own_file.in_scene_ids(scene, format.level_file_of(first.source))


def note_export(scene: bpy.types.Scene, before: bytes, written: Source) -> None:
    """Tell the file's other open levels of an export. One that was free to replace the file stays so."""
    project, path = written.project, written.path
    digests = fingerprint(before), fingerprint(written.text.encode())
    for other in levels.all_levels():
        is_sibling = other.levelsmith.file_format != scene.levelsmith.file_format
        if is_sibling and own_file.linked_file(other, project) == path:
            export_history.note_other_scene_written(other, path, *digests)
            if (base := own_file.base_text(other)) and base.encode() == before:  # No need to parse either.
                own_file.set_base(other, written.text, own_file.format_of(other, project), path)
