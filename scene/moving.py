"""Moves the selection, or else the picked point, the way Blender's own Move does."""

from dataclasses import dataclass

import bpy
from mathutils import Matrix, Vector

from ..core.vectors import ZERO, Vec3, add, vec3
from . import selection


@dataclass(frozen=True)
class _Start:
    obj: bpy.types.Object
    location: Vector
    to_parent: Matrix
    """Turns a world offset into a change of `location`."""


def lead_object(context: bpy.types.Context) -> bpy.types.Object | None:
    """Return the selected object that carries the handles and is snapped; the others keep their distance."""
    objects = context.view_layer.objects
    if objects.active and objects.active.select_get():
        return objects.active
    return next(iter(objects.selected), None)


def pivot(context: bpy.types.Context) -> Vec3 | None:
    """Return where the handles are, or None if there is nothing to move."""
    if lead := lead_object(context):
        return vec3(lead.matrix_world.translation) if lead.is_editable else None
    return selection.picked_point(context.scene) if context.scene.levelsmith.has_picked_point else None


def is_locked(obj: bpy.types.Object, direction: Vec3) -> bool:
    """Tell whether an object's locks leave it no way to move in a world direction."""
    parts = (_to_parent(obj) @ Vector(direction)).normalized()
    return all(locked or abs(part) < 1e-6 for locked, part in zip(obj.lock_location, parts, strict=True))


class Move:
    """One move from start to finish. Each offset counts from where things were when it began."""

    def __init__(self, context: bpy.types.Context) -> None:
        self.scene = context.scene
        self.origin = pivot(context) or ZERO
        selected = set(context.view_layer.objects.selected)
        self.moves_point = not selected
        self.offset = ZERO
        self.lead = lead_object(context)
        while self.lead and _has_ancestor_in(self.lead, selected):
            self.lead = self.lead.parent
        self.starts = [
            _Start(obj, obj.location.copy(), _to_parent(obj))
            for obj in selected
            if obj.is_editable and not _has_ancestor_in(obj, selected)
        ]

    def apply(self, offset: Vec3) -> None:
        """Raises `ReferenceError` if an object has been removed meanwhile."""
        self.offset = offset
        if self.moves_point:
            selection.set_picked_point(self.scene, add(self.origin, offset))
        for start in self.starts:
            change = start.to_parent @ Vector(offset)
            locks = start.obj.lock_location
            start.obj.location = [start.location[axis] + (0 if locks[axis] else change[axis]) for axis in range(3)]

    def lead_position(self) -> Vec3:
        """Return where the handles are now, which locks may have kept from following the whole offset."""
        if self.lead is None or not any(self.lead.lock_location):
            return add(self.origin, self.offset)
        start = next((start for start in self.starts if start.obj == self.lead), None)
        if start is None:
            return self.origin
        return add(self.origin, vec3(start.to_parent.inverted_safe() @ (self.lead.location - start.location)))

    def restore(self) -> None:
        if self.moves_point:
            selection.set_picked_point(self.scene, self.origin)
        alive = set(bpy.data.objects)
        for start in self.starts:
            if start.obj in alive:
                start.obj.location = start.location


def _to_parent(obj: bpy.types.Object) -> Matrix:
    if obj.parent is None:
        return Matrix.Identity(3)
    if obj.parent_type == "OBJECT":
        return (obj.parent.matrix_world @ obj.matrix_parent_inverse).to_3x3().inverted_safe()
    return (obj.matrix_basis @ obj.matrix_world.inverted_safe()).to_3x3()


def _has_ancestor_in(obj: bpy.types.Object, objects: set[bpy.types.Object]) -> bool:
    while obj.parent is not None:
        obj = obj.parent
        if obj in objects:
            return True
    return False
