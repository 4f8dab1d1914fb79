"""Converts what levels store to another space, so that nothing moves or grows.

Levels share objects and prefabs, which don't say what space they are in. So all levels are converted together, each
object once, and only after all of it has been worked out.
"""

from collections.abc import Mapping, Sequence

import bpy

from ...core.edits.space_conversion import convert_entity, convert_level, convert_settings
from ...core.errors import LevelError
from ...core.geometry.space import Space
from ...core.model.level import Entity, Level
from ...core.project.settings import Project
from ...core.values import Value, Values, same_value
from .. import feedback, projects
from ..objects.members import expand
from ..runtime import full_undo
from ..storage import entities, id_properties, instance_overrides, levels, own_file
from ..tiles import layers
from ..tiles.file_form import converted_layers, restore_layers
from . import renames, sharing

_Owners = Mapping[bpy.types.Object, bpy.types.Scene]


class UnconvertibleError(LevelError):
    """Nothing was converted, so the levels are whole in the spaces that they had."""


def follow_project_space(project: Project) -> None:
    """Convert the project's levels if its `[space]` has changed. Away from its project, a .blend keeps its space."""
    every = levels.all_levels() if project.root else []
    behind = [
        scene
        for scene in every
        if levels.followed_space(scene) != project.space and projects.cached(scene).project.root == project.root
    ]
    if not behind:
        return
    for scene in behind:  # A field's name says whether it is a length.
        renames.apply_pending(scene, project)
    # What a level in the new space has is converted already. That is surer of its own objects than of its prefabs'.
    ordered = sorted(every, key=lambda scene: scene in behind)
    owners: dict[bpy.types.Object, bpy.types.Scene] = {}
    for objects_of in (lambda scene: scene.objects, _stored_in):
        owners = {obj: scene for scene in reversed(ordered) for obj in objects_of(scene)} | owners
    if len(behind) == len(every):  # Such as the members of a prefab that isn't placed yet.
        usual = min(behind, key=lambda scene: levels.space_of(scene) != levels.followed_space(scene))
        owners = {obj: usual for obj in bpy.data.objects if obj.library is None} | owners
    _convert(behind, {obj: scene for obj, scene in owners.items() if scene in behind}, project.space, project)


def in_one_space(scene: bpy.types.Scene, level: Level, project: Project) -> Level:
    """Before a level is written into a scene: convert the scene to its space, or it to the scene's, and return it."""
    if not levels.is_level(scene) or level.space == levels.space_of(scene):
        return level
    own, own_layers = {obj for obj in _stored_in(scene) if entities.holds_values(obj)}, set(layers.all_layers(scene))
    others = (other for other in levels.all_levels() if other != scene)
    is_shared = any(own & _stored_in(other) or own_layers.intersection(layers.all_layers(other)) for other in others)
    if is_shared or _is_ahead_of(scene, level, project):
        return convert_level(level, levels.space_of(scene), project)
    try:
        _convert([scene], dict.fromkeys(own, scene), level.space, project)
    except UnconvertibleError:  # The file is about to mend it.
        return convert_level(level, levels.space_of(scene), project)
    return level


def _is_ahead_of(scene: bpy.types.Scene, level: Level, project: Project) -> bool:
    """Tell whether a scene has followed the project to a space that its file has yet to be exported in."""
    base = own_file.readable_base(scene, project)
    return bool(base and base.format.space is None and base.level.space == level.space)


def _stored_in(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    aside = levels.aside_of(scene)
    return sharing.objects_of(scene).union(member.obj for member in expand(aside.objects if aside else ()))


def _convert(scenes: Sequence[bpy.types.Scene], owners: _Owners, new: Space, project: Project) -> None:
    spaces = {scene: levels.space_of(scene) for scene in scenes}
    as_stored = {scene: project.in_space(space) for scene, space in spaces.items()}
    changes, libraries = [], set()
    for obj, scene in owners.items():
        if not entities.is_entity(obj) or spaces[scene] == new:
            continue
        kind, old = as_stored[scene].kind(entities.kind_name(obj)), spaces[scene]
        values, components = entities.values_of(obj, kind, scene), id_properties.get(obj, entities.COMPONENTS, {})
        stored = Entity("", kind.name, "", fields=values, components=entities.components_of(obj))
        converted = convert_entity(stored, old, new, project)
        new_values, new_components = converted.fields, components
        if entities.is_readable(entities.COMPONENTS, components):
            new_components = converted.components
        elif obj.is_editable and (obj.users_scene or obj in sharing.objects_of(scene)):
            cause = entities.why_unreadable(obj, entities.COMPONENTS)
            raise UnconvertibleError(f"Nothing was converted to the project's new space, because {cause}")
        source = obj.override_library.reference if obj.override_library else obj
        if source.library and not same_value([values, components], [new_values, new_components]):
            libraries.add(source.library.filepath)
        if obj.is_editable:
            changes.append((obj, scene, *_own_part(obj, new_values, new_components)))
    overrides = {
        obj: [convert_entity(it, spaces[scene], new, project) for it in instance_overrides.read(obj).values()]
        for obj, scene in owners.items()
        if _has_own_overrides(obj) and spaces[scene] != new
    }
    settings = {
        scene: convert_settings(id_properties.fields(scene), old, new, project) for scene, old in spaces.items()
    }
    tiles = {scene: converted_layers(scene, new, project) for scene in scenes}

    full_undo.request()
    for scene in scenes:
        id_properties.replace_fields(scene, settings[scene], {})
        levels.set_space(scene, new, project)
        restore_layers(scene, tiles[scene], project.in_space(new))
    for obj, scene, values, components in changes:
        id_properties.put_or_drop(obj, entities.COMPONENTS, components)
        entities.store_values(obj, project.in_space(new).kind(entities.kind_name(obj)), scene, values)
    for instance, of_members in overrides.items():
        instance_overrides.write(instance, of_members)
    if libraries:
        feedback.alert(
            "Linked entities were not converted",
            f"They keep the units of their own .blend. Open and save {', '.join(sorted(libraries))}, if you haven't",
        )


def _has_own_overrides(obj: bpy.types.Object) -> bool:
    """Those that come from a library are converted there."""
    own = instance_overrides.read(obj) if obj.is_editable else {}
    return bool(own) and not (obj.override_library and own == instance_overrides.read(obj.override_library.reference))


def _own_part(obj: bpy.types.Object, values: Values, components: Value) -> tuple[Values, Value]:
    """What an override inherits is converted in its library."""
    if not obj.override_library:
        return values, components
    original = obj.override_library.reference
    inherited, stored_components = id_properties.fields(original), id_properties.get(obj, entities.COMPONENTS, {})
    own = {
        name: values[name]
        for name, value in id_properties.fields(obj).items()
        if name not in inherited or not same_value(value, inherited[name])
    }
    is_inherited = same_value(stored_components, id_properties.get(original, entities.COMPONENTS, {}))
    return own, stored_components if is_inherited else components
