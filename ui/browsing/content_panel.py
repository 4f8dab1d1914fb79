"""The content panel: the project's levels, models, textures and sounds."""

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ...core.files.assets import SUFFIXES
from ...core.wording import capitalised
from ...operators.content import file_fields
from ...scene import projects
from ...scene.feedback import BlankRow
from ..sidebar import FilteredRowList, ProjectPanel, draw_rows, paragraph
from .content_cache import Item, items_of, preview_of

_TYPES = (
    ("LEVEL", "Levels", "The project's level files", "SCENE_DATA", 0),
    ("MODEL", "Models", "Models to place as props", "MESH_MONKEY", 1),
    ("TEXTURE", "Textures", "The project's images", "TEXTURE", 2),
    ("SOUND", "Sounds", "The project's sounds", "SOUND", 3),
)
_ICONS = {type: icon for type, _, _, icon, _ in _TYPES}


def _to_first_row(state: "ContentState", _context: bpy.types.Context) -> None:
    state.active = 0


class ContentState(bpy.types.PropertyGroup):
    type: EnumProperty(name="Type", items=_TYPES, default="MODEL", update=_to_first_row)
    search: StringProperty(
        name="Search",
        description="List the files that have these words in their path",
        options={"TEXTEDIT_UPDATE"},
        update=_to_first_row,
    )
    rows: CollectionProperty(type=BlankRow)
    active: IntProperty(name="File", description="Click to see the file and what can be done with it", min=0)


def _items(context: bpy.types.Context) -> list[Item] | None:
    state = context.window_manager.levelsmith_content
    return items_of(projects.cached(context.scene).project, state.type, state.search)


class LEVELSMITH_UL_content(FilteredRowList):
    def draw_row(self, context: bpy.types.Context, layout: bpy.types.UILayout, index: int) -> None:
        item = (_items(context) or [])[index]
        preview = preview_of(item)
        icon = "NONE" if preview.icon else "ERROR" if preview.problem else _ICONS[item.type]
        layout.label(text=item.name, icon=icon, icon_value=preview.icon, translate=False)


class LEVELSMITH_PT_content(ProjectPanel):
    bl_label = "Content"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, state = self.layout, context.window_manager.levelsmith_content
        if projects.cached(context.scene).project.root is None:
            paragraph(context, layout, "Start a project to see its levels, models, textures and sounds here.")
            return
        row = layout.row(align=True)
        row.prop(state, "type", expand=True, icon_only=True)
        row.prop(
            state, "search", text="", icon="VIEWZOOM", placeholder=layout.enum_item_name(state, "type", state.type)
        )
        items = _items(context)
        if every := items_of(projects.cached(context.scene).project, state.type, ""):
            draw_rows(layout, LEVELSMITH_UL_content.__name__, state, len(items or ()), rows=min(len(every), 6))
        if items:
            _draw_item(context, layout, items[min(state.active, len(items) - 1)])
        else:
            paragraph(context, layout, "Looking..." if items is None else _why_empty(state))


def _why_empty(state: ContentState) -> str:
    if state.search:
        return "Nothing matches. Clear the search."
    if state.type == "LEVEL":
        return "No level files yet. Export a level."
    return f"None yet. Put files such as {' or '.join(SUFFIXES[state.type][:2])} anywhere in the project's folder."


def _draw_item(context: bpy.types.Context, layout: bpy.types.UILayout, item: Item) -> None:
    preview, box = preview_of(item), layout.box()
    if preview.problem:
        paragraph(context, box, capitalised(preview.problem), icon="ERROR")
    else:
        box.template_icon(preview.icon, scale=5)
    box.label(text=item.path, translate=False)
    column = layout.column(align=True)
    if item.type == "LEVEL":
        if not preview.problem:
            column.operator("levelsmith.open_level", icon="FILE_FOLDER").level = item.name
        return
    if item.type == "MODEL":
        row = column.row(align=True)
        row.operator("levelsmith.place_model", icon="ADD").path = item.path
        row.operator("levelsmith.take_brush", text="Brush", icon="BRUSH_DATA").model = item.path
    elif item.type == "SOUND":
        column.operator("levelsmith.play_sound", icon="PLAY").path = item.path
    for spec in file_fields(context):
        button = column.operator("levelsmith.use_asset", text=f"Use as {spec.label}", icon="IMPORT")
        button.path, button.field = item.path, spec.name
    column.operator("levelsmith.replace_asset", text="Replace Asset...", icon="FILE_REFRESH").old = item.path


classes = (ContentState, LEVELSMITH_UL_content, LEVELSMITH_PT_content)
PROPERTIES = {"WindowManager.levelsmith_content": PointerProperty(type=ContentState)}
