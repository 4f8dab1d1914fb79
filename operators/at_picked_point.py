"""What the operators that add a model or a prefab share."""

import bpy
from bpy.props import FloatVectorProperty

from ..core.vectors import Vec3, vec3
from ..scene.viewport import selection
from .base import ObjectModeOperator


class AtPickedPoint(ObjectModeOperator):
    location: FloatVectorProperty(
        name="Location",
        description="Its origin in Blender's axes. Without it, the picked point",
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )

    def origin(self, context: bpy.types.Context) -> Vec3:
        if not self.properties.is_property_set("location"):
            self.location = selection.picked_point(context.scene)
        return vec3(self.location)
