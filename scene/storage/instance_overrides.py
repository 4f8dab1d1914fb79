"""The values in which a prefab's instance differs from the prefab, as the instance stores them.

Each member's are an `Entity` that holds only those values, so whatever migrates an entity migrates them too. Its id is
the member's within the prefab. Its links are spelled as the instance's own would be.
"""

from collections.abc import Callable, Iterable

import bpy

from ...core.errors import LevelError
from ...core.model.level import Entity
from ...core.values import Raw, Values
from . import entities, id_properties


def read(instance: bpy.types.ID) -> dict[str, Entity]:
    """Return the overrides by member id. If they can't be read there are none, and the export says so."""
    stored = id_properties.get(instance, entities.OVERRIDES, {})
    if not _are_readable(stored):
        return {}
    return {
        id: Entity(id, own["kind"], "", fields=own.get("fields", {}), components=own.get("components", {}))
        for id, own in stored.items()
    }


def write(instance: bpy.types.Object, overrides: Iterable[Entity]) -> None:
    require_readable(instance)
    stored: Values = {}
    for override in overrides:
        components = {name: values for name, values in override.components.items() if values}
        if override.fields or components:
            stored[override.id] = {"kind": override.kind, "fields": override.fields, "components": components}
    id_properties.put_or_drop(instance, entities.OVERRIDES, stored)
    instance.update_tag()


def change(instance: bpy.types.Object, changed: Callable[[Entity], Entity]) -> None:
    old = list(read(instance).values())
    new = list(map(changed, old))
    if new != old:
        write(instance, new)


def require_readable(instance: bpy.types.Object) -> None:
    """They are JSON text, which can be mistyped in Blender's Custom Properties panel."""
    if not _are_readable(id_properties.get(instance, entities.OVERRIDES, {})):
        mend = f"Mend or remove its custom property {entities.OVERRIDES}"
        raise LevelError(f'The overrides of "{instance.name}" can\'t be read. {mend}')


def _are_readable(stored: Raw) -> bool:
    return isinstance(stored, dict) and all(map(_is_override, stored.values()))


def _is_override(own: Raw) -> bool:
    return (
        isinstance(own, dict)
        and isinstance(own.get("kind"), str)
        and isinstance(own.get("fields", {}), dict)
        and entities.is_readable(entities.COMPONENTS, own.get("components", {}))
    )
