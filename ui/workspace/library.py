"""The library: folders, and a grid of thumbnails. Only those in view are drawn, however many there are."""

import math
from typing import NamedTuple

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...core.errors import LevelError, blenders_message
from ...operators.base import ViewportOperator
from ...scene.feedback import DOCK, WORKSPACE, BlankRow, ui_scale
from ..sidebar import ROW, FilteredRowList, draw_rows, rows_in
from . import entries
from .entries import KIND, MODEL, PREFAB, RECENT, TILE, Entry, Folder

_FOLDERS_WIDTH, _MARGINS, _BARS_HEIGHT = 6.5, 2.2, 1.8
_LABEL_HEIGHT, _SYMBOL_SIZE = 0.9, 1.8
"""All in rows of the interface."""


def _to_top(state: "LibraryState", _context: bpy.types.Context) -> None:
    state.first_row = 0


class LibraryState(bpy.types.PropertyGroup):
    search: StringProperty(
        name="Search",
        description="Show what has these words in its name or path",
        options={"TEXTEDIT_UPDATE"},
        update=_to_top,
    )
    size: FloatProperty(name="Size", description="The size of the thumbnails", default=3.8, min=2.5, max=7, precision=1)
    first_row: FloatProperty(min=0)
    rows: CollectionProperty(type=BlankRow)
    active: IntProperty(name="Folder", description="Click to see what it holds", min=0, update=_to_top)


class Page(NamedTuple):
    entries: list[Entry]
    columns: int
    rows: int
    first_row: int

    @property
    def last_first_row(self) -> int:
        return max(math.ceil(len(self.entries) / self.columns) - self.rows, 0)

    @property
    def shown(self) -> list[Entry]:
        return self.entries[self.first_row * self.columns :][: self.rows * self.columns]


def page_of(context: bpy.types.Context) -> Page:
    state, region = context.window_manager.levelsmith_library, context.region
    width = region.width / ROW / ui_scale() - _FOLDERS_WIDTH - _MARGINS
    rows = int((rows_in(region) - _BARS_HEIGHT) / (state.size + _LABEL_HEIGHT + 0.2))
    found = entries.entries_in(context, _folder(context), state.search)
    page = Page(found, max(int(width / (state.size + 0.2)), 1), max(rows, 1), 0)
    return page._replace(first_row=min(int(state.first_row), page.last_first_row))


def _folder(context: bpy.types.Context) -> Folder:
    folders = entries.folders(context)
    return folders[min(int(context.window_manager.levelsmith_library.active), len(folders) - 1)]


class LEVELSMITH_OT_take_from_library(ViewportOperator):
    """Choose this, to place or paint it with the mouse"""

    bl_idname = "levelsmith.take_from_library"
    bl_label = "Choose from Library"
    bl_options = {"INTERNAL"}

    type: EnumProperty(name="Type", items=[(name, name.title(), "") for name in (KIND, TILE, PREFAB, MODEL)])
    name: StringProperty(name="Name", description="A model's is its path from the project's root")
    extend: BoolProperty(name="Extend", description="Add it to the brush's mix", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return entries.description_of(context, Entry(properties.type, properties.name))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.extend |= event.shift
        return self.execute(context)

    def run(self, context: bpy.types.Context) -> None:
        try:
            if self.type == TILE:
                bpy.ops.levelsmith.choose_tile(tile=self.name)
                context.window_manager.levelsmith_panes.tools = "Tiles"
            else:
                bpy.ops.levelsmith.take_brush(**{self.type: self.name}, extend=self.extend)
        except RuntimeError as error:
            raise LevelError(blenders_message(error)) from None
        if _folder(context) != RECENT:  # There it would jump from under the mouse.
            entries.note_use(context, Entry(self.type, self.name))


class LEVELSMITH_OT_scroll_library(bpy.types.Operator):
    """Show the thumbnails before or after these. The wheel does so too"""

    bl_idname = "levelsmith.scroll_library"
    bl_label = "Scroll Library"
    bl_options = {"INTERNAL"}

    rows: FloatProperty(name="Rows", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Only in the Level workspace's library")
        return (
            getattr(context.space_data, "context", None) == DOCK
            and WORKSPACE in context.workspace
            and context.window_manager.levelsmith_panes.dock == "LIBRARY"
        )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        state = context.window_manager.levelsmith_library
        if event.type == "TRACKPADPAN":
            self.rows = (event.mouse_y - event.mouse_prev_y) / (ROW * state.size)
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[str]:
        state, last = context.window_manager.levelsmith_library, page_of(context).last_first_row
        state.first_row = min(min(state.first_row, last) + self.rows, last)
        context.area.tag_redraw()
        return {"FINISHED"}


class LEVELSMITH_UL_library_folders(FilteredRowList):
    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        folder = entries.folders(context)[index]
        if folder.path:
            layout.separator(factor=1.5)
        layout.label(text=folder.label, icon=folder.icon, translate=not folder.path)


def draw_library(context: bpy.types.Context, bar: bpy.types.UILayout, layout: bpy.types.UILayout) -> None:
    state, page = context.window_manager.levelsmith_library, page_of(context)
    _draw_bar(bar, state, page)
    halves = layout.split(factor=_FOLDERS_WIDTH * ROW * ui_scale() / context.region.width)
    rows = max(int(rows_in(context.region) - _BARS_HEIGHT - 0.8), 2)
    draw_rows(halves, LEVELSMITH_UL_library_folders.__name__, state, len(entries.folders(context)), rows)
    if not page.entries:
        halves.label(text=_why_empty(_folder(context), state.search))
        return
    grid, held = halves.column(), entries.in_hand(context)
    for start in range(0, len(page.shown), page.columns):
        row = grid.split(factor=1 / page.columns)
        for at in range(start, start + page.columns):
            cell = row.column(align=True)
            if at < len(page.shown):
                _draw_thumbnail(context, cell, page.shown[at], page.shown[at] in held)
            else:
                cell.label()


def _draw_bar(layout: bpy.types.UILayout, state: LibraryState, page: Page) -> None:
    layout.prop(state, "search", text="", icon="VIEWZOOM", placeholder="Search")
    size = layout.row()
    size.ui_units_x = 3.5
    size.prop(state, "size", slider=True)
    first, count = page.first_row * page.columns, layout.row()
    count.ui_units_x, count.active = 5.5, False
    count.label(text=f"{first + bool(page.shown)}-{first + len(page.shown)} of {len(page.entries)}", translate=False)
    arrows = layout.row(align=True)
    for icon, rows, end in (("TRIA_UP", -page.rows, 0), ("TRIA_DOWN", page.rows, page.last_first_row)):
        arrow = arrows.row(align=True)
        arrow.enabled = page.first_row != end
        arrow.operator("levelsmith.scroll_library", text="", icon=icon).rows = rows


def _draw_thumbnail(context: bpy.types.Context, cell: bpy.types.UILayout, entry: Entry, is_held: bool) -> None:
    """A button can't show a large picture. So it lies in a layout of next to no height, and overflows under one."""
    size, picture = context.window_manager.levelsmith_library.size, entries.picture_of(context, entry)
    behind = cell.column()
    behind.ui_units_y = 0.01
    tall = behind.column()
    tall.scale_y = size + _LABEL_HEIGHT
    button = tall.operator("levelsmith.take_from_library", text=" ", depress=is_held)
    button.type, button.name = entry
    scale = _SYMBOL_SIZE if picture.is_symbol else size
    for part, height in (("", (size - scale) / 2), ("picture", (size + scale) / 2)):
        room = cell.column()
        room.ui_units_y = max(height, 0.01)
        if part:
            room.template_icon(picture.icon, scale=scale)
        else:
            room.label()
    name = cell.row()
    name.alignment, name.scale_y = "CENTER", _LABEL_HEIGHT
    name.label(text=entries.label_for(context, entry), translate=False)


def _why_empty(folder: Folder, search: str) -> str:
    if search:
        return f"Nothing in {folder.label} matches."
    if folder.type == PREFAB:
        return "Select entities that belong together, and use Make under Prefabs."
    if folder.type == MODEL:
        return "Put files such as .glb or .obj anywhere in the project's folder."
    return "What you choose in the library is listed here."


classes = (LibraryState, LEVELSMITH_OT_take_from_library, LEVELSMITH_OT_scroll_library, LEVELSMITH_UL_library_folders)
PROPERTIES = {"WindowManager.levelsmith_library": PointerProperty(type=LibraryState)}
_WHEEL = {"WHEELUPMOUSE": -1, "WHEELDOWNMOUSE": 1, "TRACKPADPAN": 0}
_PANELS_KEYMAP = "View2D Buttons List"


def register() -> None:
    if keys := bpy.context.window_manager.keyconfigs.addon:
        items = keys.keymaps.new(_PANELS_KEYMAP).keymap_items
        for event, rows in _WHEEL.items():
            items.new(LEVELSMITH_OT_scroll_library.bl_idname, event, "ANY").properties.rows = rows


def unregister() -> None:
    keys = bpy.context.window_manager.keyconfigs.addon
    if keymap := keys and keys.keymaps.get(_PANELS_KEYMAP):
        for item in [it for it in keymap.keymap_items if it.idname == LEVELSMITH_OT_scroll_library.bl_idname]:
            keymap.keymap_items.remove(item)
