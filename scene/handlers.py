"""Reacts to loading, saving, undo and edits: settles ids, drops caches and exports on save."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
from bpy.app.handlers import persistent

from ..core.errors import LevelError
from . import entities, feedback, identity, levels, projects, updates
from .exchange import level_link, syncing, write_log
from .exchange.exporting import export_level
from .linking import level_watch
from .values import renaming
from .viewport import index

_newest_seen = 0
"""The highest `session_uid` among the objects whose ids have been settled."""
_as_saved: list[bool] = []
_picked_before_undo: dict[int, tuple[float, ...]] = {}


@persistent
def _after_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    global _newest_seen  # noqa: PLW0603
    if not index.is_in_use() and not levels.is_level(scene):
        return
    updated = updates.originals(depsgraph)
    index.note_updates(updated)
    newest = max((data.session_uid for data in updated if isinstance(data, bpy.types.Object)), default=0)
    if newest > _newest_seen and levels.is_level(scene):
        _newest_seen = newest
        identity.settle(scene)


@persistent
def _drop_references(*_: object) -> None:
    index.forget()
    feedback.reset()


@persistent
def _before_undo(*_: object) -> None:
    _drop_references()
    _picked_before_undo.clear()
    _picked_before_undo.update({scene.session_uid: scene.levelsmith.picked_point[:] for scene in bpy.data.scenes})


@persistent
def _after_undo(*_: object) -> None:
    _drop_references()
    for scene in bpy.data.scenes:
        point = scene.levelsmith.picked_point[:]
        if point != _picked_before_undo.get(scene.session_uid, point):
            scene.cursor.location = point
    # The step that made a copy may have been stored before the copy got its own id.
    for scene in levels.all_levels():
        identity.settle(scene)


@persistent
def _after_load(*_: object) -> None:
    global _newest_seen  # noqa: PLW0603
    _newest_seen = 0
    _forget_everything()
    blend = projects.blend_path()
    for scene in levels.all_levels():
        if blend:
            level_link.follow_blend(scene, blend)
        identity.settle(scene, _exported_names(scene))
    if levels.all_levels():
        # Renames come first, because they move the files that are compared below.
        level_watch.refresh(levels.all_levels()[0])
        renaming.catch_up_all(projects.cached(levels.all_levels()[0]).project)
    if not _as_saved:
        for scene in levels.all_levels():
            _catch_up(scene)


@contextmanager
def opening_as_saved() -> Iterator[None]:
    """Leave the levels of a .blend that is opened meanwhile as they were saved, even if their files moved on."""
    _as_saved.append(True)
    try:
        yield
    finally:
        _as_saved.pop()


def _catch_up(scene: bpy.types.Scene) -> None:
    name = levels.name_of(scene)
    try:
        if not syncing.catch_up(scene):
            choices = "Choose between them in the sidebar's Level tab"
            feedback.alert(f'Level "{name}" and its file have both changed', choices)
    except LevelError as error:
        feedback.alert(f'Level "{name}" was not brought up to date', str(error))


@persistent
def _before_save(path: str, *_: object) -> None:
    if not path:  # The startup file.
        return
    with projects.saving_as(path):
        for scene in levels.all_levels():
            identity.settle(scene)
            syncing.adopt_own_export(scene)
            if scene.levelsmith.export_on_save and Path(path).parent.name != ".levelsmith":
                _export_on_save(scene)
            level_link.anchor_to_blend(scene, Path(path))


def _export_on_save(scene: bpy.types.Scene) -> None:
    try:
        export_level(scene)
    except LevelError as error:
        feedback.alert("Saved, but not exported", str(error))


def _exported_names(scene: bpy.types.Scene) -> set[str]:
    """If entities were copied without the add-on, the originals are those that the level file knows."""
    ids = [entities.id_of(obj) for obj in entities.in_scene(scene)]
    if len(set(ids)) == len(ids):
        return set()
    try:
        base = level_link.base_of(scene, levels.project_of(scene))
    except LevelError:
        return set()
    return {entity.name for entity in base.level.entities} if base else set()


def _forget_everything() -> None:
    _drop_references()
    projects.forget()
    level_link.forget()
    write_log.forget()
    syncing.forget()


HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, _after_update),
    (bpy.app.handlers.undo_pre, _before_undo),
    (bpy.app.handlers.redo_pre, _before_undo),
    (bpy.app.handlers.load_pre, _drop_references),
    (bpy.app.handlers.undo_post, _after_undo),
    (bpy.app.handlers.redo_post, _after_undo),
    (bpy.app.handlers.load_post, _after_load),
    (bpy.app.handlers.save_pre, _before_save),
)


def unregister() -> None:
    _forget_everything()
