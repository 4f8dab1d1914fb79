"""Takes in the entities, prefabs and tiles that are appended, linked, pasted or dropped from the Asset Browser."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.cache import UNTIL_LOAD
from ...core.errors import LevelError
from ...core.model.ids import new_id
from ..columns import column
from ..migration.preparing import prepare
from ..objects.members import expand, prefab_of
from ..runtime.lifecycle import Update
from ..storage import entities, id_properties, levels, unique_ids
from ..storage.marks import is_model
from ..tiles.chunks import is_chunk
from ..tiles.prototypes import is_prototype


@dataclass
class _Seen:
    newest: int = 0
    """The highest `session_uid` among the objects that the file was opened with."""
    in_scene: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    """The `session_uid` of each object that the current scene had when it was last looked at."""
    appended: dict[int, str] = field(default_factory=dict)
    """By `session_uid`, the id that each appended object has in its library."""
    has_marked: bool = False
    has_removed_strays: bool = False


_seen = UNTIL_LOAD.keep(_Seen())


def take_in_added(update: Update) -> None:
    scene = update.scene
    if update.may_add_or_remove and scene == bpy.context.scene:  # A stage is never the current scene.
        # Blender reports every object as updated then, so the new ones are found in bulk.
        before, _seen.in_scene = _seen.in_scene, column(scene.objects, "session_uid", np.int32)
        rows = np.flatnonzero((_seen.in_scene > _seen.newest) & ~np.isin(_seen.in_scene, before))
        if rows.size:
            objects = scene.objects.values()
            _take_in(scene, [objects[row] for row in rows])


def take_in_again() -> None:
    """The drop's undo step was stored before any of this was done."""
    scene = bpy.context.scene
    if _seen.appended or _seen.has_removed_strays or (_seen.has_marked and not levels.is_level(scene)):
        _take_in(scene, [obj for obj in scene.objects if obj.session_uid > _seen.newest])


def keep_ids(objects: Iterable[bpy.types.ID]) -> None:
    """For code that appends objects and sees to their ids itself."""
    for obj in objects:
        _seen.appended.pop(obj.session_uid, None)


def note_loaded() -> None:
    _seen.newest = int(column(bpy.data.objects, "session_uid", np.int32).max(initial=0))


def _take_in(scene: bpy.types.Scene, new: list[bpy.types.Object]) -> None:
    if not scene.is_editable:
        return
    if any(map(is_prototype, new)):
        _remove_strays(scene)
    holders = [obj for obj in new if entities.is_entity(obj) or prefab_of(obj)]
    if not levels.is_level(scene):
        if not any(map(is_chunk, new)) and not any(entities.is_entity(member.obj) for member in expand(holders)):
            return
        with contextlib.suppress(LevelError):  # The sidebar shows what is wrong with the project file.
            prepare(scene)
        _seen.has_marked = True
    # With the library's id, two people's drops of one asset would collide when their level files are merged.
    appended = [obj for obj in holders if _has_library_id(obj)]
    members = {member.obj for member in expand(appended) if member.instancers and _has_library_id(member.obj)}
    unique_ids.renew(appended, members.difference(appended))
    for obj in holders:
        if entities.ID not in obj and obj.is_editable:
            id_properties.put(obj, entities.ID, new_id())


def _remove_strays(scene: bpy.types.Scene) -> None:
    """Along with a tile layer, Blender puts the collections that draw its tiles into the scene, as if they were art."""
    for parent in (scene.collection, *scene.collection.children_recursive):
        for child in list(parent.children):
            if parent.is_editable and (is_model(child) or any(map(is_prototype, child.objects))):
                parent.children.unlink(child)
                _seen.has_removed_strays = True


def _has_library_id(obj: bpy.types.Object) -> bool:
    return obj.session_uid in _seen.appended and _seen.appended[obj.session_uid] == entities.id_of(obj)


def note_appended(imported: Any) -> None:
    """Blender 4.2 doesn't tell, so there an id is renewed only if the level has it."""
    added = [item.id for item in imported.import_items if item.id]
    if not any(isinstance(data, bpy.types.Scene) for data in added):  # A whole level keeps its ids.
        objects = [data for data in added if isinstance(data, bpy.types.Object) and data.library is None]
        _seen.appended |= {obj.session_uid: entities.id_of(obj) for obj in objects if entities.ID in obj}
