"""Exports a Scene. The menu, the Export button, export on save and the command line all come through here."""

import os
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import bpy

from ...core.console import log
from ...core.errors import LevelError
from ...core.files import (
    Text,
    absolute_path,
    check_level_name,
    is_up_to_date,
    list_folder,
    read_bytes,
    require_writable,
    write_atomically,
)
from ...core.garbage import without_garbage_collection
from ...core.ids import id_from
from ...core.level import Level
from ...core.project import Project
from ...exporters.format import Format, Source
from ...exporters.formats import format_for_suffix, format_named
from ...exporters.level_files import render_level
from ...exporters.overwriting import OverwriteError, check_overwrite, fingerprint
from .. import events, levels, projects
from ..checks.checking import problems_at_export
from ..linking import unexported
from ..members import Member, contents_of
from ..missing_data import missing_libraries, require_libraries
from ..preparing import prepare
from ..tiles.meshes import tile_art, with_tile_geometry, without_tiles
from ..waiting import showing_progress
from . import art_log, file_ids, format_change, layout_changes, level_link, shared_files, untaken, write_log
from .art_files import remember_geometry, sparing_newer_art, sparing_whole_model, with_geometry
from .geometry import to_model
from .object_losses import object_losses
from .reading import read_level
from .syncing import adopt_own_export
from .textures import with_png_textures


class NoDestinationError(LevelError):
    """The level has no project and no file yet, so someone has to say where it goes."""


@dataclass
class Export:
    """Everything that an export will write, worked out before any of it is."""

    scene: bpy.types.Scene
    project: Project
    level: Level
    format: Format
    path: Path
    text: Text
    companions: dict[Path, bytes] = field(default_factory=dict)
    """The files that the level file names, such as its geometry."""
    warnings: list[str] = field(default_factory=list)
    art_file: Path | None = None
    """Where the level's art goes. It is not among the companions if a teammate's is kept."""
    ids: dict[str, str] | None = None
    """What the file calls each entity, in a format that has no ids of its own."""
    art: list[Member] = field(default_factory=list)
    editor_only: int = 0
    """How many objects were left out for being marked so."""

    @property
    def left_out(self) -> str:
        """What to say of those, if there are any."""
        count = self.editor_only
        return f"{count} Editor Only {'object' if count == 1 else 'objects'} left out" if count else ""

    @property
    def files(self) -> dict[Path, bytes]:
        """The level file comes last, so that it never names a file that isn't there yet."""
        return self.companions | {self.path: self.text.encode()}

    def stale_files(self) -> list[Path]:
        return [path for path, content in self.files.items() if not is_up_to_date(path, content)]


@showing_progress()
@without_garbage_collection()
def export_level(
    scene: bpy.types.Scene, path: Path | None = None, format_name: str = "", force: bool = False
) -> Export:
    export = plan_export(scene, path=path, format_name=format_name, force=force)
    write_export(export, force)
    return export


@without_garbage_collection()
def plan_export(
    scene: bpy.types.Scene,
    *,
    path: Path | None = None,
    folder: Path | None = None,
    format_name: str = "",
    force: bool = False,
) -> Export:
    """Work out a level's files. With neither `path` nor `folder` they go to the level's own place."""
    if not force:
        require_libraries(scene, "exported", ". Forcing the export leaves it out")
    project = prepare(scene, path or folder)
    is_chosen = path is not None
    path, format = _destination(scene, project, path, folder, format_name)
    list_folder(path.parent)  # Raises if it can't be read.
    if not (is_chosen or force or format_change.replaced_file(scene, project, path, format)):
        _refuse_other_format(scene, project, path, format)
    if not format.has_ids:
        adopt_own_export(scene)
    layout_changes.follow(scene)
    shared_files.follow_others(scene)
    project = project.in_space(levels.space_of(scene))
    events.emit("before_export", scene=scene, path=path, format=format.name)
    base = level_link.base_of(scene, project)
    if base and base.format.is_of_scene and base.format.family == format.family:
        format = base.format
        base = (force and shared_files.to_overwrite(scene, path, format, project)) or base
    contents = contents_of(scene)
    level = read_level(scene, project, base.level if base else None, contents)
    warnings = [str(error)] if (error := projects.cached(scene).error) else []
    art = contents.art()
    modelled, tiled = (without_tiles(art), tile_art(scene)) if format.has_tile_geometry else (art, [])
    model, tiles = to_model(scene, modelled, level.name), to_model(scene, tiled, level.name)
    level, models = with_geometry(scene, level, model.glb, path, force, warnings)
    level, tile_models = with_tile_geometry(scene, level, tiles.glb, path) if format.has_tile_geometry else (level, {})
    glbs = models | tile_models
    if format.needs_png:
        glbs = {file: with_png_textures(glb) for file, glb in glbs.items()}
    output = render_level(level, format, base, path, project, models=glbs, names_in=partial(file_ids.names_in, project))
    companions = output.companions
    art_file = next(iter(companions), None) if models else None  # A format may move and rename it, but puts it first.

    def has_parts() -> bool:
        return len(format.package(level, glbs, path, project).files) > len(glbs)

    if force:
        lacking = (*missing_libraries(scene), *model.missing, *tiles.missing)
        warnings += [f'Level "{level.name}" is incomplete: {clause}' for clause in lacking]
    else:
        for file, made in ((art_file, model), (next(iter(tile_models), None), tiles)):
            if made.missing and (file or not made.glb):  # Not if the art here gives way to another .blend's.
                companions = sparing_whole_model(companions, file, made.missing, has_parts, warnings)
        if art_file and art_file in companions:
            companions = sparing_newer_art(companions, art_file, has_parts, warnings)
    warnings += [*contents.warnings, *object_losses(scene, contents, modelled, model)]
    warnings += dict.fromkeys([*(model.warnings if models else ()), *tiles.warnings])
    warnings += [*output.losses, *(problem.message for problem in problems_at_export(scene, level, project, glbs))]
    return Export(
        scene,
        project,
        level,
        format,
        path,
        output.text,
        companions,
        warnings,
        art_file,
        output.ids,
        art,
        len(contents.editor_only),
    )


def write_export(export: Export, force: bool = False, is_as_saved: bool = False) -> list[Path]:
    """Write an export's files, unless that would destroy someone's work. Return those that changed.

    `is_as_saved` says that nothing has edited the level since its .blend was opened.
    """
    scene, project, path = export.scene, export.project, export.path
    files = export.files
    digest, base = fingerprint(files[path]), level_link.base_text(scene)
    expected = {digest, *_replaceable(scene, path, project)}
    replaced = format_change.replaced_file(scene, project, path, export.format)
    # A file without ids knows its level by name alone.
    has_ids = (replaced or export).format.has_ids
    level = replace(export.level, id=id_from(export.level.name)) if base and not has_ids else export.level
    known = base.encode() if base else b""
    check_overwrite(path, export.companions, level, expected, project, force, known, export.format.name)
    if not force and (replaced or (path.exists() and path == level_link.own_file(scene, project))):
        untaken.refuse_undoing(scene, export.level, project)
    art = {file: art_log.versions_in_writing(file, files[file]) for file in files if file == export.art_file}
    changed = export.stale_files()
    before = read_bytes(path) if export.format.is_of_scene and path in changed and path.is_file() else None
    if replaced:
        expected = {digest, *_replaceable(scene, replaced.path, project)}
        check_overwrite(replaced.path, {}, level, expected, project, force, known)
        export.warnings += format_change.write(files, replaced, project)
    else:
        for target in changed:
            require_writable(target)
        for target in changed:
            write_atomically(target, files[target])
    write_log.note_written(scene, path, digest, project, is_as_saved)
    if before:
        shared_files.note_export(scene, before, Source(export.text, path, project))
    for file, versions in art.items():
        art_log.note(file, versions)

    own = level_link.own_file(scene, project)
    if own is None or (own != path and not scene.levelsmith.base_text and not projects.cached(scene).file):
        level_link.link(scene, path, export.format, project)
        own = path
    if own == path:
        if export.format.name != level_link.format_of(scene, project).name:
            level_link.link(scene, path, export.format, project)
        level_link.set_base(scene, export.text, export.format, path)
        untaken.forget(scene)
        remember_geometry(scene, export.level, export.art_file is not None)
        if (moved := file_ids.adopt(scene, export.ids or {})) and base and path in changed:
            try:
                file_ids.follow_in_other_files(scene, moved, project)
            except LevelError as error:
                export.warnings.append(f"Other levels' links to renamed entities were not brought up to date. {error}")
        unexported.note_export(scene, export.art)
    log.add("\n".join(export.warnings), "warn")
    events.emit("after_export", scene=scene, path=path, format=export.format.name)
    return changed


def _replaceable(scene: bpy.types.Scene, path: Path, project: Project) -> set[str]:
    """A copy that is as this .blend left it holds nobody's work. The level's own file may hold what the scene lost."""
    own = level_link.own_file(scene, project)
    is_own = os.path.realpath(own) == os.path.realpath(path) if own else write_log.is_undone_intake(scene, path)
    return (write_log.last_written if is_own else write_log.last_exported)(scene, path, project)


def _destination(
    scene: bpy.types.Scene, project: Project, path: Path | None, folder: Path | None, format_name: str
) -> tuple[Path, Format]:
    name = levels.name_of(scene)
    own_format, former = level_link.format_of(scene, project), level_link.former_file(scene, project)
    if former and former.path != path:
        own_format = format_named(project.format, project)
    if own_format.has_ids or not scene.levelsmith.base_text:  # An engine's scene may have any title.
        check_level_name(name)
    format = format_named(format_name, project) if format_name else own_format
    if path:
        if not format_name and path.suffix.lower() not in own_format.suffixes:
            format = format_for_suffix(path, project) or own_format
        path = path if path.suffix else path.with_name(path.name + format.suffixes[0])
    elif folder:
        path = level_link.file_in(folder, name, format)
    elif own := level_link.own_file(scene, project):
        path = own if format is own_format and not former else level_link.file_in(own.parent, name, format)
    else:
        raise NoDestinationError(f'Level "{name}" has no project and no file yet. Choose where to export it')
    return absolute_path(path), format


def _refuse_other_format(scene: bpy.types.Scene, project: Project, path: Path, format: Format) -> None:
    """Several formats share a suffix, so a copy in another one can fall on the level's own file."""
    own_format = level_link.format_of(scene, project)
    if format.name != own_format.name and path == level_link.own_file(scene, project):
        raise OverwriteError(
            f'Level "{levels.name_of(scene)}" was not written as {format.label}: {path} is its own file, in the format '
            f'"{own_format.name}". Export to another folder, or force the export to change its format'
        )
