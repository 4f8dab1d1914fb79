"""Remembers the art that this .blend has exported, to tell a teammate's newer .glb from an older one of its own.

The log is void once something else has replaced the .blend, as a pull does: that may have brought other art along.
"""

import contextlib
import json
import os
from pathlib import Path

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.files import is_up_to_date, private_folder, read_bytes, relative_path, write_atomically
from ...core.ids import id_from
from ...core.project_file import find_project_file
from ...core.stamps import lasting_stamp_of
from ...exporters.overwriting import fingerprint
from .. import projects

_MOST_VERSIONS = 32

_in_memory: dict[Path, list[str]] = UNTIL_LOAD.keep({})
"""What counts while the .blend has no file, and what Save As takes along."""


def versions_of(model: Path) -> list[str]:
    """Return the fingerprints of what this .blend has written to a file, or replaced there. The latest comes last."""
    return _log().get(model, [])


def versions_in_writing(model: Path, content: bytes) -> list[str]:
    """Return what to `note` once the content has replaced the file."""
    with contextlib.suppress(LevelError):
        if not is_up_to_date(model, content):
            return [fingerprint(read_bytes(model)), fingerprint(content)]
    return [fingerprint(content)]


def note(model: Path, versions: list[str]) -> None:
    log = _log()
    earlier = [version for version in log.get(model, ()) if version not in versions]
    _in_memory.update(log | {model: (earlier + versions)[-_MOST_VERSIONS:]})
    _store(_in_memory)


def _log() -> dict[Path, list[str]]:
    return _stored()[1] or _in_memory


def _place() -> tuple[Path, Path, Path] | None:
    """Return the .blend, the folder that the log's paths start from, and the log's file."""
    blend = projects.blend_path()
    if blend is None:
        return None
    home = (find_project_file(blend.parent) or blend).parent
    return blend, home, home / ".levelsmith" / f"{id_from(relative_path(blend, home))}.art.json"


def _stored() -> tuple[str, dict[Path, list[str]]]:
    """Return the stamp of the .blend that the log is about, and the log."""
    if place := _place():
        _, home, file = place
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            stamp, log = json.loads(file.read_bytes())
            return stamp, {Path(os.path.normpath(home / path)): list(versions) for path, versions in log.items()}
    return "", {}


def _store(log: dict[Path, list[str]], is_saved: bool = False) -> None:
    if log and (place := _place()):
        blend, home, file = place
        stamp = lasting_stamp_of(blend) if is_saved else _stored()[0] or lasting_stamp_of(blend)
        content = json.dumps([stamp, {relative_path(path, home): versions for path, versions in log.items()}])
        with contextlib.suppress(LevelError):  # Without the log, an export writes its art.
            write_atomically(private_folder(home) / file.name, content.encode(), is_cache=True)


def note_save(_path: str) -> None:
    _store(_log(), is_saved=True)


def note_load() -> None:
    if place := _place():
        blend, _home, file = place
        stamp, log = _stored()
        if stamp == lasting_stamp_of(blend):
            _in_memory.update(log)
        elif log:
            with contextlib.suppress(OSError):
                file.unlink()
