"""What the Blockout tool does with the mouse: first a footprint, and then a height."""

import math
from dataclasses import dataclass

import bpy

from ..core.errors import LevelError
from ..core.geometry.bounds import Bounds
from ..core.geometry.grid import snapped
from ..core.geometry.numbers import show
from ..core.geometry.outlines import Point, fault_of
from ..core.geometry.rays import axis_visibility
from ..core.geometry.shapes import CAPSULE, SPHERE
from ..core.gestures.blockout import BLOCK, RAMP, Draft, cell_span, rising_turns, step_span
from ..core.gestures.dragging import Slide
from ..core.model.shape_fields import FEWEST_CORNERS
from ..core.vectors import ONES, UP, add, scaled, subtract
from ..scene import feedback
from ..scene.feedback import Pixel
from ..scene.solid import blockout
from ..scene.storage import levels
from ..scene.viewport import picking
from ..scene.viewport.surfaces import Surfaces
from . import keys
from .context import select_new
from .field_handles.base import SNAP_HINT, snap_step
from .gestures import Gesture, mouse_pixel

_INSIDE = 1e-4
_CLOSING_PIXELS = 8


def _ends_step(event: bpy.types.Event) -> bool:
    return (event.type, event.value) == ("LEFTMOUSE", "RELEASE") or keys.pressed(event) == "CONFIRM"


@dataclass(frozen=True)
class DraftDrag(feedback.Drag):
    what: str = BLOCK
    draft: Draft | None = None


class DrawGesture(Gesture):
    """First the footprint, while the button is down; then the height, until the next click."""

    action = "draw"
    footprint_hint = "Let go to set the footprint"

    def __init__(self, context: bpy.types.Context, press: Pixel) -> None:
        options, self.project = context.window_manager.levelsmith_blockout, levels.project_of(context.scene)
        self.what, self.walkable, self.in_cells = options.what, options.walkable, options.snap == "CELL"
        ray = picking.mouse_ray(context, press)
        surfaces = Surfaces(context)
        surface, spot = surfaces.along(ray), surfaces.spot_along(ray, "STEP")
        if surface is None or spot is None:
            raise LevelError("There is no ground under the mouse. Look at the level from above, and drag on it")
        self.units = self.project.space.units_per_meter
        self.tile, self.bounds = levels.grid_of(context.scene).tile / self.units, _grid_bounds(context.scene)
        self.start = self.end = self.bounds.clamped(
            (*surface.point[:2], self.project.space.point_to_blender(spot.point)[2])
        )
        self.corner = self.opposite = self.start
        self.pixel, self.height_pixel, self.turns = press, press, 0
        self.is_raising = False
        self._update_hint()

    @property
    def draft(self) -> Draft:
        if self.what != RAMP:
            return Draft.between(self.corner, self.opposite)
        downward = 2 if self.opposite[2] < self.corner[2] else 0
        return Draft.between(self.corner, self.opposite, rising_turns(self.start, self.end) + self.turns + downward)

    def value(self) -> list[float]:
        """Return the extents along the game's axes."""
        draft = self.draft if self.what != RAMP else Draft.between(self.corner, self.opposite)
        extents = self.project.space.size_to_game(draft.size)
        return [round(extent, 4) for extent in extents]

    def take(self, event: bpy.types.Event) -> bool:
        """Return whether a key or button was a step of the drawing, other than its last."""
        if keys.pressed(event) == "TURN_RAMP":
            self.turns += 1
        elif _ends_step(event) and not self.is_raising:
            self.begin_height()
        else:
            return False
        return True

    def begin_height(self) -> None:
        self.is_raising = self.takes_number = True
        self.height_pixel = self.pixel
        self._update_hint()

    def follow(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        self.pixel, step = mouse_pixel(event), snap_step(context.scene, event)
        step = step and step / self.units
        if self.is_raising:
            height = self.typed / self.units if self.typed else step_span(0, self._height(context), step)[1]
            self.opposite = (self.opposite[0], self.opposite[1], self.corner[2] + height)
        else:
            self._follow_footprint(context, step)
        readout = self._readout()
        guide = UP if self.is_raising else None
        feedback.gesture.drag = DraftDrag("draft", readout, self.opposite, guide, what=self.what, draft=self.draft)

    def finish(self, context: bpy.types.Context) -> bool:
        build_and_select(context, self.what, self.draft, self.walkable)
        return True

    def _readout(self) -> str:
        extents = zip("XYZ", self.value(), strict=True)
        return "   ".join(f"{axis} {show(extent)}" for axis, extent in extents if extent)

    def _follow_ground(self, context: bpy.types.Context) -> None:
        if point := picking.mouse_ray(context, self.pixel).meets_plane(self.start, UP):
            self.end = self.bounds.clamped(point)

    def _follow_footprint(self, context: bpy.types.Context, step: float | None) -> None:
        self._follow_ground(context)
        (x1, x2), (y1, y2) = (
            cell_span(start, end, self.tile) if step and self.in_cells else step_span(start, end, step)
            for start, end in zip(self.start[:2], self.end[:2], strict=True)
        )
        self.corner, self.opposite = (x1, y1, self.start[2]), (x2, y2, self.start[2])

    def _height(self, context: bpy.types.Context) -> float:
        began, ray = (picking.mouse_ray(context, pixel) for pixel in (self.height_pixel, self.pixel))
        slide = Slide.begin(self.end, UP, in_plane=False, ray=began)
        offset = slide.offset(ray, None) if slide else None
        if offset is not None and axis_visibility(UP, began.direction) == 1:
            return offset[2]
        # From straight above no height shows, so up the screen stands for it.
        return (self.pixel[1] - self.height_pixel[1]) * picking.meters_per_pixel(context, self.end)

    def _update_hint(self) -> None:
        task = "Move or type for the height, and click" if self.is_raising else self.footprint_hint
        self.hint = "   |   ".join((task, *["R: turn the ramp"] * (self.what == RAMP), SNAP_HINT))


class RoundGesture(DrawGesture):
    """From the middle outward. A sphere has its middle on the ground, so that it is as wide there as it was drawn."""

    def __init__(self, context: bpy.types.Context, press: Pixel, shape: str) -> None:
        self.shape = shape
        super().__init__(context, press)

    @property
    def draft(self) -> Draft:
        (x1, y1, base), (x2, y2, top) = self.corner, self.opposite
        diameter = x2 - x1
        if self.shape == SPHERE:
            base, top = base - diameter / 2, base + diameter / 2
        elif self.shape == CAPSULE:
            top = base + math.copysign(max(abs(top - base), diameter), top - base)
        return Draft.between((x1, y1, base), (x2, y2, top)).filled_with(self.shape)

    def take(self, event: bpy.types.Event) -> bool:
        return self.shape != SPHERE and super().take(event)

    def _readout(self) -> str:
        diameter, _, height = (show(extent * self.units) for extent in self.draft.size)
        return f"Diameter {diameter}" + f"   Height {height}" * self.is_raising

    def _follow_footprint(self, context: bpy.types.Context, step: float | None) -> None:
        self._follow_ground(context)
        spacing = self.tile / 2 if step and self.in_cells else step
        x, y = (snapped(part, spacing) if spacing else part for part in self.start[:2])
        radius = step_span(0, math.dist((x, y), self.end[:2]), step)[1]
        self.corner, self.opposite = (x - radius, y - radius, self.start[2]), (x + radius, y + radius, self.start[2])


class PolygonGesture(DrawGesture):
    """A click for each corner, until one on the first or the last closes the outline."""

    footprint_hint = "Click each corner   |   Click the first, or Enter: close   |   Backspace: take one back"

    def __init__(self, context: bpy.types.Context, press: Pixel) -> None:
        super().__init__(context, press)
        self.corners: list[Point] = []
        self.next: Point = self.start[:2]

    @property
    def draft(self) -> Draft:
        corners = self.corners if self.is_raising else [*self.corners, self.next]
        return Draft.polygon(corners, self.start[2], self.opposite[2])

    def take(self, event: bpy.types.Event) -> bool:
        takes_back = keys.pressed(event) == "REMOVE_CORNER"
        if self.is_raising or not (takes_back or _ends_step(event)):
            return False
        if takes_back:
            del self.corners[-1:]
        elif event.type == "LEFTMOUSE" and self.next not in self.corners:
            self.corners.append(self.next)
        elif self._is_closable():
            self.begin_height()
        return True

    def _is_closable(self) -> bool:
        return len(self.corners) >= FEWEST_CORNERS and not fault_of(self.corners)

    def _readout(self) -> str:
        if self.is_raising:
            return f"Height {show(self.draft.size[2] * self.units)}"
        if len(self.corners) >= FEWEST_CORNERS and self.next in self.corners:
            fault = fault_of(self.corners)
            return f"The outline {fault}. Backspace takes a corner back" if fault else "Click to close"
        return f"Length {show(math.dist(self.corners[-1], self.next) * self.units)}" if self.corners else ""

    def _follow_footprint(self, context: bpy.types.Context, step: float | None) -> None:
        self._follow_ground(context)
        spacing = self.tile if step and self.in_cells else step
        x, y = (snapped(part, spacing) if spacing else part for part in self.end[:2])
        ends = (*self.corners[:1], *self.corners[-1:])
        self.next = next((corner for corner in ends if self._is_under_mouse(context, corner)), (x, y))
        self.opposite = (*self.next, self.start[2])

    def _is_under_mouse(self, context: bpy.types.Context, corner: Point) -> bool:
        pixel = picking.to_pixels(context, [(*corner, self.start[2])])[0]
        return math.dist(pixel[:2], self.pixel) < _CLOSING_PIXELS


def build_and_select(context: bpy.types.Context, what: str, draft: Draft, walkable: bool) -> None:
    obj = blockout.build(context.scene, context.collection, what, draft, walkable)
    select_new(context, [obj])


def _grid_bounds(scene: bpy.types.Scene) -> Bounds:
    """Return the ground that can be drawn on, a hair inside the grid so that its border belongs to the last cell."""
    grid, space = levels.grid_of(scene), levels.project_of(scene).space
    (low, high), hair = grid.bounds(space), scaled(ONES, _INSIDE * grid.tile)
    return Bounds.around(map(space.point_to_blender, (add(low, hair), subtract(high, hair))))
