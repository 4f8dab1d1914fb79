"""Keeps ids unique. Blender copies every stored property with an object or a scene, the id too.

Names don't tell a copy from its original, but `session_uid` does: it only counts up, and survives undo.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.model.ids import id_from, new_id
from ...core.model.level import Ref
from ..runtime.lifecycle import Update
from . import entities, id_properties, levels

SHELF = "ls_shelf"
"""Marks the collection in which a scene keeps the originals of its prefabs."""

# A copy that undo takes away and redo brings back gets the same new id again.
_SALT = new_id()


@dataclass
class _Checked:
    newest: int = 0
    """The highest `session_uid` among the objects whose ids have been checked."""


_checked = UNTIL_LOAD.keep(_Checked())


def ensure(scene: bpy.types.Scene, original_names: Container[str] = ()) -> None:
    """Give each copy in a level an id of its own, and point the copies' links to each other at the copies.

    In a file that was just loaded all objects are equally new, so `original_names` says who keeps an id.
    """
    ensure_for_copied_levels()
    pending: list[bpy.types.bpy_prop_collection[bpy.types.Object]] = [scene.objects]
    seen: set[bpy.types.Collection] = set()
    while pending:
        objects, is_scene = pending.pop().values(), not seen
        instancers = [obj for obj in objects if obj.instance_collection]
        if not _are_unique(objects, instancers):
            holders = {obj for obj in objects if _needs_id(obj)}
            # A prefab's original is exported under its instances' ids, so the level may have an entity with its id.
            for prefab in _kept_prefabs(scene) if is_scene else ():
                _deduplicate([obj for obj in prefab.all_objects if _needs_id(obj)], original_names)
                holders.difference_update(prefab.all_objects)
            _deduplicate([obj for obj in objects if obj in holders], original_names)
        prefabs = {obj.instance_collection for obj in instancers} - seen
        seen |= prefabs
        pending += [prefab.all_objects for prefab in prefabs]


def ensure_in_prefab(prefab: bpy.types.Collection) -> None:
    _deduplicate([obj for obj in prefab.all_objects if _needs_id(obj)], ())


def ensure_for_added(update: Update) -> None:
    if levels.is_level(update.scene):
        newest = max((obj.session_uid for obj in update.objects), default=0)
        if newest > _checked.newest:
            _checked.newest = newest
            ensure(update.scene)


def ensure_in_all_levels() -> None:
    for scene in levels.all_levels():
        ensure(scene)


def instance_id(instancer: bpy.types.Object) -> str:
    """Return the id of a collection instance. A linked one can't be given any, so its name serves."""
    return entities.id_of(instancer) or id_from(instancer.name)


def _kept_prefabs(scene: bpy.types.Scene) -> list[bpy.types.Collection]:
    shelves = (child for child in scene.collection.children if SHELF in child and child.levelsmith_editor_only)
    return [prefab for shelf in shelves for prefab in shelf.children]


def _needs_id(obj: bpy.types.Object) -> bool:
    return bool(entities.ID in obj or entities.KIND in obj or obj.instance_collection)


def _are_unique(objects: list[bpy.types.Object], instancers: list[bpy.types.Object]) -> bool:
    """The usual answer, at a fraction of the cost of finding who is whose copy."""
    get = bpy.types.ID.get  # Blender is slow to find an object's method.
    ids = [it for obj in objects if (it := get(obj, entities.ID)) is not None or entities.KIND in obj]
    return id_properties.are_distinct_texts(ids) and all(entities.ID in obj for obj in instancers)


def _deduplicate(holders: list[bpy.types.Object], original_names: Container[str]) -> None:
    by_id = defaultdict(list)
    for obj in holders:
        if entities.ID not in obj and obj.is_editable:
            # From the name, so that a .blend that is exported but not saved gives the same ids each time.
            id_properties.put(obj, entities.ID, id_from(obj.name))
        by_id[instance_id(obj)].append(obj)
    # When several things were copied twice over, the first copies belong together, and so do the second.
    generations = defaultdict(list)
    for twins in by_id.values():
        if len(twins) > 1:
            twins.sort(key=lambda obj: (obj.is_editable, obj.name not in original_names, obj.session_uid))
            for generation, copy in enumerate(twins[1:]):
                generations[generation].append(copy)
    for copies in generations.values():
        renew(copies)


def renew(copies: Iterable[bpy.types.Object], companions: Iterable[bpy.types.ID] = ()) -> None:
    """Give objects new ids, keeping their links to each other, and those of `companions`, which came with them."""
    editable = [obj for obj in copies if obj.is_editable]
    new_ids = {entities.id_of(obj): id_from(f"{_SALT}/{obj.session_uid}/{entities.id_of(obj)}") for obj in editable}

    def redirect(ref: Ref) -> Ref:
        head = ref["entity"]
        while head and head not in new_ids:  # A link into a prefab instance starts with the instance's id.
            head = head.rpartition("/")[0]
        if ref["level"] != entities.THIS_LEVEL or not head:
            return ref
        return ref | {"entity": new_ids[head] + ref["entity"][len(head) :]}

    for obj in editable:
        id_properties.put(obj, entities.ID, new_ids[entities.id_of(obj)])
        obj.pop(entities.OMITTED, None)
        entities.remember_name(obj, obj.name)  # Or a name that the original once had could come back.
    for holder in (*editable, *companions):
        entities.change_refs(holder, redirect)


def ensure_for_copied_levels() -> None:
    originals: dict[str, bpy.types.Scene] = {}
    for scene in sorted(levels.all_levels(), key=lambda scene: scene.session_uid):
        state = scene.levelsmith
        original = originals.setdefault(state.level_id, scene)
        if original != scene:
            state.level_id, state.level_name = id_from(f"{_SALT}/{scene.session_uid}"), scene.name
            state.file = state.file_from_blend = state.base_text = ""
            id_properties.drop_field(scene, "geometry")
            copies = set(scene.objects) - set(original.objects)
            # A member's id is told apart by its instance's, and links into the instance end with it.
            prefabs = {obj.instance_collection for obj in scene.objects} - {None}
            members = copies & {obj for prefab in prefabs for obj in prefab.all_objects}
            renew([obj for obj in copies - members if entities.ID in obj], [scene, *members])
