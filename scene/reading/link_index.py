"""A cache of the names and links in every level, so that no redraw has to walk a scene or read a file."""

from collections import defaultdict
from collections.abc import Iterable

import bpy

from ...core.cache import UNTIL_LOAD, UNTIL_UNDO
from ...core.model.level import Entity
from ...core.model.links import LevelLinks, Node
from ...exporters.format import LevelFile
from .. import feedback
from ..objects import member_values
from ..objects.members import Member, expand, placed_members
from ..runtime.lifecycle import Update
from ..storage import entities, id_properties, levels
from .open_levels import ProjectLevels


class _SceneLinks:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self.object_count = len(scene.objects)
        self.members = members = {it.entity_id: it for it in placed_members(scene) if entities.KIND in it.obj}
        self.ids_of: dict[bpy.types.Object, list[str]] = defaultdict(list)
        self.ids_inside: dict[bpy.types.Object, list[str]] = defaultdict(list)
        """By instance: the members whose links it may override."""
        for entity_id, member in members.items():
            self.ids_of[member.obj].append(entity_id)
            for instance in member.instancers:
                self.ids_inside[instance].append(entity_id)
        self.prefabs = {obj: obj.instance_collection for member in members.values() for obj in member.instancers}
        name = levels.name_of(scene)
        self.links = LevelLinks(name, {entity_id: self._node(entity_id, name) for entity_id in members})
        self.changed: set[bpy.types.Object] = set()

    def still_covers(self, obj: bpy.types.Object) -> bool:
        """Tell whether an edited object still stands for the same entities."""
        if obj.levelsmith_editor_only:
            return obj not in self.ids_of and obj not in self.prefabs
        if obj in self.prefabs:
            return bool(self.prefabs[obj] == obj.instance_collection)
        if obj in self.ids_of:
            return entities.KIND in obj and self.ids_of[obj][0].endswith(entities.id_of(obj))
        return not any(entities.KIND in member.obj for member in expand([obj]))

    def reread_changed(self) -> None:
        ids = {id for obj in self.changed for id in (*self.ids_of.get(obj, ()), *self.ids_inside.get(obj, ()))}
        nodes = (self._node(entity_id, self.links.name) for entity_id in ids)
        if changed := {node.id: node for node in nodes if node != self.links.nodes[node.id]}:
            self.links = LevelLinks(self.links.name, self.links.nodes | changed)
        self.changed.clear()

    def _node(self, entity_id: str, level_name: str) -> Node:
        member = self.members[entity_id]
        obj = member.obj
        entity = Entity(entity_id, entities.kind_name(obj), entities.name_of(obj), fields=id_properties.fields(obj))
        entity.components = entities.components_of(obj)
        node = Node.of(member_values.in_instance(member, entity) if member.instancers else entity)
        links = (link._replace(level=level_name) if link.level == entities.THIS_LEVEL else link for link in node.links)
        return node._replace(links=tuple(links))


_open: dict[int, _SceneLinks] = UNTIL_UNDO.keep({})
_closed: dict[str, LevelFile] = UNTIL_LOAD.keep({})
_uncertain: set[str] = UNTIL_LOAD.keep(set())


def of_scene(scene: bpy.types.Scene) -> LevelLinks:
    """Return an open level's links: the same object for as long as no name or link changes."""
    return _scene_links(scene).links


def member(scene: bpy.types.Scene, entity_id: str) -> Member | None:
    return _scene_links(scene).members.get(entity_id)


def of_level(name: str) -> LevelLinks | None:
    scene = levels.named(name)
    if scene:
        return of_scene(scene)
    return _closed[name].links if name in _closed else None


def of_all_levels() -> list[LevelLinks]:
    found = {name: file.links for name, file in _closed.items()}
    found |= {levels.name_of(scene): of_scene(scene) for scene in levels.all_levels()}
    return [found[name] for name in sorted(found, key=str.casefold)]


def closed_files() -> list[LevelFile]:
    """Return the project's levels that aren't open, as the file watch last saw them."""
    return list(_closed.values())


def level_names() -> list[str]:
    return sorted({*_closed, *map(levels.name_of, levels.all_levels())}, key=str.casefold)


def is_uncertain(name: str) -> bool:
    """Tell whether a level may hold more than is known: its file is unreadable, or its .blend is ahead of it."""
    return name in _uncertain


def note_files(known: ProjectLevels, unexported: Iterable[str] = ()) -> bool:
    """Take in the levels that aren't open. Return whether any has changed."""
    before = dict(_closed)
    _closed.clear()
    _closed.update({level.name: level.file for level in known.levels if level.file and not level.scene})
    _uncertain.clear()
    _uncertain.update(unexported, (path.stem for path in known.errors))
    return before.keys() != _closed.keys() or any(file is not before[name] for name, file in _closed.items())


def note_update(update: Update) -> None:
    """Other scenes can hold the same objects, as a linked copy does, or the same prefabs."""
    scene = update.scene
    if not _open or not levels.is_level(scene):
        return
    own = _open.get(scene.session_uid)
    has_other_objects = own and update.touches(bpy.types.Scene) and len(scene.objects) != own.object_count
    if has_other_objects or update.touches(bpy.types.Collection):
        forget_scenes()
        return
    for obj in update.objects:
        for cached in _open.values():
            if obj in cached.ids_of or obj in cached.ids_inside:
                cached.changed.add(obj)
            if (cached is own or obj in cached.ids_of) and not cached.still_covers(obj):
                forget_scenes()
                return


def forget_scenes() -> None:
    """For edits that Blender doesn't report, such as those to a scene that isn't shown."""
    _open.clear()


def _scene_links(scene: bpy.types.Scene) -> _SceneLinks:
    cached = _open.get(scene.session_uid)
    if cached is None or cached.links.name != levels.name_of(scene):
        cached = _open[scene.session_uid] = _SceneLinks(scene)
    if cached.changed and not feedback.gesture.is_under_way:
        cached.reread_changed()
    return cached
