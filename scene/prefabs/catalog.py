"""The prefabs of the open .blend: where their originals are kept, and placing and editing them."""

import math

import bpy

from ...core.errors import LevelError, suggest
from ...core.model.ids import new_id
from ...core.vectors import Vec3
from ..editing import placing
from ..migration.preparing import prepare
from ..models import display
from ..objects.members import expand
from ..storage import entities, id_properties
from ..storage.unique_ids import SHELF

PREFAB = "ls_prefab"
"""Marks a collection that Make Prefab made."""


def all_prefabs() -> list[bpy.types.Collection]:
    """Return the collections that are meant to be placed: made as prefabs, or assets or instanced with entities."""
    instanced = {obj.instance_collection for obj in bpy.data.objects}
    return [
        collection
        for collection in bpy.data.collections
        if PREFAB in collection or ((collection.asset_data or collection in instanced) and holds_entities(collection))
    ]


def named(name: str) -> bpy.types.Collection:
    if name not in bpy.data.collections:
        raise LevelError(f'"{name}" is not a prefab. {suggest(name, (prefab.name for prefab in all_prefabs()))}')
    return bpy.data.collections[name]


def holds_entities(collection: bpy.types.Collection) -> bool:
    return any(entities.is_entity(member.obj) for member in expand(collection.all_objects))


def new_instance(prefab: bpy.types.Collection) -> bpy.types.Object:
    obj = bpy.data.objects.new(prefab.name, None)
    obj.instance_type, obj.instance_collection, obj.empty_display_size = "COLLECTION", prefab, 0.3
    id_properties.put(obj, entities.ID, new_id())
    return obj


def place(
    scene: bpy.types.Scene, collection: bpy.types.Collection, prefab: bpy.types.Collection, location: Vec3
) -> bpy.types.Object:
    if not all(map(math.isfinite, location)):
        raise LevelError(f"A prefab can't be placed at {tuple(location)}")
    contents = {prefab, *(member.obj.instance_collection for member in expand(prefab.all_objects))} - {None}
    if any(collection == part or collection in part.children_recursive for part in contents):
        raise LevelError(f'Prefab "{prefab.name}" can\'t be placed inside itself. Make another collection active')
    prepare(scene)
    display.show(prefab.all_objects, scene)
    obj = new_instance(prefab)
    obj.location = location
    placing.add_to(scene, collection, obj)
    return obj


def shelve(scene: bpy.types.Scene, prefab: bpy.types.Collection) -> None:
    """Keep a prefab's original in the scene, where it can be edited, but out of sight and out of the level.

    The editor-only mark is on the collection above it, so that the prefab can be appended elsewhere as it is.
    """
    shelf = _shelf_of(scene)
    if shelf is None:
        shelf = bpy.data.collections.new("Prefabs")
        shelf[SHELF], shelf.levelsmith_editor_only = True, True
        scene.collection.children.link(shelf)
    shelf.children.link(prefab)
    # A linked copy of the scene has the same shelf.
    for view_layer in (layer for other in bpy.data.scenes for layer in other.view_layers):
        if shelved := _shelved(view_layer).get(prefab):
            shelved.exclude = True


def is_open(view_layer: bpy.types.ViewLayer, prefab: bpy.types.Collection) -> bool:
    layer = _shelved(view_layer).get(prefab)
    return layer is not None and not layer.exclude


def open_for_editing(scene: bpy.types.Scene, view_layer: bpy.types.ViewLayer, prefab: bpy.types.Collection) -> None:
    """Show a prefab's original, and make it the collection that new entities go into."""
    if not prefab.is_editable:
        raise LevelError(f'Prefab "{prefab.name}" is linked. Edit it in {bpy.path.abspath(prefab.library.filepath)}')
    if prefab not in _shelved(view_layer):
        if prefab in scene.collection.children_recursive:
            raise LevelError(f'Prefab "{prefab.name}" is part of this scene. Edit it there, through the Outliner')
        shelve(scene, prefab)
    layer = _shelved(view_layer)[prefab]
    layer.exclude = False
    view_layer.active_layer_collection = layer


def close(view_layer: bpy.types.ViewLayer, prefab: bpy.types.Collection) -> None:
    view_layer.active_layer_collection = view_layer.layer_collection
    _shelved(view_layer)[prefab].exclude = True


def _shelf_of(scene: bpy.types.Scene) -> bpy.types.Collection | None:
    return next((child for child in scene.collection.children if SHELF in child and child.is_editable), None)


def _shelved(view_layer: bpy.types.ViewLayer) -> dict[bpy.types.Collection, bpy.types.LayerCollection]:
    shelves = [layer for layer in view_layer.layer_collection.children if SHELF in layer.collection]
    return {layer.collection: layer for shelf in shelves for layer in shelf.children}
