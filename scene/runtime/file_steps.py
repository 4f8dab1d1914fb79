"""Lets undo and redo cover what an edit did to files.

Each step leaves a token on the scenes. Undo rewinds the token with everything else, which shows how far back it went.
"""

from collections.abc import Callable
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.files.disk import read_if_any
from ...core.files.journal import Contents
from ...core.model.ids import new_id
from ...core.project.settings import Project
from ...exporters.project.levels import write_together
from .. import feedback, projects

_TOKEN = "ls_file_step"


class _Step(NamedTuple):
    token: str
    redo: Callable[[], object]
    undo: Callable[[], object]


_done: list[_Step] = UNTIL_LOAD.keep([])
_undone: list[_Step] = UNTIL_LOAD.keep([])


def note(redo: Callable[[], object], undo: Callable[[], object]) -> None:
    """Note a change that was just made to files. Neither function may hold Blender data, which undo replaces."""
    step = _Step(new_id(), redo, undo)
    _done.append(step)
    _undone.clear()
    for scene in bpy.data.scenes:
        if scene.is_editable:
            scene[_TOKEN] = step.token


def note_files(project: Project, before: Contents, after: Contents, refusal: str = "") -> None:
    """Note a change by the files' contents. Any written again since stay as they are, and `refusal` says so."""

    def swap(old: Contents, new: Contents) -> None:
        if all(read_if_any(path) == content for path, content in old.items()):
            write_together(new, project)
            if project.file in new:
                projects.refresh(bpy.context.scene)
        elif refusal:
            raise LevelError(refusal)

    note(lambda: swap(before, after), lambda: swap(after, before))


def _tokens() -> set[str]:
    return {scene.get(_TOKEN) for scene in bpy.data.scenes}


def drop_lost_steps() -> None:
    if _done and _done[-1].token not in _tokens():  # The scenes that knew of the steps were deleted.
        _forget()


def follow_undo() -> None:
    tokens = _tokens()
    try:
        while any(step.token in tokens for step in _undone):
            _undone[-1].redo()
            _done.append(_undone.pop())
        while _done and _done[-1].token not in tokens:
            _done[-1].undo()
            _undone.append(_done.pop())
    except LevelError as error:
        _forget()
        feedback.alert("The level files were left as they are", str(error))


def _forget() -> None:
    _done.clear()
    _undone.clear()
