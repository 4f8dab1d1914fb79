"""Choosing the shape of entities that have a size, and editing a curve, which Blender's own tools do."""

import bpy
from bpy.props import EnumProperty

from ..core.errors import LevelError
from ..core.geometry.shapes import BOX, CAPSULE, CYLINDER, POLYGON, SPHERE
from ..core.model.places import FIELDS, Place
from ..core.model.shape_fields import SHAPE
from ..scene.editing import field_access, overriding, value_editing
from ..scene.objects.members import Member
from ..scene.storage import entities
from .base import LevelOperator, Need

SHAPE_ITEMS = (
    (BOX, "Box", "The whole of its size", "MESH_CUBE", 0),
    (SPHERE, "Sphere", "A ball", "MESH_UVSPHERE", 1),
    (CAPSULE, "Capsule", "An upright cylinder with round ends", "MESH_CAPSULE", 2),
    (CYLINDER, "Cylinder", "A circle on the ground, with a height", "MESH_CYLINDER", 3),
    (POLYGON, "Polygon", "An outline on the ground, with a height", "MOD_SIMPLIFY", 4),
)


class LEVELSMITH_OT_set_shape(LevelOperator):
    """Make the selected entities boxes, spheres, capsules, cylinders or polygons"""

    bl_idname = "levelsmith.set_shape"
    bl_label = "Set Shape"
    bl_options = {"REGISTER", "UNDO"}

    shape: EnumProperty(name="Shape", items=SHAPE_ITEMS)

    def run(self, context: bpy.types.Context) -> None:
        kinds = {holder: field_access.kind_of(_object_of(holder)) for holder in _selected_holders(context)}
        holders = [holder for holder, kind in kinds.items() if kind.shape_fields]
        if not holders:
            raise LevelError('Select an entity that has a size, and no "shape" field of its own')
        for holder in holders:
            if self.shape not in kinds[holder].shape_fields[SHAPE].values:
                subject = entities.describe(_object_of(holder))
                raise LevelError(f'{subject} can\'t be a polygon: its kind has its own "outline" field')
        for holder in holders:
            if isinstance(holder, Member):
                value_editing.put(holder, Place(FIELDS, (SHAPE,)), self.shape)
            else:
                field_access.set_field(holder, SHAPE, self.shape)


def _selected_holders(context: bpy.types.Context) -> list[bpy.types.Object | Member]:
    """An instance stands for its chosen member."""
    selected, active = list(context.view_layer.objects.selected), context.view_layer.objects.active
    chosen = overriding.chosen_in(active) if active in selected else None
    twins = {obj: overriding.twin_in(obj, chosen) for obj in selected if obj.is_editable} if chosen else {}
    others = (obj for obj in value_editing.selected_entities(context) if not twins.get(obj))
    return [*filter(None, twins.values()), *others]


def _object_of(holder: bpy.types.Object | Member) -> bpy.types.Object:
    return holder.obj if isinstance(holder, Member) else holder


def _has_editable_curve(context: bpy.types.Context) -> bool:
    obj = context.active_object
    return bool(obj and obj.type == "CURVE" and obj.data.is_editable and obj.visible_get())


class LEVELSMITH_OT_edit_curve(LevelOperator):
    """Edit the curve with Blender's Curve Pen: click to add a point, and drag a point or a handle. Tab ends it"""

    bl_idname = "levelsmith.edit_curve"
    bl_label = "Edit Curve"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [Need(_has_editable_curve, "Select a curve that is not linked from a library")]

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


classes = (LEVELSMITH_OT_set_shape, LEVELSMITH_OT_edit_curve)
