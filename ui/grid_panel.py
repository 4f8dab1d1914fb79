"""The level's grid, the game's views, what the overlay shows, and an eye and a lock for each kind."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, IntVectorProperty, PointerProperty

from ..core.geometry.grid import MAX_GRID_CELLS, Cell, Grid
from ..operators.base import icon_of
from ..scene.editing import value_editing
from ..scene.feedback import alerting
from ..scene.storage import id_properties, levels
from ..scene.viewport.index import index_for
from ..scene.viewport.kind_switches import HIDDEN, LOCKED, kinds_that_are
from .sidebar import LevelOnlyPanel, SidebarPanel, paragraph

_FIRST_BOUNDS = (20, 20)


def _accessors(read: Callable[[Grid], Any], change: Callable[[Grid, Any], Grid]) -> dict[str, Any]:
    def write(proxy: bpy.types.PropertyGroup, value: Any) -> None:
        with alerting("The grid was not changed"):
            value_editing.edit_grid(proxy.id_data, lambda grid: change(grid, value))

    return {"get": lambda proxy: read(levels.grid_of(proxy.id_data)), "set": write, "options": set()}


class GridProxy(bpy.types.PropertyGroup):
    """Widgets for the level's `grid` setting. It stores nothing itself."""

    tile: FloatProperty(
        name="Cell Size",
        description="The side of a cell, in the game's units",
        min=0.001,
        **_accessors(lambda grid: grid.tile, lambda grid, tile: replace(grid, tile=id_properties.short_float(tile))),
    )
    bounded: BoolProperty(
        name="Bounded",
        description="Keep the highlight and the Place tool within a rectangle of cells",
        **_accessors(
            lambda grid: grid.size is not None,
            lambda grid, bounded: Grid.centered(grid.tile, _FIRST_BOUNDS if bounded else None),
        ),
    )
    size: IntVectorProperty(
        name="Cells",
        description="The number of cells along each ground axis",
        size=2,
        min=1,
        max=MAX_GRID_CELLS,
        **_accessors(lambda grid: grid.size or _FIRST_BOUNDS, lambda grid, size: replace(grid, size=tuple(size))),
    )
    origin: IntVectorProperty(
        name="First Cell",
        description="The cell with the lowest coordinates",
        size=2,
        min=-MAX_GRID_CELLS,
        max=MAX_GRID_CELLS,
        **_accessors(lambda grid: grid.origin, lambda grid, origin: replace(grid, origin=Cell(*origin))),
    )


class LEVELSMITH_PT_grid(SidebarPanel):
    bl_label = "Grid and View"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        layout, grid, options = self.layout, context.scene.levelsmith_grid, context.window_manager.levelsmith
        view_options, views = context.window_manager.levelsmith_view, layout.column(align=True)
        row = views.row(align=True)
        row.operator("levelsmith.top_view", text="Top")
        row.operator("levelsmith.side_view", text="Side")
        row.operator("levelsmith.follow_view", text="Follow")
        row = views.row(align=True)
        row.operator("levelsmith.isometric_view", text="Isometric", icon="VIEW_ORTHO")
        styles = row.row(align=True)
        styles.scale_x = 0.55
        styles.prop(options, "isometric_style", expand=True)
        shown = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        shown.prop(options, "show_entities")
        shown.prop(options, "show_names")
        shown.prop(options, "show_notes")
        shown.prop(context.window_manager, "levelsmith_show_links")
        shown.prop(view_options, "show_handles")
        shown.prop(view_options, "show_preview")
        row = layout.row()
        row.prop(grid, "tile")
        row.prop(grid, "bounded")
        if grid.bounded:
            column = layout.column(align=True)
            column.row(align=True).prop(grid, "size")
            column.row(align=True).prop(grid, "origin")
            layout.prop(view_options, "keep_in_grid")


class LEVELSMITH_PT_kind_switches(LevelOnlyPanel):
    bl_label = "Show and Lock"
    bl_order = 31
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        scene, column = context.scene, self.layout.column(align=True)
        hidden, locked = kinds_that_are(scene, HIDDEN), kinds_that_are(scene, LOCKED)
        kinds = map(levels.project_of(scene).kind, index_for(context).kind_names | hidden | locked)
        listed = sorted(kinds, key=lambda kind: kind.label)
        if not listed:
            paragraph(context, column, "No entity is in view. Their kinds are listed here.")
        for kind in listed:
            row = column.row(align=True)
            row.label(text=kind.label, icon=icon_of(kind), translate=False)
            for idname, is_on, icons in (
                ("levelsmith.lock_kind", kind.name in locked, ("UNLOCKED", "LOCKED")),
                ("levelsmith.hide_kind", kind.name in hidden, ("HIDE_OFF", "HIDE_ON")),
            ):
                button = row.operator(idname, text="", icon=icons[is_on], emboss=False)
                button.kind, button.on = kind.name, not is_on


classes = (GridProxy, LEVELSMITH_PT_grid, LEVELSMITH_PT_kind_switches)
PROPERTIES = {"Scene.levelsmith_grid": PointerProperty(type=GridProxy)}
