"""Takes objects along with their room, and the values that lie in space with them.

A mirrored object gets no negative scale. It is turned as its mirror image would be, and what can be reversed inside it
is: its offsets, its outline, its curve, and the mesh of plain art.
"""

from collections.abc import Mapping

import bpy
import numpy as np
from mathutils import Matrix

from ...core.geometry.numbers import round_lengths
from ...core.model.places import FIELDS, Place
from ...core.model.shape_fields import OUTLINE, outline_from_blender, outline_to_blender
from ...core.rooms.room import Area, Room, Thing
from ...core.values import Value, as_vec3
from ...core.vectors import vec3
from ..editing import value_editing
from ..objects.matrices import Array, worlds_of
from ..objects.repositioning import move_to
from ..storage import entities, id_properties, levels
from .contents import floor_of

_FLIP = np.diag((-1.0, 1, 1, 1))


def matrix_to(scene: bpy.types.Scene, room: Room, area: Area) -> Array:
    return np.array(room.matrix_to((*area.middle(levels.space_of(scene)), floor_of(scene))), dtype=np.float64)


def carry(scene: bpy.types.Scene, room: Room, area: Area, things: Mapping[bpy.types.Object, Thing]) -> None:
    """Put a room's objects in their places in an area. Their children that are not among them stay where they are."""
    change = matrix_to(scene, room, area)
    left = worlds_of(scene, (obj for obj in scene.objects if obj.parent in things and obj not in things))
    left = {obj: matrix for obj, matrix in left.items() if obj.is_editable}
    targets = {}
    for obj, thing in things.items():
        own = _mirror(obj, thing) if room.is_mirrored else np.identity(4)
        targets[obj] = change @ np.array(thing.matrix) @ own
        if entities.is_entity(obj):
            _carry_values(scene, obj, room, change)
    move_to(scene, targets | left, left)


def _mirror(obj: bpy.types.Object, thing: Thing) -> Array:
    """Return the reflection in an object's own axes that undoes the room's."""
    if obj.type == "CURVE" or _is_plain_art(obj):
        if obj.data.users > 1 or not obj.data.is_editable:
            obj.data = obj.data.copy()
        obj.data.transform(Matrix(_FLIP), shape_keys=True)
        if obj.type == "MESH":
            obj.data.flip_normals()
        for spline in obj.data.splines if obj.type == "CURVE" else ():
            for point in (*spline.points, *spline.bezier_points):
                point.tilt = 0 - point.tilt
        obj.data.update_tag()
        return _FLIP
    about_middle = _FLIP.copy()  # So that a model whose origin is at one end still fills its mirror image's place.
    about_middle[0, 3] = 2 * thing.center[0]
    return about_middle


def _is_plain_art(obj: bpy.types.Object) -> bool:
    """A modifier or a custom normal would not be mirrored with the mesh, and a shared mesh is meant to stay shared."""
    is_own_mesh = obj.type == "MESH" and obj.data.users == 1 and obj.data.is_editable
    return is_own_mesh and not (entities.is_entity(obj) or obj.modifiers or obj.data.has_custom_normals)


def _carry_values(scene: bpy.types.Scene, obj: bpy.types.Object, room: Room, change: Array) -> None:
    project = levels.project_of(scene)
    space, kind = project.space, project.kind(entities.kind_name(obj))

    def moved(item: Value) -> Value:
        point = change[:3] @ (*space.point_to_blender(as_vec3(item)), 1)
        return round_lengths(space.point_to_game(vec3(point.tolist())), space.units_per_meter)

    def reversed_offset(item: Value) -> Value:
        x, y, z = space.offset_to_blender(as_vec3(item), kind.aimed)
        return round_lengths(space.offset_to_game((-x, y, z), kind.aimed), space.units_per_meter) if x else item

    def is_inside(item: Value) -> bool:
        point = np.subtract(space.point_to_blender(as_vec3(item)), room.source.middle)
        size = room.size[::-1] if room.turns % 2 else room.size
        return bool((np.abs(point[:2]) <= np.multiply(size, room.step / 2)).all())

    for place, spec, value in list(value_editing.with_roles(obj, project, "point", "offset")):
        # A route goes along whole. One point that lies outside the room is like a link out of it.
        is_route = spec.is_list or place.outermost_list
        if spec.role == "point" and (is_route or is_inside(value)):
            value_editing.store_part(obj, place, spec.map_items(value, moved))
        elif spec.role == "offset" and room.is_mirrored:
            value_editing.store_part(obj, place, spec.map_items(value, reversed_offset))
    form = kind.form_in(id_properties.fields(obj)) if room.is_mirrored else None
    if form and form.corners:
        corners = tuple((-x, y) for x, y in reversed(outline_to_blender(form.corners, space, kind.aimed)))
        value_editing.store_part(obj, Place(FIELDS, (OUTLINE,)), outline_from_blender(corners, space, kind.aimed))
