"""The translation arrows, the rotation rings and the scale handles, along the game's axes."""

import math

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..core.geometry.rays import axis_visibility, plane_visibility
from ..core.vectors import cross, dot, normalized, vec3
from ..operators.context import transform_mode
from ..operators.move_gesture import CENTER, is_local
from ..scene.feedback import gesture
from ..scene.objects.matrices import Array
from ..scene.viewport import moving, posing
from ..scene.viewport.picking import view_direction
from .handle import CENTER_COLOR, HandleGroup, Shape, pointing, spanning
from .shapes import ball, cube, fan, hoop, lathe
from .sketch import AXIS_COLORS

_PLANES = {"YZ": "X", "XZ": "Y", "XY": "Z"}
"""Each has the colour of the axis that it doesn't move along."""

_FACE_ON = 0.9
_WHOLE_RING = Shape(hoop(0.021), hoop(0.085))
_NEAR_HALF = Shape(hoop(0.021, math.pi * 1.1), hoop(0.085, math.pi * 1.1))
"""Three whole rings are a tangle, in which near and far can't be told apart."""
_HAMMER = Shape(
    np.concatenate((lathe([(0.021, 0.16), (0.021, 0.95)]), cube(0.17, 1.02))),
    np.concatenate((lathe([(0, 0.24), (0.08, 0.24), (0.08, 0.9)], 8), cube(0.27, 1.02))),
)
_BLOCK = Shape(cube(0.18), cube(0.28))


def _square(near: float, far: float) -> Array:
    return fan([(near, near, 0), (far, near, 0), (far, far, 0), (near, far, 0)])


_ARROW = Shape(
    lathe([(0, 0.16), (0.021, 0.16), (0.021, 0.92), (0.085, 0.92), (0, 1.2)]),
    lathe([(0, 0.22), (0.08, 0.22), (0.08, 0.88), (0.13, 0.88), (0.06, 1.25), (0, 1.25)], 8),
)
_PLANE = Shape(_square(0.36, 0.58), _square(0.33, 0.61))
_SPHERE = Shape(ball(0.095), ball(0.16))


class LEVELSMITH_GGT_move_arrows(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_move_arrows"
    bl_label = "Move Arrows"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return transform_mode(context) == "MOVE"

    def setup(self, _context: bpy.types.Context) -> None:
        self.arrows = [self.new_handle(name, _ARROW, color) for name, color in AXIS_COLORS.items()]
        self.planes = [self.new_handle(name, _PLANE, AXIS_COLORS[normal]) for name, normal in _PLANES.items()]
        self.sphere = self.new_handle(CENTER, _SPHERE, CENTER_COLOR)
        self.sphere.select_bias = 1
        for handle in self.gizmos:
            handle.target_set_operator("levelsmith.move").handle = handle.handle_name

    def arrange(self, context: bpy.types.Context) -> None:
        pivot, lead = moving.pivot(context), moving.lead_object(context)
        if pivot is None:
            return
        self.sphere.matrix_basis = Matrix.Translation(pivot)
        self.sphere.hide = lead is not None and not moving.is_draggable(lead, context.scene)
        view = view_direction(context, pivot)
        axes = dict(zip("XYZ", moving.handle_axes(context, is_local(context)), strict=True))
        free = {name for name, axis in axes.items() if lead is None or not moving.is_locked(lead, axis)}
        for arrow in self.arrows:
            axis = axes[arrow.handle_name]
            arrow.matrix_basis = pointing(pivot, axis)
            arrow.fade(axis_visibility(axis, view) * (arrow.handle_name in free))
        for plane in self.planes:
            first, second = (axes[name] for name in plane.handle_name)
            plane.matrix_basis = spanning(pivot, first, second)
            plane.fade(0.7 * plane_visibility(cross(first, second), view) * free.issuperset(plane.handle_name))


class LEVELSMITH_GGT_rotation_rings(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_rotation_rings"
    bl_label = "Rotation Rings"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return transform_mode(context) == "ROTATE"

    def setup(self, _context: bpy.types.Context) -> None:
        for name, color in AXIS_COLORS.items():
            self.new_handle(name, _WHOLE_RING, color).target_set_operator("levelsmith.rotate").handle = name

    def arrange(self, context: bpy.types.Context) -> None:
        pivot, lead = moving.pivot(context), moving.lead_object(context)
        if pivot is None or lead is None:
            return
        view = view_direction(context, pivot)
        for ring, axis in zip(self.gizmos, moving.handle_axes(context, is_local(context)), strict=True):
            is_face_on = abs(dot(axis, view)) > _FACE_ON
            side = normalized(vec3(Vector(axis).orthogonal()) if is_face_on else cross(view, axis))
            ring.matrix_basis = spanning(pivot, cross(side, axis), side)
            ring.shape = _WHOLE_RING if is_face_on or ring.is_held else _NEAR_HALF
            ring.fade(not gesture.drag and not posing.cannot_turn(lead, axis))


class LEVELSMITH_GGT_scale_handles(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_scale_handles"
    bl_label = "Scale Handles"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return transform_mode(context) == "SCALE"

    def setup(self, _context: bpy.types.Context) -> None:
        self.hammers = [self.new_handle(name, _HAMMER, color) for name, color in AXIS_COLORS.items()]
        self.block = self.new_handle(CENTER, _BLOCK, CENTER_COLOR)
        self.block.select_bias = 1
        for handle in self.gizmos:
            handle.target_set_operator("levelsmith.scale").handle = handle.handle_name

    def arrange(self, context: bpy.types.Context) -> None:
        pivot, lead = moving.pivot(context), moving.lead_object(context)
        if pivot is None or lead is None:
            return
        view, axes = view_direction(context, pivot), moving.handle_axes(context, is_local=True)
        self.block.matrix_basis = spanning(pivot, axes[0], axes[1])
        self.block.fade(bool(posing.scaled_axes(lead, None)))
        for hammer, axis, other in zip(self.hammers, axes, axes[1:] + axes[:1], strict=True):
            hammer.matrix_basis = spanning(pivot, other, cross(axis, other))
            hammer.fade(axis_visibility(axis, view) * bool(posing.scaled_axes(lead, axis)))


classes = (LEVELSMITH_GGT_move_arrows, LEVELSMITH_GGT_rotation_rings, LEVELSMITH_GGT_scale_handles)
