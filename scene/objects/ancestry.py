"""Asks about objects' parents, at a cost that doesn't grow with the depth of the hierarchy."""

from collections.abc import Callable, Iterable

import bpy
from mathutils import Matrix


def with_any_above(
    objects: Iterable[bpy.types.Object], test: Callable[[bpy.types.Object], object]
) -> list[bpy.types.Object]:
    """Return the objects that pass a test, or that have an ancestor which does."""
    verdicts: dict[bpy.types.Object | None, bool] = {None: False}
    found = []
    for obj in objects:
        chain = []
        link: bpy.types.Object | None = obj
        while link is not None and link not in verdicts:
            chain.append(link)
            link = link.parent
        verdict = verdicts[link]
        for link in reversed(chain):
            verdict = verdicts[link] = verdict or bool(test(link))
        if verdict:
            found.append(obj)
    return found


def parent_axes(obj: bpy.types.Object) -> Matrix:
    """Return the matrix that takes a change of an object's `location` into the world."""
    if obj.parent is None:
        return Matrix.Identity(3)
    if obj.parent_type == "OBJECT":
        return (obj.parent.matrix_world @ obj.matrix_parent_inverse).to_3x3()
    return (obj.matrix_world @ obj.matrix_basis.inverted_safe()).to_3x3()
