"""The engine's primitives in the Add menu."""

import bpy

from ..scene import primitives
from .menus import LEVELSMITH_MT_add

_ICONS = {
    "box": "MESH_CUBE",
    "sphere": "MESH_UVSPHERE",
    "cylinder": "MESH_CYLINDER",
    "capsule": "MESH_CAPSULE",
    "ground": "MESH_GRID",
    "plane": "MESH_PLANE",
    "disc": "MESH_CIRCLE",
    "torus": "MESH_TORUS",
    "tube": "MESH_CYLINDER",
}


class LEVELSMITH_MT_add_primitive(bpy.types.Menu):
    """Shapes that the engine builds and draws itself"""

    bl_label = "Engine Primitive"

    def draw(self, context: bpy.types.Context) -> None:
        for shape in primitives.offered(context.scene):
            self.layout.operator("levelsmith.add_primitive", text=shape.title(), icon=_ICONS[shape]).shape = shape


def _draw_entry(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    if primitives.offered(context.scene):
        menu.layout.menu(LEVELSMITH_MT_add_primitive.__name__, icon="MESH_CUBE")


classes = (LEVELSMITH_MT_add_primitive,)


def register() -> None:
    LEVELSMITH_MT_add.append(_draw_entry)


def unregister() -> None:
    LEVELSMITH_MT_add.remove(_draw_entry)
