"""The sidebar's Tiles tab: storey, modes, palette and layers."""

from typing import Any

import bpy

from ...operators.context import active_tool
from ...operators.tiles.base import MODES, TILE_TOOL, active_canvas, brush_in_hand
from ...scene.rooms.hand import hand
from ...scene.tiles import layers, storeys
from ...scene.tiles.canvas import Canvas
from ...scene.tiles.palette import label_of, tile_names
from ..sidebar import SidebarPanel, paragraph
from .kit_panels import draw_kit_buttons
from .pictures import icon_for

_MOST_BUTTONS = 32
"""A larger palette has only the picture, which opens a grid of all types."""


class LEVELSMITH_PT_tiles(SidebarPanel):
    bl_label = "Paint"
    bl_category = "Tiles"
    bl_order = 200

    def draw(self, context: bpy.types.Context) -> None:
        layout, options, canvas = self.layout, context.window_manager.levelsmith_tiles, active_canvas(context)
        in_hand = active_tool(context) == TILE_TOOL
        draw_storey(context, layout)
        modes = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for mode, label, _, icon, _ in MODES:
            pressed = in_hand and options.mode == mode and not hand.held
            modes.operator("levelsmith.tile_mode", text=label, icon=icon, depress=pressed).mode = mode
        draw_kit_buttons(layout)
        names = tile_names(canvas)
        pictures = layout.row(align=True)
        for choice in options.choices():
            pictures.template_icon_view(options, choice, show_labels=True, scale=3.5, scale_popup=4)
        brush = brush_in_hand(context)
        chosen = {brush.tile, brush.wall} if in_hand else set()
        built_in = {name for name, tile in canvas.tiles.types.items() if tile.is_built_in}
        _draw_palette(layout, canvas, [name for name in names if name not in built_in], chosen)
        if len(built_in) < len(canvas.tiles.types):
            icon = "DOWNARROW_HLT" if context.scene.levelsmith_built_in_tiles else "RIGHTARROW"
            layout.prop(context.scene, "levelsmith_built_in_tiles", icon=icon, emboss=False)
        _draw_palette(layout, canvas, [name for name in names if name in built_in], chosen)


def _draw_palette(layout: bpy.types.UILayout, canvas: Canvas, names: list[str], chosen: set[str]) -> None:
    palette = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    palette.scale_y = 1.3
    for name in names if len(names) <= _MOST_BUTTONS else ():
        palette.operator(
            "levelsmith.choose_tile",
            depress=name in chosen,
            text=label_of(canvas, name),
            translate=False,
            icon_value=icon_for(canvas, name),
        ).tile = name


class LEVELSMITH_UL_tile_layers(bpy.types.UIList):
    def draw_item(self, _context: Any, layout: Any, _data: Any, layer: Any, _icon: Any, _owner: Any, _key: Any) -> None:
        row = layout.row(align=True)
        row.prop(layer.levelsmith_layer, "label", text="", emboss=False, icon="MESH_GRID")
        row.prop(layer, "hide_select", text="", emboss=False, icon="LOCKED" if layer.hide_select else "UNLOCKED")
        row.prop(layer, "hide_viewport", text="", emboss=False)

    def draw_filter(self, _context: bpy.types.Context, _layout: bpy.types.UILayout) -> None:
        """The order is the level's own, and isn't the list's to change."""

    def filter_items(self, context: bpy.types.Context, data: Any, _key: str) -> tuple[list[int], list[int]]:
        """Show the scene's layers among all collections, with the last on top."""
        ranks = {layer: rank for rank, layer in enumerate(layers.all_layers(context.scene))}
        keys = [(index, -ranks.get(collection, -1)) for index, collection in enumerate(data.collections)]
        shown = [self.bitflag_filter_item * (collection in ranks) for collection in data.collections]
        return shown, bpy.types.UI_UL_list.sort_items_helper(keys, lambda pair: pair[1])


class LEVELSMITH_PT_tile_layers(SidebarPanel):
    bl_label = "Layers"
    bl_category = "Tiles"
    bl_order = 210

    def draw(self, context: bpy.types.Context) -> None:
        layout, layer = self.layout, layers.active_layer(context.scene)
        if not layers.all_layers(context.scene):
            paragraph(context, layout, "Choose a tile and paint in the viewport. The first stroke adds a layer.")
            layout.operator("levelsmith.add_tile_layer", icon="ADD")
            return
        row = layout.row()
        options = context.window_manager.levelsmith_tiles
        row.template_list(
            "LEVELSMITH_UL_tile_layers", "", context.blend_data, "collections", options, "layer_index", rows=3
        )
        buttons = row.column(align=True)
        buttons.operator("levelsmith.add_tile_layer", text="", icon="ADD")
        buttons.operator("levelsmith.remove_tile_layer", text="", icon="REMOVE")
        buttons.operator("levelsmith.move_tile_layer", text="", icon="TRIA_UP").by = 1
        buttons.operator("levelsmith.move_tile_layer", text="", icon="TRIA_DOWN").by = -1
        if layer:
            row = layout.row(align=True)
            row.prop(layer.levelsmith_layer, "height")
            row.prop(layer.levelsmith_layer, "tile")
        layout.prop(context.scene, "levelsmith_tile_geometry")


def draw_storey(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    scene, row = context.scene, layout.row(align=True)
    row.operator("levelsmith.go_to_storey", text="", icon="TRIA_DOWN").by = -1
    row.operator("levelsmith.go_to_storey", text="", icon="TRIA_UP").by = 1
    icon = "HIDE_ON" if scene.levelsmith_hide_above else "HIDE_OFF"
    row.prop(scene, "levelsmith_hide_above", text=storeys.current(scene).label, icon=icon, translate=False)


classes = (LEVELSMITH_PT_tiles, LEVELSMITH_UL_tile_layers, LEVELSMITH_PT_tile_layers)
