"""The notes of the open levels. Their files are all there is of them: a .blend holds no copy to fall behind."""

from dataclasses import replace
from pathlib import Path

import bpy

from ...core.cache import UNTIL_UNDO
from ...core.errors import LevelError
from ...core.files.disk import read_if_any
from ...core.files.journal import change_files
from ...core.geometry.numbers import are_numbers
from ...core.model.ids import new_id
from ...core.project.notes import Note, Notes, path_of, read_notes
from ...core.vectors import Vec3
from .. import feedback, projects
from ..migration.preparing import prepare
from ..runtime import file_steps
from ..storage import levels

_known: dict[Path | None, Notes] = UNTIL_UNDO.keep({})
"""By the project's folder. Undo changes their files."""


def of_project(scene: bpy.types.Scene) -> Notes:
    """Return the notes as they were when last looked at, which is quick enough for drawing code."""
    root = projects.cached(scene).project.root
    if root not in _known:
        _known[root] = read_notes(root)
    return _known[root]


def of_level(scene: bpy.types.Scene) -> list[Note]:
    name, ids = levels.name_of(scene), {scene.levelsmith.level_id} - {""}
    return [note for note in of_project(scene).readable if note.is_in(name, ids)]


def look_at_files(scene: bpy.types.Scene) -> None:
    root = projects.cached(scene).project.root
    if (notes := read_notes(root)) != _known.get(root):
        _known[root] = notes
        feedback.redraw_viewports()


def require(scene: bpy.types.Scene, note_id: str) -> Note:
    look_at_files(scene)
    for note in of_project(scene).readable:
        if note.id == note_id:
            return note
    raise LevelError(f'There is no note "{note_id}" any more, or its file can\'t be read')


def add(scene: bpy.types.Scene, text: str, position: Vec3) -> None:
    root = projects.require(scene).root
    if root is None:
        raise LevelError("Notes are kept in the project's folder. Make a project on the Level tab first")
    prepare(scene)
    save(scene, Note(path_of(root, new_id()), levels.name_of(scene), scene.levelsmith.level_id, position, text))


def save(scene: bpy.types.Scene, note: Note) -> None:
    if not note.text.strip():
        raise LevelError("A note needs some text")
    if not are_numbers(note.position, 3):
        raise LevelError(f"A note can't be pinned at {note.position}")
    _change(scene, note.path, replace(note, text=note.text.strip()).encode())


def remove(scene: bpy.types.Scene, note: Note) -> None:
    _change(scene, note.path, None)


def _change(scene: bpy.types.Scene, path: Path, content: bytes | None) -> None:
    before, after = {path: read_if_any(path)}, {path: content}
    change_files(after, path.parent.parent)
    file_steps.note_files(projects.cached(scene).project, before, after, f"The note {path.name} has been changed since")
    look_at_files(scene)
