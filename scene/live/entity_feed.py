"""Reads again only the entities that an edit can have changed. Objects are known by `session_uid`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

import bpy

from ...core.errors import LevelError
from ...core.model.level import Entity
from ...core.project.settings import Project
from ...exporters.live.writing import Changes
from ..objects.ancestry import ancestors
from ..objects.left_out import for_export
from ..objects.members import Contents, contents_among, prefab_of
from ..reading.scene_to_level import read_part
from ..solid import solids
from ..storage import entities


class EntityFeed:
    """It holds objects, so it must not outlast an undo. What it calls a root is one of the scene's own objects."""

    def __init__(self, scene: bpy.types.Scene, project: Project, exported: Mapping[str, Entity], to: Changes) -> None:
        self._scene, self._project, self._exported, self._changes = scene, project, exported, to
        self.problems: dict[int, str] = {}
        """Why a root can't be read. The game keeps what it last heard of it."""
        self._roots: dict[int, bpy.types.Object] = {}
        self._editor_only: dict[int, bpy.types.Object] = {}
        self._names: dict[int, str] = {}
        self._prefabs: dict[int, Hashable] = {}
        self._dependents: dict[int, set[int]] = defaultdict(set)
        """By object or prefab, the roots that may change with it."""
        self._ids: dict[int, set[str]] = {}
        self._claimants: dict[str, set[int]] = defaultdict(set)
        """By entity id. An object that stands in for a derived collider or a scattered copy has the same."""
        self._unclaimed = to.entity_ids()

    def send(self, touched: set[int], may_add_or_remove: bool) -> None:
        if may_add_or_remove or any(map(self._has_left_or_returned, touched)):
            touched = touched | self._list_again()
        stale = touched.union(*(self._dependents.get(uid, ()) for uid in touched))
        for uid in stale - self._roots.keys():
            self.problems.pop(uid, None)
            self._release(uid)
        self._read(sorted(stale & self._roots.keys()))
        for id in sorted(self._unclaimed):
            if not self._claimants.get(id):
                self._changes.remove_entity(id)
        self._unclaimed.clear()

    def _has_left_or_returned(self, uid: int) -> bool:
        if uid in self._editor_only:
            return not self._editor_only[uid].levelsmith_editor_only
        return uid in self._roots and bool(self._roots[uid].levelsmith_editor_only)

    def _list_again(self) -> set[int]:
        """Return what has come, gone or been renamed, and the prefabs that have changed."""
        self._roots = {obj.session_uid: obj for obj in for_export(self._scene.objects.values(), self._scene.collection)}
        self._editor_only = {obj.session_uid: obj for obj in bpy.data.objects if obj.levelsmith_editor_only}
        names = {uid: obj.name for uid, obj in self._roots.items()}
        used = (it for it in bpy.data.collections if it.session_uid in self._prefabs)
        prefabs = {it.session_uid: _summary_of(it) for it in used}
        changed = {uid for uid, _ in names.items() ^ self._names.items()}
        changed |= {uid for uid, summary in self._prefabs.items() if prefabs.get(uid) != summary}
        self._names, self._prefabs = names, prefabs
        return changed

    def _read(self, uids: list[int]) -> None:
        """What can't be read is narrowed down by halves, so that it holds nothing else back."""
        if not uids:
            return
        roots = self._with_relatives(uids)
        try:
            contents = contents_among(self._scene, roots.values())
            self._note(roots, contents)
            if self._with_relatives(uids).keys() - roots.keys():  # Another root gives one of the same ids.
                roots = self._with_relatives(uids)
                contents = contents_among(self._scene, roots.values())
            found = {it.id: it for it in read_part(self._scene, self._project, self._exported, contents)}
            for entity in found.values():
                self._changes.set_entity(entity)
            for id in sorted({id for uid in uids for id in self._ids.get(uid, ())} - found.keys()):
                self._changes.remove_entity(id)  # A solid that has lost its shape gives no collider.
        except LevelError as error:
            if len(uids) == 1:
                self.problems[uids[0]] = str(error).splitlines()[-1]
            else:
                self._read(uids[: len(uids) // 2])
                self._read(uids[len(uids) // 2 :])
        else:
            for uid in roots:
                self.problems.pop(uid, None)

    def _with_relatives(self, uids: Iterable[int]) -> dict[int, bpy.types.Object]:
        rivals = {other for uid in uids for id in self._ids.get(uid, ()) for other in self._claimants[id]}
        roots = (self._roots[uid] for uid in sorted(rivals.union(uids)) if uid in self._roots)
        return {
            uid: obj for root in roots for obj in (root, *ancestors(root)) if (uid := obj.session_uid) in self._roots
        }

    def _note(self, roots: dict[int, bpy.types.Object], contents: Contents) -> None:
        for uid, obj in roots.items():
            self._release(uid)
            self._names[uid] = obj.name
            if entities.is_entity(obj):
                self._claim(uid, entities.id_of(obj))
        members = [*contents.entities, *contents.others]
        for member in contents.entities:
            self._claim(member.selectable.session_uid, member.entity_id)
        for member in solids.solids_among(members, self._project):
            self._claim(member.selectable.session_uid, solids.collider_id(member))
        for member in members:
            root = member.selectable.session_uid
            for obj in (member.obj, *ancestors(member.obj)):
                if obj.session_uid != root:
                    self._dependents[obj.session_uid].add(root)
            if prefab := prefab_of(member.obj):
                self._dependents[prefab.session_uid].add(root)
                if prefab.session_uid not in self._prefabs:
                    self._prefabs[prefab.session_uid] = _summary_of(prefab)

    def _claim(self, uid: int, id: str) -> None:
        self._ids.setdefault(uid, set()).add(id)
        self._claimants[id].add(uid)

    def _release(self, uid: int) -> None:
        for id in self._ids.pop(uid, ()):
            self._claimants[id].discard(uid)
            self._unclaimed.add(id)


def _summary_of(prefab: bpy.types.Collection) -> Hashable:
    members = for_export(prefab.all_objects.values(), prefab)
    return prefab.name, prefab.instance_offset[:], frozenset((obj.session_uid, obj.name) for obj in members)
