"""Choosing the shape of entities that have a size."""

import bpy
from bpy.props import EnumProperty

from ..core.errors import LevelError
from ..core.geometry.shapes import BOX, CAPSULE, CYLINDER, POLYGON, SPHERE
from ..core.model.shape_fields import SHAPE
from ..scene.editing import field_access, value_editing
from ..scene.storage import entities
from .base import LevelOperator

SHAPE_ITEMS = (
    (BOX, "Box", "The whole of its size", "MESH_CUBE", 0),
    (SPHERE, "Sphere", "A ball", "MESH_UVSPHERE", 1),
    (CAPSULE, "Capsule", "An upright cylinder with round ends", "MESH_CAPSULE", 2),
    (CYLINDER, "Cylinder", "A circle on the ground, with a height", "MESH_CYLINDER", 3),
    (POLYGON, "Polygon", "An outline on the ground, with a height", "MOD_SIMPLIFY", 4),
)


class LEVELSMITH_OT_set_shape(LevelOperator):
    """Choose what fills the size of the selected entities"""

    bl_idname = "levelsmith.set_shape"
    bl_label = "Set Shape"
    bl_options = {"REGISTER", "UNDO"}

    shape: EnumProperty(name="Shape", items=SHAPE_ITEMS)

    def run(self, context: bpy.types.Context) -> None:
        objects = [obj for obj in value_editing.selected_entities(context) if field_access.kind_of(obj).shape_fields]
        if not objects:
            raise LevelError('Select an entity that has a size, and no "shape" field of its own')
        for obj in objects:
            if self.shape not in field_access.kind_of(obj).shape_fields[SHAPE].values:
                raise LevelError(f'{entities.describe(obj)} can\'t be a polygon: its kind has its own "outline" field')
        for obj in objects:
            field_access.set_field(obj, SHAPE, self.shape)


classes = (LEVELSMITH_OT_set_shape,)
