"""All that this computer knows of a level outside its .blend, in one file under `.levelsmith/`.

It is kept outside the Scene because undo rewinds that, and because other .blends ask for it. It stays out of git, and
may be lost at any time.
"""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...core.errors import LevelError
from ...core.files.disk import PRIVATE_FOLDER, private_folder, write_atomically
from ...core.model.ids import id_from

_UNREADABLE = (OSError, ValueError, TypeError, AttributeError)


class Write(NamedTuple):
    fingerprint: str = ""
    token: str = ""
    """Which state of the scene it was made from. See `export_history`."""


@dataclass
class History:
    """What one .blend has exported of a level. Paths start from the folder that holds `.levelsmith/`."""

    writes: dict[str, Write] = field(default_factory=dict)
    """The last export to each level file."""
    models: dict[str, list[str]] = field(default_factory=dict)
    """For each .glb, the fingerprints of what was written or replaced there. The latest comes last."""
    stamp: str = ""
    """The version of the .blend that `models` is about."""


@dataclass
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
    histories: dict[str, History] = field(default_factory=dict)
    """By .blend."""


def read(home: Path | None, level_id: str) -> Record:
    """`home` is the project's root, or else the .blend's folder."""
    return (home and _parse(_path(home, level_id))) or Record(level_id)


def read_all(home: Path) -> list[Record]:
    return list(filter(None, map(_parse, sorted((home / PRIVATE_FOLDER).glob("*.level")))))


@contextlib.contextmanager
def editing(home: Path | None, level_id: str) -> Iterator[Record]:
    """Yield a record as it is on disk now, since another Blender may have changed it, and store it again."""
    record = read(home, level_id)
    yield record
    if home:
        with contextlib.suppress(LevelError):  # An export must not fail for want of its record.
            private_folder(home)
            write_atomically(_path(home, level_id), json.dumps(asdict(record)).encode(), is_cache=True)


def _path(home: Path, level_id: str) -> Path:
    return home / PRIVATE_FOLDER / f"{id_from(level_id)}.level"


def _parse(path: Path) -> Record | None:
    try:
        stored = json.loads(path.read_bytes())
        histories = {blend: _history(**history) for blend, history in stored.get("histories", {}).items()}
        record = Record(**stored | {"histories": histories})
    except _UNREADABLE:
        return None
    return record if all(isinstance(text, str) for text in (record.id, record.name, record.blend)) else None


def _history(writes: dict[str, list[str]], models: dict[str, list[str]], stamp: str) -> History:
    return History(
        {file: Write(*map(str, write)) for file, write in writes.items()},
        {file: list(map(str, versions)) for file, versions in models.items()},
        stamp,
    )


def first_release_write(home: Path, blend: str, level_id: str, file: str) -> Write:
    """The first release kept the fingerprint of each export in a file of its own."""
    key = id_from(f"{blend}\n{level_id}\n{file}")
    with contextlib.suppress(*_UNREADABLE):
        return Write((home / PRIVATE_FOLDER / f"{key}.sha256").read_text(encoding="ascii"))
    return Write()


def first_release_models(home: Path, blend: str) -> History:
    """The first release kept the models of all of a .blend's levels together."""
    with contextlib.suppress(*_UNREADABLE):
        stamp, models = json.loads((home / PRIVATE_FOLDER / f"{id_from(blend)}.art.json").read_bytes())
        return _history({}, models, stamp)
    return History()
