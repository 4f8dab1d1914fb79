"""What is under the mouse, an entity or a cell, and its highlight. For the Tile tool, `tile_preview.py` has both.

Blender draws the group that was registered last first. This module's name sorts after those of the handles,
which keeps the highlight beneath them.
"""

from dataclasses import dataclass

import bpy

from ..core.cache import UNTIL_UNREGISTER
from ..core.gestures.placement import FREE, Spot
from ..core.vectors import Vec3
from ..operators.context import BLOCKOUT_TOOL, LEVEL_TOOL, PLACE_TOOL, active_tool
from ..operators.tiles.base import TILE_TOOL
from ..scene import events, feedback
from ..scene.brush import hand
from ..scene.brush.things import Copy
from ..scene.feedback import Pixel, gesture
from ..scene.runtime import mouse
from ..scene.runtime.mouse import pointer
from ..scene.storage import levels
from ..scene.tiles.previews import session
from ..scene.viewport import index, picking
from ..scene.viewport.markers import Marker
from ..scene.viewport.surfaces import Surfaces
from . import tile_preview
from .handle import is_any_handle_hovered
from .labels import Labels
from .marker_drawing import HOVERED, sketch_marker
from .overlay import screen_layer
from .sketch import CELL_COLOR, Sketch

_HOVERING_TOOLS = (LEVEL_TOOL, PLACE_TOOL, BLOCKOUT_TOOL)

_ABOVE_SURFACE = 0.008


@dataclass
class Hover:
    spot: Spot | None = None
    marker: Marker | None = None
    copy: Copy | None = None
    """What a click of the Place tool would add."""
    seen: object = None
    """All that the last look depended on. A mouse move and the redraw after it share one."""
    objects_drawn: int = 0
    """How many objects the file had at the last redraw."""
    told: int | None = None
    """The `session_uid` of the object that scripts last heard of."""

    def look(self, context: bpy.types.Context) -> bool:
        """Find what is under the mouse now, and return whether that has changed."""
        tool, ray, scene = active_tool(context), picking.mouse_ray(context, pointer.pixel), context.scene
        brush = hand.shown_in_hand(context) if tool == PLACE_TOOL else None
        scatters = tool == PLACE_TOOL and context.window_manager.levelsmith_brush.mode == "SCATTER"
        is_covered = tool != PLACE_TOOL and is_any_handle_hovered(context)
        level = (index.index_for(context).project, scene.session_uid, index.revision(), levels.grid_of(scene))
        if (seen := (tool, ray, brush, scatters, is_covered, level)) == self.seen:
            return False
        before, self.seen = (self.spot, self.marker, self.copy), seen
        self.marker = picking.next_pick(context, ray) if tool == LEVEL_TOOL and not is_covered else None
        self.spot = self.copy = None
        if brush and not scatters:
            self.spot, self.copy = brush.copy_along(Surfaces(context), ray) or (None, None)
        elif not (self.marker or is_covered):
            self.spot = Surfaces(context).spot_along(ray, FREE if scatters else "CENTER")
        return before != (self.spot, self.marker, self.copy)

    @property
    def floor_spot(self) -> Spot | None:
        """A spot on a wall has no cell to light up."""
        return self.spot if self.spot and self.spot.wall_height is None else None

    def tell_scripts(self) -> None:
        obj = self.marker and self.marker.selectable
        if (uid := getattr(obj, "session_uid", None)) != self.told:
            self.told = uid
            events.emit("hover_changed", object=obj)

    def is_shown(self, context: bpy.types.Context) -> bool:
        in_hand = active_tool(context) in _HOVERING_TOOLS
        return in_hand and mouse.pixel_in(context) is not None and not gesture.is_under_way


hover = UNTIL_UNREGISTER.keep(Hover())


class LEVELSMITH_GT_hover(bpy.types.Gizmo):
    """Is never hit. Blender asks it on every mouse move, which is how it follows without a modal operator."""

    bl_idname = "LEVELSMITH_GT_hover"

    def test_select(self, context: bpy.types.Context, location: Pixel) -> int:
        mouse.watch(_notice_leaving)
        region, pixel = context.region.as_pointer(), (location[0], location[1])
        needs_redraw = region != pointer.region
        if gesture.note and pixel != pointer.pixel:
            gesture.note, needs_redraw = None, True
        pointer.region, pointer.pixel = region, pixel
        if active_tool(context) == TILE_TOOL:
            needs_redraw |= tile_preview.has_moved_on(context)
        elif len(bpy.data.objects) != hover.objects_drawn:
            # A deletion that Blender hasn't taken in yet, and a gizmo can't make it. The redraw will look.
            needs_redraw = True
        else:
            needs_redraw |= hover.look(context)
            hover.tell_scripts()
        if needs_redraw:
            context.area.tag_redraw()
        return -1

    def draw(self, context: bpy.types.Context) -> None:
        hover.objects_drawn = len(bpy.data.objects)
        tile_preview.draw(context)
        if not hover.is_shown(context):
            return
        hover.look(context)  # The view, the scene or the tool may have changed under a resting mouse.
        sketch = Sketch()
        if hover.marker:
            sketch_marker(sketch, hover.marker, HOVERED)
        if spot := hover.floor_spot:
            fill = 0 if hover.copy and hover.copy.body.meshes else 0.35  # It is drawn over the model.
            sketch.add_polygon(_cell_corners(context, spot), CELL_COLOR, fill=fill, outline=1 if fill else 0.4)
        sketch.draw_on_top(line_width=2)


class LEVELSMITH_GGT_tile_highlight(bpy.types.GizmoGroup):
    bl_idname = "LEVELSMITH_GGT_tile_highlight"
    bl_label = "Tile Highlight"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_tool(context) in (*_HOVERING_TOOLS, TILE_TOOL)

    def setup(self, _context: bpy.types.Context) -> None:
        self.gizmos.new(LEVELSMITH_GT_hover.bl_idname)


@screen_layer(order=10)
def _draw_cell_coordinates(context: bpy.types.Context, labels: Labels) -> None:
    if hover.is_shown(context) and hover.spot and hover.floor_spot:
        pixels = picking.to_pixels(context, _cell_corners(context, hover.spot))
        labels.add_below(f"{hover.spot.cell.i}, {hover.spot.cell.j}", pixels, CELL_COLOR)


def _cell_corners(context: bpy.types.Context, spot: Spot) -> list[Vec3]:
    space, grid = levels.project_of(context.scene).space, levels.grid_of(context.scene)
    height = spot.point[space.up_axis] + _ABOVE_SURFACE * space.units_per_meter
    return list(map(space.point_to_blender, grid.outline(spot.cell, spot.cell, height, space)))


def _notice_leaving(region: int) -> None:
    """A stroke of tiles goes on beyond the viewport's edge."""
    if pointer.region not in (0, region) and not session.stroke:
        pointer.region, hover.spot, hover.marker, hover.seen = 0, None, None, None
        feedback.redraw_viewports()


classes = (LEVELSMITH_GT_hover, LEVELSMITH_GGT_tile_highlight)
