"""Marking meshes and props as solid."""

import bpy
from bpy.props import EnumProperty

from ..scene.solid import solids
from .base import LevelOperator

_WAYS = (
    ("NONE", "Not Solid", "Export no collider"),
    ("WALL", "Wall", "Export its tight box as a collider that blocks the player"),
    ("FLOOR", "Floor", "Export its tight box as a walkable collider"),
    ("SLOPE", "Slope", "Export a walkable slab that lies on its slope, for a ramp or stairs"),
)


class LEVELSMITH_OT_set_solid(LevelOperator):
    """Have the selected meshes and props export a collider that is worked out from their shape"""

    bl_idname = "levelsmith.set_solid"
    bl_label = "Set Solid"
    bl_options = {"REGISTER", "UNDO"}

    how: EnumProperty(
        name="Solid",
        description="What the collider is",
        items=_WAYS,
        default="WALL",
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return next(text for how, _, text in _WAYS if how == properties.how)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.in_object_mode(context) and cls.requires(
            any(map(solids.can_be_solid, context.view_layer.objects.selected)), "Select a mesh or a prop"
        )

    def run(self, context: bpy.types.Context) -> None:
        objects = list(filter(solids.can_be_solid, context.view_layer.objects.selected))
        solids.set_solidity(context.scene, objects, "" if self.how == "NONE" else self.how.lower())


classes = (LEVELSMITH_OT_set_solid,)
