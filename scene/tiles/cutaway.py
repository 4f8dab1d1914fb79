"""Hides what is above the current storey: tiles, entities and art."""

import math
from collections.abc import Iterator

import bpy
import numpy as np

from ...core.project.sections.tiles import Tiles
from ...core.tiles.storeys import Storey, is_above
from ...core.vectors import ZERO
from ..objects import hiding
from ..objects.matrices import Array, worlds_of
from ..objects.members import GEOMETRY_TYPES
from ..runtime import scheduler
from ..runtime.lifecycle import Update
from ..staging import view_layer_of
from ..storage import entities, id_properties, levels
from . import chunks, layers, storeys

_SHOWS_ALL = "ls_shows_all_storeys"
_CUT = "ls_cut"
"""On the scene: the Z from which things are hidden, if any are."""
_REASON = "storey"


def is_on(scene: bpy.types.Scene) -> bool:
    """Nothing is hidden until a storey has been chosen, so a level that has only hills and bridges stays whole."""
    return layers.CHOSEN_FLOOR in scene and not scene.get(_SHOWS_ALL)


def switch(scene: bpy.types.Scene, hides: bool) -> None:
    scene[layers.CHOSEN_FLOOR] = storeys.current(scene).height / levels.space_of(scene).units_per_meter
    scene[_SHOWS_ALL] = not hides
    follow(scene)


def follow(scene: bpy.types.Scene, spares_selected: bool = False) -> None:
    """Hide what is above the current storey now, and show what no longer is."""
    cut, view_layer = _cut_of(scene), view_layer_of(scene)
    if cut == math.inf and _CUT not in scene:
        return
    above = set(_objects_above(scene, cut, scene.objects.values())) if cut < math.inf else set()
    if spares_selected:
        above.difference_update(view_layer.objects.selected)
    hiding.hide_for(scene, view_layer, _REASON, above)
    if cut < math.inf:
        scene[_CUT] = cut
    else:
        del scene[_CUT]


def note_update(update: Update) -> None:
    """Objects and layers come by reloading, pasting and undo too. What the designer holds stays in view."""
    scene = update.scene
    if is_on(scene) and (update.may_add_or_remove or _cut_of(scene) != scene.get(_CUT, math.inf)):
        scheduler.when_idle(_follow_edits)


def has_objects(scene: bpy.types.Scene, storey: Storey) -> bool:
    return bool(objects_on(scene, storey, scene.objects.values()))


def objects_on(scene: bpy.types.Scene, storey: Storey, among: list[bpy.types.Object]) -> set[bpy.types.Object]:
    floor, ceiling = storeys.span_of(scene, storey)
    return set(_objects_above(scene, floor, among)).difference(_objects_above(scene, ceiling, among))


def _objects_above(scene: bpy.types.Scene, z: float, among: list[bpy.types.Object]) -> Iterator[bpy.types.Object]:
    project = levels.project_of(scene)
    units = project.space.units_per_meter
    for layer in layers.all_layers(scene):
        if layers.height_of(layer) / units >= z:
            yield from filter(chunks.is_chunk, layer.objects)
    step = project.section(Tiles).step / units
    for obj, matrix in worlds_of(scene, (obj for obj in among if not chunks.is_chunk(obj))).items():
        # Only a mesh can lie above a ceiling while its origin doesn't.
        may_be_above = matrix[2, 3] >= z - step or obj.type in GEOMETRY_TYPES
        if may_be_above and is_above(*_heights_of(obj, matrix, scene), z, step):
            yield obj


def _heights_of(obj: bpy.types.Object, matrix: Array, scene: bpy.types.Scene) -> tuple[float, float]:
    """Return the Z of the bottom and the top of an object's mesh, else of its size, else of its origin."""
    corners = np.array([ZERO])
    if obj.type in GEOMETRY_TYPES:
        corners = np.array(obj.bound_box)
    elif entities.is_entity(obj):
        project = levels.project_of(scene)
        kind = project.kind(entities.kind_name(obj))
        if size := kind.size_in(id_properties.fields(obj)):
            half = np.copysign(project.space.size_to_blender(size, kind.aimed), matrix[2, :3]) / 2
            corners = np.array([-half, half])
    heights = corners @ matrix[2, :3] + matrix[2, 3]
    return heights.min(), heights.max()


def _cut_of(scene: bpy.types.Scene) -> float:
    return storeys.current(scene).ceiling / levels.space_of(scene).units_per_meter if is_on(scene) else math.inf


def _follow_edits() -> None:
    if bpy.context.mode == "OBJECT":
        follow(bpy.context.scene, spares_selected=True)
