"""The entity list: a flat, searchable view of the level. The Outliner stays the tree."""

from collections import Counter

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty

from ...operators.base import icon_of
from ...operators.entity_list import current_listing
from ...scene.content import listing
from ...scene.storage import levels
from ..sidebar import BlankRow, FilteredRowList, SidebarPanel, draw_rows, paragraph


def _counted(names: Counter[str]) -> list[tuple[str, str]]:
    return [(name, str(count)) for name, count in sorted(names.items())]


def _kinds(_self: object, context: bpy.types.Context, _text: str) -> list[tuple[str, str]]:
    return _counted(Counter(row.kind for row in current_listing(context).rows))


def _tags(_self: object, context: bpy.types.Context, _text: str) -> list[tuple[str, str]]:
    return _counted(Counter(tag for row in current_listing(context).rows for tag in row.tags))


def _active_row(state: "EntityListState") -> int:
    """The list follows the viewport's selection. An instance has several rows, of which the clicked one is meant."""
    found, active = current_listing(bpy.context), bpy.context.view_layer.objects.active
    if active is None or not active.select_get():
        return -1
    if state.clicked < len(found.shown) and found.shown[state.clicked].member.selectable == active:
        return int(state.clicked)
    return found.positions.get(active, -1)


def _click_row(state: "EntityListState", row: int) -> None:
    """Selecting is left to the name's button, which gives it a tooltip and an undo step."""
    state.clicked = row


class EntityListState(bpy.types.PropertyGroup):
    search: StringProperty(
        name="Search",
        description="List the entities that have these words in their name, kind, tags or id",
        options={"TEXTEDIT_UPDATE"},
    )
    kind: StringProperty(name="Kind", description="List only this kind", search=_kinds)
    tag: StringProperty(name="Tag", description="List only the entities with this tag", search=_tags)
    rows: CollectionProperty(type=BlankRow)
    clicked: IntProperty(min=0)
    active: IntProperty(name="Entity", description="Click to select", get=_active_row, set=_click_row)


class LEVELSMITH_UL_entities(FilteredRowList):
    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        row = current_listing(context).shown[index]
        obj = row.member.selectable
        is_visible = obj.visible_get()
        line = layout.row(align=True)
        label = line.row(align=True)
        label.active = is_visible
        name = f"{row.name} ({obj.name})" if row.member.instancers else row.name
        # A wide button would centre the name, so a blank one fills the rest of the row.
        left = label.row()
        left.alignment = "LEFT"
        _row_button(left, "SELECT", index, name, icon_of(levels.project_of(context.scene).kind(row.kind)))
        _row_button(label, "SELECT", index, " ", "NONE")
        for action, icon in (
            ("TOGGLE", "RESTRICT_SELECT_OFF" if obj.select_get() else "RESTRICT_SELECT_ON"),
            ("FRAME", "ZOOM_SELECTED"),
            ("HIDE", "HIDE_OFF") if is_visible else ("SHOW", "HIDE_ON"),
        ):
            _row_button(line, action, index, "", icon)


def _row_button(layout: bpy.types.UILayout, action: str, row: int, text: str, icon: str) -> None:
    button = layout.operator("levelsmith.listed_entities", text=text, icon=icon, emboss=False, translate=False)
    button.action, button.row = action, row


class LEVELSMITH_PT_entity_list(SidebarPanel):
    bl_label = "Entity List"
    bl_order = 24
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, state, found = self.layout, context.window_manager.levelsmith_entities, current_listing(context)
        if not found.rows:
            paragraph(context, layout, "This level has no entities yet. Add one from the Place panel.")
            return
        column = layout.column(align=True)
        column.prop(state, "search", text="", icon="VIEWZOOM", placeholder="Search")
        row = column.row(align=True)
        row.prop(state, "kind", text="", icon="FILTER", placeholder="Kind")
        row.prop(state, "tag", text="", icon="BOOKMARKS", placeholder="Tag")
        if not found.shown:
            paragraph(context, layout, "Nothing matches. Clear the search or the filters.")
            return
        draw_rows(layout, LEVELSMITH_UL_entities.__name__, state, len(found.shown), rows=10)
        _draw_footer(layout, found)


def _draw_footer(layout: bpy.types.UILayout, found: listing.Listing) -> None:
    row = layout.row(align=True)
    row.label(text=f"{len(found.shown):,} of {len(found.rows):,}")
    icons = {"SELECT": "RESTRICT_SELECT_OFF", "FRAME": "ZOOM_SELECTED", "SHOW": "HIDE_OFF", "HIDE": "HIDE_ON"}
    for action, icon in icons.items():
        row.operator("levelsmith.listed_entities", text="", icon=icon).action = action


classes = (EntityListState, LEVELSMITH_UL_entities, LEVELSMITH_PT_entity_list)
PROPERTIES = {"WindowManager.levelsmith_entities": PointerProperty(type=EntityListState)}
