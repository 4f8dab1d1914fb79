"""Keeps what a level's file changes out of the other scenes that have the same objects, collections or tile layers.

Where the other levels' files ask for the very same change, the data stays shared.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

import bpy

from ...core.console import log
from ...core.edits.space_conversion import convert_level
from ...core.errors import LevelError
from ...core.graphs import reachable
from ...core.model.level import Entity, Level, same_entity
from ...core.values import same_value
from ..objects.members import Member, exported_members, prefab_of
from ..objects.scattering import Scattering
from ..storage import entities, levels, own_file
from ..tiles import layers
from ..tiles.file_form import read_layers


def objects_of(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """Return a scene's objects and those of the prefabs that it uses or scatters, editor-only ones too."""
    objects = {*scene.objects, *(obj for prefab in _prefabs_of(scene) for obj in prefab.all_objects)}
    return objects | Scattering(scene).entities_of(objects)


def other_scenes(scene: bpy.types.Scene) -> list[bpy.types.Scene]:
    return [other for other in bpy.data.scenes if other != scene and other.library is None]


class Sharer:
    """Another scene, and what its own file says of the data that it shares with a level that is being loaded."""

    def __init__(self, scene: bpy.types.Scene, level: Level) -> None:
        self.scene, self.level = scene, level
        self.objects = objects_of(scene)

    def wants_the_same(self, obj: bpy.types.Object, is_removal: bool = False) -> bool:
        members = self._members.get(obj, ())
        if not members:  # It isn't exported there, so only its removal matters.
            return not is_removal
        if self._file is None:
            return False
        return all(self._agrees(member, obj) for member in members)

    def wants_layer(self, name: str) -> bool:
        return self._file is not None and same_value(_layer_in(self._file, name), _layer_in(self.level, name))

    def _agrees(self, member: Member, obj: bpy.types.Object) -> bool:
        wanted, in_file, in_base = (found.get(member.entity_id) for found in self._entities)
        if member.selectable != obj:  # Seen through an instance, it has another id and place. The file follows later.
            return not _is_same(in_file, in_base)
        return _is_same(in_file, wanted) and (in_file or in_base) is not None

    @cached_property
    def _members(self) -> dict[bpy.types.Object, list[Member]]:
        found = defaultdict(list)
        for member in exported_members(self.scene) if levels.is_level(self.scene) else ():
            for obj in (member.obj, *member.instancers) if entities.is_entity(member.obj) else ():
                found[obj].append(member)
        return found

    @cached_property
    def _file(self) -> Level | None:
        project = levels.project_of(self.scene)
        try:
            file = own_file.read_own(self.scene, project)
        except LevelError:
            return None
        if file is None:
            return None
        return convert_level(own_file.in_scene_ids(self.scene, file).level, self.level.space, project)

    @cached_property
    def _entities(self) -> list[dict[str, Entity]]:
        project = levels.project_of(self.scene)
        base = own_file.readable_base(self.scene, project)
        versions = (self.level, self._file, base and convert_level(base.level, self.level.space, project))
        return [
            {it.id: entities.entity_to_stored(it, level.name) for it in level.entities} if level else {}
            for level in versions
        ]


def sharers(scene: bpy.types.Scene, objects: Collection[bpy.types.Object], level: Level) -> list[Sharer]:
    found = [Sharer(other, level) for other in other_scenes(scene)] if objects else []
    return [sharer for sharer in found if not sharer.objects.isdisjoint(objects)]


def separate(
    scene: bpy.types.Scene, changing: Collection[bpy.types.Object], level: Level, is_wanted_here_only: bool = False
) -> dict[bpy.types.Object, bpy.types.Object]:
    """Before objects are made to agree with `level`: give the scene its own copy of each that must stay elsewhere."""
    others = sharers(scene, changing, level)
    split = {
        obj
        for obj in changing
        for other in others
        if obj in other.objects and (is_wanted_here_only or not other.wants_the_same(obj))
    }
    if not split:
        return {}
    # A child can't follow both the original and the copy.
    shared = {obj for other in others for obj in other.objects}
    split |= {child for obj in split for child in obj.children_recursive if child in shared}
    split = {obj for obj in scene.objects if obj in split and obj.is_editable and not obj.override_library}
    copies = {obj: obj.copy() for obj in sorted(split, key=lambda obj: obj.name)}
    for obj, homes in unlink(scene, split).items():
        for home in homes:
            home.objects.link(copies[obj])
        if entities.ID in obj:
            entities.remember_name(copies[obj], entities.name_of(obj))
        if scene.camera == obj:
            scene.camera = copies[obj]
        log.add(f'Level "{level.name}" now has its own copy of "{obj.name}", which only its file changed', "warn")
    for obj in scene.objects:
        if obj not in shared and obj.is_editable:
            _follow_copies(obj, copies)
    return copies


def separate_layers(scene: bpy.types.Scene, level: Level) -> None:
    """Let go of the shared tile layers that only this level's file changed. It is then given new ones."""
    others = [(other, set(layers.all_layers(other))) for other in other_scenes(scene) if levels.is_level(other)]
    shared = [layer for layer in layers.exported_layers(scene) if any(layer in theirs for _, theirs in others)]
    if not shared or not own_file.format_of(scene, levels.project_of(scene)).has_tile_geometry:
        return
    shown = replace(level, layers=read_layers(scene, level))
    for layer in shared:
        name = layers.name_of(layer)
        is_changed = layer.is_editable and not same_value(_layer_in(shown, name), _layer_in(level, name))
        if is_changed and not all(Sharer(it, level).wants_layer(name) for it, theirs in others if layer in theirs):
            for home in _own_collections(scene, {layer}):
                if layer in home.children.values():
                    home.children.unlink(layer)


def unlink(
    scene: bpy.types.Scene, objects: Collection[bpy.types.Object], is_everywhere: bool = False
) -> dict[bpy.types.Object, list[bpy.types.Collection]]:
    """Take objects out of a scene, and return the collections that each was in. Other scenes keep them by default."""
    homes = defaultdict(list)
    root = scene.collection
    for home in (root, *root.children_recursive) if is_everywhere else _own_collections(scene, set(objects)):
        for obj in [obj for obj in home.objects if obj in objects]:
            home.objects.unlink(obj)
            homes[obj].append(home)
    return homes


def _own_collections(scene: bpy.types.Scene, contents: set[bpy.types.ID]) -> list[bpy.types.Collection]:
    """Return the collections above some contents, after replacing those that others use by copies with the same."""
    shared = {
        collection
        for other in other_scenes(scene)
        for root in (other.collection, *_prefabs_of(other))
        for collection in (root, *root.children_recursive)
    }
    found, copies = [scene.collection], {}
    for parent in found:
        for child in list(parent.children):
            is_above = not contents.isdisjoint((*child.all_objects, *child.children_recursive))
            if is_above and child.is_editable and not child.override_library:
                if child in shared and child not in copies:
                    copies[child] = child.copy()
                    log.add(f'Level "{levels.name_of(scene)}" now has its own collection for "{child.name}"', "warn")
                if child in copies:
                    parent.children.unlink(child)
                    parent.children.link(copies[child])
                found.append(copies.get(child, child))
    return found


def _prefabs_of(scene: bpy.types.Scene) -> set[bpy.types.Collection]:
    def instanced_by(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Collection]:
        return [prefab for obj in objects if obj.instance_collection and (prefab := prefab_of(obj))]

    return reachable(instanced_by(scene.objects), lambda prefab: instanced_by(prefab.all_objects))


def _follow_copies(obj: bpy.types.Object, copies: dict[bpy.types.Object, bpy.types.Object]) -> None:
    if obj.parent in copies:
        inverse, kind = obj.matrix_parent_inverse.copy(), obj.parent_type
        obj.parent = copies[obj.parent]
        obj.matrix_parent_inverse, obj.parent_type = inverse, kind
    for constraint in obj.constraints:
        if getattr(constraint, "target", None) in copies:
            constraint.target = copies[constraint.target]


def _layer_in(level: Level, name: str) -> object:
    return next((layer for layer in level.layers if layer.get("name") == name), None)


def _is_same(a: Entity | None, b: Entity | None) -> bool:
    return same_entity(a, b) if a and b else a is b
