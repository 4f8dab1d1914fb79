"""One property of all the items of a Blender collection, read in one call."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray


def column(items: "bpy.types.bpy_prop_collection[Any]", name: str, dtype: type, width: int = 1) -> NDArray[Any]:
    """Return a number for each item, or with a `width` a row. It is quick only if `dtype` is the property's own."""
    values: NDArray[Any] = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def points_of(mesh: bpy.types.Mesh) -> NDArray[np.float32]:
    """A coordinate that is NaN or infinite is taken as 0."""
    points: NDArray[np.float32] = np.nan_to_num(column(mesh.vertices, "co", np.float32, 3), posinf=0, neginf=0)
    return points
