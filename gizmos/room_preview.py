"""Shows the selected room, and the one that is being moved or pasted: its floors, its walls and its objects."""

from collections import defaultdict
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ..core.cache import UNTIL_EDIT, UNTIL_LOAD
from ..core.errors import LevelError
from ..core.geometry.grid import Cell
from ..core.project.sections.tiles import Tiles
from ..core.rooms.room import Area, Room, RoomLayer
from ..core.tiles.edges import Edge
from ..core.tiles.looks import look_of
from ..core.tiles.pieces import SIDES
from ..core.vectors import ZERO, Vec3
from ..operators.context import active_tool
from ..operators.tiles.base import TILE_TOOL
from ..operators.tiles.room_gestures import contents_of
from ..scene.objects.matrices import Array, transformed
from ..scene.rooms import room_edits
from ..scene.rooms.contents import floor_of
from ..scene.rooms.hand import Drag, hand, pointed_area, selection
from ..scene.runtime import mouse
from ..scene.storage import levels
from ..scene.tiles.previews import MOST_PREVIEWED
from ..scene.viewport import picking
from .labels import Labels
from .overlay import screen_layer, world_layer
from .shapes import CUBE_LINES, fan, loop
from .sketch import CELL_COLOR, WHITE, Sketch, blended

_SELECTED: Vec3 = (1.0, 0.62, 0.15)
_SQUARE = np.array(((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)))
_WALL_HEIGHT = 0.5
"""In cells. A low wall shows where it stands, and hides little."""


@dataclass
class _Selected:
    key: object = None
    area: Area | None = None
    label: str = ""
    boxes: Sketch = field(default_factory=Sketch)


_selected = UNTIL_EDIT.keep(_Selected())
_sketches: WeakKeyDictionary[Room, Sketch] = UNTIL_LOAD.keep(WeakKeyDictionary())
"""About the middle of the room's floor."""


def carried(context: bpy.types.Context) -> Drag | None:
    """Return what follows the mouse."""
    if hand.held is None:
        return selection.drag
    room, pixel = room_edits.suited(context.scene, hand.held), mouse.pixel_in(context)
    area = pixel and pointed_area(context.scene, picking.mouse_ray(context, pixel), room)
    return Drag(area, hand.held) if area else None


@world_layer(order=30)
def _draw_rooms(context: bpy.types.Context) -> None:
    if active_tool(context) != TILE_TOOL:
        return
    scene, drag, selected = context.scene, carried(context), _selection(context)
    with blended(behind_geometry=False):
        if selected.area:
            _draw_area(scene, selected.area, _SELECTED, fill=0.12)
            _draw_at(scene, selected.area, selected.boxes)
        if drag:
            _draw_area(scene, drag.area, CELL_COLOR, fill=0.08)
        if drag and drag.room:
            if drag.room not in _sketches:
                _sketches[drag.room] = _sketch_of(drag.room, levels.project_of(scene).section(Tiles))
            _draw_at(scene, drag.area, _sketches[drag.room], drag.area.step / drag.room.step)


@screen_layer(order=4)
def _draw_label(context: bpy.types.Context, labels: Labels) -> None:
    if active_tool(context) != TILE_TOOL:
        return
    drag, selected = carried(context), _selection(context)
    if area := drag.area if drag else selected.area:
        text = (drag.room.summary() if drag.room else "") if drag else selected.label
        size = "{} \N{MULTIPLICATION SIGN} {}".format(*area.size)
        pixels = picking.to_pixels(context, _corners(area) + _middle(context.scene, area))
        labels.add_below(f"{size}: {text}" if text else size, pixels, CELL_COLOR if drag else _SELECTED)


def _selection(context: bpy.types.Context) -> _Selected:
    scene, area = context.scene, selection.area_in(context.scene)
    key = area and (area, scene.session_uid, floor_of(scene), context.window_manager.levelsmith_rooms.scope)
    if _selected.key != key:
        _selected.key, _selected.area, _selected.boxes = key, area, Sketch()
        try:
            if area:
                contents = contents_of(context, area)
                room = contents.room()
                _selected.area, _selected.label = contents.area, room.summary()
                _sketch_things(_selected.boxes, room, _SELECTED)
        except LevelError as error:
            _selected.label = str(error)
    return _selected


def _middle(scene: bpy.types.Scene, area: Area) -> Vec3:
    return (*area.middle(levels.space_of(scene)), floor_of(scene))


def _corners(area: Area) -> Array:
    return np.asarray((_SQUARE - (0.5, 0.5, 0)) * (*area.size, 0) * area.step)


def _draw_area(scene: bpy.types.Scene, area: Area, color: Vec3, fill: float) -> None:
    sketch = Sketch()
    sketch.add_polygon(_corners(area), color, fill=fill, outline=1)
    _draw_at(scene, area, sketch)


def _draw_at(scene: bpy.types.Scene, area: Area, sketch: Sketch, scale: float = 1) -> None:
    with gpu.matrix.push_pop():
        gpu.matrix.multiply_matrix(Matrix.LocRotScale(_middle(scene, area), None, (scale, scale, 1)))
        sketch.draw(line_width=2)


def _sketch_of(room: Room, tiles: Tiles) -> Sketch:
    sketch = Sketch()
    if sum(len(layer.clip.cells) for layer in room.layers) <= MOST_PREVIEWED:
        for layer in sorted(room.layers, key=lambda layer: layer.rise):
            _sketch_layer(sketch, layer, tiles)
    _sketch_things(sketch, room, WHITE)
    return sketch


def _sketch_layer(sketch: Sketch, layer: RoomLayer, tiles: Tiles) -> None:
    """A doorway or a window is a frame with nothing in it."""
    clip, quads, arrows = layer.clip, defaultdict(list), []

    def placed(shapes: list[Array]) -> Array:
        return np.asarray((np.array(shapes) - (clip.size[0] / 2, clip.size[1] / 2, 0)) * clip.tile + (0, 0, layer.rise))

    for spot, tile in clip.cells.items():
        if isinstance(spot, Edge):
            start, end = spot.ends
            quad = np.array([(*start, 0), (*end, 0), (*end, _WALL_HEIGHT), (*start, _WALL_HEIGHT)])
        else:
            quad = 0.04 + 0.92 * _SQUARE + (*spot, -0.04)
        if isinstance(spot, Cell) and clip.palette[tile.number - 1].get("rise"):
            arrows.append(_arrow_up(spot, tile.turns))
        quads[tile.number, isinstance(spot, Edge)].append(quad)
    for (number, is_edge), own in sorted(quads.items(), key=lambda item: item[0][1]):
        look = look_of(clip.palette[number - 1], tiles)
        corners = placed(own)
        if not is_edge or look.name == look.family:
            sketch.add_triangles(fan(corners), (*look.color, 0.7))
        if is_edge:
            sketch.add_lines(loop(corners), (*CELL_COLOR, 0.9))
    if arrows:
        sketch.add_triangles(placed(arrows).reshape(-1, 3), (*CELL_COLOR, 0.9))


def _arrow_up(cell: Cell, turns: int) -> Array:
    """Stairs climb towards their back."""
    up, aside = (np.array((*SIDES[side % 4], 0)) * 0.3 for side in (turns + 2, turns + 1))
    return np.add((up, aside - up, -aside - up), (cell.i + 0.5, cell.j + 0.5, 0))


def _sketch_things(sketch: Sketch, room: Room, color: Vec3) -> None:
    change = np.array(room.matrix_to(ZERO))
    for thing in room.things:
        sketch.add_lines(transformed(CUBE_LINES * thing.size + thing.center, change @ thing.matrix), (*color, 0.9))
