"""Entries in Blender's Add and File menus, and among its overlays."""

import itertools

import bpy

from ..operators.base import icon_of
from ..scene.editing import primitives
from ..scene.storage import levels

_PRIMITIVE_ICONS = {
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


class LEVELSMITH_MT_add(bpy.types.Menu):
    """Add an entity at the picked point"""

    bl_label = "Entity"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        kinds = sorted(levels.project_of(context.scene).kinds.values(), key=lambda kind: kind.category)
        for category, group in itertools.groupby(kinds, key=lambda kind: kind.category):
            if category:
                layout.separator()
                layout.label(text=category)
            for kind in group:
                layout.operator("levelsmith.place", text=kind.label, icon=icon_of(kind)).kind = kind.name
        layout.separator()
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("levelsmith.quick_place", text="Quick Place...", icon="CONSOLE")
        if primitives.offered(context.scene):
            layout.menu(LEVELSMITH_MT_add_primitive.__name__, icon="MESH_CUBE")


class LEVELSMITH_MT_add_primitive(bpy.types.Menu):
    """Shapes that the engine builds and draws itself"""

    bl_label = "Engine Primitive"

    def draw(self, context: bpy.types.Context) -> None:
        for shape in primitives.offered(context.scene):
            self.layout.operator(
                "levelsmith.add_primitive", text=shape.title(), icon=_PRIMITIVE_ICONS[shape]
            ).shape = shape


def _draw_add(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.menu(LEVELSMITH_MT_add.__name__, icon="MESH_GRID")


def _draw_import(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator("import_scene.levelsmith", text="Levelsmith Level or Engine Scene")


def _draw_export(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator("export_scene.levelsmith", text="Levelsmith Level (.json, .yaml)")


def _draw_in_overlays(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    if levels.is_level(context.scene):
        panel.layout.prop(context.window_manager, "levelsmith_show_stats", text="Level Stats")


_ENTRIES = {
    "VIEW3D_MT_add": _draw_add,
    "TOPBAR_MT_file_import": _draw_import,
    "TOPBAR_MT_file_export": _draw_export,
    "VIEW3D_PT_overlay_guides": _draw_in_overlays,
}


classes = (LEVELSMITH_MT_add, LEVELSMITH_MT_add_primitive)


def register() -> None:
    for menu, draw in _ENTRIES.items():
        getattr(bpy.types, menu).append(draw)


def unregister() -> None:
    for menu, draw in _ENTRIES.items():
        getattr(bpy.types, menu).remove(draw)
