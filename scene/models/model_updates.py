"""Decides when models are brought up to date. Importing waits for the scheduler wherever Blender is in mid-update."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import bpy

from ...core.cache import UNTIL_UNDO
from ...core.project.settings import Project
from .. import feedback, projects
from ..runtime import scheduler
from ..runtime.lifecycle import Update
from ..storage import entities, levels, marks
from . import display, library


@dataclass
class _Pending:
    objects: set[bpy.types.Object] = field(default_factory=set)
    project: Project | None = None
    """The project whose kinds were last shown."""


_pending = UNTIL_UNDO.keep(_Pending())


def follow(obj: bpy.types.Object) -> None:
    """Show an entity's model after an edit: at once in a script, and at the next quiet moment in a window."""
    if bpy.app.background:
        display.show([obj], levels.scene_of(obj))
    else:
        _pending.objects.add(obj)
        scheduler.when_idle(update_models)


def update_models() -> None:
    """Take in edits, changed model files and changed kinds."""
    scene = bpy.context.scene
    if scene is None or not levels.is_level(scene) or not can_import():
        return
    project = projects.cached(scene).project
    everything = project is not _pending.project or library.has_stale_models()
    if not (everything or _pending.objects):
        return
    edited = [obj for obj in _pending.objects if _exists(obj)]
    _pending.objects, _pending.project = set(), project
    with library.between_undo_steps():
        display.show(edited, scene)
        if everything:
            display.show_all()
    feedback.redraw_viewports()


def take_in_changed_files() -> None:
    """For what can't wait for the file watch, which never comes to a script."""
    if library.has_stale_models() and can_import():
        with library.between_undo_steps():
            library.refresh_all()


def can_import() -> bool:
    """Importing switches the window's scene for a moment, which a drag or another mode would not survive."""
    return bpy.context.mode == "OBJECT" and not scheduler.is_busy()


def update_after_load() -> None:
    if bpy.app.background:  # A script has no later moment.
        update_models()
    else:  # A window draws what was saved first.
        scheduler.when_idle(update_models)


def _exists(obj: bpy.types.Object) -> bool:
    try:
        return bool(obj.users)
    except ReferenceError:
        return False


def note_update(update: Update) -> None:
    if not levels.is_level(update.scene) or feedback.gesture.is_under_way:
        return
    for obj in update.objects:
        if entities.is_entity(obj) or marks.is_model(obj.instance_collection):
            _pending.objects.add(obj)
    if _pending.objects:
        scheduler.when_idle(update_models)


def show_placed(event: SimpleNamespace) -> None:
    display.show([event.object], levels.scene_of(event.object))


def show_imported(event: SimpleNamespace) -> None:
    display.show(event.scene.objects, event.scene)
