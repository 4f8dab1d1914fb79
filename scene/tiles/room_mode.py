"""The Room mode: one rectangle of floor with its walls, joined to the rooms that it meets."""

import math
from collections.abc import Iterable

from ...core.errors import LevelError
from ...core.geometry.grid import Cell
from ...core.project.sections.tiles import Tiles
from ...core.rooms.enclosures import Enclosures
from ...core.tiles.edges import Edge, Spot
from ...core.tiles.editing import Changes
from ...core.tiles.layer import EMPTY, Layer
from ...core.tiles.looks import Look, look_of
from ...core.tiles.strokes import rectangle
from ...core.values import RawMap
from . import layers
from .canvas import Canvas
from .targets import canvas_for, shares_layer

_BUILT_IN = {"floor": "floor", "wall": "edge_wall"}


def room_role(look: Look) -> str:
    """Return "floor" or "wall" for a type that a room can be made of, else ""."""
    return look.role if look.role in _BUILT_IN and look.family == look.name else ""


def room_types(tiles: Tiles, chosen: Iterable[str]) -> tuple[str, str]:
    """Return the floor and the wall: the last of each that was chosen, else the project's first of a fitting size."""
    types = tiles.types
    found = {room_role(look_of(types[name].palette_entry(), tiles)): name for name in chosen if name in types}
    for role, other in (("wall", "floor"), ("floor", "wall")):
        size = types[found[other]].size if found.get(other) in types else 0
        own = (it for it in types.values() if it.role == role and it.size and not it.joins_as)
        found.setdefault(role, next((it.name for it in own if size in (0, it.size)), _BUILT_IN[role]))
    return found["floor"], found["wall"]


def plan_room(
    floors: Canvas, floor: RawMap, wall: RawMap, low: Cell, high: Cell, erases: bool
) -> dict[Canvas, Changes]:
    """Return the changes to the floor's layer, and to the walls' if they have their own."""
    walls = floors if shares_layer(floor, wall) else _canvas_of_walls(floors, wall)
    size = wall.get("size") or walls.layer.tile
    if not math.isclose(size, floors.layer.tile, rel_tol=1e-4):
        sizes = f'"{wall["name"]}" is made for cells of {size:g}, but "{floor["name"]}" has {floors.layer.tile:g}'
        raise LevelError(f"{sizes}. Choose a floor and a wall of one size")
    look = look_of(wall, walls.tiles)
    wall_numbers = {number for number, it in walls.looks().items() if it.role == "wall"}
    # Doorways and windows stay where a wall stays.
    family = {number for number, it in walls.looks().items() if it.family == look.family}
    names = ["", *(entry["name"] for entry in floors.layer.palette)]

    def has_wall(spot: Spot) -> bool:
        return walls.tile_at(spot).number in wall_numbers

    rooms = Enclosures(has_wall, lambda cell: names[floors.tile_at(cell).number] == floor["name"])
    needed = (rooms.edge_walls if look.on_edge else rooms.cell_walls)(low, high, erases)
    cells = rectangle(low, high)
    opened = [spot for spot, is_needed in needed.items() if not is_needed and has_wall(spot)]
    built = [spot for spot, is_needed in needed.items() if is_needed and walls.tile_at(spot).number not in family]
    wanted: dict[Canvas, Changes] = {walls: dict.fromkeys(opened, EMPTY)}
    if erases:
        wanted[floors] = wanted.get(floors, {}) | dict.fromkeys(cells, EMPTY)
    else:  # Where walls take the floor's cells, those that go leave floor, and those that stay are not paved over.
        paved = [*cells, *(spot for spot in opened if isinstance(spot, Cell))]
        paved = [cell for cell in paved if walls is not floors or not needed.get(cell)]
        wanted[floors] = wanted.get(floors, {}) | floors.editor.filled(paved, floor)
    for spot in built:
        wanted[walls] |= walls.editor.filled([spot], wall, _turns_inwards(spot, low, erases, walls))
    return {canvas: canvas.editor.autotiled(wanted[canvas]) for canvas in (floors, walls)}


def _turns_inwards(spot: Spot, low: Cell, erases: bool, walls: Canvas) -> int:
    """Some walls are decorated on one side only. Unturned, that looks towards Blender's +X or +Y."""
    if not isinstance(spot, Edge):
        return 0
    has_room_after = (spot[1 - spot.axis] == low[1 - spot.axis]) != erases
    looks_after = spot.axis == 1 or walls.editor.space.row_direction > 0
    return int(has_room_after != looks_after)


def _canvas_of_walls(floors: Canvas, wall: RawMap) -> Canvas:
    walls = canvas_for(floors.scene, wall["name"])
    if walls.collection and walls.collection != floors.collection and walls.layer.tile == floors.layer.tile:
        return walls
    if any(entry["name"] == wall["name"] for entry in floors.layer.palette):
        return floors
    return Canvas(
        floors.scene, None, Layer(layers.unused_name(floors.scene, "walls"), floors.layer.height, floors.layer.tile)
    )
