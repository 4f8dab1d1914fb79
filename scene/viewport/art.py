"""Where a ray meets the level's art, in Blender's axes.

`Scene.ray_cast` visits every entity and every tile for each ray, so plain meshes are asked one by one instead.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.cache import UNTIL_UNDO
from ...core.rays import Ray
from .. import entities
from ..members import GEOMETRY_TYPES, prefab_of
from ..models.marks import is_model
from ..tiles.chunks import is_chunk
from .index import EntityIndex, index_for, spheres_on_line

SKIN = 0.005
"""How far from a face a ray has to start, in metres, so as not to hit it."""
_MOST_SKIPPED_FACES = 64

Filter = Callable[[bpy.types.Object, Matrix], bool]
"""Is asked about an object and the matrix that it is shown with."""


class Hit(NamedTuple):
    point: Vector
    normal: Vector


class _Art:
    def __init__(self, visible: list[bpy.types.Object], version: int) -> None:
        self.version = version
        objects = [obj for obj in visible if _shows_art(obj)]
        self.is_plain = all(map(_is_plain_mesh, objects))
        self.meshes = objects if self.is_plain else []
        self.matrices = [obj.matrix_world.copy() for obj in self.meshes]
        corners = np.array([obj.bound_box for obj in self.meshes]).reshape(-1, 8, 3)
        matrices = np.array(self.matrices).reshape(-1, 4, 4)
        corners = corners @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
        self.centers = corners.mean(axis=1)
        self.reaches = np.linalg.norm(corners - self.centers[:, None], axis=2).max(axis=1) + SKIN

    def hits(self, ray: Ray, depsgraph: bpy.types.Depsgraph) -> Iterator[Hit]:
        for row in spheres_on_line(ray, self.centers, self.reaches):
            matrix = self.matrices[row]
            inverse = matrix.inverted_safe()
            # 32-bit floats would blur a ray that starts as far away as an orthographic view's.
            origin = inverse @ Vector(ray.at(max(math.dist(self.centers[row], ray.origin) - self.reaches[row], 0)))
            direction = inverse.to_3x3() @ Vector(ray.direction)
            is_hit, point, normal, _ = self.meshes[row].ray_cast(origin, direction, depsgraph=depsgraph)
            if is_hit:
                yield Hit(matrix @ point, (normal @ inverse.to_3x3()).normalized())


_cache: WeakKeyDictionary[EntityIndex, _Art] = UNTIL_UNDO.keep(WeakKeyDictionary())


def first_hit(context: bpy.types.Context, ray: Ray) -> Hit | None:
    """The ray passes through entities, their models and tiles."""
    index = index_for(context)
    if index not in _cache or _cache[index].version != index.art_version:
        _cache[index] = _Art(index.visible, index.art_version)
    if not _cache[index].is_plain:
        return first_hit_past(context, ray, lambda obj, _matrix: _is_entity_body(obj))
    hits = _cache[index].hits(ray, context.view_layer.depsgraph)
    return min(hits, key=lambda hit: math.dist(hit.point, ray.origin), default=None)


def first_hit_past(context: bpy.types.Context, ray: Ray, passes_through: Filter) -> Hit | None:
    """The ray always passes through tiles."""
    depsgraph, origin = context.view_layer.depsgraph, Vector(ray.origin)
    for _ in range(_MOST_SKIPPED_FACES):
        is_hit, point, normal, _, obj, matrix = context.scene.ray_cast(depsgraph, origin, ray.direction)
        if not is_hit:
            break
        if not (is_chunk(obj.original) or passes_through(obj.original, matrix)):
            if bpy.app.version < (5, 2):  # These stretch a normal like a direction, which skews a scaled ramp's.
                inverse = matrix.to_3x3().inverted_safe()
                normal = ((inverse @ normal) @ inverse).normalized()
            return Hit(point, normal)
        origin = point + Vector(ray.direction) * SKIN
    return None


def _is_entity_body(obj: bpy.types.Object) -> bool:
    return entities.is_entity(obj) or is_model(obj)


def _shows_art(obj: bpy.types.Object, instancers: tuple[bpy.types.Object, ...] = ()) -> bool:
    if (prefab := prefab_of(obj)) and obj not in instancers:
        return any(_shows_art(inner, (*instancers, obj)) for inner in prefab.all_objects)
    has_faces = obj.type in GEOMETRY_TYPES or obj.type == "META" or len(obj.modifiers) > 0
    return has_faces and not (_is_entity_body(obj) or is_chunk(obj))


def _is_plain_mesh(obj: bpy.types.Object) -> bool:
    """Anything else may show instances, which only the scene can cast a ray on."""
    return obj.type == "MESH" and not obj.is_instancer and all(it.type != "NODES" for it in obj.modifiers)
