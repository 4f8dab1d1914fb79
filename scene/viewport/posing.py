"""Turns and scales the selection about its lead object, with parents and locks as Blender's own tools treat them."""

import bpy
from mathutils import Quaternion, Vector

from ...core.geometry.rotations import EULER_ORDERS, Quat, about_axis, compose, from_euler, rotate
from ...core.gestures.turning import nearest_euler
from ...core.vectors import Vec3, dot, scaled, subtract, vec3
from ..objects.decomposing import from_quaternion
from ..objects.repositioning import delta_turn, set_rotation
from . import moving


class Turn(moving.Move):
    """Each angle counts from how things were when it began."""

    def __init__(self, context: bpy.types.Context, axis: Vec3) -> None:
        super().__init__(context)
        self.axis = axis
        self.rotations = [(_rotation_of(start.obj), _own_axis(start.obj, axis)) for start in self.starts]

    def turn(self, angle: float) -> None:
        if angle == 0:
            self.restore()
            return
        for start, (rotation, axis) in zip(self.starts, self.rotations, strict=True):
            near = vec3(start.rotation) if len(start.rotation) == 3 else nearest_euler(rotation, "XYZ", (0, 0, 0))
            _turn_within_locks(start.obj, compose(about_axis(vec3(axis), angle), rotation), near)
            arm = subtract(start.position, self.origin)
            start.shift(subtract(rotate(about_axis(self.axis, angle), arm), arm))
        self.routes.follow()


class Stretch(moving.Move):
    """Scales along a direction, or with None evenly. An object takes it on its own nearest axis, and never shears."""

    def __init__(self, context: bpy.types.Context, direction: Vec3 | None) -> None:
        super().__init__(context)
        self.direction = direction
        self.axes = [scaled_axes(start.obj, direction) for start in self.starts]

    def stretch(self, factor: float) -> None:
        for start, axes in zip(self.starts, self.axes, strict=True):
            start.obj.scale = [part * factor if axis in axes else part for axis, part in enumerate(start.scale)]
            arm = subtract(start.position, self.origin)
            if self.direction:
                arm = scaled(self.direction, dot(arm, self.direction))
            start.shift(scaled(arm, factor - 1))
        self.routes.follow()


def scaled_axes(obj: bpy.types.Object, direction: Vec3 | None) -> list[int]:
    """Return which parts of an object's `scale` a stretch changes: none, if they are locked."""
    axes = [0, 1, 2]
    if direction:
        columns = obj.matrix_world.to_3x3().normalized().col
        axes = [max(axes, key=lambda axis: abs(columns[axis].dot(direction)))]
    return [axis for axis in axes if not obj.lock_scale[axis]]


def cannot_turn(obj: bpy.types.Object, axis: Vec3) -> bool:
    return moving.locks_bar(obj.lock_rotation, _own_axis(obj, axis))


def world_rotation(obj: bpy.types.Object) -> Quat:
    return from_quaternion(obj.matrix_world.decompose()[1])


def _own_axis(obj: bpy.types.Object, axis: Vec3) -> Vector:
    """Return a world axis in the space that an object's rotation is stored in. A mirror reverses a turn."""
    delta, to_parent = delta_turn(obj), moving.to_parent(obj)
    return (delta.inverted_safe() @ to_parent @ Vector(axis)).normalized() * (-1 if to_parent.is_negative else 1)


def _rotation_of(obj: bpy.types.Object) -> Quat:
    if obj.rotation_mode in EULER_ORDERS:
        return from_euler(vec3(obj.rotation_euler), obj.rotation_mode)
    if obj.rotation_mode == "QUATERNION":
        return from_quaternion(obj.rotation_quaternion.normalized())
    angle, *axis = obj.rotation_axis_angle
    return from_quaternion(Quaternion(axis, angle))


def _turn_within_locks(obj: bpy.types.Object, rotation: Quat, old: Vec3) -> None:
    """`old` has the Euler angles that locks hold on to, whichever way the rotation is stored."""
    order = obj.rotation_mode if obj.rotation_mode in EULER_ORDERS else "XYZ"
    wanted = zip(nearest_euler(rotation, order, old), old, obj.lock_rotation, strict=True)
    angles = vec3(kept if is_locked else angle for angle, kept, is_locked in wanted)
    if obj.rotation_mode in EULER_ORDERS:
        obj.rotation_euler = angles
    else:
        set_rotation(obj, from_euler(angles))
