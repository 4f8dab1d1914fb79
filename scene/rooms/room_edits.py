"""Moves, copies, pastes and deletes whole rooms. Each is checked in full before anything changes."""

from collections.abc import Iterable
from dataclasses import replace

import bpy

from ...core.errors import LevelError
from ...core.geometry.numbers import round_length, show
from ...core.rooms.room import Area, Room, RoomLayer
from ...core.tiles.edges import Edge, Spot
from ...core.tiles.editing import Changes, Clip
from ...core.tiles.layer import Layer
from ...core.tiles.strokes import within
from ...core.values import RawMap
from ...core.wording import counted
from ..objects.members import prefab_of
from ..objects.repositioning import remove_keeping_children
from ..staging import view_layer_of
from ..storage import levels, unique_ids
from ..tiles import cutaway, layers, storeys
from ..tiles.canvas import Canvas
from ..tiles.targets import shares_layer
from . import carrying, packing
from .contents import Contents, Landing, tile_of
from .hand import selection

_SAME_LENGTH = 1e-4


def copy(contents: Contents, is_stamp: bool = False) -> Room:
    unique_ids.ensure(contents.scene)
    room = contents.room()
    if not (room.layers or room.things):
        raise LevelError("There is nothing in the selection. Locked and hidden layers are left out of it")
    return packing.packed(contents.scene, room, list(contents.places), is_stamp)


def delete(contents: Contents) -> None:
    objects = list(contents.places)
    _apply(contents.scene, {it: it.editor.autotiled(left) for it, left in contents.left_behind().items()})
    remove_keeping_children(contents.scene, objects)


def move(contents: Contents, room: Room, area: Area) -> list[str]:
    """`room` is the contents' own, turned or mirrored as wanted, and stays selected. Return any warnings."""
    scene, left, changes = contents.scene, contents.left_behind(), {}
    covered: list[Changes] = []
    for canvas, layer in zip(contents.canvases, room.layers, strict=True):
        placed = _placed(canvas, layer.clip, area, left[canvas])
        if not all(map(within(canvas.grid), placed)):
            raise LevelError("Some of the tiles would leave the grid's bounds, so none were moved")
        changes[canvas] = canvas.editor.autotiled(left[canvas] | placed)
        covered.append({spot: left[canvas].get(spot) or canvas.tile_at(spot) for spot in placed})
    objects = {obj.name: obj for obj in contents.places}
    things = {objects[thing.name]: thing for thing in room.things}
    there = Contents(scene, contents.scope, area, contents.canvases)
    bystanders = frozenset(obj.session_uid for obj in there.places if obj not in things)
    _apply(scene, changes)
    carrying.carry(scene, room, area, things)
    uids = [canvas.collection.session_uid for canvas in contents.canvases if canvas.collection]
    selection.set(scene, area, Landing(there.signs(), uids, [it.clip for it in room.layers], covered, bystanders))
    return _mirror_notes(room, things)


def suited(scene: bpy.types.Scene, room: Room) -> Room:
    """Return a room as it would be pasted here. Loose tiles take the size of the active layer's cells."""
    if not (room.is_loose and (active := layers.active_layer(scene))):
        return room
    return replace(room, step=tile_of(Canvas(scene, active)))


def paste(scene: bpy.types.Scene, room: Room, area: Area) -> list[str]:
    """`room` is `suited`. Return what the designer should hear of."""
    if room.things and room.source.space != levels.space_of(scene):
        raise LevelError(
            f'The room is from level "{room.source.level_name}", whose axes or units are not those of this one, '
            "so its entities can't be pasted here"
        )
    changes, notes = {}, []
    for layer, canvas in zip(room.layers, _canvases_for(scene, room), strict=True):
        placed = _placed(canvas, layer.clip, area, {})
        changes[canvas] = canvas.editor.autotiled(placed)
        if lost := len(placed) - sum(map(within(canvas.grid), placed)):
            notes.append(f'Left out {counted(lost, "tile")} of "{layer.name}" outside the grid\'s bounds')
        if abs(tile_of(canvas) - layer.clip.tile) > _SAME_LENGTH:
            size = show(layer.clip.tile * canvas.space.units_per_meter)
            notes.append(
                f'The tiles were copied from cells of size {size}, but those of layer "{canvas.layer.name}" '
                f"are of size {show(canvas.layer.tile)}. Models keep their own size"
            )
    _check(scene, changes)
    things = packing.unpacked(scene, room)
    carrying.carry(scene, room, area, things)
    _apply(scene, changes)
    return notes + _mirror_notes(room, things)


def _placed(canvas: Canvas, clip: Clip, area: Area, left: Changes) -> Changes:
    """A plain wall that lands on a neighbour's doorway or window leaves that as it is."""
    placed = canvas.editor.placed(clip, area.in_cells_of(tile_of(canvas)).low)
    looks = canvas.looks()

    def gives_way(spot: Spot) -> bool:
        there, coming = looks.get((left.get(spot) or canvas.tile_at(spot)).number), looks[placed[spot].number]
        return bool(there and coming and there.name != there.family == coming.name)

    return {spot: tile for spot, tile in placed.items() if not (isinstance(spot, Edge) and gives_way(spot))}


def _canvases_for(scene: bpy.types.Scene, room: Room) -> list[Canvas]:
    """Give each of a room's layers one of the level's with its height and tile size, or else a new one."""
    if room.is_loose and (active := layers.active_layer(scene)):
        return [Canvas(scene, active)]
    units, floor = levels.space_of(scene).units_per_meter, storeys.current(scene).height
    free = [Canvas(scene, layer) for layer in layers.all_layers(scene)]
    names = {layer.name for layer in room.layers}

    def take(layer: RoomLayer) -> Canvas:
        height, tile = (round_length(it, units) for it in (floor + layer.rise * units, layer.clip.tile * units))
        fitting = [it for it in free if abs(it.layer.height - height) + abs(it.layer.tile - tile) <= _SAME_LENGTH]
        named = [it for it in fitting if it.layer.name == layer.name]
        alike = [it for it in fitting if it.layer.name not in names and _is_meant_for(it, layer.entries)]
        if canvas := next(iter(named + alike), None):
            free.remove(canvas)
            return canvas
        return Canvas(scene, None, Layer(layer.name, height, tile))

    return list(map(take, room.layers))


def _is_meant_for(canvas: Canvas, entries: list[RawMap]) -> bool:
    """Tell whether a layer is new, or is where strokes of these tiles would go. Then no stairs replace a floor."""
    palette = canvas.layer.palette
    return not palette or all(any(shares_layer(entry, known) for known in palette) for entry in entries)


def _check(scene: bpy.types.Scene, changes: dict[Canvas, Changes]) -> None:
    for canvas, own in changes.items():
        canvas.check(own, view_layer_of(scene))


def _apply(scene: bpy.types.Scene, changes: dict[Canvas, Changes]) -> None:
    _check(scene, changes)
    storey, active = storeys.current(scene), layers.active_layer(scene)
    for canvas, own in changes.items():
        if canvas.collection is None:
            canvas.layer.name = layers.unused_name(scene, canvas.layer.name)
        canvas.apply(own, view_layer_of(scene))
    # A new layer has become the active one, and may be on another storey.
    if layers.active_layer(scene) != active:
        layers.activate(scene, active or next(iter(storeys.layers_on(scene, storey)), None))
    cutaway.follow(scene)


def _mirror_notes(room: Room, objects: Iterable[bpy.types.Object]) -> list[str]:
    count = sum(prefab_of(obj) is not None for obj in objects) if room.is_mirrored else 0
    return [f"The inside of {counted(count, 'prefab instance')} was not mirrored. Unpack it first"] if count else []
