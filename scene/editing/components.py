"""Gives an entity its components, and takes them away."""

from collections.abc import Mapping

import bpy

from ...core.errors import require_known
from ...core.model.places import ABSENT, COMPONENTS, Place
from ...core.values import Values, as_map
from ..migration.preparing import prepare
from ..storage import entities, id_properties, levels
from . import value_editing


def add_component(obj: bpy.types.Object, name: str) -> None:
    """Give an entity a component with its defaults. One that it already has keeps its values."""
    entities.require_entity(obj)
    id_properties.require_editable(obj)
    components = prepare(levels.scene_of(obj)).components
    require_known(name, components, "a component")
    if name not in entities.components_of(obj):
        value_editing.store(obj, Place(COMPONENTS, (name,)), components[name].defaults)
        omitted = id_properties.get(obj, entities.OMITTED_IN_COMPONENTS, {})
        id_properties.put_or_drop(
            obj, entities.OMITTED_IN_COMPONENTS, {key: omitted[key] for key in omitted if key != name}
        )


def get_components(obj: bpy.types.Object) -> dict[str, Values]:
    entities.require_entity(obj)
    entities.require_readable(obj, entities.COMPONENTS)
    return {name: as_map(values) for name, values in value_editing.values_in(obj, COMPONENTS).items()}


def set_component(obj: bpy.types.Object, name: str, values: Mapping[str, object] | None = None) -> None:
    """Set some of a component's values, adding the component if the entity lacks it."""
    if name not in get_components(obj):
        add_component(obj, name)
    for key, value in (values or {}).items():
        value_editing.put(obj, Place(COMPONENTS, (name, key)), value)


def remove_component(obj: bpy.types.Object, name: str) -> None:
    id_properties.require_editable(obj)
    value_editing.store(obj, Place(COMPONENTS, (name,)), ABSENT)
