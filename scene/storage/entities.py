"""An entity is an ordinary object with a few ID properties. This module reads and writes them."""

from collections.abc import Callable, Collection
from typing import TypeGuard

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.edits.relabelling import with_refs
from ...core.errors import LevelError
from ...core.model.curve_field import curve_key
from ...core.model.curves import is_curve
from ...core.model.kinds import Kind
from ...core.model.level import Entity, Ref, V, map_refs
from ...core.model.records import completed
from ...core.names import printable
from ...core.values import Raw, Values
from ...core.wording import capitalised
from . import data_fields, id_properties, levels

KIND = "ls_kind"
ID = "ls_id"
VERSION = "ls_version"
TAGS = "ls_tags"
COMPONENTS = "ls_components"
EXTRAS = "ls_extras"
"""Keys of the level file that Levelsmith doesn't know."""
OMITTED = "ls_omitted"
"""Fields that the level file left out, in whole or in part. They stay so until they are given another value."""
OMITTED_IN_COMPONENTS = "ls_omitted_in_components"
LOOSE_PARENT = "ls_parent"
"""A parent in the level file that Blender can't show: one that is missing, or in a loop."""
NAME = "ls_name"
READINGS = "ls_readings"
"""What a camera's, light's or curve's own data gave when its fields were last stored."""
OVERRIDES = "ls_overrides"
"""On a prefab's instance, which need not be an entity. See `instance_overrides`."""

THIS_LEVEL = "."
"""Stands for the level's name in stored links, so that they hold when it is renamed or copied."""

_last_found: dict[str, str] = UNTIL_LOAD.keep({})


def is_entity(obj: bpy.types.Object | None) -> TypeGuard[bpy.types.Object]:
    return obj is not None and KIND in obj


def holds_values(obj: bpy.types.Object) -> bool:
    """Tell whether an object is an entity, or an instance that overrides one."""
    return KIND in obj or OVERRIDES in obj


def in_scene(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if KIND in obj]


def find(scene: bpy.types.Scene, entity_id: str) -> bpy.types.Object | None:
    """Return the entity with an id. Panels ask on each redraw, so the last answer is tried first."""
    obj = scene.objects.get(_last_found.get(entity_id, ""))
    if obj is None or KIND not in obj or id_of(obj) != entity_id:
        obj = next((obj for obj in in_scene(scene) if id_of(obj) == entity_id), None)
        _last_found[entity_id] = obj.name if obj else ""
    return obj


def kind_name(obj: bpy.types.Object) -> str:
    return str(id_properties.get(obj, KIND))


def id_of(obj: bpy.types.Object) -> str:
    return str(id_properties.get(obj, ID, ""))


def name_of(obj: bpy.types.Object) -> str:
    """Return the entity's name, which Blender may have had to shorten or number to name the object."""
    return chosen_name(obj.name, id_properties.get(obj, NAME))


def chosen_name(object_name: str, stored: Raw) -> str:
    return str(stored[0]) if stored and stored[1] == object_name else object_name


def set_name(obj: bpy.types.Object, name: str) -> None:
    if obj.name != name and name_of(obj) != name:
        obj.name = object_name(name)
    remember_name(obj, name)


def remember_name(obj: bpy.types.Object, name: str) -> None:
    id_properties.put_or_drop(obj, NAME, [name, obj.name] if obj.name != name else None)


def object_name(name: str) -> str:
    return printable(name)


def describe(obj: bpy.types.Object) -> str:
    """Name an object at the start of a message: `Door "Vault Gate"`."""
    label = levels.project_of(levels.scene_of(obj)).kind(kind_name(obj)).label if is_entity(obj) else "Object"
    return f'{label} "{name_of(obj)}"'


def require_entity(obj: bpy.types.Object) -> None:
    if not is_entity(obj):
        raise LevelError(f'"{getattr(obj, "name", obj)}" is not an entity. Make it one first')


def get_tags(obj: bpy.types.Object) -> list[str]:
    return list(readable(obj, TAGS))


def set_tags(obj: bpy.types.Object, tags: Collection[str]) -> None:
    require_entity(obj)
    id_properties.require_editable(obj)
    if isinstance(tags, str) or not all(isinstance(tag, str) for tag in tags):
        raise LevelError(f'{describe(obj)}: tags are a list of texts, such as ["wooden"]')
    id_properties.put_or_drop(obj, TAGS, list(dict.fromkeys(tags)))
    obj.update_tag()


def components_of(obj: bpy.types.ID) -> dict[str, Values]:
    return dict(readable(obj, COMPONENTS))


def readable(owner: bpy.types.ID, key: str) -> Raw:
    """Return the `TAGS`, `COMPONENTS` or `EXTRAS`. If they can't be read there are none, and the export says so."""
    stored = id_properties.get(owner, key)
    return stored if is_readable(key, stored) else [] if key == TAGS else {}


def is_readable(key: str, stored: Raw) -> bool:
    """They are stored as JSON text, which can be mistyped in Blender's Custom Properties panel."""
    if key == COMPONENTS:
        return isinstance(stored, dict) and all(isinstance(values, dict) for values in stored.values())
    return isinstance(stored, list if key == TAGS else dict)


def require_readable(owner: bpy.types.ID, key: str) -> None:
    if key in owner and not is_readable(key, id_properties.get(owner, key)):
        raise LevelError(capitalised(why_unreadable(owner, key)))


def why_unreadable(owner: bpy.types.ID, key: str) -> str:
    whose = describe(owner) if isinstance(owner, bpy.types.Object) else f'"{owner.name}"'
    mend = f"Mend its custom property {key}, or reload the level"
    return f"the {key.removeprefix('ls_')} of {whose} can't be read. {mend}"


def stamp(obj: bpy.types.Object, kind: Kind, entity_id: str) -> None:
    for key, value in stamp_of(kind, entity_id).items():
        id_properties.put(obj, key, value)


def stamp_of(kind: Kind, entity_id: str) -> Values:
    """Return what makes an object an entity, by key."""
    return {KIND: kind.name, ID: entity_id, VERSION: id_properties.STORAGE_VERSION}


def erase(obj: bpy.types.Object) -> None:
    """Make an entity a plain object again."""
    id_properties.require_editable(obj)
    id_properties.replace_fields(obj, {}, {})
    for key in (
        KIND,
        ID,
        VERSION,
        TAGS,
        COMPONENTS,
        EXTRAS,
        OMITTED,
        OMITTED_IN_COMPONENTS,
        LOOSE_PARENT,
        NAME,
        READINGS,
    ):
        obj.pop(key, None)
    obj.update_tag()


def values_of(obj: bpy.types.Object, kind: Kind, scene: bpy.types.Scene) -> Values:
    """Return every field of the kind in its order, then the stored values that the kind doesn't describe."""
    values = completed(kind.defaults | dict(sorted(id_properties.fields(obj).items())), kind.fields)
    if data_fields.has_any(obj, kind):
        return data_fields.with_readings(values, id_properties.get(obj, READINGS, {}), readings_of(obj, kind, scene))
    return values


def store_values(obj: bpy.types.Object, kind: Kind, scene: bpy.types.Scene, values: Values) -> None:
    """Store the given fields, unchecked, and leave the others as they are."""
    if with_parts := {name for name in values if name in kind.fields and kind.fields[name].has_parts}:
        omitted = id_properties.get(obj, OMITTED, ())
        id_properties.put_or_drop(obj, OMITTED, [name for name in omitted if name not in with_parts])
    if READINGS in obj and data_fields.has_any(obj, kind):
        values = values_of(obj, kind, scene) | values
    for name, value in values.items():
        id_properties.put_field(obj, name, value, kind.fields.get(name))
    if data_fields.has_any(obj, kind):
        data_fields.write(_host(obj, scene), kind, values)
        remember_readings(obj, kind, scene)


def remember_readings(obj: bpy.types.Object, kind: Kind, scene: bpy.types.Scene) -> None:
    id_properties.put_or_drop(obj, READINGS, readings_of(obj, kind, scene))


def readings_of(obj: bpy.types.Object, kind: Kind, scene: bpy.types.Scene) -> Values:
    """Return the values that a camera's, light's or curve's own data gives."""
    return data_fields.read(_host(obj, scene), kind)


def has_lost_curve(obj: bpy.types.Object, kind: Kind) -> bool:
    """Tell whether a curve was converted, as to a mesh. Its field is out of date, since edits went to the data."""
    if obj.type == "CURVE" or not is_curve(id_properties.get_field(obj, curve_key(kind.fields))):
        return False
    return any(map(is_curve, id_properties.get(obj, READINGS, {}).values()))


def change_refs(obj: bpy.types.ID, change: Callable[[Ref], Ref]) -> None:
    """Apply `change` to each stored link of an entity, a prefab's instance or a level."""
    for name, value in id_properties.fields(obj).items():
        if (changed := map_refs(value, change)) != value:
            id_properties.put_field(obj, name, changed)
    for key in (COMPONENTS, OVERRIDES):
        stored = id_properties.get(obj, key, {})
        if (changed := map_refs(stored, change)) != stored:
            id_properties.put(obj, key, changed)


def to_stored(value: V, level_name: str) -> V:
    return map_refs(value, _respelling(level_name, THIS_LEVEL))


def from_stored(value: V, level_name: str) -> V:
    return map_refs(value, _respelling(THIS_LEVEL, level_name))


def entity_to_stored(entity: Entity, level_name: str) -> Entity:
    return with_refs(entity, _respelling(level_name, THIS_LEVEL))


def entity_from_stored(entity: Entity, level_name: str) -> Entity:
    return with_refs(entity, _respelling(THIS_LEVEL, level_name))


def _respelling(old: str, new: str) -> Callable[[Ref], Ref]:
    return lambda ref: ref | {"level": new} if ref["level"] == old else ref


def _host(obj: bpy.types.Object, scene: bpy.types.Scene) -> data_fields.Host:
    return data_fields.Host(obj, scene, levels.project_of(scene).space)
