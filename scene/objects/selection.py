"""The selection and the picked point. The picked point is Blender's 3D cursor, so that every Add menu uses it."""

from collections.abc import Iterable

import bpy

from ...core.cache import UNTIL_LOAD
from ...core.vectors import Vec3, vec3

_picked_before_undo: dict[int, Vec3] = UNTIL_LOAD.keep({})


def select_only(view_layer: bpy.types.ViewLayer, objects: Iterable[bpy.types.Object]) -> None:
    for obj in list(view_layer.objects.selected):
        obj.select_set(False, view_layer=view_layer)
    view_layer.objects.active = None
    extend(view_layer, objects)


def extend(view_layer: bpy.types.ViewLayer, objects: Iterable[bpy.types.Object]) -> None:
    """Select objects, and make the last one active."""
    obj = None
    for obj in objects:
        obj.select_set(True, view_layer=view_layer)
    if obj is not None:
        view_layer.objects.active = obj


def take(view_layer: bpy.types.ViewLayer, obj: bpy.types.Object, adds: bool = False) -> bool:
    """Make an object active, keeping a selection that it is part of. Return whether that changed anything."""
    was_selected = obj.select_get(view_layer=view_layer)
    if was_selected and view_layer.objects.active == obj:
        return False
    (extend if adds or was_selected else select_only)(view_layer, [obj])
    return True


def toggle(view_layer: bpy.types.ViewLayer, obj: bpy.types.Object) -> None:
    """Do what Shift and a click do in Blender: select, else make active, else deselect."""
    if obj.select_get(view_layer=view_layer) and view_layer.objects.active == obj:
        obj.select_set(False, view_layer=view_layer)
    else:
        extend(view_layer, [obj])


def picked_point(scene: bpy.types.Scene) -> Vec3:
    return vec3(scene.cursor.location)


def set_picked_point(scene: bpy.types.Scene, point: Vec3) -> None:
    scene.cursor.location = scene.levelsmith.picked_point = point
    scene.levelsmith.has_picked_point = True


def note_picked_points() -> None:
    _picked_before_undo.update({scene.session_uid: scene.levelsmith.picked_point[:] for scene in bpy.data.scenes})


def move_cursors_to_picked_points() -> None:
    """Undo and redo leave the 3D cursor alone, but rewind the point that was stored along with it."""
    for scene in bpy.data.scenes:
        point = scene.levelsmith.picked_point[:]
        if point != _picked_before_undo.get(scene.session_uid, point):
            scene.cursor.location = point
    _picked_before_undo.clear()


class Snapshot:
    """A selection that can be brought back, even if some of its objects are gone by then."""

    def __init__(self, view_layer: bpy.types.ViewLayer) -> None:
        self.selected = {obj.session_uid for obj in view_layer.objects.selected}
        self.active = getattr(view_layer.objects.active, "session_uid", None)

    def restore(self, view_layer: bpy.types.ViewLayer) -> None:
        objects = {obj.session_uid: obj for obj in view_layer.objects if obj}
        select_only(view_layer, [obj for uid, obj in objects.items() if uid in self.selected])
        view_layer.objects.active = None if self.active is None else objects.get(self.active)
