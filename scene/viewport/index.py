"""A cache of the visible entities' markers, so that no mouse move or redraw has to walk the scene."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.bulk import without_garbage_collection
from ...core.cache import UNTIL_UNDO, UNTIL_UNREGISTER
from ...core.geometry.rays import Ray
from ...core.project.settings import Project
from ..objects.ancestry import with_any_above
from ..objects.matrices import Array
from ..objects.members import Member, expand, prefab_of
from ..runtime import scheduler
from ..runtime.lifecycle import Update
from ..storage import entities, levels, marks
from .kind_switches import HIDDEN, LOCKED, kinds_that_are
from .markers import Marker, shown_marker

CHUNK = 64
"""Markers are drawn in batches of this many neighbours, so that moving one rebuilds little and most are out of view."""


class EntityIndex:
    @without_garbage_collection()
    def __init__(self, project: Project, visible: list[bpy.types.Object], earlier: "EntityIndex | None" = None) -> None:
        """`earlier` hands over the markers of the objects that haven't changed since it measured them."""
        self.project = project
        self.visible = visible
        """All visible objects, so that one quick comparison tells whether anything was hidden or shown."""
        self.holders = _holders(visible)
        self.hidden_kinds = kinds_that_are(bpy.context.scene, HIDDEN)
        self.locked_kinds: set[str] = set()
        self.members = _in_neighbourhoods(self.marked_in(self.holders))
        self.rows_of: dict[bpy.types.Object, list[int]] = defaultdict(list)
        """The markers that change when an object does."""
        for row, member in enumerate(self.members):
            for obj in (member.obj, *member.instancers):
                self.rows_of[obj].append(row)
        self.uids = [member.obj.session_uid for member in self.members]
        self.frame: int = bpy.context.scene.frame_current
        known = earlier.unedited_markers() if earlier and earlier.frame == self.frame else {}
        self.markers = list(self._markers_from(known))
        self.centers: Array = np.array([marker.box.center for marker in self.markers]).reshape(-1, 3)
        self.reaches: Array = np.array([marker.reach for marker in self.markers])
        self.drawn_reaches: Array = np.array([marker.drawn_reach for marker in self.markers])
        self.are_named = np.array(list(map(_is_named, self.markers)), dtype=np.bool_)
        self.kind_names = {marker.kind.name for marker in self.markers}
        self.chunk_versions = [0] * -(-len(self.members) // CHUNK)
        self.chunk_bounds: Array = np.array(list(map(self._bounds, range(len(self.chunk_versions))))).reshape(-1, 2, 3)
        """The lowest and the highest corner of all that is drawn for each chunk."""
        self.art_version = 0
        """Rises when anything that is no entity changes, or is hidden or shown."""
        self.animated: set[bpy.types.Object] | None = None
        """Is found when the frame first changes after an edit."""
        self.selected: set[int] = set()
        self.selection_version = 0
        self.locked: set[bpy.types.Object] = set()
        """The objects in collections that can't be selected."""
        self.changed: set[bpy.types.Object] = set()
        self.scene_changed = True
        self.is_outdated = False
        """Objects have come or gone, so that it only serves the next index as `earlier`."""
        self.edited_uids: set[int] = set()

    def marked_in(self, holders: list[bpy.types.Object]) -> list[Member]:
        """Blender can't hide one member of an instance, so one of a hidden kind only loses its marker."""
        return [
            member
            for member in expand(holders)
            if entities.KIND in member.obj
            and not (member.instancers and entities.kind_name(member.obj) in self.hidden_kinds)
        ]

    def near_ray(self, ray: Ray) -> list[Marker]:
        """Return the markers whose bounding spheres a ray's line passes through."""
        return [self.markers[row] for row in spheres_on_line(ray, self.centers, self.reaches)]

    def go_to_frame(self, frame: int) -> None:
        """Blender reports no update for what an animation moves."""
        if frame != self.frame:
            self.frame = frame
            self.art_version += 1
            _clock.revision += 1
            if self.animated is None:
                self.animated = set(with_any_above(self.rows_of, lambda obj: obj.animation_data or obj.constraints))
            self.changed |= self.animated

    def remeasure_changed(self, view_layer: bpy.types.ViewLayer) -> None:
        rows = {row for obj in self.changed for row in self.rows_of[obj]}
        for row in rows:
            marker = self.markers[row] = shown_marker(self.members[row], self.project)
            self.centers[row], self.reaches[row] = marker.box.center, marker.reach
            self.drawn_reaches[row], self.are_named[row] = marker.drawn_reach, _is_named(marker)
            self.kind_names.add(marker.kind.name)
        for chunk in {row // CHUNK for row in rows}:
            self.chunk_versions[chunk] += 1
            self.chunk_bounds[chunk] = self._bounds(chunk)
        if self.scene_changed:
            selected = {
                row
                for obj in view_layer.objects.selected
                for row in self.rows_of.get(obj, ())
                if self.members[row].selectable == obj
            }
            self.selection_version += selected != self.selected
            self.selected = selected
            self.locked_kinds = kinds_that_are(bpy.context.scene, LOCKED)
            self.locked = {obj for group in bpy.data.collections if group.hide_select for obj in group.all_objects}
        self.changed.clear()
        self.edited_uids.clear()
        self.scene_changed = False

    def rows_in(self, chunk: int) -> range:
        return range(chunk * CHUNK, min((chunk + 1) * CHUNK, len(self.markers)))

    def unedited_markers(self) -> dict[int, Marker]:
        """By `session_uid`. Their objects may be gone."""
        return {
            uid: marker
            for uid, member, marker in zip(self.uids, self.members, self.markers, strict=True)
            if not (uid in self.edited_uids or member.instancers)
        }

    def _markers_from(self, known: dict[int, Marker]) -> Iterator[Marker]:
        """A new name or a new version of a model isn't reported as an edit."""
        bounds_of = cache(marks.bounds_of)
        for uid, member in zip(self.uids, self.members, strict=True):
            marker, obj = None if member.instancers else known.get(uid), member.obj
            if marker and (marker.name, marker.model_bounds) == (
                entities.name_of(obj),
                bounds_of(obj.instance_collection),
            ):
                yield marker
            else:
                yield shown_marker(member, self.project)

    def _bounds(self, chunk: int) -> tuple[Array, Array]:
        rows = slice(chunk * CHUNK, (chunk + 1) * CHUNK)
        centers, reaches = self.centers[rows], self.drawn_reaches[rows, None]
        return (centers - reaches).min(axis=0), (centers + reaches).max(axis=0)


@dataclass
class _Clock:
    revision: int = 0


_clock = UNTIL_UNREGISTER.keep(_Clock())


def forget() -> None:
    _clock.revision += 1
    _indexes.clear()


_indexes: dict[tuple[int, str, int], EntityIndex] = UNTIL_UNDO.keep({}, release=forget)


def index_for(context: bpy.types.Context) -> EntityIndex:
    scene, view_layer, space = context.scene, context.view_layer, context.space_data
    local_view = space.as_pointer() if getattr(space, "local_view", None) else 0
    key = (scene.session_uid, view_layer.name, local_view)
    index, project = _indexes.get(key), levels.project_of(scene)
    if index is None or index.project is not project:
        index = _indexes[key] = EntityIndex(project, context.visible_objects)
        _mend_matrices_soon(view_layer)
    elif index.is_outdated or (index.scene_changed and index.hidden_kinds != kinds_that_are(scene, HIDDEN)):
        index = _indexes[key] = EntityIndex(project, context.visible_objects, index)
        _mend_matrices_soon(view_layer)
    elif index.scene_changed and (visible := context.visible_objects) != index.visible:
        index.visible = visible
        index.art_version += 1
        if _holders(visible) != index.holders:
            index = _indexes[key] = EntityIndex(project, visible, index)
    index.go_to_frame(scene.frame_current)
    index.remeasure_changed(view_layer)
    return index


def note_update(update: Update) -> None:
    """Take in what a depsgraph update touched. The work waits until the index is next used."""
    _clock.revision += 1
    for index in _indexes.values():
        objects = update.objects
        index.scene_changed |= update.touches(bpy.types.Scene)
        index.animated = None if objects else index.animated
        index.is_outdated |= update.touches(bpy.types.Collection)
        index.edited_uids.update(obj.session_uid for obj in update.changed)
        for obj in () if index.is_outdated else objects:
            rows = index.rows_of.get(obj)
            is_marked = bool(rows) and any(index.members[row].obj == obj for row in rows or ())
            if is_marked != entities.is_entity(obj) or _shows_another_prefab(obj, index):
                index.is_outdated = True
                break
            if rows:
                index.changed.add(obj)
            index.art_version += not is_marked


def spheres_on_line(ray: Ray, centers: Array, radii: Array) -> list[int]:
    """Return the rows of the spheres that a ray's line passes through."""
    # Few reach the upright plane that holds the ray, and two columns tell which.
    angle = math.atan2(ray.direction[1], ray.direction[0])
    aside = (centers[:, 0] - ray.origin[0]) * math.sin(angle) - (centers[:, 1] - ray.origin[1]) * math.cos(angle)
    rows = np.flatnonzero(np.abs(aside) <= radii)
    offsets = centers[rows] - ray.origin
    apart = np.einsum("ij,ij->i", offsets, offsets) - (offsets @ ray.direction) ** 2
    return list(rows[apart <= radii[rows] ** 2].tolist())


def revision() -> int:
    """Return a number that changes whenever anything in the scene may have."""
    return _clock.revision


def _in_neighbourhoods(members: list[Member]) -> list[Member]:
    """Order members so that each chunk holds neighbours, by halving the level along its longest side over and over."""
    if len(members) <= CHUNK:
        return members
    points = np.nan_to_num([member.selectable.matrix_world.translation[:] for member in members], posinf=0, neginf=0)

    def ordered(rows: NDArray[np.intp]) -> list[int]:
        if len(rows) <= CHUNK:
            return sorted(rows.tolist())
        own = points[rows]
        rows = rows[np.argsort(own[:, np.ptp(own, axis=0).argmax()], kind="stable")]
        middle = -(-len(rows) // CHUNK) // 2 * CHUNK
        return ordered(rows[:middle]) + ordered(rows[middle:])

    return [members[row] for row in ordered(np.arange(len(members)))]


def _is_named(marker: Marker) -> bool:
    return not marker.is_quiet or bool(marker.shown_values)


def _holders(objects: list[bpy.types.Object]) -> list[bpy.types.Object]:
    return [obj for obj in objects if entities.KIND in obj or prefab_of(obj)]


def _shows_another_prefab(obj: bpy.types.Object, index: EntityIndex) -> bool:
    known = {index.members[row].obj for row in index.rows_of.get(obj, ())} - {obj}
    if not known and prefab_of(obj) is None:
        return False
    return known != {member.obj for member in index.marked_in([obj])} - {obj}


def _mend_matrices_soon(view_layer: bpy.types.ViewLayer) -> None:
    """Drawing may ask for this, and may not change anything itself."""
    if not scheduler.is_waiting(mend_stale_matrices) and any(_with_stale_matrices(view_layer)):
        scheduler.soon(mend_stale_matrices)


def mend_stale_matrices() -> None:
    """Blender leaves `matrix_world` at identity in a scene that is first shown after its file was loaded.

    It evaluates the scene before making it the active one, and only an active one is written back. Markers and
    handles read `matrix_world`, so they would all sit at the origin.
    """
    for window in bpy.context.window_manager.windows:
        for obj in list(_with_stale_matrices(window.view_layer)):
            obj.update_tag(refresh={"OBJECT"})


def _with_stale_matrices(view_layer: bpy.types.ViewLayer) -> Iterator[bpy.types.Object]:
    if depsgraph := view_layer.depsgraph:
        yield from (
            obj for obj in view_layer.objects if obj and obj.matrix_world != obj.evaluated_get(depsgraph).matrix_world
        )
