"""What the panels of the sidebar share."""

import textwrap
from functools import lru_cache

import blf
import bpy

from ..operators.selecting import active_entity
from ..scene import levels, projects

_MARGIN = 64
"""The pixels that the tabs, a panel's padding and a box take from the sidebar's width."""
_ICON_WIDTH = 24
_FEWEST_LETTERS, _MOST_LETTERS_PER_EM = 8, 2.2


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
    room = context.region.width - (_MARGIN if icon == "NONE" else _MARGIN + _ICON_WIDTH) * scale
    points = context.preferences.ui_styles[0].widget.points * scale
    column = layout.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(line for part in text.splitlines() for line in _wrapped(part, room, points)):
        column.label(text=line, icon=icon if number == 0 or icon == "NONE" else "BLANK1", translate=False)


@lru_cache(maxsize=256)
def _wrapped(text: str, pixels: float, points: float) -> list[str]:
    blf.size(0, points)
    for letters in range(int(pixels / points * _MOST_LETTERS_PER_EM), _FEWEST_LETTERS, -1):
        lines = textwrap.wrap(text, letters)
        if all(blf.dimensions(0, line)[0] <= pixels for line in lines):
            return lines
    return textwrap.wrap(text, _FEWEST_LETTERS)


def draw_project_error(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    if error := projects.cached(context.scene).error:
        box = layout.box()
        box.alert = True
        paragraph(context, box, str(error), icon="ERROR")


def offer_project(context: bpy.types.Context, layout: bpy.types.UILayout, why: str) -> None:
    paragraph(context, layout, why)
    column = layout.column(align=True)
    column.operator("levelsmith.new_project", text="New Project...", icon="FILE_NEW")
    column.operator("levelsmith.open_example", text="Open Example...", icon="FILE_FOLDER")
