"""Asks about objects' parents."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter

import bpy
from mathutils import Matrix

from ...core.bulk import picked, rows_by
from ...core.graphs import parents_first


def with_any_above(
    objects: Iterable[bpy.types.Object], test: Callable[[bpy.types.Object], object]
) -> list[bpy.types.Object]:
    """Return the objects that pass a test, or that have an ancestor which does. Each is tested once at most."""
    listed, passed = list(objects), set[bpy.types.Object]()
    for obj in parents_first(listed, attrgetter("parent")):
        if obj.parent in passed or test(obj):
            passed.add(obj)
    return [obj for obj in listed if obj in passed]


def ancestors(obj: bpy.types.Object) -> Iterator[bpy.types.Object]:
    while obj.parent is not None:
        obj = obj.parent
        yield obj


def from_the_top(objects: Iterable[bpy.types.Object]) -> Iterator[bpy.types.Object]:
    """Yield objects to be moved, parents first. Each one's `matrix_world` has followed the moves above it by then."""
    listed = list(objects)
    for _, rows in sorted(rows_by(len(list(ancestors(obj))) for obj in listed).items()):
        bpy.context.view_layer.update()
        yield from picked(listed, rows)


def parent_axes(obj: bpy.types.Object) -> Matrix:
    """Return the matrix that takes a change of an object's `location` into the world."""
    if obj.parent is None:
        return Matrix.Identity(3)
    if obj.parent_type == "OBJECT":
        return (obj.parent.matrix_world @ obj.matrix_parent_inverse).to_3x3()
    return (obj.matrix_world @ obj.matrix_basis.inverted_safe()).to_3x3()
