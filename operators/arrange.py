"""Arranging without the mouse: nudging, quarter turns, snapping, dropping, aligning and distributing."""

import math

import bpy
from bpy.props import BoolProperty, EnumProperty
from mathutils import Quaternion, Vector

from ..core.gestures.dragging import screen_axes
from ..core.vectors import DOWN, UP, Vec3, scaled, vec3
from ..scene.viewport import arranging, moving, posing, snapping
from .base import MOVABLE, OBJECT_MODE, SELECTION, LevelOperator

_FROM_ABOVE = Quaternion()


class _SelectionOperator(LevelOperator):
    bl_options = {"REGISTER", "UNDO"}
    needs = [OBJECT_MODE, *SELECTION]

    def execute(self, context: bpy.types.Context) -> set[str]:
        context.view_layer.update()
        return super().execute(context)


class LEVELSMITH_OT_nudge(_SelectionOperator):
    """Move the selection, or the picked point, by one step"""

    bl_idname = "levelsmith.nudge"
    bl_label = "Nudge"
    bl_options = {"UNDO"}
    needs = [OBJECT_MODE, MOVABLE]

    direction: EnumProperty(
        name="Direction",
        description="Which way to move",
        items=(
            ("RIGHT", "Right", "Along the axis that leads most to the right on screen"),
            ("LEFT", "Left", "Along the axis that leads most to the left on screen"),
            ("AWAY", "Away", "Along the ground, up the screen. In a side view, upward"),
            ("NEARER", "Nearer", "Along the ground, down the screen. In a side view, downward"),
            ("UP", "Up", "Upward"),
            ("DOWN", "Down", "Downward"),
        ),
    )

    def run(self, context: bpy.types.Context) -> None:
        view = context.region_data.view_matrix.to_quaternion().inverted() if context.region_data else _FROM_ABOVE
        right, away = screen_axes(vec3(view @ Vector((1, 0, 0))), vec3(view @ Vector(DOWN)))
        axis = {"RIGHT": right, "LEFT": right, "AWAY": away, "NEARER": away}.get(self.direction, UP)
        sign = -1 if self.direction in ("LEFT", "NEARER", "DOWN") else 1
        moving.Move(context).apply(scaled(axis, sign * snapping.step_in_meters(context.scene)))


class LEVELSMITH_OT_quarter_turn(_SelectionOperator):
    """Turn the selection by a quarter about the up axis"""

    bl_idname = "levelsmith.quarter_turn"
    bl_label = "Quarter Turn"
    bl_options = {"UNDO"}

    clockwise: BoolProperty(name="Clockwise", description="As seen from above", options={"SKIP_SAVE"})

    def run(self, context: bpy.types.Context) -> None:
        posing.Turn(context, UP).turn(-math.pi / 2 if self.clockwise else math.pi / 2)


class LEVELSMITH_OT_snap_to_grid(_SelectionOperator):
    """Move each selected object to the nearest multiple of the move step"""

    bl_idname = "levelsmith.snap_to_grid"
    bl_label = "Snap to Grid"

    def run(self, context: bpy.types.Context) -> None:
        arranging.snap_to_grid(context)


class LEVELSMITH_OT_drop_to_ground(_SelectionOperator):
    """Stand each selected object on the surface below it, or else on the ground plane"""

    bl_idname = "levelsmith.drop_to_ground"
    bl_label = "Drop to Ground"

    def run(self, context: bpy.types.Context) -> None:
        arranging.drop_to_ground(context)


class _AxisOperator(_SelectionOperator):
    axis: EnumProperty(name="Axis", description="One of the game's axes", items=[(it, it, "") for it in "XYZ"])

    def direction(self, context: bpy.types.Context) -> Vec3:
        return moving.handle_axes(context, is_local=False)["XYZ".index(self.axis)]


class LEVELSMITH_OT_align(_AxisOperator):
    """Bring the selected objects into line with the active one, along one of the game's axes"""

    bl_idname = "levelsmith.align"
    bl_label = "Align"

    side: EnumProperty(
        name="By",
        description="What is brought into line",
        items=(
            ("ORIGIN", "Origin", "Their positions"),
            ("MIN", "Low Side", "The low sides of their boxes"),
            ("CENTER", "Middle", "The middles of their boxes"),
            ("MAX", "High Side", "The high sides of their boxes"),
        ),
    )

    def run(self, context: bpy.types.Context) -> None:
        arranging.align(context, self.direction(context), self.side)


class LEVELSMITH_OT_distribute(_AxisOperator):
    """Space the selected objects evenly between the outermost two, along one of the game's axes"""

    bl_idname = "levelsmith.distribute"
    bl_label = "Distribute"

    gaps: BoolProperty(name="Equal Gaps", description="Even out the gaps between their boxes, not their positions")

    def run(self, context: bpy.types.Context) -> None:
        arranging.distribute(context, self.direction(context), self.gaps)


class LEVELSMITH_OT_reset_steps(LevelOperator):
    """Go back to the project's snap steps"""

    bl_idname = "levelsmith.reset_steps"
    bl_label = "Reset Steps"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        snapping.reset(context.scene)


classes = (
    LEVELSMITH_OT_nudge,
    LEVELSMITH_OT_quarter_turn,
    LEVELSMITH_OT_snap_to_grid,
    LEVELSMITH_OT_drop_to_ground,
    LEVELSMITH_OT_align,
    LEVELSMITH_OT_distribute,
    LEVELSMITH_OT_reset_steps,
)
