"""All that Levelsmith changes when Blender updates, undoes, loads or saves, in the order that it has to happen.

Other modules' handlers only drop caches or take notes, so they may run before or after these.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import bpy
from bpy.app.handlers import persistent

from ..core.errors import LevelError, message_of
from . import entities, feedback, file_steps, identity, levels, projects, updates
from .content import arrivals
from .exchange import level_link, syncing, write_log
from .exchange.exporting import export_level
from .linking import level_watch, link_index
from .models import library, watching
from .values import overrides, renaming
from .viewport import index


@dataclass
class _State:
    newest_settled: int = 0
    """The highest `session_uid` among the objects whose ids have been settled."""
    opens_as_saved: bool = False
    picked_before_undo: dict[int, tuple[float, ...]] = field(default_factory=dict)


_state = _State()


@persistent
def _after_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    overrides.after_import()
    arrivals.after_update(scene, depsgraph)  # It may make the scene a level, and renews ids that go together.
    if not index.is_in_use() and not levels.is_level(scene):
        return
    updated = updates.originals(depsgraph)
    index.note_updates(updated)
    newest = max((data.session_uid for data in updated if isinstance(data, bpy.types.Object)), default=0)
    if newest > _state.newest_settled and levels.is_level(scene):
        _state.newest_settled = newest
        identity.settle(scene)


@persistent
def _drop_references(*_: object) -> None:
    index.forget()
    feedback.reset()


@persistent
def _before_undo(*_: object) -> None:
    _drop_references()
    watching.before_undo()
    _state.picked_before_undo = {scene.session_uid: scene.levelsmith.picked_point[:] for scene in bpy.data.scenes}


@persistent
def _after_undo(*_: object) -> None:
    _drop_references()
    for scene in bpy.data.scenes:
        point = scene.levelsmith.picked_point[:]
        if point != _state.picked_before_undo.get(scene.session_uid, point):
            scene.cursor.location = point
    # The step that brought or copied an object may have been stored before that got its own id.
    arrivals.after_undo()
    for scene in levels.all_levels():
        identity.settle(scene)
    file_steps.after_undo()
    watching.after_undo()  # The kinds that name the models are in the project file, which may just have changed.


@persistent
def _after_load(*_: object) -> None:
    _forget_everything()
    overrides.after_load()  # Before anything reads the entities.
    arrivals.after_load()
    if scenes := levels.all_levels():
        blend = projects.blend_path()
        for scene in scenes:
            if blend:
                level_link.follow_blend(scene, blend)
            write_log.note_load(scene)
            identity.settle(scene, _exported_names(scene))
        # Renames come first, because they move the files that the levels catch up with.
        level_watch.refresh(scenes[0])
        renaming.catch_up_all(projects.cached(scenes[0]).project)
        if not _state.opens_as_saved:
            for scene in scenes:
                _catch_up(scene)
        link_index.forget_scenes()
    watching.after_load()


@contextmanager
def opening_as_saved() -> Iterator[None]:
    """Leave the levels of a .blend that is opened meanwhile as they were saved, even if their files moved on."""
    before, _state.opens_as_saved = _state.opens_as_saved, True
    try:
        yield
    finally:
        _state.opens_as_saved = before


def _catch_up(scene: bpy.types.Scene) -> None:
    name = levels.name_of(scene)
    try:
        if not syncing.catch_up(scene):
            choices = "Choose between them in the sidebar's Level tab"
            feedback.alert(f'Level "{name}" and its file have both changed', choices)
    except (LevelError, OSError) as error:
        feedback.alert(f'Level "{name}" was not brought up to date', message_of(error))


@persistent
def _before_save(path: str, *_: object) -> None:
    if path and levels.all_levels():  # The startup file has no path.
        with projects.saving_as(path):
            _save_levels(Path(path))
    overrides.before_save()  # The above may have given them ids and values.
    library.remove_unused()


def _save_levels(blend: Path) -> None:
    for scene in levels.all_levels():
        identity.settle(scene)
    level_watch.refresh(bpy.context.scene)  # Or a level that was renamed elsewhere would be exported as it was.
    for scene in levels.all_levels():
        syncing.adopt_own_export(scene)
        if scene.levelsmith.export_on_save and blend.parent.name != ".levelsmith":
            _export_on_save(scene)
        level_link.anchor_to_blend(scene, blend)
        write_log.note_save(scene)


def _export_on_save(scene: bpy.types.Scene) -> None:
    try:
        export_level(scene)
    except (LevelError, OSError) as error:
        feedback.alert("Saved, but not exported", message_of(error))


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
    _state.newest_settled = 0
    _drop_references()
    projects.forget()
    level_link.forget()
    write_log.forget()
    syncing.forget()
    watching.forget()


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
