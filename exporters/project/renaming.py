"""What renaming a level does on disk: its file, its geometry, the links to it, and the project's `start`."""

import contextlib
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ...core.edits.relabelling import LevelRename, follow_renames
from ...core.errors import LevelError
from ...core.files.disk import case_twin, is_up_to_date, read_bytes
from ...core.files.gltf import Glb, reading
from ...core.files.journal import Contents
from ...core.model.links import GEOMETRY_SETTINGS
from ...core.names import folded
from ...core.project import notes
from ...core.project.settings import Project
from ...core.project_file.editing import set_keys
from ..engines.layouts import PARTS, LayoutFormat, Move
from ..format import LevelFile
from ..glb.collision import CollisionFile
from .levels import Rewrite, plan_rewrites, read_project_files


def plan_rename(project: Project, rename: LevelRename, others: Iterable[Path] = ()) -> tuple[list[Rewrite], Contents]:
    """Return the level files to rewrite, and the other files to write or remove with them."""
    others = list(others)
    rewrites = plan_rewrites(project, follow_renames([rename]), others)
    also: dict[Path, bytes | None] = {}
    for rewrite in rewrites:
        old, new = rewrite.old, rewrite.new
        if old.level.id not in rename.level_ids:
            continue
        if new.level.name != rename.new:
            raise LevelError(f'Level "{rename.old}" was not renamed: {old.source.path} has no place for its name')
        own = Move(old.source.path, new.source.path)
        _require_free(own, rename)
        rest = [file for file in read_project_files(project, others).files if file is not old]
        moves = _moves(rewrite, rename, {path for file in rest for path in _geometry_paths(file)})
        also |= _contents_after(moves, rename)
        if isinstance(new.format, LayoutFormat):
            also |= new.format.after_moving(new, [own, *moves] if own.old != own.new else moves)
    if project.file and project.start == rename.old and rename.only is None:
        also[project.file] = set_keys(project, (), {"start": rename.new}).content
    if rename.only is None:
        also |= notes.after_rename(project.root, rename.old, rename.new)
    return rewrites, also


def _moves(rewrite: Rewrite, rename: LevelRename, shared: set[Path]) -> list[Move]:
    file = rewrite.old
    renamed = replace(file, level=follow_renames([rename])(replace(file.level, entities=[])))
    moves = list(map(Move, _geometry_paths(file), _geometry_paths(renamed)))
    was, now = (CollisionFile(it.source.path, it.level.name).path for it in (file, rewrite.new))
    moves.append(Move(was, now))
    if isinstance(file.format, LayoutFormat):
        moves += file.format.moves_with(file, rewrite.new)
    # A model outside the project may be another's too.
    root = file.source.project.root or file.source.path.parent
    return [
        Move(old, new, is_shared or old in shared or not old.is_relative_to(root))
        for old, new, is_shared in moves
        if str(old) != str(new)  # On Windows, paths that differ by letter case are equal.
    ]


def _contents_after(moves: list[Move], rename: LevelRename) -> Contents:
    contents: dict[Path, bytes | None] = {}
    for move in moves:
        if os.path.isfile(move.old):  # noqa: PTH113 (this one never raises)
            content = _with_scene_renamed(move.old, rename)
            if not is_up_to_date(move.new, content):
                _require_free(move, rename)
            contents |= {} if move.is_shared or move.old == move.new else {move.old: None}
            contents[move.new] = content
    return contents | {old.parent: None for old, new, _ in moves if old in contents and old.parent != new.parent}


def _geometry_paths(file: LevelFile) -> list[Path]:
    """Return the level's models. Babylon names the tiles' only by URL, but keeps it beside the other."""
    settings, folder = file.level.settings, file.source.path.parent
    paths = [folder / name for key in GEOMETRY_SETTINGS if isinstance(name := settings.get(key), str)]
    if paths and isinstance(parts := settings.get(PARTS), list):
        paths += [paths[0].parent / PurePosixPath(str(part)).name for part in parts]
    return [Path(os.path.normpath(path)) for path in paths]


def _require_free(move: Move, rename: LevelRename) -> None:
    other = case_twin(move.new) or move.new
    is_itself = other.exists() and other.samefile(move.old) and folded(str(other)) == folded(str(move.old))
    if os.path.lexists(other) and not is_itself:
        raise LevelError(f'Level "{rename.old}" was not renamed: {other} is in the way. Choose another name')


def _with_scene_renamed(path: Path, rename: LevelRename) -> bytes:
    """Export names a .glb's scene after the level, so the next export would otherwise rewrite the file."""
    glb = read_bytes(path)
    with contextlib.suppress(LevelError), reading(path):  # Not a file that export wrote.
        model = Glb.parse(glb)
        if model.document["scenes"][0]["name"] == rename.old:
            model.document["scenes"][0]["name"] = rename.new
            return model.to_bytes()
    return glb
