"""The meshes that a ray can hit, each with the sphere about it. Points are in Blender's axes.

`Scene.ray_cast` visits every entity and every instance for each ray. Here they are listed once, and all the copies of a
model share one search tree.
"""

import contextlib
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from numpy.typing import ArrayLike, NDArray

from ...core.bulk import without_garbage_collection
from ...core.cache import UNTIL_UNDO
from ...core.geometry.rays import Ray
from ...core.vectors import Vec3
from ..columns import points_of, triangles_in
from ..editing.placing import mesh_bounds
from ..objects.instance_sources import node_modifiers
from ..objects.matrices import Array
from ..objects.members import GEOMETRY_TYPES, expand, prefab_of
from ..runtime.lifecycle import Update
from ..storage import entities, marks
from .index import EntityIndex, spheres_on_line
from .markers import shown_matrix

_MARGIN = 0.005


class Hit(NamedTuple):
    point: Vector
    normal: Vector
    face: int


class Triangles:
    """A copy of meshes, which outlives the evaluated data that it came from. The first ray builds its tree."""

    def __init__(self, points: NDArray[np.float32], faces: NDArray[np.integer]) -> None:
        self._points, self._faces = points, faces

    @cached_property
    def box(self) -> Array:
        points = self._points if len(self._points) else np.zeros((1, 3))
        return np.array((points.min(axis=0), points.max(axis=0)))

    @cached_property
    @without_garbage_collection()
    def _tree(self) -> BVHTree:
        return BVHTree.FromPolygons(self._points.tolist(), self._faces.tolist(), all_triangles=True)

    def cast(self, origin: Vector, direction: Vector) -> Hit | None:
        point, normal, face, _ = self._tree.ray_cast(origin, direction)
        return None if point is None else Hit(point, normal, face)


class OwnMesh:
    """An object's evaluated mesh, or those of a model's parts. Blender keeps their search trees."""

    def __init__(self, *objects: bpy.types.Object) -> None:
        self.objects = objects

    def cast(self, origin: Vector, direction: Vector) -> Hit | None:
        hits, depsgraph = [], bpy.context.view_layer.depsgraph
        for obj in self.objects:
            with contextlib.suppress(RuntimeError):  # A member that its prefab hides isn't evaluated.
                is_hit, point, normal, face = obj.ray_cast(origin, direction, depsgraph=depsgraph)
                if is_hit:
                    hits.append(Hit(point, normal, face))
        return min(hits, key=lambda hit: (hit.point - origin).length, default=None)


Shape = Triangles | OwnMesh


class Target(NamedTuple):
    """One shape where it is shown."""

    owner: bpy.types.Object
    """The object in the scene that stands for it."""
    shape: Shape
    matrix: Array
    nearest: float
    """How far along the ray that found it a hit can be at the least."""

    def cast(self, ray: Ray) -> Hit | None:
        # 32-bit floats would blur a ray that starts as far away as an orthographic view's.
        return cast_at(self.shape, self.matrix, ray.at(max(self.nearest, 0)), ray.direction)


def cast_at(shape: Shape, placement: Array, origin: Vec3, direction: Vec3) -> Hit | None:
    matrix = Matrix(placement.tolist())
    inverse = matrix.inverted_safe()
    hit = shape.cast(inverse @ Vector(origin), (inverse.to_3x3() @ Vector(direction)).normalized())
    return hit and Hit(matrix @ hit.point, (hit.normal @ inverse.to_3x3()).normalized(), hit.face)


class _Shapes:
    """Shapes where they are shown, with their spheres in columns."""

    def __init__(self, shapes: Sequence[Shape], bounds: ArrayLike, matrices: Sequence[Matrix | Array]) -> None:
        """`bounds` has the lowest and the highest corner of each, in its own axes."""
        self.shapes, self.matrices = shapes, np.array(matrices, np.float64).reshape(-1, 4, 4)
        boxes, linear = np.reshape(bounds, (-1, 2, 3)), self.matrices[:, :3, :3]
        self.centers = np.einsum("nij,nj->ni", linear, boxes.mean(axis=1)) + self.matrices[:, :3, 3]
        halves = np.einsum("nij,nj->ni", np.abs(linear), (boxes[:, 1] - boxes[:, 0]) / 2)
        self.reaches = np.linalg.norm(halves, axis=1) + _MARGIN

    def along(self, ray: Ray, reach: float) -> Iterator[tuple[int, float]]:
        return _spheres_along(ray, reach, self.centers, self.reaches)


@dataclass
class _Instances:
    """What one object shows besides its own mesh."""

    shapes: _Shapes
    state: tuple[Matrix, int]
    """Its matrix and the frame."""

    @cached_property
    def sphere(self) -> tuple[Array, float]:
        centers = self.shapes.centers
        middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
        return middle, float((np.linalg.norm(centers - middle, axis=1) + self.shapes.reaches).max())


class Art:
    """All that is visible and no entity: meshes, tiles, and what Geometry Nodes and the like instance."""

    def __init__(self, index: EntityIndex, depsgraph: bpy.types.Depsgraph) -> None:
        self.version = index.art_version
        members = [it for it in expand(obj for obj in index.visible if _may_show_art(obj)) if _is_art(it.obj)]
        meshes = [it for it in members if it.obj.type == "MESH"]
        self.owners = [it.selectable for it in meshes]
        bounds = np.array([(it.obj.bound_box[0], it.obj.bound_box[6]) for it in meshes])
        self.meshes = _Shapes([OwnMesh(it.obj) for it in meshes], bounds, list(map(shown_matrix, meshes)))
        instancers = {it.selectable for it in members if _may_instance(it.obj)}
        self.instancers = [pair for pair in _instances_of(instancers, depsgraph).items() if pair[1].shapes.shapes]
        self.centers = np.array([found.sphere[0] for _, found in self.instancers]).reshape(-1, 3)
        self.reaches = np.array([found.sphere[1] for _, found in self.instancers])

    def along(self, ray: Ray, reach: float) -> Iterator[Target]:
        for row, nearest in self.meshes.along(ray, reach):
            yield Target(self.owners[row], self.meshes.shapes[row], self.meshes.matrices[row], nearest)
        for owner, found in (self.instancers[row] for row in spheres_on_line(ray, self.centers, self.reaches)):
            for row, nearest in found.shapes.along(ray, reach):
                yield Target(owner, found.shapes.shapes[row], found.shapes.matrices[row], nearest)


_art: WeakKeyDictionary[EntityIndex, Art] = UNTIL_UNDO.keep(WeakKeyDictionary())
_instances: dict[int, _Instances] = UNTIL_UNDO.keep({})
"""By `session_uid`. They outlast the index, so that placing a prop doesn't list a large map's tiles again."""


def art_of(index: EntityIndex, depsgraph: bpy.types.Depsgraph) -> Art:
    if index not in _art or _art[index].version != index.art_version:
        _art[index] = Art(index, depsgraph)
    return _art[index]


def entities_along(index: EntityIndex, ray: Ray, reach: float) -> Iterator[Target]:
    """Yield the meshes and models of the entities that a ray may hit."""
    for row, nearest in _spheres_along(ray, reach, index.centers, index.reaches + _MARGIN):
        marker = index.markers[row]
        if marker.has_mesh and marker.member and (shape := _shape_of(marker.member.obj)):
            # An entity's size may be smaller than its model.
            bounds = mesh_bounds(marker.member.obj) if marker.kind.size_field else None
            overhang = math.hypot(*np.abs(marker.matrix[:3, :3]) @ bounds[1]) + 2 * _MARGIN if bounds else 0
            yield Target(marker.selectable, shape, marker.matrix, nearest - overhang)


def note_update(update: Update) -> None:
    for obj in update.edited if _instances else ():
        _instances.pop(obj.session_uid, None)


def _spheres_along(ray: Ray, reach: float, centers: Array, radii: Array) -> Iterator[tuple[int, float]]:
    """Yield the rows of the spheres that a ray meets within its reach, each with the least distance to a hit."""
    rows = np.array(spheres_on_line(ray, centers, radii), np.intp)
    middles, near = (centers[rows] - ray.origin) @ ray.direction, radii[rows]
    met = (middles + near >= 0) & (middles - near <= reach)
    return zip(rows[met].tolist(), (middles - near)[met].tolist(), strict=True)


def _shape_of(entity: bpy.types.Object) -> Shape | None:
    model = entity.instance_collection
    if entity.type == "MESH":
        return None if entity.display_type in ("WIRE", "BOUNDS") else OwnMesh(entity)
    return OwnMesh(*model.objects) if marks.is_model(model) and model.objects else None


def _instances_of(owners: set[bpy.types.Object], depsgraph: bpy.types.Depsgraph) -> dict[bpy.types.Object, _Instances]:
    """Blender only lists the instances of the whole scene, so that is done once for all owners that have changed."""
    states = {obj: (obj.matrix_world.copy(), bpy.context.scene.frame_current) for obj in owners}
    known = {
        obj: kept
        for obj in owners
        # An edit of what a prefab or a parent instances is reported for that, and not for the owner.
        if obj.instance_type == "NONE" and (kept := _instances.get(obj.session_uid)) and kept.state == states[obj]
    }
    shapes: dict[int, Triangles] = {}
    found: dict[bpy.types.Object, tuple[list[Triangles], list[Matrix]]] = defaultdict(lambda: ([], []))
    stale = owners - known.keys()
    for instance in depsgraph.object_instances if stale else ():
        if instance.is_instance and (owner := instance.parent.original) in stale and instance.object.type == "MESH":
            mesh = instance.object.data
            if (address := mesh.as_pointer()) not in shapes:
                shapes[address] = Triangles(points_of(mesh), triangles_in(mesh))
            found[owner][0].append(shapes[address])
            found[owner][1].append(instance.matrix_world.copy())
    for obj in stale:
        shown, matrices = found[obj]
        known[obj] = _Instances(_Shapes(shown, [it.box for it in shown], matrices), states[obj])
    _instances.clear()
    _instances.update({obj.session_uid: instances for obj, instances in known.items()})
    return known


def _may_show_art(obj: bpy.types.Object) -> bool:
    return obj.type != "EMPTY" or prefab_of(obj) is not None


def _is_art(obj: bpy.types.Object) -> bool:
    return (obj.type in GEOMETRY_TYPES or obj.type == "META" or len(obj.modifiers) > 0) and not entities.is_entity(obj)


def _may_instance(obj: bpy.types.Object) -> bool:
    """The faces of a curve or a text come as an instance too."""
    return obj.type != "MESH" or obj.is_instancer or bool(node_modifiers(obj))
