"""What this computer knows of each level while its .blend is closed. It is a cache, kept out of git."""

import contextlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ...core.errors import LevelError
from ...core.files import private_folder, write_atomically
from ...core.ids import id_from
from ...core.project import Project


@dataclass(frozen=True)
class Record:
    id: str
    name: str = ""
    blend: str = ""
    """The .blend in which the level was last saved, from the project's root."""
    is_unexported: bool = False
    """It was saved with changes that no export has written since."""
    art: str = ""
    """A digest of the art that the level's .glb was made from."""
    glb: str = ""
    """A digest of that .glb."""


def record_of(project: Project, level_id: str) -> Record:
    return (project.root and _read(_path(project.root, level_id))) or Record(level_id)


def unexported_records(project: Project) -> list[Record]:
    """Return the levels that were saved with unexported changes, in a .blend that is still there."""
    if project.root is None:
        return []
    records = filter(None, map(_read, sorted((project.root / ".levelsmith").glob("*.level"))))
    return [record for record in records if record.is_unexported and (project.root / record.blend).is_file()]


def update(project: Project, level_id: str, **changes: Any) -> None:
    if project.root:
        content = json.dumps(asdict(replace(record_of(project, level_id), **changes))).encode()
        with contextlib.suppress(LevelError):  # Without the record, a mark in the list may be missing.
            private_folder(project.root)
            write_atomically(_path(project.root, level_id), content, is_cache=True)


def _path(root: Path, level_id: str) -> Path:
    return root / ".levelsmith" / f"{id_from(level_id)}.level"


def _read(path: Path) -> Record | None:
    try:
        record = Record(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    return record if all(isinstance(text, str) for text in (record.id, record.name, record.blend)) else None
