"""What renaming a level does on disk: its file, its geometry, the links to it, and the project's `start`."""

import contextlib
import os
import struct
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..core.errors import LevelError
from ..core.files import case_twin, read_bytes
from ..core.links import GEOMETRY_SETTINGS, LevelRename, follow_renames
from ..core.project import Project
from ..core.project_editing import with_keys
from .format import LevelFile
from .glb.container import Glb
from .project_levels import Contents, Rewrite, plan_rewrites, read_project_files


def plan_rename(project: Project, rename: LevelRename, others: Iterable[Path] = ()) -> tuple[list[Rewrite], Contents]:
    """Return the level files to rewrite, and the other files to write or remove with them."""
    others, change = list(others), follow_renames([rename])
    rewrites = plan_rewrites(project, change, others)
    also: dict[Path, bytes | None] = {}
    for rewrite in rewrites:
        if rewrite.old.level.id not in rename.level_ids:
            continue
        _require_free(rewrite.old.source.path, rewrite.new.source.path, rename)
        rest = [file for file in read_project_files(project, others).files if file is not rewrite.old]
        shared = {path for file in rest for path in _geometry_paths(file)}
        renamed = replace(rewrite.old, level=change(replace(rewrite.old.level, entities=[])))
        for old, new in zip(_geometry_paths(rewrite.old), _geometry_paths(renamed), strict=True):
            if old.name != new.name and old.is_file():
                _require_free(old, new, rename)
                # A model outside the project may be another's too, so like a shared one it is copied.
                is_ours = old not in shared and old.is_relative_to(project.root or rewrite.old.source.path.parent)
                also |= {old: None} if is_ours else {}
                also[new] = _with_scene_renamed(read_bytes(old), rename)
    if project.file and project.start == rename.old and rename.only is None:
        also[project.file] = with_keys(project, (), {"start": rename.new})
    return rewrites, also


def _geometry_paths(file: LevelFile) -> list[Path]:
    """Return the level's models. Babylon names the tiles' only by URL, but keeps it beside the other."""
    settings, folder = file.level.settings, file.source.path.parent
    paths = [folder / name for key in GEOMETRY_SETTINGS if isinstance(name := settings.get(key), str)]
    if paths and isinstance(parts := settings.get("geometry_parts"), list):
        paths += [paths[0].parent / PurePosixPath(str(part)).name for part in parts]
    return [Path(os.path.normpath(path)) for path in paths]


def _require_free(old: Path, new: Path, rename: LevelRename) -> None:
    other = case_twin(new) or (new if new.exists() else None)
    if other and other.name != old.name:
        raise LevelError(f'Level "{rename.old}" was not renamed: {other} is in the way. Choose another name')


def _with_scene_renamed(glb: bytes, rename: LevelRename) -> bytes:
    """Export names a .glb's scene after the level, so the next export would otherwise rewrite the file."""
    with contextlib.suppress(struct.error, ValueError, LookupError, TypeError):  # Not a file that export wrote.
        model = Glb.parse(glb)
        if model.document["scenes"][0]["name"] == rename.old:
            model.document["scenes"][0]["name"] = rename.new
            return model.to_bytes()
    return glb
