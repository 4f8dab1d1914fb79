"""What is under the mouse: an entity that a click would take, or else a spot on the grid."""

from dataclasses import dataclass

import bpy

from ..core.cache import UNTIL_UNREGISTER
from ..core.gestures.placement import Spot
from ..operators.tools import BLOCKOUT_TOOL, LEVEL_TOOL, PLACE_TOOL, active_tool
from ..scene import events, levels
from ..scene.feedback import Pixel, gesture
from ..scene.viewport import index, picking
from ..scene.viewport.markers import Marker
from .handle import is_any_handle_hovered

HOVERING_TOOLS = (LEVEL_TOOL, PLACE_TOOL, BLOCKOUT_TOOL)


@dataclass
class Hover:
    region: int = 0
    """The address of the region that the mouse was last in."""
    pixel: Pixel = (0, 0)
    spot: Spot | None = None
    marker: Marker | None = None
    seen: object = None
    """All that the last look depended on. A mouse move and the redraw after it share one."""
    objects_drawn: int = 0
    """How many objects the file had at the last redraw."""
    told: int | None = None
    """The `session_uid` of the object that scripts last heard of."""

    def look(self, context: bpy.types.Context) -> bool:
        """Find what is under the mouse now, and return whether that has changed."""
        tool, ray, scene = active_tool(context), picking.mouse_ray(context, self.pixel), context.scene
        snap = context.window_manager.levelsmith.place_snap if tool == PLACE_TOOL else "CENTER"
        is_covered = tool != PLACE_TOOL and is_any_handle_hovered(context)
        level = (index.index_for(context).project, scene.session_uid, index.revision(), levels.grid_of(scene))
        if (seen := (tool, ray, snap, is_covered, level)) == self.seen:
            return False
        before, self.seen = (self.spot, self.marker), seen
        self.marker = picking.next_pick(context, ray) if tool == LEVEL_TOOL and not is_covered else None
        self.spot = None if self.marker or is_covered else picking.spot_along(context, ray, snap)
        return before != (self.spot, self.marker)

    def tell_scripts(self) -> None:
        obj = self.marker and self.marker.selectable
        if (uid := getattr(obj, "session_uid", None)) != self.told:
            self.told = uid
            events.emit("hover_changed", object=obj)

    def is_shown(self, context: bpy.types.Context) -> bool:
        in_hand = active_tool(context) in HOVERING_TOOLS
        return in_hand and self.region == context.region.as_pointer() and not gesture.is_under_way


hover = UNTIL_UNREGISTER.keep(Hover())
