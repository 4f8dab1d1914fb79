"""The Tiles tab's panels for adding a kit, and for editing the tile in hand."""

from typing import Any

import bpy
from bpy.props import BoolProperty

from ...core.kits.models import words_of
from ...core.model.fields import title
from ...core.project.sections.tiles import PLACES, TileType
from ...core.project.tile_parts import PIECES, TRIMS, Piece
from ...operators.tiles.base import active_canvas
from ...scene import projects
from ...scene.kits.mending import given_variants
from ..sidebar import SidebarPanel, paragraph, redraw
from .pictures import patch_for


class LEVELSMITH_MT_more_tiles(bpy.types.Menu):
    """Other ways to make tiles"""

    bl_label = "More Tiles"

    def draw(self, _context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("levelsmith.tile_from_model", text="Tile from Model...", icon="FILE_3D")
        layout.operator("levelsmith.tiles_from_meshes", icon="MESH_CUBE")
        layout.operator("levelsmith.add_picture_tiles", text="Picture Tiles...", icon="IMAGE_DATA")


def draw_kit_buttons(layout: bpy.types.UILayout) -> None:
    row = layout.row(align=True)
    row.operator("levelsmith.add_kit", text="Add Kit...", icon="NEWFOLDER")
    row.menu(LEVELSMITH_MT_more_tiles.__name__, text="", icon="DOWNARROW_HLT")


class LEVELSMITH_PT_tile_editor(SidebarPanel):
    bl_label = "Edit Tile"
    bl_category = "Tiles"
    bl_order = 207
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return projects.cached(context.scene).file is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, canvas = self.layout, active_canvas(context)
        tile = canvas.tiles.types.get(context.window_manager.levelsmith_tiles.tile_name)
        if tile is None:
            paragraph(context, layout, "Choose one of the project's tiles in the palette.")
            return
        row = layout.row(align=True)
        _button(row, "define_tile", tile, text=tile.label, translate=False, icon="PREFERENCES")
        if not tile.is_built_in:
            _button(row, "remove_tile", tile, text="", icon="TRASH")
        layout.box().template_icon(patch_for(canvas, tile.name), scale=10)
        if tile.role == "wall" and tile.joins and not tile.joins_as:
            row = layout.row(align=True)
            row.operator_context = "EXEC_DEFAULT"
            for place in PLACES:
                _button(row, "define_tile", tile, text=f"On {title(place)}s", depress=tile.on == place).on = place
        for part in _parts_of(tile):
            _draw_part(layout.column(align=True), tile, part)


def _parts_of(tile: TileType) -> list[str]:
    """Return the parts that are drawn for a tile. A wall on an edge is always straight."""
    if not tile.joins or (tile.joins_as and tile.given.isdisjoint(PIECES)):
        main = ["model"]
    else:
        main = [it for it in ("model",) if it in tile.given] + (
            ["straight", "post"] if tile.on == "edge" else [*PIECES]
        )
    return list(dict.fromkeys([*main, *(part for part in TRIMS[1:] if part in tile.given)]))


def missing_label(tile: TileType, part: str) -> str:
    """Name the piece that is drawn in place of one that a tile lacks, or the tile that it joins as."""
    if not (files := [piece.file for piece in tile.parts.get(part, ())]):
        return "Choose..."
    own = (it for it in (*PIECES, "model") if files == [piece.file for piece in given_variants(tile, it)])
    return f"{title(next(own, tile.joins_as))} stands in..."


def _draw_part(layout: bpy.types.UILayout, tile: TileType, part: str) -> None:
    variants = given_variants(tile, part)
    rows: list[Piece | None] = [*variants] or [None]
    for number, piece in enumerate(rows):
        split = layout.split(factor=0.26, align=True)
        split.label(text="" if number else title(part))
        row = split.row(align=True)
        name = " ".join(words_of(piece.file)) if piece else missing_label(tile, part)
        buttons = [_button(row, "choose_tile_piece", tile, text=name, translate=False)]
        if piece:
            buttons.append(_button(row, "turn_tile_piece", tile, text="", icon="FILE_REFRESH"))
            buttons.append(_button(row, "adjust_tile_piece", tile, text="", icon="OPTIONS"))
            buttons.append(_button(row, "remove_tile_piece", tile, text="", icon="X"))
        for button in buttons:
            button.part, button.variant = part, number
    if variants and part in ("model", "straight"):
        split = layout.split(factor=0.26, align=True)
        split.label()
        button = _button(split, "choose_tile_piece", tile, text="Add Variant...", icon="ADD")
        button.part, button.variant = part, len(variants)


def _button(layout: bpy.types.UILayout, operator: str, tile: TileType, **looks: Any) -> bpy.types.OperatorProperties:
    button = layout.operator(f"levelsmith.{operator}", **looks)
    button.tile = tile.name
    return button


classes = (LEVELSMITH_MT_more_tiles, LEVELSMITH_PT_tile_editor)

PROPERTIES = {
    "Scene.levelsmith_built_in_tiles": BoolProperty(
        name="Built-in Tiles",
        description="Show the built-in tiles in the palette, after the project's own",
        default=True,
        options=set(),
        update=redraw,
    )
}
