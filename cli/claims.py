"""Keeps two levels of one command from being written to one file."""

from pathlib import Path

from ..core.errors import LevelError
from ..core.names import folded


class Claims:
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
