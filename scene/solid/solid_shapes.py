"""The triangles of a solid object in its own axes: its mesh with modifiers, and the collection that it shows."""

import itertools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils.geometry import tessellate_polygon
from numpy.typing import NDArray

from ...core.vectors import Vec3, normalized, vec3
from ..columns import points_of, triangles_in
from ..objects.instance_sources import instanced_collection
from ..objects.matrices import Array, member_matrix
from ..objects.members import GEOMETRY_TYPES, Member
from ..staging import flush_edit_mode, stage, view_layer_of

_DIRECTIONS = np.array([way for way in itertools.product((-1, -0.4, 0, 0.4, 1), repeat=3) if 1 in map(abs, way)])
_MOST_NORMALS = 3


@dataclass(frozen=True, eq=False)
class Shape:
    points: Array
    triangles: NDArray[np.int32]

    def transformed(self, matrix: Array) -> "Shape":
        points = self.points @ matrix[:3, :3].T
        triangles = self.triangles[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else self.triangles  # Facing out.
        return Shape(points + matrix[:3, 3] if len(matrix) == 4 else points, triangles)

    def is_box(self) -> bool:
        """Tell whether it reaches all corners of its own bounds, so that no box could be tighter."""
        corners = itertools.product(*zip(self.points.min(axis=0), self.points.max(axis=0), strict=True))
        return set(corners) <= set(map(tuple, self.points[:64]))

    def outermost(self) -> list[Vec3]:
        """Return few enough points to search among: those that stand out farthest in some direction."""
        rows = {int((self.points @ direction).argmax()) for direction in _DIRECTIONS}
        return [vec3(point) for point in self.points[sorted(rows)].tolist()]

    def main_normals(self) -> list[Vec3]:
        """Return the normals of its largest triangles."""
        a, b, c = self.points[self.triangles].transpose(1, 0, 2)
        normals = np.cross(b - a, c - a)
        largest = normals[np.argsort(-np.linalg.norm(normals, axis=1), kind="stable")[:_MOST_NORMALS]]
        return [normalized(vec3(normal)) for normal in largest.tolist() if any(normal)]


_NOTHING = Shape(np.empty((0, 3)), np.empty((0, 3), np.int32))


class Shapes:
    """Reads each object once. It is for one export, and knows nothing of later edits."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self._known: dict[Hashable, Shape | None] = {}

    @staticmethod
    def key(solid: Member) -> Hashable:
        """Members with the same key have the same shape."""
        obj = solid.obj
        is_as_stored = obj.type not in GEOMETRY_TYPES or _is_plain(obj) or _is_own_copy(solid)
        return (obj.data if is_as_stored else obj, instanced_collection(obj))

    def of(self, solid: Member) -> Shape | None:
        obj, key = solid.obj, self.key(solid)
        if key not in self._known and _is_own_copy(solid):
            flush_edit_mode(obj.data)
            self._known[key] = _joined([_read(obj.data)])
        elif key not in self._known:
            parts = [
                self._own_shape(member.obj).transformed(member_matrix(member, {obj: np.eye(4)}))
                for member in _shown_by(Member(obj))
                if member.obj.type in GEOMETRY_TYPES
            ]
            self._known[key] = _joined(parts)
        return self._known[key]

    def _own_shape(self, obj: bpy.types.Object) -> Shape:
        flush_edit_mode(obj.data)
        if _is_plain(obj):
            return _read(obj.data)
        view_layer = view_layer_of(self.scene)
        if obj.visible_get(view_layer=view_layer):
            return _read_evaluated(obj, view_layer.depsgraph)
        with stage(self.scene) as temporary:
            copy = temporary.add_visible_copy(obj)
            return _read_evaluated(copy, temporary.evaluate())


def walls_between(rings: Array) -> Array:
    """Return the triangles that join each of a shape's rings to the one above."""
    after = np.roll(rings, -1, axis=1)
    return np.stack((rings[:-1], after[:-1], after[1:], rings[:-1], after[1:], rings[1:]), axis=2).reshape(-1, 3, 3)


def lid_on(ring: Array) -> Array:
    """Return the triangles that close a ring, which may be concave."""
    return ring[np.array(tessellate_polygon([ring.tolist()]), np.intp).reshape(-1, 3)]


def _is_own_copy(solid: Member) -> bool:
    """Tell whether it is an instance that an object's Geometry Nodes make of its own mesh."""
    return bool(solid.last_copy and solid.instancers[-1] == solid.obj)


def _shown_by(member: Member) -> Iterator[Member]:
    """Unlike a level's members, these include the meshes of a prop's model."""
    yield member
    collection = instanced_collection(member.obj)
    if collection and member.obj not in member.instancers:
        for obj in collection.all_objects:
            if not obj.levelsmith_editor_only:
                yield from _shown_by(Member(obj, (*member.instancers, member.obj)))


def _is_plain(obj: bpy.types.Object) -> bool:
    return bool(obj.type == "MESH" and not obj.modifiers and not obj.data.shape_keys)


def _read_evaluated(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> Shape:
    evaluated = obj.evaluated_get(depsgraph)
    try:
        return _read(evaluated.to_mesh())
    finally:
        evaluated.to_mesh_clear()


def _read(mesh: bpy.types.Mesh | None) -> Shape:
    return Shape(points_of(mesh).astype(np.float64), triangles_in(mesh)) if mesh else _NOTHING


def _joined(parts: list[Shape]) -> Shape | None:
    *firsts, total = itertools.accumulate((len(part.points) for part in parts), initial=0)
    if not total:
        return None
    triangles = [part.triangles + first for part, first in zip(parts, firsts, strict=True)]
    return Shape(np.concatenate([part.points for part in parts]), np.concatenate(triangles))
