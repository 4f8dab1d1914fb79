"""Adding one of the engine's own primitives, in a level whose engine has any."""

import bpy
from bpy.props import StringProperty

from ..core.errors import LevelError, suggest
from ..scene import primitives
from ..scene.viewport import selection
from .base import LevelOperator
from .selecting import select_new


class LEVELSMITH_OT_add_primitive(LevelOperator):
    """Add a shape that the engine builds and draws itself, at the picked point"""

    bl_idname = "levelsmith.add_primitive"
    bl_label = "Add Engine Primitive"
    bl_options = {"REGISTER", "UNDO"}

    shape: StringProperty(
        name="Shape",
        description="Which of the engine's primitives",
        default="box",
        search=lambda _self, context, _text: list(primitives.offered(context.scene)),
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        reason = "Only in a level whose engine has primitives, such as Babylon or Helios"
        return cls.in_object_mode(context) and cls.requires(primitives.offered(context.scene), reason)

    def run(self, context: bpy.types.Context) -> None:
        scene, offered = context.scene, primitives.offered(context.scene)
        if self.shape not in offered:
            raise LevelError(f'"{self.shape}" is not one of the engine\'s primitives. {suggest(self.shape, offered)}')
        obj = primitives.add(scene, self.shape.title(), offered[self.shape], selection.picked_point(scene))
        select_new(context, [obj])


classes = (LEVELSMITH_OT_add_primitive,)
