"""Keeps a level in step with its file when that changes on disk: a git pull, a teammate's tool, a hand edit."""

import contextlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.files.disk import Text, absolute_path, read_bytes, read_text
from ...core.files.stamps import stamp_of
from ...core.project.settings import Project
from ...exporters.engines.layouts import PARTS
from ...exporters.format import LevelFile
from ...exporters.level_files import read_level_file, render_level
from ...exporters.project.overwriting import fingerprint
from .. import projects
from ..migration.preparing import prepare
from ..reading.scene_to_level import read_level
from ..storage import entities, export_history, levels, own_file
from ..tiles.layers import all_layers
from . import art_owner, file_ids, importing, layout_changes, merging, shared_files, undone_exports

_verdicts: dict[tuple[Path, str], tuple[object, bool]] = UNTIL_LOAD.keep({})
"""By file and format, which tells a file's scenes apart."""


def changed_file(scene: bpy.types.Scene) -> Path | None:
    """Return the level's file if it holds something that this .blend has neither read nor written.

    The file watch asks, so the file is only read again when its stamp, or the level's base, has changed.
    """
    project, base = projects.cached(scene).project, own_file.base_text(scene)
    try:
        path = own_file.path_of(scene, project)
        if path is None or not (stamp := stamp_of(path)):
            return None
        written = export_history.last_written(scene, path)
        state = (stamp, hash(base), written)
        key = (path, scene.levelsmith.file_format)
        if key not in _verdicts or _verdicts[key][0] != state:
            content = read_bytes(path)
            is_new = fingerprint(base.encode()) != fingerprint(content) if base else not _is_placeholder(path, project)
            is_new = is_new and fingerprint(content) not in written
            _verdicts[key] = (state, is_new and not shared_files.with_only_others_changed(scene))
    except (LevelError, OSError):
        return None
    return path if _verdicts[key][1] else None


def reload(scene: bpy.types.Scene) -> None:
    """Replace a level's entities, tiles and settings by its file's. Its art stays."""
    importing.load_into(scene, _own_level(scene))


def read_own_file(scene: bpy.types.Scene) -> LevelFile:
    """Return the level's file to be merged in, once the scene has taken in all of its base."""
    file = _own_level(scene)
    layout_changes.follow(scene)
    return file


def _own_level(scene: bpy.types.Scene) -> LevelFile:
    path = own_file.path_of(scene, projects.require(scene))
    if path is None:
        raise LevelError(f'Level "{levels.name_of(scene)}" has no file yet. Export it first')
    file = own_file.read_as_own(scene, absolute_path(path), projects.require_for_file(path))
    if not _is_same_level(scene, file):
        raise LevelError(f"{path} holds a different level. Import it to open it beside this one")
    return file


def reload_if_safe(scene: bpy.types.Scene) -> bool:
    """After opening a .blend: reload a level whose file has moved on, if nothing would be lost.

    Return False if both have changed, so that the user has to choose.
    """
    project = projects.require(scene)
    path = own_file.path_of(scene, project)
    if path is None or not path.is_file():
        return True
    layout_changes.follow(scene)
    shared_files.follow_others(scene)
    if read_text(path) == own_file.base_text(scene):
        art_owner.notice_unnamed_model(scene, project)
        return True
    file = own_file.read_as_own(scene, path, project)
    if not _is_same_level(scene, file):
        return True
    try:
        text, is_whole, ids = as_text(scene, prepare(scene), file)
    except LevelError:  # It can't be exported as it is, so it isn't what was last exported.
        text, is_whole, ids = None, False, {}
    base = own_file.base_text(scene)
    is_untouched = text == base if base else not (entities.in_scene(scene) or all_layers(scene))
    # An export after the last save, such as Export All's, leaves the saved base behind.
    was_exported = text and fingerprint(text.encode()) in export_history.last_exported(scene, path)
    digest = fingerprint(file.source.text.encode())
    if art_owner.made_it(scene, file):
        scene.levelsmith.owns_geometry = True
    if text == file.source.text:
        own_file.set_parsed_base(scene, file)
        file_ids.assign(scene, ids)
    elif base and fingerprint(base.encode()) == digest:
        own_file.set_parsed_base(scene, file)  # Only its line ends have changed.
    elif export_history.is_behind_scene(scene, path, digest) or _lacks_linked_data(scene, path, digest):
        rebase_on_own_export(scene)
    elif is_whole and (was_exported or is_untouched or merging.is_contained(scene, levels.project_of(scene), file)):
        importing.load_into(scene, file)
    else:
        return digest in export_history.last_written(scene, path)
    return True


def _lacks_linked_data(scene: bpy.types.Scene, path: Path, digest: str) -> bool:
    """Tell whether a file is this very save's export, and differs because a library was missing or has changed."""
    return bool(bpy.data.libraries) and digest in export_history.last_written(scene, path)


def rebase_on_own_export(scene: bpy.types.Scene) -> None:
    """Make an export that was undone, or the command line's, the base. It must not look like a pull later."""
    with contextlib.suppress(LevelError):
        project = projects.cached(scene).project
        path = own_file.path_of(scene, project)
        written = path and export_history.last_written(scene, path)
        if path and written and fingerprint(content := read_bytes(path)) in written:
            text = Text.decode(content)
            if text != own_file.base_text(scene):
                is_undone = export_history.is_from_this_session(scene, path, fingerprint(content))
                with undone_exports.keeping_base(scene, project) if is_undone else contextlib.nullcontext():
                    file_ids.pair_with_export(scene, path, project)
                    own_file.set_base(scene, text, own_file.format_of(scene, project), path)


def _is_placeholder(path: Path, project: Project) -> bool:
    with contextlib.suppress(LevelError):
        file = read_level_file(path, project)
        return file.format.is_placeholder(file.source)
    return False


def _is_same_level(scene: bpy.types.Scene, file: LevelFile) -> bool:
    if file.format.is_of_scene and not own_file.is_other_scene(scene, file):
        return True
    if file.is_known_as(levels.name_of(scene)):
        return True
    base = own_file.base_of(scene, file.source.project)
    return file.level.id in (scene.levelsmith.level_id, base.level.id if base else None)


def as_text(scene: bpy.types.Scene, project: Project, file: LevelFile) -> tuple[Text, bool, dict[str, str]]:
    """Return what exporting would write, whether a reload would keep all of the level, and its ids in the file."""
    base = own_file.base_of(scene, project)
    if base and base.format.is_of_scene and base.format.is_same_in(base.source, file.source):
        base = own_file.in_scene_ids(scene, file)  # An export would keep what has changed in the other scenes.
    level = read_level(scene, project, (base or file).level)
    if base and "geometry" in level.settings:
        # An engine's format names the geometry in its own way, which only a whole export works out.
        named = {key: value for key, value in base.level.settings.items() if key in ("geometry", PARTS)}
        level = replace(level, settings=level.settings | named)
    format, names_in = (base or file).format, partial(file_ids.names_in, project)
    output = render_level(level, format, base or file, file.source.path, project, names_in=names_in)
    return output.text, format.survives_reload(output.losses), output.ids or {}
