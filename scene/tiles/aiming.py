"""The Tile tool's brush, and the layer and the spot that it is aimed at."""

from dataclasses import replace
from typing import NamedTuple

import bpy

from ...core.geometry.rays import Ray
from ...core.tiles import walls
from ...core.tiles.edges import Edge, Spot, middle_of
from ...core.tiles.looks import look_of
from ...core.tiles.walls import Point, cell_at
from . import layers
from .canvas import Canvas, point_along
from .targets import canvas_for, target_along


class Brush(NamedTuple):
    mode: str
    tile: str
    turns: int = 0
    erases: bool = False
    """Erase in the mode's shape."""
    wall: str = ""
    """For a room, of which `tile` is the floor."""
    on_edges: bool = False
    at_walls: bool = False
    """The stroke began on the face of a wall, and keeps to walls."""

    @property
    def is_for_any_tile(self) -> bool:
        return self.mode in ("ERASE", "TURN", "PICK", "SELECT")

    def spot_at(self, point: Point) -> Spot:
        is_edge = self.on_edges and self.mode not in ("RECTANGLE", "FILL")
        return walls.nearest_edge(point) if is_edge else cell_at(point)

    def arrow_side(self, canvas: Canvas) -> int | None:
        """Return the side that the tile will face, or that stairs will climb to, if the designer chooses that."""
        entry = canvas.entry_named(self.tile)
        if entry is None or self.is_for_any_tile or self.mode == "ROOM":
            return None
        look = look_of(entry, canvas.tiles)
        if look.role == "stairs":
            return (self.turns + 2) % 4
        if look.joins or look.on_edge or not (self.turns or look.models[0]):
            return None
        return self.turns


class Aim(NamedTuple):
    """Where a stroke would begin."""

    canvas: Canvas
    brush: Brush
    point: Point

    @property
    def spot(self) -> Spot:
        return self.brush.spot_at(self.point)


def aim_along(context: bpy.types.Context, brush: Brush, ray: Ray) -> Aim | None:
    """A doorway is aimed at the wall under the mouse, and the eraser at whatever is there. Paint goes to the ground."""
    canvas, brush = ready_brush(context.scene, brush)
    if brush.mode != "SELECT" and (brush.is_for_any_tile or _family_sought(canvas, brush)):
        target = target_along(context, ray, _family_sought(canvas, brush))
        if target and (brush.is_for_any_tile or brush.on_edges == isinstance(target.spot, Edge)):
            brush = brush._replace(on_edges=isinstance(target.spot, Edge), at_walls=target.is_wall)
            return Aim(target.canvas, brush, middle_of(target.spot))
    point = point_along(canvas, ray)
    return point and Aim(canvas, brush, point)


def ready_brush(scene: bpy.types.Scene, brush: Brush, layer_name: str = "") -> tuple[Canvas, Brush]:
    """Return the layer that a brush paints on, unless one is named, and the brush with `on_edges` set by its tile."""
    if layer_name or brush.is_for_any_tile:
        canvas = Canvas(scene, layers.layer_named(scene, layer_name) if layer_name else layers.active_layer(scene))
    else:
        canvas = canvas_for(scene, brush.tile)
    if brush.is_for_any_tile:
        return canvas, brush
    if brush.mode == "ROOM" and canvas.collection is None and canvas.tiles.types.keys() >= {brush.tile, brush.wall}:
        size = canvas.tiles.types[brush.tile].size or canvas.tiles.types[brush.wall].size
        canvas = Canvas(scene, None, replace(canvas.layer, tile=size or canvas.layer.tile))
    is_for_edges = (canvas.entry_named(brush.tile) or {}).get("on") == "edge"
    return canvas, brush._replace(on_edges=is_for_edges or (brush.on_edges and brush.erases))


def _family_sought(canvas: Canvas, brush: Brush) -> str:
    if brush.mode != "BRUSH" or (entry := canvas.entry_named(brush.tile)) is None:
        return ""
    is_aimed = entry.get("joins_as") or (brush.erases and entry.get("role") == "wall")
    look = look_of(entry, canvas.tiles)
    return look.family if is_aimed and look.role == "wall" else ""
