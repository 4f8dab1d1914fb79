"""The key by which an entity of a level file says which instance of which prefab it belongs to.

It lies among the entity's extras, so that a .blend that lacks the prefab keeps it like any other key.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..values import Value
from .level import Entity

PREFAB = "prefab"


def name_prefabs(entities: Iterable[Entity], prefabs: Mapping[str, str]) -> None:
    """Change entities in place. `prefabs` has the name of each instance's prefab, by the instance's id."""
    for entity in entities:
        instance = entity.id.rpartition("/")[0]
        while instance and instance not in prefabs:  # An instance's own id has parts once it has been unpacked.
            instance = instance.rpartition("/")[0]
        named = _instance_in(entity.extras.get(PREFAB))
        if instance and (named or PREFAB not in entity.extras):
            entity.extras = entity.extras | {PREFAB: {"name": prefabs[instance], "instance": instance}}
        elif named and not entity.id.startswith(f"{named}/"):  # It is a copy of an entity that was imported.
            entity.extras = without_prefab_name(entity).extras


def without_prefab_name(entity: Entity) -> Entity:
    if not _instance_in(entity.extras.get(PREFAB)):
        return entity
    return replace(entity, extras={key: value for key, value in entity.extras.items() if key != PREFAB})


def _instance_in(value: Value) -> str:
    """A game's own key of this name, which holds anything else, is left alone."""
    instance = value.get("instance") if isinstance(value, dict) and value.keys() == {"name", "instance"} else None
    return instance if isinstance(instance, str) else ""
