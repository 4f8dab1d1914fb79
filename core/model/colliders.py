"""What colliders have beyond other entities: the ways to be solid, triangles, and collision layers."""

from collections.abc import Callable

from ..geometry.triangles import Triangles
from ..values import Values

COLLIDER = "collider"
WALL, FLOOR, SLOPE, HULL, MESH = WAYS_TO_BE_SOLID = ("wall", "floor", "slope", "hull", "mesh")
MESH_SHAPES = (HULL, MESH)
"""These ways are also the collider's `shape`."""
SHAPE_HASH, LAYERS = "shape_hash", "layers"

FindTriangles = Callable[[str, Values], Triangles | None]
"""Finds a collider's triangles, given its id and its fields."""


def no_triangles(_id: str, _fields: Values) -> None:
    return None


def collision_file_name(level_name: str) -> str:
    return f"{level_name}.collision.glb"
