"""The files that a command reads and writes."""

import glob
import os
from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ..core.errors import LevelError
from ..core.names import folded


class ExpandedPaths(Action):
    """Expands `*.json`, which the shells of Windows leave to the program. A pattern that matches nothing stays."""

    def __call__(self, _parser: ArgumentParser, namespace: Namespace, values: Any, _option: str | None = None) -> None:
        setattr(namespace, self.dest, [Path(path) for value in values for path in _matches(value) or [value]])


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return []
    return sorted(glob.glob(pattern.replace("[", "[[]")))  # noqa: PTH207 (a pattern may be absolute)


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
