"""Carries changes of the project's tile types into the layers that use them."""

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.files.disk import write_atomically
from ...core.project.settings import Project
from ...core.project_file.editing import Edit
from ...core.values import RawMap, same_value
from .. import add_ons, feedback, projects
from ..models import images
from ..runtime import file_steps
from ..storage import id_properties, levels
from . import layers
from .canvas import FOLLOWED, LOOKS, Canvas, project_entries

_followed: dict[int, Project] = UNTIL_LOAD.keep({})
"""By the scene's `session_uid`: the project whose tile types the file watch last showed."""
_missing_add_ons: dict[int, list[str]] = UNTIL_LOAD.keep({})


def follow_tile_types(scene: bpy.types.Scene) -> bool:
    """Update palettes and looks, and return whether any had changed. Away from its project a level keeps both.

    Only what the project has changed is taken, so an imported palette that differs from the project stays as it is.
    """
    if levels.project_of(scene).root is None:
        return False
    changed = False
    for collection in [layer for layer in layers.all_layers(scene) if layer.is_editable]:
        canvas = Canvas(scene, collection)
        before, now = id_properties.get(collection, FOLLOWED, {}), project_entries(canvas.layer.palette, canvas.tiles)
        if not same_value(before, before | now):
            canvas.layer.palette = [
                _with_changes(entry, before.get(entry["name"], {}), now[entry["name"]])
                if entry["name"] in now
                else entry
                for entry in canvas.layer.palette
            ]
            id_properties.put(collection, layers.PALETTE, canvas.layer.palette)
            id_properties.put(collection, FOLLOWED, before | now)
            changed = True
        if id_properties.get(collection, LOOKS, []) != canvas.look_digests():
            canvas.redraw()
            changed = True
    return changed


def edit_tile_types(scene: bpy.types.Scene, edit: Edit) -> None:
    """Write the project file and show the result, so that undo takes both back."""
    before = edit.file.read_bytes()
    if write_atomically(edit.file, edit.content):
        refusal = f"{edit.file.name} has been edited since its tiles were changed"
        file_steps.note_files(edit.project, {edit.file: before}, {edit.file: edit.content}, refusal)
    projects.refresh(scene)
    follow_tile_types(scene)
    feedback.redraw_viewports()


def look_at_project(scene: bpy.types.Scene) -> None:
    """Show a change of the project's tile types, or of their images, without waiting for the next stroke."""
    if not levels.is_level(scene) or not layers.all_layers(scene) or bpy.context.mode != "OBJECT":
        return
    project = projects.cached(scene).project
    has_new_images = images.follow_files(scene)
    uid, missing = scene.session_uid, add_ons.missing()
    if _followed.get(uid) is project and _missing_add_ons.get(uid) == missing and not has_new_images:
        return
    _followed[uid], _missing_add_ons[uid] = project, missing
    try:
        if has_new_images:  # Their sizes may have changed.
            _redraw_pictures()
        if follow_tile_types(scene) or has_new_images:
            # New prototypes have to be in an undo step, or the next undo would free them while they are in use.
            with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
                bpy.ops.ed.undo_push(message="Update Tile Types")
    except LevelError as error:
        feedback.alert("The tiles were not updated", str(error))


def _redraw_pictures() -> None:
    for scene in levels.all_levels():
        for canvas in (Canvas(scene, layer) for layer in layers.all_layers(scene) if layer.is_editable):
            if any("image" in entry for entry in canvas.layer.palette):
                canvas.redraw()


def _with_changes(own: RawMap, before: RawMap, now: RawMap) -> RawMap:
    """Apply to a map what changed from `before` to `now`, and within `fields` field by field."""
    result = {key: value for key, value in own.items() if key in now or key not in before}
    for key, value in now.items():
        if isinstance(value, dict) and isinstance(own.get(key), dict):
            result[key] = _with_changes(own[key], before.get(key) or {}, value)
        elif key not in before or not same_value(before[key], value):
            result[key] = value
    return result
