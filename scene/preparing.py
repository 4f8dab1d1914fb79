"""Brings a scene up to date with its project before it is edited or exported."""

from pathlib import Path

import bpy

from ..core.conversion import convert_components, convert_fields, convert_settings
from ..core.project import Project
from . import entities, identity, levels, projects, storage
from .exchange import maps
from .tiles.exchange import converted_layers, restore_layers
from .tiles.following import follow_tile_types
from .values import renaming


def prepare(scene: bpy.types.Scene, level_file: Path | None = None) -> Project:
    """Mark the scene as a level and return its project, in the level's space."""
    identity.settle_copied_levels()
    maps.hand_over_definitions(scene, level_file)
    project = projects.require(scene, level_file)
    levels.mark(scene, project)
    renaming.catch_up(scene, project)
    follow_project_space(scene, project)
    follow_tile_types(scene)
    return project.in_space(levels.space_of(scene))


def follow_project_space(scene: bpy.types.Scene, project: Project) -> None:
    """If the project's `[space]` has changed, convert the level's stored values, so that nothing moves or grows.

    A .blend that is opened away from its project keeps the space that it has.
    """
    if project.root is None or project.space == levels.followed_space(scene):
        return
    old, new = levels.space_of(scene), project.space
    own = {obj for obj in scene.objects if entities.is_entity(obj)}
    converted = []
    for obj in own:
        if obj.is_editable:
            kind = project.kind(entities.kind_name(obj))
            values = entities.values_of(obj, project.in_space(old).kind(kind.name), scene)
            converted.append((obj, kind, convert_fields(values, kind.fields, old, new, kind.aimed)))
            components = convert_components(storage.get(obj, entities.COMPONENTS, {}), kind, old, new, project)
            storage.put_or_drop(obj, entities.COMPONENTS, components)
    layers = converted_layers(scene, new, project)
    storage.replace_fields(scene, convert_settings(storage.fields(scene), old, new, project), {})
    levels.set_space(scene, new, project)
    restore_layers(scene, layers, project)
    for obj, kind, values in converted:
        entities.store_values(obj, kind, scene, values)
