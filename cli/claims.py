"""Keeps two levels of one command from being written to one file."""

from pathlib import Path

from ..core.errors import LevelError


class Claims:
    def __init__(self) -> None:
        self._sources: dict[str, Path] = {}

    def claim(self, target: Path, level_name: str, source: Path) -> None:
        key = str(target.absolute()).casefold()
        if key in self._sources:
            raise LevelError(
                f'Level "{level_name}" of {source} was not written: {target} is also the file of a different level, '
                f"from {self._sources[key]}. Rename one of them"
            )
        self._sources[key] = source
