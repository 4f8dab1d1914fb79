"""A level's storeys, and the current one: that of the active layer, or an empty one that was gone to."""

import math
import statistics

import bpy

from ...core.geometry.numbers import round_length
from ...core.project.sections.tiles import Tiles
from ...core.tiles.looks import look_of
from ...core.tiles.storeys import Storey, is_storey_high, storey_at, storeys_of
from ..storage import id_properties, levels
from . import layers
from .model_triangles import model_height

_BARE_RISE_METERS = 3
_ADDED = "ls_added_storeys"
"""On the scene: the Z of each storey that was left with no layer, but with entities or art."""


def all_storeys(scene: bpy.types.Scene) -> list[Storey]:
    """Return at least one, from the lowest up. Heights are in game units."""
    project, found = levels.project_of(scene), layers.all_layers(scene)
    floors = [(layers.height_of(layer), id_properties.get(layer, layers.TILE)) for layer in found]
    added = id_properties.get(scene, _ADDED, [])
    if layers.active_layer(scene) is None:
        added = [*added, scene.get(layers.CHOSEN_FLOOR, 0)]
    floors += [(_in_game_units(scene, z), 0) for z in added]
    return storeys_of(floors, project.section(Tiles).step, project.space.units_per_meter)


def current(scene: bpy.types.Scene) -> Storey:
    layer = layers.active_layer(scene)
    height = layers.height_of(layer) if layer else _in_game_units(scene, scene.get(layers.CHOSEN_FLOOR, 0))
    return storey_at(all_storeys(scene), height)


def layers_on(scene: bpy.types.Scene, storey: Storey) -> list[bpy.types.Collection]:
    """Return a storey's layers in the order of the level file."""
    return [layer for layer in layers.all_layers(scene) if storey.holds(layers.height_of(layer))]


def span_of(scene: bpy.types.Scene, storey: Storey) -> tuple[float, float]:
    """Return the Z of a storey's floor and of its ceiling. The lowest reaches down, and the highest up, for ever."""
    units = levels.space_of(scene).units_per_meter
    return -math.inf if storey == all_storeys(scene)[0] else storey.height / units, storey.ceiling / units


def placing_height(scene: bpy.types.Scene) -> float:
    """Return the Z of the grid that things are placed on. It is 0 until a storey has been chosen."""
    return current(scene).height / levels.space_of(scene).units_per_meter if layers.CHOSEN_FLOOR in scene else 0.0


def rise_of(scene: bpy.types.Scene) -> float:
    """Return how far a new storey is from the nearest: as far as the stairs climb, else as high as the walls are."""
    project, known = levels.project_of(scene), all_storeys(scene)
    tiles, units, here = project.section(Tiles), project.space.units_per_meter, current(scene)
    nearest = sorted(known, key=lambda storey: abs(storey.number - here.number))
    headers = next((own for it in nearest if (own := list(map(layers.read_header, layers_on(scene, it))))), [])
    used = [(look_of(entry, tiles), layer.tile) for layer in headers for entry in layer.palette]
    tile = max((layer.tile for layer in headers), default=0)
    unused = [(look_of(it.palette_entry(), tiles), it.size) for it in tiles.types.values() if it.size]
    for candidates in (used, [it for it in unused if tile in (0, it[1])]):
        for role in ("stairs", "wall"):
            rises = [
                (look.rise or model_height(scene, look) or size, size) for look, size in candidates if look.role == role
            ]
            if high := [rise for rise, size in rises if is_storey_high(rise, size, tiles.step, units)]:
                return statistics.mode(high)
    return tile if tile > tiles.step else _BARE_RISE_METERS * units


def choose(scene: bpy.types.Scene, height: float, keeps_last: bool = False) -> None:
    """Make the storey at a height current, adding it if there is none. `keeps_last`, even if that has no layer."""
    units, last = levels.space_of(scene).units_per_meter, current(scene)
    added = [z for z in id_properties.get(scene, _ADDED, []) if not last.holds(_in_game_units(scene, z))]
    if keeps_last and not layers_on(scene, last):
        added.append(last.height / units)
    id_properties.put_or_drop(scene, _ADDED, added)
    scene[layers.CHOSEN_FLOOR] = float(height / units)
    layers.activate(scene, None)
    if own := layers_on(scene, current(scene)):
        layers.activate(scene, own[0])


def _in_game_units(scene: bpy.types.Scene, z: float) -> float:
    return round_length(z * levels.space_of(scene).units_per_meter)
