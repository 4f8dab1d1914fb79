"""The rotation rings and the scale handles."""

import math

import bpy
import numpy as np
from mathutils import Vector

from ..core.rays import axis_visibility
from ..core.vectors import cross, dot, normalized, vec3
from ..operators.move_gesture import CENTER, is_local
from ..operators.tools import transform_mode
from ..scene.feedback import gesture
from ..scene.viewport import moving, posing
from ..scene.viewport.picking import view_direction
from .handle import CENTER_COLOR, HandleGroup, Shape, spanning
from .shapes import cube, hoop, lathe
from .sketch import AXIS_COLORS

_FACE_ON = 0.9
_WHOLE_RING = Shape(hoop(0.021), hoop(0.085))
_NEAR_HALF = Shape(hoop(0.021, math.pi * 1.1), hoop(0.085, math.pi * 1.1))
"""Three whole rings are a tangle, in which near and far can't be told apart."""
_HAMMER = Shape(
    np.concatenate((lathe([(0.021, 0.16), (0.021, 0.95)]), cube(0.17, 1.02))),
    np.concatenate((lathe([(0, 0.24), (0.08, 0.24), (0.08, 0.9)], 8), cube(0.27, 1.02))),
)
_BLOCK = Shape(cube(0.18), cube(0.28))


class LEVELSMITH_GGT_rotation_rings(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_rotation_rings"
    bl_label = "Rotation Rings"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return transform_mode(context) == "ROTATE"

    def add_handles(self) -> None:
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

    def add_handles(self) -> None:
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


classes = (LEVELSMITH_GGT_rotation_rings, LEVELSMITH_GGT_scale_handles)
