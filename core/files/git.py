"""Asks git about a repository."""

import os
import subprocess
from collections.abc import Container
from pathlib import Path

from ..errors import LevelError


class GitError(LevelError):
    """Git is missing, or has refused."""


def git(folder: Path, *arguments: str | Path, statuses: Container[int] = (0,)) -> subprocess.CompletedProcess[bytes]:
    # A file system monitor is a program that the repository names, and merely looking at a level must start none.
    command = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    try:
        result = subprocess.run(command, cwd=folder, check=False, capture_output=True, stdin=subprocess.DEVNULL)
    except FileNotFoundError:
        raise GitError("git is not installed, or not on the PATH") from None
    if result.returncode not in statuses:
        raise GitError(result.stderr.decode(errors="replace").strip().removeprefix("fatal: "))
    return result


def words(folder: Path, *arguments: str | Path) -> list[str]:
    return git(folder, *arguments).stdout.decode(errors="replace").split()


def is_in_repository(folder: Path) -> bool:
    return any(os.path.lexists(parent / ".git") for parent in (folder, *folder.parents))


def git_folder(folder: Path) -> Path:
    """Return where git keeps the index of a working tree, and its notes on what is under way there."""
    return Path(os.fsdecode(git(folder, "rev-parse", "--absolute-git-dir").stdout.rstrip(b"\r\n")))


def _has_blob(commit: str, blob: str, folder: Path) -> bool:
    """Tell whether a commit has this content in a folder. Either side may have renamed the file."""
    return blob in words(folder, "ls-tree", commit)


def unmerged_files(folder: Path) -> dict[Path, dict[int, str]]:
    """Return the files in and under a folder that git has unmerged, each with its blobs by their stages."""
    files: dict[Path, dict[int, str]] = {}
    for line in filter(None, git(folder, "ls-files", "--unmerged", "-z").stdout.split(b"\0")):
        head, _, name = line.partition(b"\t")
        _, blob, stage = head.decode().split()
        files.setdefault(folder / os.fsdecode(name), {})[int(stage)] = blob
    return files


def is_own_work(blob: str, path: Path) -> bool:
    """Tell whether what git calls their version is the user's own, as in a rebase or when a stash is applied."""
    notes = git_folder(path.parent)
    is_merge = (notes / "MERGE_HEAD").exists()
    if not is_merge and ((notes / "rebase-merge").is_dir() or (notes / "rebase-apply" / "rebasing").exists()):
        return True
    stashes = words(path.parent, "stash", "list", "--format=%H")
    stashes += ["MERGE_AUTOSTASH"] * (notes / "MERGE_AUTOSTASH").exists()
    return any(_has_blob(it, blob, path.parent) and not _has_blob(f"{it}^", blob, path.parent) for it in stashes)


def commit_with(blob: str, path: Path) -> str | None:
    """Return a commit in which a file has this content: if possible the one that is being merged."""
    merging = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    if found := next((commit for commit in merging if _has_blob(commit, blob, path.parent)), None):
        return found
    search = ["log", "--all", "--no-patch", "--format=%H", "--max-count=4", f"--find-object={blob}", "--", "."]
    return next((commit for commit in words(path.parent, *search) if _has_blob(commit, blob, path.parent)), None)
