"""Makes the triangles of a hull or a mesh collider, and keeps those that came from a file."""

from collections.abc import Mapping

import bmesh
import bpy
import numpy as np

from ...core.cache import UNTIL_LOAD
from ...core.geometry.triangles import Triangles
from ...core.model.colliders import SHAPE_HASH, FindTriangles
from ...core.values import Values
from .solid_shapes import Shape

_DECIMALS = 5
_KEPT = ".Collider "
_POSITIONS, _INDICES = "ls_positions", "ls_indices"

_kept: dict[str, Triangles] = UNTIL_LOAD.keep({})
"""By hash, so that the search trees outlast one reading of the level."""


def welded(shape: Shape) -> Shape:
    """Return a shape without doubled or unused points, in an order that depends only on where its triangles are."""
    used, corners = np.unique(shape.triangles, return_inverse=True)
    rounded = shape.points[used].round(_DECIMALS) + 0.0  # Adding makes -0.0 plain 0.0.
    points, numbers = np.unique(rounded, axis=0, return_inverse=True)
    faces = numbers.ravel()[corners].reshape(-1, 3)
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    from_lowest = (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3
    faces = np.take_along_axis(faces, from_lowest, axis=1)
    return Shape(points, faces[np.lexsort(faces.T)].astype(np.int32))


def convex_hull(shape: Shape) -> Shape:
    mesh = bmesh.new()
    try:
        numbers = {mesh.verts.new(point): number for number, point in enumerate(shape.points.tolist())}
        bmesh.ops.convex_hull(mesh, input=list(numbers))
        faces = [[numbers[vertex] for vertex in face.verts] for face in mesh.faces]
    finally:
        mesh.free()
    return Shape(shape.points, np.array(faces, np.int32).reshape(-1, 3))


def as_triangles(shape: Shape) -> Triangles:
    x, y, z = shape.points.T
    positions = np.column_stack((x, z, 0.0 - y))
    return Triangles(positions.astype("<f4").tobytes(), shape.triangles.astype("<u4").tobytes())


def keep(triangles: Triangles) -> None:
    """Store them in the .blend, so that undo, a copy in another level and a deleted file can't lose them."""
    if _holder_of(triangles.digest) is None:
        holder = bpy.data.meshes.new(_KEPT + triangles.digest)
        holder.use_fake_user = True
        holder[_POSITIONS], holder[_INDICES] = triangles.positions, triangles.indices


def finder(derived: Mapping[str, Triangles], in_file: FindTriangles) -> FindTriangles:
    """Return what finds the triangles of a scene's colliders. `derived` are those of its solids, by id."""

    def find(id: str, fields: Values) -> Triangles | None:
        return derived.get(id) or _recall(str(fields.get(SHAPE_HASH))) or in_file(id, fields)

    return find


def _recall(digest: str) -> Triangles | None:
    if digest not in _kept and (holder := _holder_of(digest)):
        _kept[digest] = Triangles(bytes(holder[_POSITIONS]), bytes(holder[_INDICES]))
    return _kept.get(digest)


def _holder_of(digest: str) -> bpy.types.Mesh | None:
    return bpy.data.meshes.get(_KEPT + digest) if digest.isalnum() else None
