"""What the panels share: their base class, their properties, and lists whose rows live in Python."""

import textwrap
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol

import blf
import bpy

from ..core.errors import blenders_message
from ..operators.base import EnumItem
from ..operators.context import active_entity
from ..scene import feedback, projects
from ..scene.feedback import ui_scale
from ..scene.storage import levels

ROW = 20
"""The pixels of a row of buttons, before the interface's scale."""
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


class LEVELSMITH_PT_no_item(bpy.types.Panel):
    """Blender's Item tab goes with the active object, which would move the tabs below it."""

    bl_label = "Item"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Item"
    bl_options = {"HIDE_HEADER"}  # Such panels come first, and so the tab does.

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.view_layer.objects.active is None

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.label(text="No active object")


def rows_in(region: bpy.types.Region) -> float:
    return float(region.height / ROW / ui_scale())


def field_group(context: bpy.types.Context, layout: bpy.types.UILayout, header_units: float) -> bpy.types.UILayout:
    """Return a column, or in a tool's header a row of this width. Blender would make each field far wider there."""
    if context.region.type != "TOOL_HEADER":
        return layout.column(align=True)
    row = layout.row(align=True)
    row.ui_units_x = header_units
    return row


def paragraph(context: bpy.types.Context, layout: bpy.types.UILayout, text: str, icon: str = "NONE") -> None:
    """Draw text over as many lines as the region's width calls for; a label alone would cut it."""
    scale = ui_scale()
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


def redraw(_owner: object, _context: bpy.types.Context) -> None:
    """An `update` for a property that the viewport shows."""
    feedback.redraw_viewports()


def run_from_field(operator: Callable[..., object], failure: str, **properties: object) -> bool:
    """For a text field that stands for an operator. Blender would show none of its errors, so they pop up."""
    try:
        operator("EXEC_DEFAULT", True, **properties)
    except RuntimeError as error:
        feedback.pop_up(failure, blenders_message(error))
        return False
    return True


def kept_by_name(items: Callable[..., list[EnumItem]], attribute: str) -> dict[str, Any]:
    """For a dynamic enum, whose numbers shift when the project changes: a string property keeps the choice."""

    def names() -> list[str]:
        return [item[0] for item in items(None, bpy.context)]

    def get(owner: bpy.types.PropertyGroup) -> int:
        known, name = names(), getattr(owner, attribute)
        return known.index(name) if name in known else 0

    return {"items": items, "get": get, "set": lambda owner, number: setattr(owner, attribute, names()[number])}


class RowList(bpy.types.UIList):
    """A list over rows that live in Python: it counts blank items, and draws those in view with `draw_row`."""

    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        raise NotImplementedError

    def draw_item(
        self, context: bpy.types.Context, layout: bpy.types.UILayout, _data: object, _item: object, _icon: int,
        _active_data: object, _active_property: str, index: int,
    ) -> None:  # fmt: skip
        self.draw_row(context, layout, index)


class FilteredRowList(RowList):
    """Its panel has the filters, so the list has none of its own."""

    def draw_filter(self, _context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.label(text="Search and filter above the list")

    def filter_items(self, _context: bpy.types.Context, _data: object, _name: str) -> tuple[list[int], list[int]]:
        return [], []


class HasRows(Protocol):
    rows: Any
    """A collection property of `BlankRow`."""


def draw_rows(layout: bpy.types.UILayout, list_type: str, state: HasRows, count: int, rows: int) -> None:
    """`state` has the collection `rows` and the index `active`, on the window manager, which drawing may edit.

    The list is `rows` high whatever it holds, so that a search doesn't move the buttons below it.
    """
    if len(state.rows) > count:
        state.rows.clear()
    for _ in range(count - len(state.rows)):
        state.rows.add()
    layout.template_list(list_type, "", state, "rows", state, "active", rows=rows, maxrows=rows)


classes = (LEVELSMITH_PT_no_item,)
