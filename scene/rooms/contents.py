"""Finds what a selected rectangle holds: the tiles of each layer, and the objects that stand in it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import bpy
import numpy as np

from ...core.geometry.bounds import Bounds
from ...core.geometry.grid import Cell
from ...core.rooms.enclosures import Enclosures
from ...core.rooms.room import Area, Room, RoomLayer, Source, Thing, common_step
from ...core.tiles.edges import Spot
from ...core.tiles.editing import Changes, Clip
from ...core.tiles.layer import EMPTY
from ...core.tiles.storeys import storey_at
from ...core.vectors import ONES, ZERO, Vec3
from ..editing.placing import mesh_bounds
from ..objects.left_out import for_export
from ..objects.matrices import Array, member_matrix, transformed, worlds_of
from ..objects.members import GEOMETRY_TYPES, Member, expand, prefab_of
from ..staging import view_layer_of
from ..storage import entities, levels
from ..tiles import cutaway, layers, storeys
from ..tiles.canvas import Canvas
from ..tiles.chunks import is_chunk
from ..viewport.markers import marker_for

LAYER, STOREY, ALL_STOREYS = "LAYER", "STOREY", "ALL"
"""How much a selection takes."""

_SLACK = 0.01
"""In metres: a door that stands on the outline is inside."""


def tile_of(canvas: Canvas) -> float:
    """In metres."""
    return canvas.layer.tile / canvas.space.units_per_meter


def floor_of(scene: bpy.types.Scene) -> float:
    """Return the Z of the current storey."""
    return storeys.current(scene).height / levels.space_of(scene).units_per_meter


class Landing(NamedTuple):
    """What tells a room that has just been moved from the tiles and objects that it came down on."""

    signs: object
    """The `Contents.signs` right after the move. It holds only while they are the same."""
    layers: list[int]
    """The `session_uid` of each layer that it has tiles on."""
    clips: list[Clip]
    covered: list[Changes]
    """With `clips`, for each layer: what the room's spots would have without it."""
    bystanders: frozenset[int]
    """The `session_uid` of each object that was there already."""


@dataclass
class Contents:
    """For the length of one edit."""

    scene: bpy.types.Scene
    scope: str
    area: Area
    canvases: list[Canvas]
    """The layers that have tiles in the area, and can be edited."""
    landing: Landing | None = None

    @classmethod
    def of(cls, scene: bpy.types.Scene, area: Area, scope: str) -> "Contents":
        """The area grows until it cuts through no tile."""
        found = {
            LAYER: list(filter(None, [layers.active_layer(scene)])),
            STOREY: storeys.layers_on(scene, storeys.current(scene)),
            ALL_STOREYS: layers.all_layers(scene),
        }[scope]
        free = [canvas for layer in found if not (canvas := Canvas(scene, layer)).refusal(view_layer_of(scene))]
        taken: list[Canvas] = []
        while len(filled := [it for it in free if it in taken or _has_tiles(it, area)]) > len(taken):
            taken = filled
            area = area.in_cells_of(common_step(map(tile_of, taken)))
        return cls(scene, scope, area, taken)

    @classmethod
    def landed(cls, scene: bpy.types.Scene, area: Area, scope: str, landing: Landing) -> "Contents | None":
        """Return only what was moved to the area, unless the tiles there have been edited since."""
        known = {layer.session_uid: layer for layer in layers.all_layers(scene)}
        canvases = [Canvas(scene, known[uid]) for uid in landing.layers if uid in known]
        contents = cls(scene, scope, area, [it for it in canvases if not it.refusal(view_layer_of(scene))], landing)
        return contents if contents.signs() == landing.signs else None

    def signs(self) -> object:
        """Return what differs once the selection, the storey or the area's tiles have changed."""
        return self.area, self.scope, floor_of(self.scene), [self._copied(canvas).cells for canvas in self.canvases]

    @cached_property
    def places(self) -> dict[bpy.types.Object, Array]:
        """The objects with their world matrices. Hidden ones come along, and so do an entity's children."""
        if self.scope == LAYER:
            return {}
        scene = self.scene
        locked = {obj for group in bpy.data.collections if group.hide_select for obj in group.all_objects}
        present = [obj for obj in view_layer_of(scene).objects if obj and obj.is_editable and not is_chunk(obj)]
        worlds = worlds_of(scene, present)
        found = [obj for obj, matrix in worlds.items() if self._stands_inside(obj, matrix)]
        bystanders = self.landing.bystanders if self.landing else ()
        found = [obj for obj in found if not (obj.hide_select or obj in locked or obj.session_uid in bystanders)]
        if self.scope == STOREY:
            on_storey = cutaway.objects_on(scene, storeys.current(scene), found)
            found = [obj for obj in found if obj in on_storey]
        children = defaultdict(list)
        for obj in present:
            children[obj.parent].append(obj)
        for obj in found:
            found += children.pop(obj, ()) if entities.is_entity(obj) else ()
        # An empty that only groups other objects is no part of a room unless they all are.
        inside = set(found)
        return {obj: worlds[obj] for obj in found if not _is_group(obj) or inside.issuperset(children[obj])}

    def room(self) -> Room:
        scene, floor = self.scene, floor_of(self.scene)
        space, exported = levels.space_of(scene), set(for_export(self.places, scene.collection))
        clips = self.landing.clips if self.landing else map(self._copied, self.canvases)
        parts = [
            RoomLayer(canvas.layer.name, canvas.layer.height / space.units_per_meter - floor, clip)
            for canvas, clip in zip(self.canvases, clips, strict=True)
        ]
        things = tuple(
            Thing(obj.name, matrix.tolist(), *box_of(obj, scene), _home_of(obj, scene), obj not in exported)
            for obj, matrix in self.places.items()
            if np.isfinite(matrix).all()
        )
        source = Source(scene.levelsmith.level_id, levels.name_of(scene), space, (*self.area.middle(space), floor))
        # Tiles with a role find their own layer when they are painted, and so they do when they are pasted.
        has_roles = any("role" in entry or "on" in entry for part in parts for entry in part.entries)
        is_active = [canvas.collection for canvas in self.canvases] == [layers.active_layer(scene)]
        is_loose = is_active and not things and (self.scope == LAYER or not has_roles)
        return Room(self.area.step, self.area.size, tuple(parts), things, source, is_loose=is_loose)

    def left_behind(self) -> dict[Canvas, Changes]:
        """Return what the room's spots get when it goes. Walls that other rooms need stay, and the floor under them."""
        if self.landing:
            return dict(zip(self.canvases, self.landing.covered, strict=True))
        spots = {canvas: _spots_in(canvas, self.area) for canvas in self.canvases}
        staying = {canvas: self._shared_walls(canvas, spots[canvas]) for canvas in self.canvases}

        def stays(canvas: Canvas, spot: Spot, beside: list[Canvas]) -> bool:
            is_under = isinstance(spot, Cell) and any(_same_place(spot, canvas, it) in staying[it] for it in beside)
            return is_under or spot in staying[canvas]

        cleared = {}
        for canvas in self.canvases:
            storey = _layers_with(canvas)
            beside = [other for other in self.canvases if staying[other] and other.collection in storey]
            cleared[canvas] = {spot: EMPTY for spot in spots[canvas] if not stays(canvas, spot, beside)}
        return cleared

    def _copied(self, canvas: Canvas) -> Clip:
        own = self.area.in_cells_of(tile_of(canvas))
        return canvas.editor.copied(own.low, own.high)

    def _shared_walls(self, canvas: Canvas, spots: list[Spot]) -> set[Spot]:
        outside = replace(_enclosures(canvas), is_left_out=self.area.in_cells_of(tile_of(canvas)).contains)
        walls = list(filter(outside.is_wall, spots))
        # Where the room itself is only walls, so may its neighbours be.
        if walls and not any(outside.has_floor(spot) for spot in spots if isinstance(spot, Cell)):
            outside.has_floor = lambda _cell: True
        return set(filter(outside.borders_room, walls))

    def _stands_inside(self, obj: bpy.types.Object, matrix: Array) -> bool:
        """Art that reaches far beyond the area, such as the terrain, is not in it."""
        center, size = mesh_bounds(obj) or (ZERO, ZERO)
        (x, y), (reach_x, reach_y) = self._rectangle
        at_x, at_y = (matrix[:2, 3] if center == ZERO else matrix[:2] @ (*center, 1)).tolist()
        if not (abs(at_x - x) <= reach_x + _SLACK and abs(at_y - y) <= reach_y + _SLACK):
            return False
        corners = transformed(Bounds.centered(center, size).corners(), matrix)[:, :2]
        overhang = (np.abs(corners - (x, y)) - (reach_x, reach_y)).max()
        return obj.type not in GEOMETRY_TYPES or bool(overhang <= self.area.step / 2 + _SLACK)

    @cached_property
    def _rectangle(self) -> tuple[tuple[float, float], list[float]]:
        return self.area.middle(levels.space_of(self.scene)), [count * self.area.step / 2 for count in self.area.size]


def room_around(canvas: Canvas, cell: Cell) -> Area | None:
    """Return the rectangle round the walled room that a cell of a layer is in, whichever layer has the walls."""
    for layer in _layers_with(canvas):
        walled = Canvas(canvas.scene, layer)
        if _wall_numbers(walled) and (cells := _enclosures(walled).room_at(_same_place(cell, canvas, walled))):
            columns, rows = zip(*cells, strict=True)
            return Area.between(tile_of(walled), Cell(min(columns), min(rows)), Cell(max(columns), max(rows)))
    return None


def box_of(obj: bpy.types.Object, scene: bpy.types.Scene) -> tuple[Vec3, Vec3]:
    """Return the centre and the size of what an object shows, in its own axes."""
    if prefab_of(obj):
        known = {obj: np.identity(4)}
        members = [member for member in expand([obj]) if member.instancers and not prefab_of(member.obj)]
        corners = []
        for member in members:
            box = Bounds.centered(*box_of(member.obj, scene))
            corners += transformed(box.corners(), member_matrix(member, known)).tolist()
        if corners and np.isfinite(corners).all():
            box = Bounds.around(corners)
            return box.center, box.size
    if entities.is_entity(obj) and obj.type != "CURVE":
        project = levels.project_of(scene)
        marker = marker_for(Member(obj), np.identity(4), project)
        return marker.center, marker.size
    return mesh_bounds(obj) or (ZERO, ONES)


def _spots_in(canvas: Canvas, area: Area) -> list[Spot]:
    own = area.in_cells_of(tile_of(canvas))
    return canvas.editor.spots_in(own.low, own.high)


def _has_tiles(canvas: Canvas, area: Area) -> bool:
    return any(canvas.tile_at(spot).number for spot in _spots_in(canvas, area))


def _enclosures(canvas: Canvas) -> Enclosures:
    """Of a layer's walls, and the floors of all layers on its storey."""
    walls = _wall_numbers(canvas)
    storey = {(it := Canvas(canvas.scene, layer)): _wall_numbers(it) for layer in _layers_with(canvas)}

    def has_floor(cell: Cell) -> bool:
        found = ((it.tile_at(_same_place(cell, canvas, it)).number, own) for it, own in storey.items())
        return any(number and number not in own for number, own in found)

    return Enclosures(lambda spot: canvas.tile_at(spot).number in walls, has_floor, may_have_gaps=True)


def _layers_with(canvas: Canvas) -> list[bpy.types.Collection]:
    return storeys.layers_on(canvas.scene, storey_at(storeys.all_storeys(canvas.scene), canvas.layer.height))


def _wall_numbers(canvas: Canvas) -> set[int]:
    return {number for number, look in canvas.looks().items() if look.role == "wall" or look.on_edge}


def _same_place(cell: Cell, canvas: Canvas, other: Canvas) -> Cell:
    ratio = canvas.layer.tile / other.layer.tile
    return Cell(int((cell.i + 0.5) * ratio // 1), int((cell.j + 0.5) * ratio // 1))


def _is_group(obj: bpy.types.Object) -> bool:
    return obj.type == "EMPTY" and not (entities.is_entity(obj) or obj.instance_collection)


def _home_of(obj: bpy.types.Object, scene: bpy.types.Scene) -> str:
    return next((home.name for home in obj.users_collection if home != scene.collection), "")
