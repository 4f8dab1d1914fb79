"""Files that a level names and the game would not find."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path, PureWindowsPath

from ...files.disk import list_if_readable
from ...model.links import GEOMETRY_SETTINGS
from ...names import composed, folded
from ...values import Value
from ..columns import Column
from ..findings import Finding
from ..rule import level_rule
from ..subjects import Subject


@level_rule("missing-asset", "A file that the level names doesn't exist")
def missing_assets(subject: Subject) -> Iterator[Finding]:
    for column, spellings in _misspelled(subject):
        for entity, value in column.rows():
            for path in _paths_in(value):
                if path in spellings and spellings[path] is None:
                    text = f'{column.label}: the project has no file "{path}". Choose another, or put the file there'
                    yield subject.finding(entity, text)


@level_rule(
    "asset-case", "A path differs from its file's by letter case, accents or backslashes, so not every system finds it"
)
def misspelled_assets(subject: Subject) -> Iterator[Finding]:
    for column, spellings in _misspelled(subject):
        for entity, value in column.rows():
            for path in _paths_in(value):
                if real := spellings.get(path):
                    mended = [real if item == path else item for item in value] if isinstance(value, list) else real
                    cause = f'{column.label}: "{path}" is spelled "{real}" on disk, and Linux tells them apart'
                    fix = column.set_to("Use the File's Spelling", mended)
                    yield subject.finding(entity, f"{cause}. Use the file's spelling", fix)


def _misspelled(subject: Subject) -> Iterator[tuple[Column, dict[str, str | None]]]:
    """Yield each column with paths that aren't a file's, and their real spellings, or None where there is no file."""
    listing, file = cache(_listing), subject.game.files.get(subject.level.name)
    for column in subject.columns:
        if column.spec and column.spec.is_path:
            folder = subject.project.root
        elif column.entities[0] is None and column.name in GEOMETRY_SETTINGS:
            folder = file and file.parent
        else:
            continue
        if folder:
            paths = {value for value in column.values if isinstance(value, str)}
            paths.update(path for value in column.values if isinstance(value, list) for path in _paths_in(value))
            wrong = {path: real for path in paths if path and (real := _spelling(folder, path, listing)) != path}
            if wrong:
                yield column, wrong


def _paths_in(value: Value) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _spelling(folder: Path, path: str, listing: Callable[[Path], dict[str, list[str]]]) -> str | None:
    """Go by folders' listings, because Windows and macOS would open a path in any case."""
    if PureWindowsPath(path).anchor:  # It would work on one machine at best.
        return None
    parts = []
    for part in path.replace("\\", "/").split("/"):
        names = [part] if part in ("", ".", "..") else listing(folder).get(folded(part))
        if not names:
            return None
        # macOS opens a name whose accents it lists apart, and git gives other systems the joined one.
        is_right = part in names or (part in map(composed, names) and (folder / part).exists())
        parts.append(part if is_right else min(names))
        folder /= parts[-1]
    return "/".join(parts) if os.path.isfile(folder) else None  # noqa: PTH113 (this one never raises)


def _listing(folder: Path) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for entry in list_if_readable(folder):
        names.setdefault(folded(entry.name), []).append(entry.name)
    return names
