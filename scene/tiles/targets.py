"""Which layer a stroke goes to, and which tile the mouse points at, so that nobody has to think about layers."""

import math
from typing import NamedTuple

import bpy

from ...core.geometry.rays import Ray
from ...core.project.sections.tiles import Tiles
from ...core.tiles.edges import Edge, Spot, middle_of
from ...core.tiles.layer import GROUND, Layer, purpose_of
from ...core.tiles.looks import look_of
from ...core.tiles.walls import Point, cell_at, nearest_edge, walls_crossed
from ...core.values import RawMap
from ..storage import id_properties, levels
from . import layers, storeys
from .canvas import Canvas, point_along
from .model_triangles import model_height

_NEAR_EDGE = 0.2
_MOST_CELLS_BEHIND = 16
"""A ray that passes more cells than this on its way down a wall's height is too flat to aim with."""


class Target(NamedTuple):
    canvas: Canvas
    spot: Spot
    is_wall: bool
    """The ray met it above the ground."""


def canvas_for(scene: bpy.types.Scene, name: str) -> Canvas:
    """Return the current storey's layer for a type of tile: the active one if it suits, else another or a new one."""
    active, types = layers.active_layer(scene), levels.project_of(scene).section(Tiles).types
    entry = types[name].palette_entry() if name in types else {"name": name}
    if active and _suits(active, entry):
        return Canvas(scene, active)
    storey = storeys.current(scene)
    if found := next((layer for layer in storeys.layers_on(scene, storey) if _suits(layer, entry)), None):
        return Canvas(scene, found)
    new = Layer(layers.unused_name(scene, purpose_of(entry)), storey.height, size_in_use(scene, name))
    return Canvas(scene, None, new)


def size_in_use(scene: bpy.types.Scene, name: str) -> float:
    """Return the size of a new layer's cells: that of a type of tile, else of the layer last used, else the grid's."""
    known = levels.project_of(scene).section(Tiles).types.get(name)
    last = layers.active_layer(scene) or next(reversed(layers.all_layers(scene)), None)
    own = known.size if known else 0
    return own or (id_properties.get(last, layers.TILE) if last else levels.grid_of(scene).tile)


def shares_layer(a: RawMap, b: RawMap) -> bool:
    return purpose_of(a) == purpose_of(b)


def target_along(context: bpy.types.Context, ray: Ray, family: str = "") -> Target | None:
    """Return the wall that a ray meets first, else the top tile where it lands. With a `family`, only such a wall.

    Only types with a role or on edges are looked for. The others are edited on the active layer alone.
    """
    scene = context.scene
    found = (Canvas(scene, layer) for layer in storeys.layers_on(scene, storeys.current(scene)))
    canvases = [it for it in found if any(_is_sought(entry, family) for entry in it.layer.palette)]
    canvases = [it for it in canvases if not it.refusal(context.view_layer)]
    hits = [
        ((rank, purpose_of(entry) == GROUND, -order), Target(canvas, spot, rank == 0))
        for order, canvas in enumerate(canvases)
        for rank, spot in _spots_along(canvas, ray, family)
        if (number := canvas.tile_at(spot).number) and _is_sought(entry := canvas.layer.palette[number - 1], family)
    ]
    return min(hits, key=lambda hit: hit[0])[1] if hits else None


def _spots_along(canvas: Canvas, ray: Ray, family: str) -> list[tuple[int, Spot]]:
    """Rank 0 has the walls that are in the way, nearest first, and rank 1 the cell that is landed on."""
    if (end := point_along(canvas, ray)) is None:
        return []
    heights = {
        number: max(model_height(canvas.scene, look_of(entry, canvas.tiles)) or canvas.layer.tile, 0)
        for number, entry in enumerate(canvas.layer.palette, 1)
        if _is_sought(entry, family) and (family or entry.get("on") == "edge" or entry.get("role") == "wall")
    }
    below: dict[float, list[Spot]] = {}
    for height in sorted(set(heights.values()), reverse=True):
        start = point_along(canvas, ray, height)
        is_steep = start and math.dist(start, end) < _MOST_CELLS_BEHIND
        passed = [*_edge_near(start), *walls_crossed(start, end)] if start and is_steep else []
        below[height] = [*passed, *_edge_near(end)]
    numbers = {spot: canvas.tile_at(spot).number for spots in below.values() for spot in spots}
    walls = (spot for spot, number in numbers.items() if number in heights and spot in below[heights[number]])
    return [*((0, spot) for spot in walls), (1, cell_at(end))]


def _edge_near(point: Point) -> list[Edge]:
    edge = nearest_edge(point)
    across = 1 - edge.axis
    return [edge] if abs(point[across] - middle_of(edge)[across]) < _NEAR_EDGE else []


def _is_sought(entry: RawMap, family: str) -> bool:
    if family:
        return family in (entry["name"], entry.get("joins_as"))
    return bool(entry.get("role")) or entry.get("on") == "edge"


def _suits(layer: bpy.types.Collection, entry: RawMap) -> bool:
    palette, tile = id_properties.get(layer, layers.PALETTE), id_properties.get(layer, layers.TILE)
    if any(known["name"] == entry["name"] for known in palette):
        return True
    has_purpose = not palette or any(shares_layer(known, entry) for known in palette)
    return has_purpose and math.isclose(tile, entry.get("size") or tile, rel_tol=1e-4)
