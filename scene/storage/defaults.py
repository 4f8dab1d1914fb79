"""Completes components and level settings with the project's defaults, so that a game needs no table of them.

What a level file left out stays out until it is given a value, which keeps an imported file as it is.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

import bpy

from ...core.model.fields import Field
from ...core.model.level import Entity
from ...core.model.records import completed, left_out
from ...core.project.kind_tables import builtin_level_fields
from ...core.project.settings import Project
from ...core.values import Values
from . import entities, id_properties


def components_for_export(
    components: dict[str, Values], omitted: Mapping[str, Sequence[str]], project: Project
) -> dict[str, Values]:
    return components | {
        name: _completed(components[name], project.components[name].fields, omitted.get(name, ()))
        for name in components
        if name in project.components
    }


def with_records_completed(entity: Entity, project: Project) -> Entity:
    """For an entity with overrides, which may date from before a record had all its members."""
    components = {name: completed(own, project.component(name).fields) for name, own in entity.components.items()}
    return replace(entity, fields=completed(entity.fields, project.kind(entity.kind).fields), components=components)


def settings_for_export(scene: bpy.types.Scene, project: Project) -> Values:
    settings = _completed(
        id_properties.fields(scene), _own_level_fields(project), id_properties.get(scene, entities.OMITTED, ())
    )
    return dict(sorted(settings.items()))


def note_omitted_in_components(obj: bpy.types.Object, components: dict[str, Values], project: Project) -> None:
    omitted = {name: left_out(values, project.component(name).fields) for name, values in components.items()}
    id_properties.put_or_drop(obj, entities.OMITTED_IN_COMPONENTS, {name: it for name, it in omitted.items() if it})


def note_omitted_settings(scene: bpy.types.Scene, settings: Values, project: Project) -> None:
    id_properties.put_or_drop(scene, entities.OMITTED, left_out(settings, _own_level_fields(project)))


def _own_level_fields(project: Project) -> dict[str, Field]:
    """The built-in settings are for the games that want them, and are written only once they are set."""
    builtin = builtin_level_fields()
    return {name: spec for name, spec in project.level_fields.items() if spec != builtin.get(name)}


def _completed(values: Values, specs: dict[str, Field], omitted: Container[str]) -> Values:
    lacking = (specs[name] for name in left_out(values, specs) if name not in omitted)
    return values | {spec.name: spec.completed(values.get(spec.name, spec.default)) for spec in lacking}
