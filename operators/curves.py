"""Editing an entity's curve, which Blender's own tools do."""

import bpy

from .base import LevelOperator


class LEVELSMITH_OT_edit_curve(LevelOperator):
    """Edit the curve with Blender's Curve Pen: click to add a point, and drag a point or a handle. Tab ends it"""

    bl_idname = "levelsmith.edit_curve"
    bl_label = "Edit Curve"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        is_ready = obj and obj.type == "CURVE" and obj.data.is_editable and obj.visible_get()
        return cls.requires(is_ready, "Select a curve that is not linked from a library")

    def run(self, context: bpy.types.Context) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
            return
        _select_only_the_end(context.active_object.data)
        bpy.ops.object.mode_set(mode="EDIT")
        if context.area and context.area.type == "VIEW_3D":
            bpy.ops.wm.tool_set_by_id(name="builtin.pen")
            pen = context.workspace.tools.from_space_view3d_mode("EDIT_CURVE")
            pen.operator_properties("curve.pen").extrude_handle = "AUTO"  # Or each click would make a corner.


def _select_only_the_end(curve: bpy.types.Curve) -> None:
    """The pen goes on from the selected end."""
    points = [point for spline in curve.splines for point in (*spline.bezier_points, *spline.points)]
    for point in points:
        if isinstance(point, bpy.types.BezierSplinePoint):
            point.select_control_point = point.select_left_handle = point.select_right_handle = point == points[-1]
        else:
            point.select = point == points[-1]


classes = (LEVELSMITH_OT_edit_curve,)
