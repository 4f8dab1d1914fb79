"""Brings the levels into step with their files when a .blend is opened or saved."""

from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path

import bpy

from ...core.cache import setting
from .. import feedback, projects
from ..migration import renames
from ..reading import link_index
from ..storage import entities, export_history, levels, own_file, unique_ids
from ..sync import art_owner, outside_changes
from ..sync.exporting import export_level
from . import watching

_opens_as_saved = ContextVar("opens_as_saved", default=False)


def after_load() -> None:
    scenes, blend = levels.all_levels(), projects.blend_path()
    if not scenes:
        return
    for scene in scenes:
        if blend:
            own_file.follow_blend(scene, blend)
        export_history.after_load(scene)
        unique_ids.ensure(scene, _exported_names(scene))
    # Renames come first, because they move the files that the levels are reloaded from.
    watching.refresh(scenes[0])
    renames.apply_pending_everywhere(projects.cached(scenes[0]).project)
    if not _opens_as_saved.get():
        for scene in scenes:
            _reload_or_alert(scene)
            art_owner.recognise_model(scene)
    link_index.forget_scenes()


def opening_as_saved() -> AbstractContextManager[None]:
    """Leave the levels of a .blend that is opened meanwhile as they were saved, even if their files moved on."""
    return setting(_opens_as_saved, True)


def _reload_or_alert(scene: bpy.types.Scene) -> None:
    name = levels.name_of(scene)
    with feedback.alerting(f'Level "{name}" was not brought up to date'):
        if not outside_changes.reload_if_safe(scene):
            choices = "Choose between them in the sidebar's Level tab"
            feedback.alert(f'Level "{name}" and its file have both changed', choices)


def before_save(path: str) -> None:
    if path and levels.all_levels():  # The startup file has no path.
        with projects.saving_as(path):
            _save_levels(Path(path))


def _save_levels(blend: Path) -> None:
    unique_ids.ensure_in_all_levels()
    watching.refresh(bpy.context.scene)  # Or a level that was renamed elsewhere would be exported as it was.
    for scene in levels.all_levels():
        outside_changes.rebase_on_own_export(scene)
        if scene.levelsmith.export_on_save and blend.parent.name != ".levelsmith":
            with feedback.alerting("Saved, but not exported"):
                export_level(scene)
        own_file.anchor_to_blend(scene, blend)
        export_history.before_save(scene)


def _exported_names(scene: bpy.types.Scene) -> set[str]:
    """If entities were copied without the add-on, the originals are those that the level file knows."""
    ids = [entities.id_of(obj) for obj in entities.in_scene(scene)]
    if len(set(ids)) == len(ids):
        return set()
    base = own_file.readable_base(scene, levels.project_of(scene))
    return {entity.name for entity in base.level.entities} if base else set()
