"""The first panels, which start a project, export the level and offer a disabled importer, and the level's settings."""

import bpy

from ..core.errors import LevelError
from ..core.files.disk import relative_path
from ..core.model.places import LEVEL_EXTRAS, SETTINGS, Place
from ..core.project.kind_tables import RESERVED_SETTINGS
from ..core.project.renames import LEVEL
from ..core.project.settings import Project
from ..scene import add_ons, feedback, projects
from ..scene.editing import value_editing
from ..scene.migration import world
from ..scene.storage import levels, own_file
from .sidebar import SidebarPanel, draw_project_error, offer_project, paragraph
from .values.rows import Rows


class LEVELSMITH_PT_project(SidebarPanel):
    bl_label = "Level File"
    bl_order = 1

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        if feedback.WORKSPACE not in context.workspace:
            row = self.layout.row()
            row.operator("levelsmith.open_workspace", text="Workspace", icon="WORKSPACE")
            row.separator()

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        loaded = projects.cached(scene)
        draw_project_error(context, layout)
        if loaded.file is None:
            offer_project(context, layout, "No project yet. Start one, or place entities without one.")
        if levels.is_level(scene):
            layout.prop(scene, "levelsmith_name")
        row = layout.row()
        row.scale_y = 1.3
        row.operator("levelsmith.export", icon="EXPORT")
        if destination := _destination(scene, loaded.project):
            row.prop(scene.levelsmith, "export_on_save", text="On Save")
            row = layout.row()
            row.label(text=destination, icon="FILE", translate=False)
            row.operator("levelsmith.export_navigation", text="", icon="TRACKING")


def _destination(scene: bpy.types.Scene, project: Project) -> str | None:
    try:
        path = own_file.path_of(scene, project)
    except LevelError:
        return "The name can't be a file's"
    if path is None:
        return None
    return relative_path(path, project.root) if project.root else path.name


class LEVELSMITH_PT_level_settings(SidebarPanel):
    bl_label = "Level Settings"
    bl_order = 28
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        scene, column = context.scene, self.layout.column()
        rows = Rows(context, scene)
        values = {
            key: value
            for key, value in value_editing.values_in(scene, SETTINGS).items()
            if key not in RESERVED_SETTINGS
        }
        rows.group(column, Place(SETTINGS), values, LEVEL)
        rows.extras(self.layout, LEVEL_EXTRAS)
        viewport = feedback.viewport_of(context)
        shows_world = viewport and viewport.spaces.active.shading.background_type == "WORLD"
        if world.has_look(scene) and not (world.is_shown(scene) and shows_world):
            self.layout.operator("levelsmith.show_level_look", icon="WORLD")


class LEVELSMITH_PT_disabled_add_ons(SidebarPanel):
    bl_label = "Disabled Add-ons"
    bl_order = 3
    bl_options = {"HIDE_HEADER"}

    @classmethod
    def poll(cls, _context: bpy.types.Context) -> bool:
        return bool(add_ons.missing())

    def draw(self, context: bpy.types.Context) -> None:
        for add_on in add_ons.missing():
            box, label = self.layout.box(), add_ons.LABELS[add_on]
            paragraph(context, box, f"This level's models need Blender's {label} add-on, which is disabled.", "ERROR")
            box.operator("preferences.addon_enable", text=f"Enable {label}").module = add_on


classes = (LEVELSMITH_PT_project, LEVELSMITH_PT_level_settings, LEVELSMITH_PT_disabled_add_ons)
