"""Takes in entities and prefabs that are appended, linked or instanced, as a drag from the Asset Browser does."""

import contextlib
from dataclasses import dataclass, field

import bpy
from bpy.app.handlers import persistent

from ...core.errors import LevelError
from ...core.ids import new_id
from .. import entities, identity, levels, storage
from ..members import expand, prefab_of
from ..preparing import prepare


@dataclass
class _Seen:
    newest: int = 0
    """The highest `session_uid` among the objects that the file was opened with."""
    appended: dict[int, str] = field(default_factory=dict)
    """By `session_uid`, the id that each appended object has in its library."""
    has_marked: bool = False


_seen = _Seen()


def _take_in(scene: bpy.types.Scene, objects: list[bpy.types.Object]) -> None:
    new = [obj for obj in objects if obj.session_uid > _seen.newest and (entities.is_entity(obj) or prefab_of(obj))]
    if not new or not scene.is_editable:
        return
    if not levels.is_level(scene):
        if not any(entities.is_entity(member.obj) for member in expand(new)):
            return
        with contextlib.suppress(LevelError):  # The sidebar shows what is wrong with the project file.
            prepare(scene)
        _seen.has_marked = True
    unsettled = [obj for obj in new if entities.ID not in obj or _has_library_id(obj)]
    own = set(scene.objects).intersection(unsettled) if unsettled else set()
    # With the library's id, two people's drops of one asset would collide when their level files are merged.
    identity.renew([obj for obj in own if _has_library_id(obj)])
    for obj in own:
        if entities.ID not in obj and obj.is_editable:
            storage.put(obj, entities.ID, new_id())


def _has_library_id(obj: bpy.types.Object) -> bool:
    return obj.session_uid in _seen.appended and _seen.appended[obj.session_uid] == entities.id_of(obj)


@persistent
def _after_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    # An object that joins a scene always changes a collection. A stage is never the current scene.
    if depsgraph.id_type_updated("COLLECTION") and scene == bpy.context.scene:
        updated = (update.id.original for update in depsgraph.updates)
        _take_in(scene, [data for data in updated if isinstance(data, bpy.types.Object)])


@persistent
def _after_append(imported: bpy.types.AnyType) -> None:
    added = [item.id for item in imported.import_items if item.id]
    if not any(isinstance(data, bpy.types.Scene) for data in added):  # A whole level keeps its ids.
        objects = [data for data in added if isinstance(data, bpy.types.Object) and data.library is None]
        _seen.appended |= {obj.session_uid: entities.id_of(obj) for obj in objects if entities.ID in obj}


@persistent
def _after_undo(*_: object) -> None:
    """The drop's undo step was stored before any of this was done."""
    scene = bpy.context.scene
    if _seen.appended or (_seen.has_marked and not levels.is_level(scene)):
        _take_in(scene, list(scene.objects))


@persistent
def _after_load(*_: object) -> None:
    _seen.newest = max((obj.session_uid for obj in bpy.data.objects), default=0)
    _seen.appended, _seen.has_marked = {}, False


HANDLERS = [
    (bpy.app.handlers.depsgraph_update_post, _after_update),
    (bpy.app.handlers.undo_post, _after_undo),
    (bpy.app.handlers.redo_post, _after_undo),
    (bpy.app.handlers.load_post, _after_load),
]
if hasattr(bpy.app.handlers, "blend_import_post"):  # From 4.3. Before, an id is renewed only if the level has it.
    HANDLERS.append((bpy.app.handlers.blend_import_post, _after_append))
