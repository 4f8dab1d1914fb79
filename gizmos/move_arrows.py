"""The translation arrows: red, green and blue along the game's X, Y and Z, round a centre sphere."""

import bpy
from mathutils import Matrix, Vector

from ..core.rays import axis_visibility
from ..core.vectors import UNIT_AXES, Vec3, vec3
from ..operators.move_gesture import CENTER
from ..operators.tools import LEVEL_TOOL, PLACE_TOOL, active_tool
from ..scene import levels, moving
from .handle import HandleGroup, Shape
from .shapes import ball, lathe
from .sketch import AXIS_COLORS

_ARROW = Shape(
    lathe([(0, 0.16), (0.021, 0.16), (0.021, 0.92), (0.085, 0.92), (0, 1.2)]),
    lathe([(0, 0.22), (0.08, 0.22), (0.08, 0.88), (0.13, 0.88), (0.06, 1.25), (0, 1.25)], 8),
)
_SPHERE = Shape(ball(0.095), ball(0.16))
_SPHERE_COLOR = (0.95, 0.8, 0.35)


class LEVELSMITH_GGT_move_arrows(HandleGroup):
    bl_idname = "LEVELSMITH_GGT_move_arrows"
    bl_label = "Move Arrows"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_tool(context) in (LEVEL_TOOL, PLACE_TOOL) and moving.pivot(context) is not None

    def add_handles(self) -> None:
        self.arrows = [self.new_handle(name, _ARROW, color) for name, color in AXIS_COLORS.items()]
        self.sphere = self.new_handle(CENTER, _SPHERE, _SPHERE_COLOR)
        self.sphere.select_bias = 1
        for handle in (*self.arrows, self.sphere):
            handle.target_set_operator("levelsmith.move").handle = handle.handle_name

    def arrange(self, context: bpy.types.Context) -> None:
        pivot, lead = moving.pivot(context), moving.lead_object(context)
        if pivot is None:
            return
        self.sphere.matrix_basis = Matrix.Translation(pivot)
        view = view_direction(context, pivot)
        axes = levels.project_of(context.scene).space.axes
        for arrow, game_axis in zip(self.arrows, UNIT_AXES, strict=True):
            direction = axes.to_blender(game_axis)
            arrow.matrix_basis = Matrix.LocRotScale(pivot, Vector(direction).to_track_quat("Z"), None)
            arrow.alpha = axis_visibility(direction, view)
            arrow.hide = arrow.alpha == 0 or bool(lead and moving.is_locked(lead, direction))


def view_direction(context: bpy.types.Context, point: Vec3) -> Vec3:
    """Return the direction in which the viewer looks at a point."""
    camera = context.region_data.view_matrix.inverted()
    toward = Vector(point) - camera.translation if context.region_data.is_perspective else -camera.col[2].xyz
    return vec3(toward.normalized())


classes = (LEVELSMITH_GGT_move_arrows,)
