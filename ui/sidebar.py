"""What the panels of the sidebar share."""

import textwrap

import bpy

from ..operators.selecting import active_entity
from ..scene import levels, projects


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Level"


class LevelOnlyPanel(SidebarPanel):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return levels.is_level(context.scene)


class EntitySubpanel(SidebarPanel):
    bl_parent_id = "LEVELSMITH_PT_inspector"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_entity(context) is not None


class ProjectPanel(SidebarPanel):
    bl_category = "Project"


def paragraph(context: bpy.types.Context, layout: bpy.types.UILayout, text: str, icon: str = "NONE") -> None:
    """Draw text over as many lines as the region's width calls for; a label alone would cut it."""
    scale = context.preferences.system.ui_scale or 1
    margin = 60 if icon == "NONE" else 85
    width = max(int((context.region.width / scale - margin) / 6.1), 12)
    column = layout.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(line for part in text.splitlines() for line in textwrap.wrap(part, width)):
        column.label(text=line, icon=icon if number == 0 or icon == "NONE" else "BLANK1", translate=False)


def draw_project_error(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    if error := projects.cached(context.scene).error:
        box = layout.box()
        box.alert = True
        paragraph(context, box, str(error), icon="ERROR")
