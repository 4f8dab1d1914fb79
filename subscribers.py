"""All that Levelsmith does when Blender updates, undoes, loads or saves, and when files change, in its order.

Within a list, what changes the scene comes before what takes note of the result.
"""

from .operators import outliner
from .scene import events
from .scene.checks import live
from .scene.content import arrivals, listing
from .scene.editing import applying, notes, primitives
from .scene.live import session as live_editing
from .scene.migration import map_kinds, preparing, world
from .scene.models import library, model_updates
from .scene.objects import selection
from .scene.play import console
from .scene.play import session as play
from .scene.project import loaders, open_and_save, watching
from .scene.reading import link_index
from .scene.runtime import file_steps, full_undo, lifecycle
from .scene.storage import export_history, library_overrides, unique_ids
from .scene.sync import comparison, prefab_files, unexported
from .scene.tiles import cutaway, layers, previews
from .scene.tiles import following as tiles
from .scene.viewport import index, kind_switches, ray_targets, routes
from .ui import team_panels, toolbar
from .ui.browsing import content_cache, prefabs
from .ui.workspace import panes

_AFTER_UNDO_OR_REDO = (
    selection.move_cursors_to_picked_points,
    # The step that brought or copied an object may have been stored before that got its own id.
    arrivals.take_in_again,
    unique_ids.ensure_in_all_levels,
    file_steps.follow_undo,
    model_updates.update_models,  # The kinds that name the models are in the project file, which may just have changed.
    live.note_edit,
    comparison.note_edit,
    previews.forget_stroke,
    live_editing.note_any_change,
    full_undo.after_undo,
)

_BLENDER_EVENTS = lifecycle.Subscribers(
    before_update=(applying.note_matrices, routes.note_start),
    after_update=(
        library_overrides.restore_noted_edits,
        arrivals.take_in_added,  # It may make the scene a level, and renews ids that go together.
        unique_ids.ensure_for_added,
        primitives.refresh_edited,
        routes.follow_update,
        index.note_update,
        ray_targets.note_update,
        cutaway.note_update,
        link_index.note_update,
        listing.note_update,
        unexported.note_update,
        model_updates.note_update,
        live.note_update,
        live_editing.note_update,
        lambda _update: comparison.note_edit(),
        prefabs.note_update,
        panes.note_update,
        outliner.note_update,
        applying.warn_of_moves,
    ),
    before_undo_or_redo=(
        full_undo.before_undo,
        library.remove_outside_undo,
        file_steps.drop_lost_steps,
        selection.note_picked_points,
        layers.note_active_layers,
    ),
    after_undo=(layers.keep_active_layers, *_AFTER_UNDO_OR_REDO),
    after_redo=_AFTER_UNDO_OR_REDO,
    before_load=(play.stop,),
    after_load=(
        library_overrides.restore_stored_edits,  # Before anything reads the entities.
        arrivals.note_loaded,
        open_and_save.after_load,
        model_updates.update_after_load,
        prefab_files.note_up_to_date,  # A solid member's collider depends on its model.
        previews.forget_stroke,
        live_editing.clear_after_crash,
        live_editing.note_any_change,
        toolbar.redraw_on_tool_change,
    ),
    before_save=(
        open_and_save.before_save,
        library_overrides.store_edits,  # The above may have given them ids and values.
        lambda _path: library.remove_unused(),
        play.restore_viewport,
    ),
    after_save=(map_kinds.hand_over_after_save, play.clear_viewport, export_history.after_save, watching.note_save),
    after_failed_save=(play.clear_viewport,),
    before_append=(library_overrides.note_edits,),
    after_append=(library_overrides.restore_noted_edits, arrivals.note_appended),
    file_watch=(
        preparing.follow_project_file,
        loaders.keep_fresh,
        watching.look_at_files,
        tiles.look_at_project,
        lambda _scene: model_updates.update_models(),
        team_panels.look_at_file,
        notes.look_at_files,
        live.look_at_files,
        live_editing.look_for_unreported,
        content_cache.look_at_files,
    ),
)

_EDITOR_EVENTS: dict[str, tuple[events.Subscriber, ...]] = {
    "entity_placed": (model_updates.show_placed,),
    "after_import": (
        model_updates.show_imported,
        primitives.refresh_imported,
        lambda event: world.follow(event.scene),
        lambda event: kind_switches.cover_new_entities(event.scene),
        lambda _event: link_index.forget_scenes(),
        lambda _event: unexported.forget(),
        lambda _event: live_editing.note_any_change(),
        console.note_file,
    ),
    "after_export": (console.note_file, lambda event: loaders.keep_fresh(event.scene), live_editing.note_export),
}


def subscribe() -> None:
    lifecycle.start(_BLENDER_EVENTS)
    for event, subscribers in _EDITOR_EVENTS.items():
        for subscriber in subscribers:
            events.subscribe(event, subscriber)
