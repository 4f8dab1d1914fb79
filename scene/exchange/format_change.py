"""The first export after the project's `format` has changed, which puts the level's new file in place of its old."""

from pathlib import Path

import bpy

from ...core.files import private_folder, read_bytes, relative_path
from ...core.project import Project
from ...exporters.format import Format
from ...exporters.native import NativeFormat
from ...exporters.overwriting import fingerprint
from ...exporters.project_levels import write_together
from . import level_link
from .level_link import FormerFile


def replaced_file(scene: bpy.types.Scene, project: Project, path: Path, format: Format) -> FormerFile | None:
    """Return the level's file in another format, if an export to `path` takes its place."""
    former = level_link.former_file(scene, project) if format.name == project.format else None
    return former if former and path == level_link.usual_file(scene, project) else None


def write(files: dict[Path, bytes], replaced: FormerFile, project: Project) -> list[str]:
    """Write an export's files and remove the one that they replace, as one step. Return warnings."""
    assert project.root
    if isinstance(replaced.format, NativeFormat):
        write_together({replaced.path: None, **files}, project)
        return []
    # An engine's file may hold things that are no part of the level, and that no other format has a place for.
    content = read_bytes(replaced.path)
    copy = private_folder(project.root) / "former" / fingerprint(content)[:8] / replaced.path.name
    write_together({copy: content, replaced.path: None, **files}, project)
    warning = (
        f"{replaced.path.name} was a {replaced.format.label} file, and what Levelsmith doesn't read in it is not in "
        f"the new format. A copy is kept as {relative_path(copy, project.root)}"
    )
    return [warning]
