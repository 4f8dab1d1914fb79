"""The translation arrows: red, green and blue along the game's X, Y and Z, with plane handles and a centre sphere."""

import bpy
from mathutils import Matrix, Vector

from ..core.rays import axis_visibility, plane_visibility
from ..core.vectors import Vec3, cross, vec3
from ..operators.move_gesture import CENTER, is_local
from ..operators.tools import transform_mode
from ..scene.matrices import Array
from ..scene.viewport import moving
from .handle import HandleGroup, Shape
from .shapes import ball, lathe
from .sketch import AXIS_COLORS, fan

CENTER_COLOR = (0.95, 0.8, 0.35)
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


def view_direction(context: bpy.types.Context, point: Vec3) -> Vec3:
    """Return the direction in which the viewer looks at a point."""
    camera = context.region_data.view_matrix.inverted()
    toward = Vector(point) - camera.translation if context.region_data.is_perspective else -camera.col[2].xyz
    return vec3(toward.normalized())


def pointing(origin: Vec3, direction: Vec3) -> Matrix:
    """Return the matrix that puts a shape's Z axis along a direction."""
    return Matrix.LocRotScale(origin, Vector(direction).to_track_quat("Z"), None)


def spanning(origin: Vec3, x: Vec3, y: Vec3) -> Matrix:
    return Matrix.Translation(origin) @ Matrix((x, y, cross(x, y))).transposed().to_4x4()


classes = (LEVELSMITH_GGT_move_arrows,)
