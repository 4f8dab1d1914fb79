"""Decides when models are brought up to date. Importing waits for a timer wherever Blender is in mid-update."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import bpy
from bpy.app.handlers import persistent

from ...core.project import Project
from .. import entities, events, feedback, levels, projects, timers, updates
from ..viewport import index
from . import display, library, marks

_SECONDS = 1.0


@dataclass
class _Pending:
    everything: bool = False
    objects: set[bpy.types.Object] = field(default_factory=set)
    project: Project | None = None
    """The project whose kinds were last shown."""


_pending = _Pending()


def follow(obj: bpy.types.Object) -> None:
    """Show an entity's model after an edit: at once in a script, and at the next quiet moment in a window."""
    if bpy.app.background:
        display.show([obj], levels.scene_of(obj))
    else:
        _pending.objects.add(obj)
        timers.start(catch_up)


def catch_up() -> None:
    """Take in edits, changed model files and changed kinds."""
    scene = bpy.context.scene
    if scene is None or not levels.is_level(scene) or is_busy():
        return
    project = projects.cached(scene).project
    everything = _pending.everything or project is not _pending.project or library.has_stale_models()
    if not (everything or _pending.objects):
        return
    edited = [obj for obj in _pending.objects if _exists(obj)]
    _pending.everything, _pending.objects, _pending.project = False, set(), project
    with library.between_undo_steps():
        display.show(edited, scene)
        if everything:
            display.show_all()
            index.forget()
    feedback.redraw_viewports()


def is_busy() -> bool:
    """Importing switches the window's scene for a moment, which a drag or another mode would not survive."""
    windows = bpy.context.window_manager.windows
    is_dragging = any(op.bl_idname.startswith("TRANSFORM_OT") for w in windows for op in w.modal_operators if op)
    return bool(feedback.gesture.is_under_way or is_dragging or bpy.context.mode != "OBJECT")


def before_undo() -> None:
    _pending.objects.clear()
    library.before_undo()


def after_undo() -> None:
    _pending.objects.clear()
    _pending.everything = True
    catch_up()


def after_load() -> None:
    _pending.everything = True
    if bpy.app.background:  # A script has no later moment.
        catch_up()
    else:  # A window draws what was saved first.
        timers.start(catch_up)


def forget() -> None:
    _pending.objects.clear()
    library.forget()


def _exists(obj: bpy.types.Object) -> bool:
    try:
        return bool(obj.users)
    except ReferenceError:
        return False


def _tick() -> float:
    timers.start(catch_up)
    return _SECONDS


@persistent
def _after_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if not levels.is_level(scene) or feedback.gesture.is_under_way:
        return
    for obj in updates.originals(depsgraph):
        if isinstance(obj, bpy.types.Object) and (entities.is_entity(obj) or marks.is_model(obj.instance_collection)):
            _pending.objects.add(obj)
    if _pending.objects:
        timers.start(catch_up)


def _on_placed(event: SimpleNamespace) -> None:
    display.show([event.object], levels.scene_of(event.object))


def _on_imported(event: SimpleNamespace) -> None:
    display.show(event.scene.objects, event.scene)


HANDLERS = ((bpy.app.handlers.depsgraph_update_post, _after_update),)


def register() -> None:
    events.subscribe("entity_placed", _on_placed)
    events.subscribe("after_import", _on_imported)
    timers.start(_tick, persistent=True)
