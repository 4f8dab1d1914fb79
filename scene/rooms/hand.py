"""What the Tile tool's Select mode holds. Operators set it, gizmos draw it, and nothing stores it."""

from dataclasses import dataclass
from typing import NamedTuple

import bpy

from ...core.cache import UNTIL_UNDO, UNTIL_UNREGISTER
from ...core.geometry.grid import Cell, Grid
from ...core.geometry.rays import Ray
from ...core.rooms.room import Area, Room
from ...core.vectors import UNIT_AXES
from ..storage import levels
from ..tiles import layers
from ..tiles.canvas import Canvas
from .contents import Contents, Landing


class Drag(NamedTuple):
    area: Area
    room: Room | None = None
    """What is being moved there. Without it, the area is being selected."""


@dataclass
class Selection:
    area: Area | None = None
    scene: int = 0
    """The `session_uid` of the level that it is in."""
    drag: Drag | None = None
    landing: Landing | None = None

    def area_in(self, scene: bpy.types.Scene) -> Area | None:
        return self.area if self.scene == scene.session_uid else None

    def set(self, scene: bpy.types.Scene, area: Area, landing: Landing | None = None) -> None:
        self.area, self.scene, self.landing = area, scene.session_uid, landing

    def contents(self, scene: bpy.types.Scene, area: Area, scope: str) -> Contents:
        landed = self.landing and Contents.landed(scene, area, scope, self.landing)
        return landed or Contents.of(scene, area, scope)


@dataclass
class Hand:
    clipboard: Room | None = None
    held: Room | None = None
    """What hangs on the mouse, for each click to paste."""


selection = UNTIL_UNDO.keep(Selection())
"""After undo the room may be elsewhere."""
hand = UNTIL_UNREGISTER.keep(Hand())


def pointed_cell(scene: bpy.types.Scene, ray: Ray, step: float) -> Cell | None:
    """Return the cell of some size, in metres, that a ray meets at the active layer's height."""
    space, height = levels.space_of(scene), Canvas(scene, layers.active_layer(scene)).layer.height
    point = ray.meets_plane((0, 0, height / space.units_per_meter), UNIT_AXES[2])
    return point and Grid(step * space.units_per_meter).cell_at(space.point_to_game(point), space)


def pointed_area(scene: bpy.types.Scene, ray: Ray, room: Room) -> Area | None:
    """Return where a room lies when the mouse holds it by its middle."""
    cell = pointed_cell(scene, ray, room.step)
    return cell and room.area_at(Cell(cell.i - room.size[0] // 2, cell.j - room.size[1] // 2))
