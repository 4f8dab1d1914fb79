"""The panel that makes meshes and props solid."""

import bpy

from ..core.project.kind_tables import layer_names
from ..scene.solid import solids
from ..scene.storage import levels
from .sidebar import SidebarPanel

_ROWS = (
    (("NONE", "No"), ("WALL", "Wall"), ("FLOOR", "Floor")),
    (("SLOPE", "Slope"), ("HULL", "Hull"), ("MESH", "Mesh")),
)


class LEVELSMITH_PT_solid(SidebarPanel):
    bl_label = "Solid"
    bl_order = 21

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        return obj is not None and obj.select_get() and solids.can_be_solid(obj)

    def draw(self, context: bpy.types.Context) -> None:
        obj, project = context.active_object, levels.project_of(context.scene)
        current = solids.solidity(obj, project).upper() or "NONE"
        column = self.layout.column(align=True)
        for ways in _ROWS:
            row = column.row(align=True)
            for how, text in ways:
                row.operator("levelsmith.set_solid", text=text, depress=how == current).how = how
        if current != "NONE" and (names := layer_names(project.kinds)):
            self._draw_layers(names, solids.layers_of(obj, project))

    def _draw_layers(self, names: tuple[str, ...], chosen: list[str]) -> None:
        self.layout.label(text="Collision Layers")
        grid = self.layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in names:
            button = grid.operator("levelsmith.set_solid_layer", text=name, translate=False, depress=name in chosen)
            button.layer, button.on = name, name not in chosen


classes = (LEVELSMITH_PT_solid,)
