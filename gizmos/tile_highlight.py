"""The tile highlight: the cell under the mouse, what a click would take, and the Place tool's ghost.

Blender draws the group that was registered last first. This module's name sorts after those of the handles,
which keeps the highlight beneath them.
"""

import bpy
import numpy as np
from mathutils import Matrix

from ..core.gestures.placement import Spot
from ..core.vectors import Vec3
from ..operators.tools import PLACE_TOOL, active_tool
from ..scene import levels
from ..scene.feedback import Pixel, gesture
from ..scene.viewport import picking
from ..scene.viewport.markers import Marker, ghost_of
from .hover import HOVERING_TOOLS, hover
from .labels import Labels
from .marker_drawing import GHOST, HOVERED, sketch_marker
from .overlay import screen_layer
from .sketch import CELL_COLOR, Sketch, blended

_ABOVE_SURFACE = 0.008


class LEVELSMITH_GT_hover(bpy.types.Gizmo):
    """Is never hit. Blender asks it on every mouse move, which is how it follows without a modal operator."""

    bl_idname = "LEVELSMITH_GT_hover"

    def test_select(self, context: bpy.types.Context, location: Pixel) -> int:
        pixel = (location[0], location[1])
        if gesture.note and pixel != hover.pixel:
            gesture.note = None
            context.area.tag_redraw()
        hover.region, hover.pixel = context.region.as_pointer(), pixel
        if len(bpy.data.objects) != hover.objects_drawn:
            # A deletion that Blender hasn't taken in yet, and a gizmo can't make it. The redraw will look.
            context.area.tag_redraw()
            return -1
        if hover.look(context):
            context.area.tag_redraw()
        hover.tell_scripts()
        return -1

    def draw(self, context: bpy.types.Context) -> None:
        hover.objects_drawn = len(bpy.data.objects)
        if not hover.is_shown(context):
            return
        hover.look(context)  # The view, the scene or the tool may have changed under a resting mouse.
        sketch = Sketch()
        if hover.marker:
            sketch_marker(sketch, hover.marker, HOVERED)
        if hover.spot:
            sketch.add_polygon(_cell_corners(context, hover.spot), CELL_COLOR, fill=0.35, outline=1)
            if active_tool(context) == PLACE_TOOL:
                sketch_marker(sketch, _ghost(context, hover.spot), GHOST)
        with blended(behind_geometry=False):
            sketch.draw(line_width=2)


class LEVELSMITH_GGT_tile_highlight(bpy.types.GizmoGroup):
    bl_idname = "LEVELSMITH_GGT_tile_highlight"
    bl_label = "Tile Highlight"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_tool(context) in HOVERING_TOOLS

    def setup(self, _context: bpy.types.Context) -> None:
        self.gizmos.new(LEVELSMITH_GT_hover.bl_idname)


@screen_layer(order=10)
def _draw_cell_coordinates(context: bpy.types.Context, labels: Labels) -> None:
    if hover.is_shown(context) and hover.spot:
        pixels = picking.to_pixels(context, np.array(_cell_corners(context, hover.spot)))
        labels.add_below(f"{hover.spot.cell.i}, {hover.spot.cell.j}", pixels, CELL_COLOR)


def _cell_corners(context: bpy.types.Context, spot: Spot) -> list[Vec3]:
    space, grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
    height = spot.point[space.up_axis] + _ABOVE_SURFACE * space.units_per_meter
    steps = ((0, 0), (1, 0), (1, 1), (0, 1))
    return [space.point_to_blender(grid.point_at(spot.cell.i + i, spot.cell.j + j, height, space)) for i, j in steps]


def _ghost(context: bpy.types.Context, spot: Spot) -> Marker:
    project = levels.project_of(context.scene)
    kind, space = project.kind(context.window_manager.levelsmith.place_kind), project.space
    x, y, z = space.point_to_blender(spot.point)
    lift = kind.standing_height(space) / space.units_per_meter
    matrix = Matrix.Translation((x, y, z + lift)) @ Matrix.Rotation(spot.heading, 4, "Z")
    return ghost_of(kind, np.array(matrix), space)


classes = (LEVELSMITH_GT_hover, LEVELSMITH_GGT_tile_highlight)
