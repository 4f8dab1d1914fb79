"""The first panel: starting a project, and exporting the level."""

import bpy
from bpy.props import StringProperty

from ..core.errors import LevelError
from ..core.files import relative_path
from ..core.project import Project
from ..scene import levels, projects
from ..scene.exchange import level_link
from ..scene.linking import level_renaming
from .properties import alerting
from .sidebar import SidebarPanel, draw_project_error, offer_project


class LEVELSMITH_PT_project(SidebarPanel):
    bl_label = "Level"
    bl_order = 1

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
            layout.label(text=destination, icon="FILE", translate=False)


def _destination(scene: bpy.types.Scene, project: Project) -> str | None:
    try:
        path = level_link.own_file(scene, project)
    except LevelError:
        return "The name can't be a file's"
    if path is None:
        return None
    return relative_path(path, project.root) if project.root else path.name


def _rename(scene: bpy.types.Scene, name: str) -> None:
    with alerting("The level was not renamed"):
        level_renaming.rename_level(scene, levels.name_of(scene), name)


classes = (LEVELSMITH_PT_project,)


def register() -> None:
    bpy.types.Scene.levelsmith_name = StringProperty(
        name="Name",
        description="The level's name in the game. Changing it renames its files and every link to it",
        get=levels.name_of,
        set=_rename,
    )


def unregister() -> None:
    del bpy.types.Scene.levelsmith_name
