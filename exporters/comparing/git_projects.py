"""The project files that go with git's versions of a level, for their renames. Only one of them is checked out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...core import git
from ...core.errors import LevelError
from ...core.files import Text
from ...core.project import PROJECT_FILE_NAME, Project
from ...core.project_file import parse_project


def project_with(blob: str, path: Path, root: Path | None) -> Project | None:
    """Return the project of a commit in which a level's file has this content."""
    try:
        if root and (commit := git.commit_with(blob, path)):
            content = git.git(root, "cat-file", "blob", f"{commit}:./{PROJECT_FILE_NAME}").stdout
            return parse_project(Text.decode(content).content, root)
    except LevelError:
        pass
    return None


def reverting(base: Project | None, sides: Sequence[Project]) -> list[Project]:
    """For each side that has reverted renames of the base: its project, with renames back to the old names."""
    projects = []
    for side in sides:
        gone = [rename for rename in base.renames if rename not in side.renames] if base else []
        if back := side.renames_back(gone):
            projects.append(replace(side, renames=back))
    return projects
