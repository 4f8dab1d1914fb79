"""The translation arrows: red, green and blue along the game's X, Y and Z, with plane handles and a centre sphere."""

import bpy
from mathutils import Matrix

from ..core.rays import axis_visibility, plane_visibility
from ..core.vectors import cross
from ..operators.move_gesture import CENTER, is_local
from ..operators.tools import transform_mode
from ..scene.matrices import Array
from ..scene.viewport import moving
from ..scene.viewport.picking import view_direction
from .handle import CENTER_COLOR, HandleGroup, Shape, pointing, spanning
from .shapes import ball, fan, lathe
from .sketch import AXIS_COLORS

_PLANES = {"YZ": "X", "XZ": "Y", "XY": "Z"}
"""Each has the colour of the axis that it doesn't move along."""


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

    def add_handles(self) -> None:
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


classes = (LEVELSMITH_GGT_move_arrows,)
