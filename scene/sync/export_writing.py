"""Writes a planned export, and notes in the scene and in the level's record that it was written."""

import contextlib
import os
from dataclasses import replace
from pathlib import Path

import bpy

from ...core.console import log
from ...core.errors import LevelError
from ...core.files.disk import private_folder, read_bytes, relative_path, require_writable, write_atomically
from ...core.files.journal import Contents
from ...core.project.settings import Project
from ...exporters import recent_files
from ...exporters.format import Format, Source
from ...exporters.native import NativeFormat
from ...exporters.project.levels import UnmergedError, write_rewrites, write_together
from ...exporters.project.overwriting import check_overwrite, fingerprint, model_fingerprint
from .. import events, projects
from ..art.files import remember_geometry
from ..storage import export_history, own_file
from ..storage.own_file import FormerFile
from . import file_ids, git_conflicts, prefab_files, shared_files, undone_exports, unexported, untaken
from .export_plan import Export
from .relinking import Relinking, plan_relinking


def write_export(export: Export, is_as_saved: bool = False) -> list[Path]:
    """Write an export's files, unless that would destroy someone's work. Return those that changed.

    `is_as_saved` says that nothing has edited the level since its .blend was opened.
    """
    replaced = replaced_file(export.scene, export.project, export.path, export.format)
    digest = fingerprint(export.files[export.path])
    changed = export.stale_files()
    _refuse_losing_work(export, changed, digest, replaced)
    export.prefabs.refuse_losing_work()
    before = _contents_to_note(export, changed)
    relinking = _write(export, changed, replaced)
    written = Source(export.text, export.path, export.project)
    recent_files.note_export(written, changed)
    export_history.note_written(export.scene, export.path, digest, is_as_saved)
    if earlier := before.get(export.path):
        shared_files.note_export(export.scene, earlier, written)
    prefab_files.note_written(export.scene, export.prefabs.files, export.project)
    is_own = _link_if_own(export)
    _note_model(export, before, is_own)
    if is_own:
        _make_it_the_base(export)
    if relinking:
        relinking.note_written(export.project)
    _warn_of_edits_left_behind(export)
    log.add("\n".join(export.warnings), "warn")
    events.emit("after_export", scene=export.scene, path=export.path, format=export.format.name)
    return changed


def replaced_file(scene: bpy.types.Scene, project: Project, path: Path, format: Format) -> FormerFile | None:
    """Return the level's file from before the project's `format` changed, if an export to `path` takes its place."""
    former = own_file.former_file(scene, project) if format.name == project.format else None
    return former if former and path == own_file.usual_file(scene, project) else None


def _refuse_losing_work(export: Export, changed: list[Path], digest: str, replaced: FormerFile | None) -> None:
    scene, project, path, force = export.scene, export.project, export.path, export.force
    text = own_file.base_text(scene)
    base = text.encode() if text else b""
    level = replace(export.level, id=(replaced or export).format.id_in_file(export.level)) if base else export.level
    expected = {digest, *_replaceable(scene, path, project)}
    companions = {file: content for file, content in export.companions.items() if file in changed}
    check_overwrite(path, companions, level, expected, project, force, base, export.format.name)
    if not force and (replaced or (path.exists() and path == own_file.path_of(scene, project))):
        untaken.refuse_undoing(scene, export.level, project)
    if replaced:
        expected = {digest, *_replaceable(scene, replaced.path, project)}
        check_overwrite(replaced.path, {}, level, expected, project, force, base)


def _replaceable(scene: bpy.types.Scene, path: Path, project: Project) -> set[str]:
    """A copy that is as this .blend left it holds nobody's work. The level's own file may hold what the scene lost."""
    own = own_file.path_of(scene, project)
    is_own = os.path.realpath(own) == os.path.realpath(path) if own else export_history.is_undone_intake(scene, path)
    return export_history.last_written(scene, path) if is_own else export_history.last_exported(scene, path)


def _contents_to_note(export: Export, changed: list[Path]) -> dict[Path, bytes]:
    """Return what is about to be replaced of the art, and of a file that other levels share."""
    contents = {}
    for path in changed:
        if path == export.art.file or (path == export.path and export.format.is_of_scene):
            with contextlib.suppress(LevelError):  # There may be none yet.
                contents[path] = read_bytes(path)
    return contents


def _write(export: Export, changed: list[Path], replaced: FormerFile | None) -> Relinking | None:
    files, project = {path: export.files[path] for path in changed}, export.project
    contents = {**(_removal_of(replaced, export) if replaced else {}), **files}
    is_own = replaced or export.path == own_file.path_of(export.scene, project)
    relinking = _plan_relinking(export) if is_own and export.path in changed else None
    if relinking and relinking.rewrites:
        write_rewrites(relinking.rewrites, contents)
    elif replaced:
        write_together(contents, project)
    else:
        for path in files:
            require_writable(path)
        for path, content in files.items():
            write_atomically(path, content)
    return relinking


def _plan_relinking(export: Export) -> Relinking | None:
    """Another level's file that is unreadable or locked doesn't keep this one from being exported."""
    try:
        relinking = plan_relinking(export)
        for rewrite in relinking.rewrites if relinking else ():
            require_writable(rewrite.old.source.path)
    except UnmergedError:
        raise
    except LevelError as error:
        export.warnings.append(f"Other levels' links to renamed entities were not brought up to date. {error}")
        return None
    return relinking


def _removal_of(replaced: FormerFile, export: Export) -> Contents:
    """Return what becomes of the file that an export replaces."""
    project = export.project
    assert project.root
    if isinstance(replaced.format, NativeFormat):
        return {replaced.path: None}
    # An engine's file may hold things that are no part of the level, and that no other format has a place for.
    content = read_bytes(replaced.path)
    copy = private_folder(project.root) / "former" / fingerprint(content)[:8] / replaced.path.name
    export.warnings.append(
        f"{replaced.path.name} was a {replaced.format.label} file, and what Levelsmith doesn't read in it is not in "
        f"the new format. A copy is kept as {relative_path(copy, project.root)}"
    )
    return {copy: content, replaced.path: None}


def _warn_of_edits_left_behind(export: Export) -> None:
    """After any other conflict, the file has both sides' changes."""
    dispute = git_conflicts.dispute_of(export.scene)
    if dispute and (former := dispute.file.former):
        export.warnings.append(
            f'Level "{export.level.name}" lacks the changes to {former.name}, which git could not merge. '
            "Finish the merge at the top of the sidebar's Level tab"
        )


def _note_model(export: Export, before: dict[Path, bytes], is_own: bool) -> None:
    if (model := export.art.file) and model in export.files:
        versions = [model_fingerprint(files[model]) for files in (before, export.files) if model in files]
        export_history.note_model(export.scene, model, versions, is_own)


def _link_if_own(export: Export) -> bool:
    """Return False if the export is only a copy. A level's first file becomes its own."""
    scene, project, path = export.scene, export.project, export.path
    own = own_file.path_of(scene, project)
    is_first = own is None or (own != path and not scene.levelsmith.base_text and not projects.cached(scene).file)
    if is_first or (own == path and export.format.name != own_file.format_of(scene, project).name):
        own_file.link(scene, path, export.format, project)
    return is_first or own == path


def _make_it_the_base(export: Export) -> None:
    scene = export.scene
    own_file.set_base(scene, export.text, export.format, export.path)
    untaken.forget(scene)
    undone_exports.forget(scene)
    remember_geometry(scene, export.level, export.art.file is not None)
    file_ids.assign(scene, export.ids)
    unexported.note_export(scene, export.art.members, export.companions)
