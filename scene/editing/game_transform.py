"""An object's place in the world as the game has it: position, Euler angles in degrees, and scale."""

import math
from collections.abc import Iterable, Mapping

import bpy
from mathutils import Matrix, Quaternion, Vector

from ...core.cache import UNTIL_LOAD
from ...core.geometry import rotations
from ...core.geometry.numbers import round_lengths
from ...core.geometry.rotations import Quat
from ...core.geometry.space import Space
from ...core.vectors import Vec3, vec3
from ..objects.ancestry import from_the_top, parent_axes
from ..objects.decomposing import from_quaternion, to_quaternion
from ..storage import entities, levels

POSITION, ROTATION, SCALE = "position", "rotation", "scale"

_typed_angles: dict[int, Vec3] = UNTIL_LOAD.keep({})
"""Several triples spell one rotation. The one that was typed is shown, so that dragging past 90° doesn't jump."""


def euler_order(space: Space) -> str:
    """The turn about the up axis comes last, so that it is the heading whatever the tilt."""
    return "ZXY" if space.up == "y" else "XYZ"


def read(obj: bpy.types.Object, channel: str) -> Vec3:
    space, aimed = _space_of(obj)
    if channel == POSITION:
        return vec3(round_lengths(space.point_to_game(vec3(obj.matrix_world.translation)), space.units_per_meter))
    if channel == SCALE:
        return vec3(round_lengths(space.local_axes(aimed).swap(_world_scale(obj))))
    rotation = space.rotation_to_game(from_quaternion(_world_rotation(obj)), aimed)
    typed = _typed_angles.get(obj.session_uid)
    if typed and _is_same_turn(_from_degrees(typed, space), rotation):
        return typed
    return vec3(round(math.degrees(angle), 3) + 0.0 for angle in rotations.to_euler(rotation, euler_order(space)))


def write(objects: Iterable[bpy.types.Object], channel: str, parts: Mapping[int, float]) -> None:
    """Set some axes of a channel on each object, leaving its others."""
    for obj in from_the_top(objects):
        _WRITERS[channel](obj, parts)
    bpy.context.view_layer.update()


def _write_position(obj: bpy.types.Object, parts: Mapping[int, float]) -> None:
    space, now = _space_of(obj)[0], obj.matrix_world.translation
    wanted = Vector(space.point_to_blender(_with_parts(space.point_to_game(vec3(now)), parts)))
    if obj.parent or obj.location != now:
        wanted = obj.location + parent_axes(obj).inverted_safe() @ (wanted - now)
    obj.location = wanted


def _write_rotation(obj: bpy.types.Object, parts: Mapping[int, float]) -> None:
    space, aimed = _space_of(obj)
    angles = _typed_angles[obj.session_uid] = _with_parts(read(obj, ROTATION), parts)
    wanted = to_quaternion(space.rotation_to_blender(_from_degrees(angles, space), aimed))
    axes = parent_axes(obj).normalized()
    turn = axes.inverted_safe() @ (wanted @ _world_rotation(obj).inverted()).to_matrix() @ axes
    location, scale = obj.location.copy(), obj.scale.copy()
    basis = (turn @ obj.matrix_basis.to_3x3() @ _signs(obj)).normalized()
    obj.matrix_basis = basis.to_4x4()
    obj.location, obj.scale = location, scale


def _write_scale(obj: bpy.types.Object, parts: Mapping[int, float]) -> None:
    space, aimed = _space_of(obj)
    now = _world_scale(obj)
    for game_axis, wanted in parts.items():
        axis = space.local_axes(aimed).order[game_axis]
        inherited = now[axis] / obj.scale[axis] if obj.parent and now[axis] and obj.scale[axis] else 1
        obj.scale[axis] = wanted / inherited


_WRITERS = {POSITION: _write_position, ROTATION: _write_rotation, SCALE: _write_scale}


def _space_of(obj: bpy.types.Object) -> tuple[Space, bool]:
    project = levels.project_of(levels.scene_of(obj))
    return project.space, project.kind(entities.kind_name(obj)).aimed


def _with_parts(vector: Vec3, parts: Mapping[int, float]) -> Vec3:
    return vec3(parts.get(axis, part) for axis, part in enumerate(vector))


def _from_degrees(angles: Vec3, space: Space) -> Quat:
    return rotations.from_euler(vec3(map(math.radians, angles)), euler_order(space))


def _is_same_turn(a: Quat, b: Quat) -> bool:
    return math.hypot(*rotations.compose(a, rotations.inverse(b))[:3]) < 1e-5


def _signs(obj: bpy.types.Object) -> Matrix:
    return Matrix.Diagonal([math.copysign(1, part) for part in obj.scale])


def _world_rotation(obj: bpy.types.Object) -> Quaternion:
    return (obj.matrix_world.to_3x3() @ _signs(obj)).to_quaternion()


def _world_scale(obj: bpy.types.Object) -> Vec3:
    return vec3(
        math.copysign(column.xyz.length, own) for column, own in zip(obj.matrix_world.col, obj.scale, strict=False)
    )
