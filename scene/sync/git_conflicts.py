"""The conflicts that git has left in a level's file, until they are resolved here or the file is added to git."""

import contextlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import bpy

from ...core.cache import UNTIL_UNREGISTER
from ...core.comparing.three_way import Conflict
from ...core.errors import LevelError
from ...core.files import git
from ...core.files.stamps import Stamp, stamp_of
from ...core.project.settings import Project
from ...exporters.comparing.unmerged import Unmerged
from .. import projects
from ..storage import own_file
from . import merging, outside_changes


@dataclass(kw_only=True)
class GitDispute(merging.Dispute):
    file: Unmerged


def dispute_of(scene: bpy.types.Scene) -> GitDispute | None:
    """The file watch asks, so git is only run when its index has changed."""
    project = projects.cached(scene).project
    with contextlib.suppress(LevelError, OSError):
        path = own_file.path_of(scene, project)
        if path and git.is_in_repository(path.parent) and (index := _index_of(path.parent)):
            return _dispute_at(path, project, stamp_of(index))
    return None


def resolve(scene: bpy.types.Scene, dispute: GitDispute) -> list[Conflict]:
    """Once each conflict has a choice, write the file, add it to git and merge it into the level.

    Return the conflicts without a choice: git's, or after those the ones with work that is only in this .blend.
    """
    dispute.conflicts = dispute.file.merged(dispute.keys_for_them())[1]
    if dispute.unresolved():
        return dispute.unresolved()
    with contextlib.suppress(LevelError):  # Or the work that the file has from here would be a conflict once more.
        merging.merge(scene, outside_changes.read_own_file(scene))
    dispute.file.resolve(dispute.keys_for_them())
    dispute.for_them.clear()  # The same merge may be made again.
    return merging.merge(scene, outside_changes.read_own_file(scene)) if dispute.file.path.exists() else []


@UNTIL_UNREGISTER.keep
@lru_cache(maxsize=16)
def _index_of(folder: Path) -> Path | None:
    with contextlib.suppress(git.GitError):
        return git.git_folder(folder) / "index"
    return None


@UNTIL_UNREGISTER.keep
@lru_cache(maxsize=16)
def _dispute_at(path: Path, project: Project, _index_stamp: Stamp) -> GitDispute | None:
    with contextlib.suppress(git.GitError):
        if file := Unmerged.at(path, project):
            return _dispute_over(file)
    return None


@UNTIL_UNREGISTER.keep
@lru_cache(maxsize=4)
def _dispute_over(file: Unmerged) -> GitDispute:
    """The choices so far outlast a change to the index that is about other files."""
    return GitDispute(file.conflicts, file=file)
