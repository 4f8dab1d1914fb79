"""An entity's tags."""

from collections.abc import Collection

import bpy

from ...core.errors import LevelError
from . import entities, id_properties


def get_tags(obj: bpy.types.Object) -> list[str]:
    return list(id_properties.get(obj, entities.TAGS, []))


def set_tags(obj: bpy.types.Object, tags: Collection[str]) -> None:
    entities.require_entity(obj)
    id_properties.require_editable(obj)
    if isinstance(tags, str) or not all(isinstance(tag, str) for tag in tags):
        raise LevelError(f'{entities.describe(obj)}: tags are a list of texts, such as ["wooden"]')
    id_properties.put_or_drop(obj, entities.TAGS, list(dict.fromkeys(tags)))
    obj.update_tag()
