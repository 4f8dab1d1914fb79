"""Applies a `Level -> Level` change to the values that scenes store, without moving or making any object.

The level that the change is given has each entity's kind, name, tags, components and stored fields (no defaults, no
transforms), and the settings and extras. It includes editor-only entities and the members of prefabs, each once.
What an instance overrides of a member is one more entity, with only those values.
"""

from collections.abc import Sequence
from dataclasses import replace

import bpy

from ...core.model.level import Entity, Level, same_entity
from ...core.values import Values, same_value
from ...exporters.project.levels import Change
from ..storage import entities, id_properties, instance_overrides, levels
from ..tiles.file_form import read_palettes, write_palettes


def apply(scenes: Sequence[bpy.types.Scene], change: Change) -> None:
    """Linked entities are left as they are: their own .blend changes them."""
    in_levels = {obj for scene in levels.all_levels() for obj in scene.objects}
    waiting = {obj for obj in bpy.data.objects if entities.holds_values(obj) and obj.is_editable}
    for scene in scenes:
        objects = {entities.id_of(obj): obj for obj in scene.objects if obj in waiting}
        waiting -= set(objects.values())
        # A prefab need not be in any scene. Its members go with the first level.
        objects |= {f"{obj.session_uid}/{entities.id_of(obj)}": obj for obj in waiting - in_levels}
        waiting &= in_levels
        _apply_to_level(scene, objects, change)


def _apply_to_level(scene: bpy.types.Scene, objects: dict[str, bpy.types.Object], change: Change) -> None:
    name = levels.name_of(scene)
    own = (_stored_entity(id, obj) for id, obj in objects.items() if entities.KIND in obj)
    before = {entity.id: entities.entity_from_stored(entity, name) for entity in own}
    instances = {id: obj for id, obj in objects.items() if entities.OVERRIDES in obj}
    overrides = (it for id, obj in instances.items() for it in _stored_overrides(id, obj))
    old = Level(
        id=scene.levelsmith.level_id,
        name=name,
        space=levels.space_of(scene),
        settings=entities.from_stored(id_properties.fields(scene), name),
        entities=[*before.values(), *(entities.entity_from_stored(it, name) for it in overrides)],
        layers=read_palettes(scene),
        extras=entities.readable(scene, levels.EXTRAS),
    )
    new = change(old)
    scene.levelsmith.level_name = new.name
    _store_fields(scene, entities.to_stored(old.settings, name), entities.to_stored(new.settings, new.name))
    if not same_value(old.layers, new.layers):
        write_palettes(scene, new.layers)
    if not same_value(old.extras, new.extras):
        id_properties.put_or_drop(scene, levels.EXTRAS, new.extras)
    for entity in new.entities:
        if entity.id in before and not same_entity(entity, before[entity.id]):
            _store_entity(objects[entity.id], entities.entity_to_stored(entity, new.name))
    after = {it.id: entities.entity_to_stored(it, new.name) for it in new.entities if it.id not in before}
    for id, instance in instances.items():
        _store_overrides(id, instance, after)


def _stored_overrides(instance_id: str, instance: bpy.types.Object) -> list[Entity]:
    return [replace(it, id=f"{instance_id}/{it.id}") for it in instance_overrides.read(instance).values()]


def _store_overrides(instance_id: str, instance: bpy.types.Object, after: dict[str, Entity]) -> None:
    instance_overrides.change(instance, lambda it: replace(after.get(f"{instance_id}/{it.id}", it), id=it.id))


def _stored_entity(entity_id: str, obj: bpy.types.Object) -> Entity:
    return Entity(
        id=entity_id,
        kind=entities.kind_name(obj),
        name=entities.name_of(obj),
        tags=entities.get_tags(obj),
        fields=id_properties.fields(obj),
        components=entities.components_of(obj),
        extras=entities.readable(obj, entities.EXTRAS),
    )


def _store_entity(obj: bpy.types.Object, entity: Entity) -> None:
    id_properties.put(obj, entities.KIND, entity.kind)
    entities.set_name(obj, entity.name)
    _store_fields(obj, id_properties.fields(obj), entity.fields)
    parts: Values = {entities.TAGS: entity.tags, entities.COMPONENTS: entity.components, entities.EXTRAS: entity.extras}
    for key, value in parts.items():
        if value or entities.readable(obj, key):  # Text that can't be read stays, to be mended.
            id_properties.put_or_drop(obj, key, value)
    obj.update_tag()


def _store_fields(owner: bpy.types.ID, old: Values, new: Values) -> None:
    for name in old.keys() - new.keys():
        id_properties.drop_field(owner, name)
    for name, value in new.items():
        if name not in old or not same_value(old[name], value):
            id_properties.put_field(owner, name, value)
