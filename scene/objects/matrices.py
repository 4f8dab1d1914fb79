"""World matrices in bulk, composed from local ones: `matrix_world` is stale for whatever Blender isn't showing."""

from collections.abc import Container, Iterable, Sequence

import bpy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..staging import stage, view_layer_of
from .ancestry import with_any_above
from .members import Member

Array = NDArray[np.float64]
_Objects = Container[bpy.types.Object]

_FEW = 200
"""So few members are placed one by one, at a cost that doesn't depend on the rest of the scene."""


def transformed(points: ArrayLike, matrix: Array) -> Array:
    moved: Array = np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def world_matrices(scene: bpy.types.Scene, members: Sequence[Member], tied: _Objects | None = None) -> Array:
    """Return an (n, 4, 4) array with each member's place in the world, as the viewport would show it.

    `Contents.tied`, if the caller has it, saves time.
    """
    matrices, others = np.empty((len(members), 4, 4)), list(range(len(members)))
    if len(members) > _FEW:
        matrices, others = _composed_together(scene, members, tied)
    placed = {obj for number in others for obj in (members[number].obj, *members[number].instancers)}
    placed |= {copy.beside for number in others for copy in members[number].copies if copy and copy.beside}
    known = _evaluated(scene, uncomposable(placed))
    for number in others:
        matrices[number] = member_matrix(members[number], known)
    return matrices


def worlds_of(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, Array]:
    """As `world_matrices`, for objects that are in no instance."""
    listed = list(objects)
    return dict(zip(listed, world_matrices(scene, [Member(obj) for obj in listed]), strict=True))


def member_matrix(member: Member, known: dict[bpy.types.Object, Array]) -> Array:
    """Place a member through its instancers. Matrices that aren't `known` are composed, and added to it."""
    chain = (*member.instancers, member.obj)
    matrix = _composed(chain[0], known)
    for (instancer, copy), obj in zip(member.steps(), chain[1:], strict=True):
        if copy is None:
            inner = _composed(obj, known).copy()
            inner[:3, 3] -= instancer.instance_collection.instance_offset
        elif copy.beside:
            inner = copy.matrix @ np.linalg.pinv(np.nan_to_num(_composed(copy.beside, known))) @ _composed(obj, known)
        else:
            inner = copy.matrix
        matrix = matrix @ inner
    return matrix


def _composed(obj: bpy.types.Object, known: dict[bpy.types.Object, Array]) -> Array:
    chain = []
    link: bpy.types.Object | None = obj
    while link is not None and link not in known:
        chain.append(link)
        link = link.parent
    for link in reversed(chain):
        matrix = np.array(link.matrix_basis, dtype=np.float64)
        known[link] = known[link.parent] @ np.array(link.matrix_parent_inverse) @ matrix if link.parent else matrix
    return known[obj]


def uncomposable(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """Return the objects that more than parents and local transforms place."""
    return with_any_above(objects, _is_driven)


def _is_driven(obj: bpy.types.Object) -> object:
    follows = (parent := obj.parent) and (obj.parent_type != "OBJECT" or parent.type == "CURVE")
    return follows or obj.constraints or obj.animation_data


def _composed_together(
    scene: bpy.types.Scene, members: Sequence[Member], tied: _Objects | None
) -> tuple[Array, list[int]]:
    """Place the members that only their transforms and other members' place. Return the numbers of the rest too."""
    objects = [None if instancers else obj for obj, instancers, _ in members]
    in_scene = {obj: row for row, obj in enumerate(scene.objects.values())}
    rows = np.array([in_scene.get(obj, -1) if obj else -1 for obj in objects])
    asked = {number: obj for number, obj in enumerate(objects) if obj and (tied is None or obj in tied)}
    rows[[number for number, obj in asked.items() if _is_driven(obj)]] = -1
    if rows.max() < 0:
        return np.empty((len(members), 4, 4)), list(range(len(members)))
    matrices, is_left = _matrices_of(scene, "matrix_basis", len(in_scene))[rows], rows < 0
    above = np.full(len(members), -1)
    if parents := {number: parent for number, obj in asked.items() if (parent := obj.parent)}:
        numbers, children = {obj: number for number, obj in enumerate(objects)}, list(parents)
        above[children] = [numbers.get(parent, -1) for parent in parents.values()]
        is_left[children] |= above[children] < 0
        inverses = _matrices_of(scene, "matrix_parent_inverse", len(in_scene))
        matrices[children] = inverses[rows[children]] @ matrices[children]
    # Each round doubles the number of ancestors that a matrix has taken in.
    while len(waiting := np.flatnonzero(above >= 0)):
        matrices[waiting] = matrices[above[waiting]] @ matrices[waiting]
        is_left[waiting] |= is_left[above[waiting]]
        above[waiting] = above[above[waiting]]
    return matrices, np.flatnonzero(is_left).tolist()


def _matrices_of(scene: bpy.types.Scene, name: str, count: int) -> Array:
    """Blender would walk the whole scene to count its objects."""
    cells = np.empty(count * 16, np.float32)
    scene.objects.foreach_get(name, cells)
    return cells.reshape(-1, 4, 4).transpose(0, 2, 1).astype(np.float64)


def _evaluated(scene: bpy.types.Scene, objects: list[bpy.types.Object]) -> dict[bpy.types.Object, Array]:
    """Have Blender work out constraints and the like: in the scene for what it shows, and else on a stage."""
    if not objects:
        return {}
    view_layer = view_layer_of(scene)
    view_layer.update()
    shown = {obj: obj.evaluated_get(view_layer.depsgraph) for obj in objects if obj.visible_get(view_layer=view_layer)}
    found = {obj: np.array(evaluated.matrix_world, dtype=np.float64) for obj, evaluated in shown.items()}
    if len(found) < len(objects):
        with stage(scene) as temporary:
            copies = {obj: temporary.add_visible_copy(obj) for obj in objects if obj not in found}
            temporary.evaluate()
            found |= {obj: np.array(copy.matrix_world, dtype=np.float64) for obj, copy in copies.items()}
    return found
