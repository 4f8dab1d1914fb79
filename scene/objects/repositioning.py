"""Moves, unparents and removes objects, and leaves constraints, keyframes and everything else where they are."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping

import bpy
import numpy as np
from mathutils import Matrix

from ...core.geometry import rotations
from ...core.graphs import reachable
from ...core.vectors import normalized
from .decomposing import decompose, to_quaternion
from .matrices import Array, world_matrices, worlds_of
from .members import Member

_NOISE = 1.5e-6
"""How far 32-bit rounding alone takes the axes of a matrix."""
_FLOAT_STEP = 2.0**-23
_CONSTRAINT_NOISE = 100
"""How many times further a constraint's own arithmetic may take them."""


def move_to(
    scene: bpy.types.Scene,
    targets: Mapping[bpy.types.Object, Array],
    staying: Container[bpy.types.Object] = (),
    slack: float = 1e-6,
) -> None:
    """Change only objects that are more than `slack` metres off, and as little of each as will do.

    Those that are `staying` keep their local transforms, if only their parents have moved away from under them.
    A constraint such as Copy Location can hold an object back.
    """
    objects, tries = list(targets), Counter[bpy.types.Object]()
    wanted, members = np.array(list(targets.values())), [Member(obj) for obj in targets]
    while objects:
        worlds = world_matrices(scene, members)
        errors = _errors(worlds, wanted, slack)
        off = {
            objects[row]: worlds[row]
            for row in np.flatnonzero(~(errors <= 1))
            if not (count := tries[objects[row]])
            or (count == 1 and objects[row].constraints and not errors[row] <= _CONSTRAINT_NOISE)
        }
        if not off:
            return
        # An object may come right by itself, once what it follows has.
        ready = [obj for obj in off if not any(leader in off for leader in _leaders(obj))] or list(off)
        above = worlds_of(scene, {obj.parent for obj in ready} - {None})
        for obj in ready:
            _move(obj, off[obj], targets[obj], above.get(obj.parent), obj in staying, is_retry=bool(tries[obj]))
        tries.update(ready)


def inverse(matrix: Array) -> Array:
    """A flat matrix has none, and gets the nearest thing."""
    matrix = np.nan_to_num(matrix, posinf=0, neginf=0)
    return np.asarray(np.linalg.inv(matrix) if _is_regular(matrix) else np.linalg.pinv(matrix), dtype=np.float64)


def is_animated(data: bpy.types.ID | None) -> bool:
    animation = getattr(data, "animation_data", None)
    return bool(animation and (animation.action or animation.drivers or animation.nla_tracks))


def _errors(worlds: Array, wanted: Array, slack: float) -> Array:
    """Return how far off each matrix is, where 1 is the most that is only noise."""
    with np.errstate(invalid="ignore"):
        allowed = _NOISE * np.maximum(np.linalg.norm(wanted[:, :3], axis=1, keepdims=True), 1e-3).repeat(3, axis=1)
        allowed[:, :, 3] = slack + _FLOAT_STEP * np.abs(wanted[:, :3, 3])
        return np.asarray((np.abs(worlds - wanted)[:, :3] / allowed).max(axis=(1, 2)))


def _leaders(obj: bpy.types.Object) -> set[bpy.types.Object]:
    def followed_by(follower: bpy.types.Object) -> list[bpy.types.Object]:
        named = (follower.parent, *(getattr(it, "target", None) for it in follower.constraints))
        return [leader for leader in named if isinstance(leader, bpy.types.Object)]

    return reachable([obj], followed_by) - {obj}


def _is_regular(matrix: Array) -> bool:
    return bool(np.isfinite(matrix).all() and abs(np.linalg.det(matrix)) > 1e-15)


def _move(
    obj: bpy.types.Object, world: Array, target: Array, above: Array | None, is_staying: bool, is_retry: bool
) -> None:
    basis = np.array(obj.matrix_basis, dtype=np.float64)
    frame = np.eye(4) if above is None else above @ np.array(obj.matrix_parent_inverse)
    is_plainly_hung = obj.parent is None or (obj.parent_type == "OBJECT" and obj.parent.type != "CURVE")
    is_plain = not obj.constraints and (above is None or is_plainly_hung)
    if is_plain and is_animated(obj) and _is_regular(frame):
        basis = inverse(frame) @ world  # Blender keeps the channels of a hidden object at some earlier frame.
    elif not is_plain and not is_retry and _is_regular(basis) and _is_regular(world):
        frame = world @ inverse(basis)  # Child Of, or a bone, carries an object just as a parent does.
    wanted = inverse(frame) @ target
    if is_plain and above is not None and (is_staying or decompose(wanted[None]).problems):
        if _is_regular(basis):
            obj.matrix_parent_inverse = Matrix(inverse(above) @ target @ inverse(basis))
            return
        obj.matrix_parent_inverse, wanted = Matrix(inverse(above)), target
    _change_basis(obj, basis, wanted)


def _change_basis(obj: bpy.types.Object, old: Array, new: Array) -> None:
    """Keyframes and drivers would undo a change to their channels, so an animated object's goes into its deltas."""
    signs = np.where(np.multiply(obj.scale, obj.delta_scale) < 0, -1.0, 1.0)
    (old_turn, old_scale), (turn, scale) = _turn_and_scale(old, signs), _turn_and_scale(new, signs)
    in_deltas = is_animated(obj) and _is_regular(old)
    if in_deltas:
        obj.delta_location = np.add(obj.delta_location, new[:3, 3] - old[:3, 3])
    else:
        obj.location = new[:3, 3] - obj.delta_location
    if not np.allclose(scale, old_scale, rtol=_NOISE / 3, atol=0):
        if in_deltas:
            obj.delta_scale = np.multiply(obj.delta_scale, scale / old_scale)
        else:
            obj.delta_scale = [part or 1 for part in obj.delta_scale]
            obj.scale = scale / obj.delta_scale
    if not np.allclose(turn, old_turn, rtol=0, atol=_NOISE) or not _is_regular(old):
        delta = np.array(delta_turn(obj), dtype=np.float64)
        if in_deltas and obj.rotation_mode != "AXIS_ANGLE":  # That has no delta that Python can set.
            _set_turn(obj, "delta_rotation", turn @ old_turn.T @ delta)
        else:
            _set_turn(obj, "rotation", delta.T @ turn)


def _turn_and_scale(matrix: Array, signs: Array) -> tuple[Array, Array]:
    """Mirror the same axes as `signs`, as far as the matrix allows."""
    linear = np.nan_to_num(matrix[:3, :3], posinf=0, neginf=0)
    scale = np.linalg.norm(linear, axis=0) * signs
    if not scale.all():
        return np.eye(3), scale
    if np.linalg.det(linear / scale) < 0:
        scale[np.argmin(signs)] *= -1
    return linear / scale, scale


def delta_turn(obj: bpy.types.Object) -> Matrix:
    if obj.rotation_mode == "QUATERNION":
        return obj.delta_rotation_quaternion.normalized().to_matrix()
    return Matrix.Identity(3) if obj.rotation_mode == "AXIS_ANGLE" else obj.delta_rotation_euler.to_matrix()


def _set_turn(obj: bpy.types.Object, channel: str, turn: Array) -> None:
    set_rotation(obj, rotations.from_axes(*map(normalized, turn.T.tolist())), channel)


def set_rotation(obj: bpy.types.Object, rotation: rotations.Quat, channel: str = "rotation") -> None:
    """Store a rotation in the way that the object's mode has it."""
    if obj.rotation_mode == "AXIS_ANGLE":
        axis, angle = to_quaternion(rotation).to_axis_angle()
        obj.rotation_axis_angle = (angle, *axis)
    elif obj.rotation_mode == "QUATERNION":
        setattr(obj, f"{channel}_quaternion", to_quaternion(rotation))
    else:
        setattr(obj, f"{channel}_euler", rotations.to_euler(rotation, obj.rotation_mode))


def unparent(scene: bpy.types.Scene, objects: Iterable[bpy.types.Object]) -> None:
    places = worlds_of(scene, objects)
    for obj in places:
        obj.parent = None
    move_to(scene, places)


def remove_keeping_children(scene: bpy.types.Scene, objects: Collection[bpy.types.Object]) -> None:
    if objects:  # Even removing nothing would make Blender update every object.
        doomed = set(objects)
        unparent(
            scene, (obj for obj in bpy.data.objects if obj.parent in doomed and obj not in doomed and obj.is_editable)
        )
        bpy.data.batch_remove(doomed)
