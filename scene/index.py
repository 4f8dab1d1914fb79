"""A cache of the visible entities' markers, so that no mouse move or redraw has to walk the scene."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import bpy
import numpy as np

from ..core.project import Project
from ..core.rays import Ray
from ..core.vectors import length, subtract
from . import entities, levels, stale_matrices
from .markers import Marker, marker_for
from .matrices import Array, member_matrix
from .members import Member, expand, prefab_of

CHUNK = 256
"""Markers are drawn in batches of this many, so that moving one rebuilds little."""


class EntityIndex:
    def __init__(self, project: Project, visible: list[bpy.types.Object]) -> None:
        self.project = project
        self.visible = visible
        """All visible objects, so that one quick comparison tells whether anything was hidden or shown."""
        self.holders = _holders(visible)
        self.members = [member for member in expand(self.holders) if entities.KIND in member.obj]
        self.rows_of: dict[bpy.types.Object, list[int]] = defaultdict(list)
        """The markers that change when an object does."""
        for row, member in enumerate(self.members):
            for obj in (member.obj, *member.instancers):
                self.rows_of[obj].append(row)
        self.centers: Array = np.zeros((len(self.members), 3))
        self.reaches: Array = np.zeros(len(self.members))
        self.chunk_versions = [0] * -(-len(self.members) // CHUNK)
        self.markers = [self._measure(row) for row in range(len(self.members))]
        self.selected: list[int] = []
        self.locked: set[bpy.types.Object] = set()
        """The objects in collections that can't be selected."""
        self.changed: set[bpy.types.Object] = set()
        self.scene_changed = True

    def near_ray(self, ray: Ray) -> list[Marker]:
        """Return the markers whose bounding spheres a ray's line passes through."""
        offsets = self.centers - ray.origin
        along = offsets @ ray.direction
        apart = np.einsum("ij,ij->i", offsets, offsets) - along**2
        return [self.markers[row] for row in np.flatnonzero(apart <= self.reaches**2)]

    def catch_up(self, view_layer: bpy.types.ViewLayer) -> None:
        for row in {row for obj in self.changed for row in self.rows_of[obj]}:
            self.markers[row] = self._measure(row)
        if self.scene_changed:
            self.selected = [
                row
                for obj in view_layer.objects.selected
                for row in self.rows_of.get(obj, ())
                if self.members[row].selectable == obj
            ]
            self.locked = {obj for group in bpy.data.collections if group.hide_select for obj in group.all_objects}
        self.changed.clear()
        self.scene_changed = False

    def _measure(self, row: int) -> Marker:
        member = self.members[row]
        shown = {member.selectable: np.array(member.selectable.matrix_world, dtype=np.float64)}
        kind = self.project.kind(entities.kind_name(member.obj))
        marker = marker_for(member, kind, member_matrix(member, shown), self.project.space)
        box = marker.box
        sphere_reach = marker.pick_radius and marker.pick_radius + length(subtract(box.center, marker.position))
        self.centers[row], self.reaches[row] = box.center, max(box.reach, sphere_reach)
        self.chunk_versions[row // CHUNK] += 1
        return marker


@dataclass
class _Clock:
    revision: int = 0


_clock = _Clock()
_indexes: dict[tuple[int, str, int], EntityIndex] = {}


def index_for(context: bpy.types.Context) -> EntityIndex:
    scene, view_layer, space = context.scene, context.view_layer, context.space_data
    local_view = space.as_pointer() if getattr(space, "local_view", None) else 0
    key = (scene.session_uid, view_layer.name, local_view)
    index, project = _indexes.get(key), levels.project_of(scene)
    if index is None or index.project is not project:
        index = _indexes[key] = EntityIndex(project, context.visible_objects)
        stale_matrices.mend_soon(view_layer)
    elif index.scene_changed and (visible := context.visible_objects) != index.visible:
        index.visible = visible
        if _holders(visible) != index.holders:
            index = _indexes[key] = EntityIndex(project, visible)
    index.catch_up(view_layer)
    return index


def note_updates(updated: Iterable[bpy.types.ID]) -> None:
    """Take in what a depsgraph update touched. The work waits until the index is next used."""
    _clock.revision += 1
    objects, scene_changed = [], False
    for data in updated:
        if isinstance(data, bpy.types.Collection):
            forget()
            return
        scene_changed |= isinstance(data, bpy.types.Scene)
        if isinstance(data, bpy.types.Object):
            objects.append(data)
    for key, index in list(_indexes.items()):
        index.scene_changed |= scene_changed
        for obj in objects:
            rows = index.rows_of.get(obj)
            is_marked = bool(rows) and any(index.members[row].obj == obj for row in rows or ())
            if is_marked != entities.is_entity(obj) or _shows_another_prefab(obj, index):
                del _indexes[key]
                break
            if rows:
                index.changed.add(obj)


def is_in_use() -> bool:
    return bool(_indexes)


def revision() -> int:
    """Return a number that changes whenever anything in the scene may have."""
    return _clock.revision


def forget() -> None:
    _clock.revision += 1
    _indexes.clear()


def _holders(objects: list[bpy.types.Object]) -> list[bpy.types.Object]:
    return [obj for obj in objects if entities.KIND in obj or prefab_of(obj)]


def _shows_another_prefab(obj: bpy.types.Object, index: EntityIndex) -> bool:
    known = {index.members[row].obj for row in index.rows_of.get(obj, ())} - {obj}
    if not known and prefab_of(obj) is None:
        return False
    shown: Iterable[Member] = expand([obj])
    return known != {member.obj for member in shown if entities.KIND in member.obj} - {obj}
