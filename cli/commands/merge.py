"""Merge two versions of a level that share a base, by entity, by field and by cell."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import LevelError, ReadError, message_of
from ...core.files import git
from ...core.files.disk import absolute_path, write_atomically
from ...core.project.settings import Project
from ...core.project_file.loading import project_for
from ...exporters.comparing.diff import holds_own_levels, read_version
from ...exporters.comparing.file_merge import merge_registries, merge_versions
from ...exporters.comparing.git_files import merged_lines, project_with, reverting
from ..reporting import DONE, NOT_DONE, warn

_GITS_OWN_FILE = ".merge_file_"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", type=Path, help="the version that both started from; it may be empty")
    parser.add_argument("ours", metavar="OURS", type=Path, help="our version, which wins a conflict")
    parser.add_argument("theirs", metavar="THEIRS", type=Path, help="their version")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="write here, not to OURS")
    parser.add_argument("--path", metavar="P", type=Path, help="the file's real path, which finds the project")


def run(arguments: Namespace) -> int:
    is_driver = bool(arguments.path) and arguments.theirs.name.startswith(_GITS_OWN_FILE)
    try:
        return _merge(arguments, is_driver)
    except Exception as error:
        if not is_driver:
            raise
        # Whatever went wrong, git would leave our side alone in the file, where it looks merged.
        cause = message_of(error) if isinstance(error, LevelError | OSError) else repr(error)
        warn(f"{arguments.path} was merged by its lines, because Levelsmith could not merge it: {cause}")
        _merge_lines(arguments, _is_swapped(arguments.theirs, absolute_path(arguments.path)))
        warn(f"Look {arguments.path} over, mend any conflict markers, and `git add` it")
        return NOT_DONE


def _merge(arguments: Namespace, is_driver: bool) -> int:
    path, output = arguments.path or arguments.ours, arguments.output or arguments.ours
    project = project_for(path)
    is_swapped, projects = False, [project]
    if is_driver:
        is_swapped = _is_swapped(arguments.theirs, absolute_path(path))
        projects = _renaming_projects(arguments.base, arguments.theirs, absolute_path(path), project)
    sides = (arguments.theirs, arguments.ours) if is_swapped else (arguments.ours, arguments.theirs)
    versions = [read_version(file, path, project) for file in (arguments.base, *sides)]
    if not holds_own_levels(versions):
        content = merge_registries(*versions)
        if content is None:
            return _merge_lines(arguments, is_swapped)
        write_atomically(output, content)
        return DONE
    for each in projects:
        versions = [version and version.after_renames_of(each) for version in versions]
    base, ours, theirs = versions
    if ours is None or theirs is None:
        raise ReadError("the file is empty", file=sides[1] if ours else sides[0])
    merged = merge_versions(base, ours, theirs)
    write_atomically(output, merged.text.encode())
    for note in merged.notes:
        warn(f"{path}: {note}")
    for conflict in merged.conflicts:
        print(f"conflict: {path}: {conflict.text}. Ours was kept", file=sys.stderr)
    if merged.conflicts and is_driver:
        print("Choose Keep Mine or Take Theirs in Blender, or edit the file and `git add` it", file=sys.stderr)
    return NOT_DONE if merged.conflicts else DONE


def _merge_lines(arguments: Namespace, is_swapped: bool) -> int:
    labels = ("theirs", "yours") if is_swapped else ("yours", "theirs")
    content, count = merged_lines(arguments.base, arguments.ours, arguments.theirs, labels)
    write_atomically(arguments.output or arguments.ours, content)
    return NOT_DONE if count else DONE


def _is_swapped(theirs: Path, path: Path) -> bool:
    """Tell whether git's "theirs" is the user's own work."""
    try:
        return git.is_own_work(_blobs(theirs)[0], path)
    except LevelError:
        return False


def _renaming_projects(base: Path, theirs: Path, path: Path, project: Project) -> list[Project]:
    """Return the projects whose renames the result must have."""
    try:
        before, other = (project_with(blob, path, project.root) for blob in _blobs(base, theirs))
    except LevelError:
        return [project]
    sides = [project, other] if other else [project]
    return [*sides, *reverting(before, sides)]


def _blobs(*files: Path) -> list[str]:
    return git.words(Path(), "hash-object", "--no-filters", "--", *files)
