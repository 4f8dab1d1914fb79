"""The entity list: a flat, searchable view of the level. The Outliner stays the tree."""

from collections import Counter

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty

from ...core.names import printable
from ...operators.base import icon_of
from ...operators.entity_list import current_listing
from ...scene.content import listing
from ...scene.feedback import BlankRow
from ...scene.storage import levels
from ..sidebar import FilteredRowList, SidebarPanel, draw_rows, paragraph


def _counted(names: Counter[str]) -> list[tuple[str, str]]:
    return [(name, str(count)) for name, count in sorted(names.items())]


def _kinds(_self: object, context: bpy.types.Context, _text: str) -> list[tuple[str, str]]:
    return _counted(Counter(row.kind for row in current_listing(context).rows))


def _tags(_self: object, context: bpy.types.Context, _text: str) -> list[tuple[str, str]]:
    return _counted(Counter(tag for row in current_listing(context).rows for tag in row.tags))


def _columns(_self: object, context: bpy.types.Context, text: str) -> list[str]:
    """Offer what is typed so far, with one more of the listed kinds' fields."""
    project, (before, space, last) = levels.project_of(context.scene), text.rpartition(" ")
    kinds = map(project.kind, dict.fromkeys(row.kind for row in current_listing(context).shown))
    names = sorted({name for kind in kinds for name in kind.fields}.difference(before.split()))
    return [f"{before}{space}{name}" for name in names if name.startswith(last)]


def _active_row(state: "EntityListState") -> int:
    """The list follows the viewport's selection. An instance has several rows, of which the clicked one is meant."""
    found, active = current_listing(bpy.context), bpy.context.view_layer.objects.active
    if active is None or not active.select_get():
        return -1
    clicked = found.shown[state.clicked].member_here if state.clicked < len(found.shown) else None
    if clicked and clicked.selectable == active:
        return int(state.clicked)
    return found.positions.get(active, -1)


def _click_row(state: "EntityListState", row: int) -> None:
    """Selecting is left to the name's button, which gives it a tooltip and an undo step."""
    state.clicked = row


class EntityListState(bpy.types.PropertyGroup):
    search: StringProperty(
        name="Search",
        description="Words of a name, kind, tag or id, and conditions such as health>50 kind:enemy loot.item:sword",
        options={"TEXTEDIT_UPDATE"},
    )
    kind: StringProperty(name="Kind", description="List only this kind", search=_kinds)
    tag: StringProperty(name="Tag", description="List only the entities with this tag", search=_tags)
    in_project: BoolProperty(name="Whole Project", description="List the entities of the project's other levels too")
    columns: StringProperty(name="Columns", description="The fields to show beside each name", search=_columns)
    sorted_by: StringProperty()
    is_reversed: BoolProperty()
    rows: CollectionProperty(type=BlankRow)
    clicked: IntProperty(min=0)
    active: IntProperty(name="Entity", description="Click to select", get=_active_row, set=_click_row)


class LEVELSMITH_UL_entities(FilteredRowList):
    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        found = current_listing(context)
        row = found.shown[index]
        icon = icon_of(levels.project_of(context.scene).kind(row.kind))
        line, cells = _split(layout, found)
        for column, cell in cells.items():
            cell.label(text=printable(row.values.text_at(column)) if row.values else "", translate=False)
        if row.member_here is None:
            line.alignment = "LEFT"
            text = f"{row.other_level}: {row.name}"
            button = line.operator("levelsmith.open_level", text=text, icon=icon, emboss=False, translate=False)
            button.level, button.entity = row.other_level, row.id
            return
        obj = row.member_here.selectable
        is_visible = obj.visible_get()
        label = line.row(align=True)
        label.active = is_visible
        name = f"{row.name} ({obj.name})" if row.member_here.instancers else row.name
        # A wide button would centre the name, so a blank one fills the rest of the row.
        left = label.row()
        left.alignment = "LEFT"
        _row_button(left, "SELECT", index, name, icon)
        _row_button(label, "SELECT", index, " ", "NONE")
        if cells:  # They take the buttons' room.
            return
        for action, icon in (
            ("TOGGLE", "RESTRICT_SELECT_OFF" if obj.select_get() else "RESTRICT_SELECT_ON"),
            ("FRAME", "ZOOM_SELECTED"),
            ("HIDE", "HIDE_OFF") if is_visible else ("SHOW", "HIDE_ON"),
        ):
            _row_button(line, action, index, "", icon)


def _split(
    layout: bpy.types.UILayout, found: listing.Listing
) -> tuple[bpy.types.UILayout, dict[str, bpy.types.UILayout]]:
    """Return the room for a row's name, and for each column."""
    columns = found.filter.columns if found.filter else ()
    if not columns:
        return layout.row(align=True), {}
    halves = layout.split(factor=max(1 / (len(columns) + 1), 0.4), align=True)
    name, rest = halves.row(align=True), halves.split(align=True)
    return name, {column: rest.row(align=True) for column in columns}


def _draw_headings(layout: bpy.types.UILayout, found: listing.Listing, state: EntityListState) -> None:
    name, cells = _split(layout, found)
    for column, cell in {"": name, **cells}.items() if cells else ():
        arrow = "TRIA_DOWN" if state.is_reversed else "TRIA_UP"
        icon = arrow if column == state.sorted_by else "NONE"
        cell.operator("levelsmith.sort_entities", text=column or "Name", icon=icon, translate=False).column = column


def _row_button(layout: bpy.types.UILayout, action: str, row: int, text: str, icon: str) -> None:
    button = layout.operator("levelsmith.listed_entities", text=text, icon=icon, emboss=False, translate=False)
    button.action, button.row = action, row


class LEVELSMITH_PT_entity_list(SidebarPanel):
    bl_label = "Entity List"
    bl_order = 24
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout, state, found = self.layout, context.window_manager.levelsmith_entities, current_listing(context)
        if not (found.rows or state.in_project):
            paragraph(context, layout, "This level has no entities yet. Add one from the Place panel.")
            return
        column = layout.column(align=True)
        row = column.row(align=True)
        row.prop(state, "search", text="", icon="VIEWZOOM", placeholder="Search")
        row.prop(state, "in_project", text="", icon="WORLD")
        row = column.row(align=True)
        row.prop(state, "kind", text="", icon="FILTER", placeholder="Kind")
        row.prop(state, "tag", text="", icon="BOOKMARKS", placeholder="Tag")
        _draw_headings(layout, found, state)
        draw_rows(layout, LEVELSMITH_UL_entities.__name__, state, len(found.shown), min(len(found.rows), 10))
        _draw_footer(layout, found)
        layout.prop(state, "columns", text="", icon="SPREADSHEET", placeholder="Columns")
        if not found.shown:
            paragraph(context, layout, found.problem or "Nothing matches. Clear the search or the filters.")


def _draw_footer(layout: bpy.types.UILayout, found: listing.Listing) -> None:
    row = layout.row(align=True)
    row.label(text=f"{len(found.shown):,} of {len(found.rows):,}")
    icons = {"SELECT": "RESTRICT_SELECT_OFF", "FRAME": "ZOOM_SELECTED", "SHOW": "HIDE_OFF", "HIDE": "HIDE_ON"}
    for action, icon in icons.items():
        row.operator("levelsmith.listed_entities", text="", icon=icon).action = action


classes = (EntityListState, LEVELSMITH_UL_entities, LEVELSMITH_PT_entity_list)
PROPERTIES = {"WindowManager.levelsmith_entities": PointerProperty(type=EntityListState)}
