"""The files that a command reads and writes."""

import glob
import os
from argparse import Action, ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.errors import LevelError, ReadError
from ..core.names import folded
from ..core.project.settings import PROJECT_FILE_NAME, Project
from ..core.project_file.loading import project_for
from ..exporters.format import LevelFile
from ..exporters.project.levels import read_project_files
from .reporting import DONE, fail


class ExpandedPaths(Action):
    """Expands `*.json`, which the shells of Windows leave to the program. A pattern that matches nothing stays."""

    def __call__(self, _parser: ArgumentParser, namespace: Namespace, values: Any, _option: str | None = None) -> None:
        setattr(namespace, self.dest, [Path(path) for value in values for path in _matches(value) or [value]])


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return []
    return sorted(glob.glob(pattern.replace("[", "[[]")))  # noqa: PTH207 (a pattern may be absolute)


def is_folder_or_project(path: Path) -> bool:
    return path.is_dir() or path.name == PROJECT_FILE_NAME


def levels_of_folder(path: Path) -> tuple[Project, list[LevelFile], int]:
    """Read a project's levels, or those of a folder outside any. A file that can't be read gives an exit status."""
    project = project_for(path)
    if project.root is None:
        root = path.absolute()
        project = replace(project, root=root, levels=project.levels if (root / project.levels).is_dir() else ".")
    found = read_project_files(project)
    status = max(map(fail, found.errors.values()), default=DONE)
    if not found.files:
        raise ReadError("there is no level here", file=path)
    return project, found.files, status


def shown_path(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


class Claims:
    """Keeps two levels of one command from being written to one file."""

    def __init__(self) -> None:
        self._sources: dict[tuple[str, str], Path] = {}

    def claim(self, target: Path, level_name: str, source: Path, scene: str = "") -> None:
        """`scene` tells apart the levels of a file that holds several."""
        key = (folded(str(target.absolute())), scene)
        if key in self._sources:
            raise LevelError(
                f'Level "{level_name}" of {source} was not written: a level of {self._sources[key]} goes to '
                f"{target} too. Rename one of the levels, or leave one out"
            )
        self._sources[key] = source
