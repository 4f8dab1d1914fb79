"""Expands `*.json` in arguments, which the shells of Windows leave to the program."""

import glob
import os
from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any


class ExpandedPaths(Action):
    """A pattern that matches nothing stays, and is reported as a missing file."""

    def __call__(self, _parser: ArgumentParser, namespace: Namespace, values: Any, _option: str | None = None) -> None:
        setattr(namespace, self.dest, [Path(path) for value in values for path in _matches(value) or [value]])


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return []
    return sorted(glob.glob(pattern.replace("[", "[[]")))  # noqa: PTH207 (a pattern may be absolute)
