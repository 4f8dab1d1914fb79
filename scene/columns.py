"""Reads Blender's data in bulk: one property of all the items of a collection, or all the settings of one struct."""

from collections.abc import Container
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

_PLAIN_TYPES = ("BOOLEAN", "INT", "FLOAT", "ENUM", "STRING")


def column(items: "bpy.types.bpy_prop_collection[Any]", name: str, dtype: type, width: int = 1) -> NDArray[Any]:
    """Return a number for each item, or with a `width` a row. It is quick only if `dtype` is the property's own."""
    values: NDArray[Any] = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def settings_of(struct: bpy.types.bpy_struct, but: Container[str]) -> list[object]:
    """Return the plain values that can be set on a struct, in a form that can be spelled for a digest."""
    specs = (it for it in struct.bl_rna.properties if it.type in _PLAIN_TYPES and not it.is_readonly)
    values = (getattr(struct, spec.identifier) for spec in specs if spec.identifier not in but)
    return [sorted(value) if isinstance(value, set) else np.asarray(value).tolist() for value in values]


def points_of(mesh: bpy.types.Mesh) -> NDArray[np.float32]:
    """A coordinate that is NaN or infinite is taken as 0."""
    points: NDArray[np.float32] = column(mesh.vertices, "co", np.float32, 3)
    points[~np.isfinite(points)] = 0
    return points


def triangles_in(mesh: bpy.types.Mesh) -> NDArray[np.int32]:
    """Return for each triangle the rows of its three points."""
    return column(mesh.loop_triangles, "vertices", np.int32, 3)


def corners_of(mesh: bpy.types.Mesh) -> NDArray[np.float32]:
    """Return the three points of each triangle."""
    return points_of(mesh)[triangles_in(mesh)]


def corner_uvs(mesh: bpy.types.Mesh, layer: bpy.types.MeshUVLoopLayer) -> NDArray[np.float32]:
    uvs: NDArray[np.float32] = column(layer.data, "uv", np.float32, 2)
    loops: NDArray[np.int32] = column(mesh.loop_triangles, "loops", np.int32, 3)
    return uvs[loops]
