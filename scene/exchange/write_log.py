"""Remembers what this .blend last wrote to each file. It is kept outside the Scene, because undo rewinds that."""

import contextlib
from pathlib import Path

import bpy

from ...core.errors import LevelError
from ...core.files import relative_path, write_atomically
from ...core.ids import id_from
from ...core.project import Project
from .. import projects

_in_memory: dict[tuple[str, Path], str] = {}


def private_folder(parent: Path) -> Path:
    """Return the folder for what belongs to this computer alone, which keeps itself out of git."""
    folder = parent / ".levelsmith"
    write_atomically(folder / ".gitignore", b"*\n")
    return folder


def last_in_session(scene: bpy.types.Scene, path: Path) -> str:
    """Return the fingerprint of what was written since the .blend was opened, or an empty string."""
    return _in_memory.get((scene.levelsmith.level_id, path), "")


def last_written(scene: bpy.types.Scene, path: Path, project: Project) -> set[str]:
    known = {last_in_session(scene, path)}
    if record := _record(scene, path, project):
        with contextlib.suppress(OSError):
            known.add(record.read_text(encoding="ascii", errors="replace"))
    return known


def note_written(scene: bpy.types.Scene, path: Path, digest: str, project: Project) -> None:
    _in_memory[scene.levelsmith.level_id, path] = digest
    if record := _record(scene, path, project):
        # Without the record, the worst outcome is being asked before the next overwrite.
        with contextlib.suppress(LevelError):
            write_atomically(private_folder(record.parent.parent) / record.name, digest.encode(), is_cache=True)


def forget() -> None:
    _in_memory.clear()


def _record(scene: bpy.types.Scene, path: Path, project: Project) -> Path | None:
    blend = projects.blend_path()
    if blend is None:
        return None
    home = project.root or blend.parent
    key = id_from("\n".join((relative_path(blend, home), scene.levelsmith.level_id, relative_path(path, home))))
    return home / ".levelsmith" / f"{key}.sha256"
