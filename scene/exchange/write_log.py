"""Remembers what this .blend last wrote to each file. It is kept outside the Scene, because undo rewinds that.

A file that isn't the level's base may be replaced only if it was written from the scene as that once was. Two tokens
on the Scene tell. `intake` changes whenever the scene takes in a file, so it pairs an export with the undo steps around
it. `saves` pairs the command line's export of a saved .blend with the later versions of that .blend.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.files import private_folder, relative_path, write_atomically
from ...core.ids import id_from, new_id
from ...core.project import Project
from ...core.stamps import lasting_stamp_of
from .. import projects

_MOST_SAVES = 1000


class _Write(NamedTuple):
    fingerprint: str = ""
    token: str = ""
    """In memory, the scene's `intake`. On disk, the save that was exported, if it was exported as it is."""


_in_memory: dict[tuple[str, Path], _Write] = UNTIL_LOAD.keep({})


def last_written(scene: bpy.types.Scene, path: Path, project: Project) -> set[str]:
    """Return the fingerprints of the latest exports to a file that hold nothing but what the scene has or has had."""
    state, in_session, on_disk = scene.levelsmith, _in_session(scene, path), _on_disk(scene, path, project)
    known = {in_session.fingerprint} if in_session.token == state.intake else set()
    return (known | {on_disk.fingerprint} if on_disk.token in state.saves.split() else known) - {""}


def last_exported(scene: bpy.types.Scene, path: Path, project: Project) -> set[str]:
    """As `last_written`, but from any state of this .blend, such as one that was never saved."""
    return {_in_session(scene, path).fingerprint, _on_disk(scene, path, project).fingerprint} - {""}


def is_behind_scene(scene: bpy.types.Scene, path: Path, digest: str, project: Project) -> bool:
    """Tell whether a file was exported from an earlier save of this .blend."""
    on_disk = _on_disk(scene, path, project)
    return on_disk.fingerprint == digest and on_disk.token in scene.levelsmith.saves.split()[:-1]


def is_undone_intake(scene: bpy.types.Scene, path: Path) -> bool:
    """Tell whether this session's export to a file came after a reload or merge that the scene doesn't have."""
    in_session = _in_session(scene, path)
    return bool(in_session.fingerprint) and in_session.token != scene.levelsmith.intake


def note_written(scene: bpy.types.Scene, path: Path, digest: str, project: Project, is_as_saved: bool = False) -> None:
    state = scene.levelsmith
    _in_memory[state.level_id, path] = _Write(digest, state.intake)
    _write_record(scene, path, project, _Write(digest, "".join(state.saves.split()[-1:]) if is_as_saved else ""))


def note_other_scene_written(scene: bpy.types.Scene, path: Path, before: str, digest: str, project: Project) -> None:
    """Another of the file's scenes was exported, so what was known of the file `before` holds for it now."""
    if (in_session := _in_session(scene, path)).fingerprint == before:
        _in_memory[scene.levelsmith.level_id, path] = in_session._replace(fingerprint=digest)
    if (on_disk := _on_disk(scene, path, project)).fingerprint == before:
        _write_record(scene, path, project, on_disk._replace(fingerprint=digest))


def note_intake(scene: bpy.types.Scene) -> None:
    """The scene has taken in a file, so it may have lost what it exported before, and undo may lose what it gained."""
    scene.levelsmith.intake, scene.levelsmith.saves = new_id(), ""


@contextlib.contextmanager
def taking_in(scene: bpy.types.Scene, path: Path, digest: str, base_digest: str, project: Project) -> Iterator[None]:
    """Leave the tokens as they are if the file that the scene takes in is its own latest export."""
    intake = scene.levelsmith.intake
    is_own = digest in last_written(scene, path, project)
    is_nothing_new = digest == base_digest and not _in_session(scene, path).fingerprint
    with without_intake(scene) if is_own else contextlib.nullcontext():
        yield
    if is_nothing_new:
        scene.levelsmith.intake = intake


@contextlib.contextmanager
def without_intake(scene: bpy.types.Scene) -> Iterator[None]:
    tokens = scene.levelsmith.intake, scene.levelsmith.saves
    yield
    scene.levelsmith.intake, scene.levelsmith.saves = tokens


def note_save(scene: bpy.types.Scene) -> None:
    scene.levelsmith.saves = " ".join([*scene.levelsmith.saves.split(), new_id()][-_MOST_SAVES:])


def note_load(scene: bpy.types.Scene) -> None:
    """A .blend from before there were tokens gets one that is the same each time that it is opened."""
    blend = projects.blend_path()
    if blend and not scene.levelsmith.saves:
        scene.levelsmith.saves = id_from(lasting_stamp_of(blend))


def _in_session(scene: bpy.types.Scene, path: Path) -> _Write:
    return _in_memory.get((scene.levelsmith.level_id, path), _Write())


def _on_disk(scene: bpy.types.Scene, path: Path, project: Project) -> _Write:
    if record := _record(scene, path, project):
        with contextlib.suppress(OSError, UnicodeError):
            return _Write(*record.read_text(encoding="ascii", errors="replace").split()[:2])
    return _Write()


def _write_record(scene: bpy.types.Scene, path: Path, project: Project, write: _Write) -> None:
    if record := _record(scene, path, project):
        content = " ".join(write).strip()
        # Without the record, the worst outcome is being asked before the next overwrite.
        with contextlib.suppress(LevelError):
            write_atomically(private_folder(record.parent.parent) / record.name, content.encode(), is_cache=True)


def _record(scene: bpy.types.Scene, path: Path, project: Project) -> Path | None:
    blend = projects.blend_path()
    if blend is None:
        return None
    home = project.root or blend.parent
    key = id_from("\n".join((relative_path(blend, home), scene.levelsmith.level_id, relative_path(path, home))))
    return home / ".levelsmith" / f"{key}.sha256"
