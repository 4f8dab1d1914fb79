"""Moves the selection, or else the picked point, the way Blender's own Move does."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

import bpy
from mathutils import Matrix, Vector

from ...core.geometry.bounds import UNBOUNDED, Bounds
from ...core.geometry.rotations import EULER_ORDERS
from ...core.geometry.space import Space
from ...core.gestures.dragging import without_noise
from ...core.vectors import UNIT_AXES, ZERO, Vec3, add, vec3
from ..objects import selection
from ..objects.ancestry import ancestors, parent_axes
from ..storage import drag_settings, entities, levels
from .routes import Routes

Axes = tuple[Vec3, Vec3, Vec3]


@dataclass(frozen=True)
class Start:
    """How an object stood when a move, a turn or a resize began."""

    obj: bpy.types.Object
    position: Vec3
    location: Vector
    rotation: tuple[float, ...]
    """In the way that its rotation mode stores it."""
    scale: Vector
    to_parent: Matrix
    """Turns a world offset into a change of `location`."""
    room: Bounds
    """The world offsets that its bounds allow."""

    @classmethod
    def of(cls, obj: bpy.types.Object, space: Space) -> "Start":
        position = vec3(obj.matrix_world.translation)
        room = drag_settings.bounds_of(obj, space).room_from(position)
        rotation = getattr(obj, _rotation_property(obj))[:]
        return cls(obj, position, obj.location.copy(), rotation, obj.scale.copy(), to_parent(obj), room)

    def shift(self, offset: Vec3) -> None:
        """Put the object at a world offset from here, as far as its bounds and locks allow."""
        change, locks = self.to_parent @ Vector(self.room.clamped(offset)), self.obj.lock_location
        self.obj.location = [self.location[axis] + (0 if locks[axis] else change[axis]) for axis in range(3)]

    def shifted_by(self) -> Vec3:
        return vec3(self.to_parent.inverted_safe() @ (self.obj.location - self.location))

    def restore(self) -> None:
        self.obj.location, self.obj.scale = self.location, self.scale
        setattr(self.obj, _rotation_property(self.obj), self.rotation)


def _rotation_property(obj: bpy.types.Object) -> str:
    return "rotation_euler" if obj.rotation_mode in EULER_ORDERS else f"rotation_{obj.rotation_mode.lower()}"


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


def handle_axes(context: bpy.types.Context, is_local: bool) -> Axes:
    """Return the game's X, Y and Z in Blender's axes: the world's, or the lead object's own."""
    project, lead = levels.project_of(context.scene), lead_object(context)
    if not is_local or lead is None:
        x, y, z = map(project.space.axes.to_blender, UNIT_AXES)
        return x, y, z
    local = project.space.local_axes(lead.type in ("CAMERA", "LIGHT"))
    linear = lead.matrix_world.to_3x3().normalized()
    if abs(linear.determinant()) < 1e-6:  # Scaled flat, so that an axis has no direction.
        linear = Matrix.Identity(3)
    x, y, z = (without_noise(vec3(linear @ Vector(local.to_blender(axis)))) for axis in UNIT_AXES)
    return x, y, z


def is_locked(obj: bpy.types.Object, direction: Vec3) -> bool:
    """Tell whether an object's locks leave it no way to move in a world direction."""
    return locks_bar(obj.lock_location, to_parent(obj) @ Vector(direction))


def locks_bar(locks: Sequence[bool], direction: Vector) -> bool:
    return all(locked or abs(part) < 1e-5 for locked, part in zip(locks, direction.normalized(), strict=True))


def is_draggable(obj: bpy.types.Object, scene: bpy.types.Scene) -> bool:
    return not entities.is_entity(obj) or drag_settings.in_blender(obj, levels.project_of(scene).space).draggable


class Move:
    """One move from start to finish. Each offset counts from where things were when it began.

    A free drag leaves behind what is not draggable. Methods raise `ReferenceError` once an object is removed.
    """

    def __init__(self, context: bpy.types.Context, is_free_drag: bool = False) -> None:
        self.scene = context.scene
        self.origin = pivot(context) or ZERO
        self.lead = lead_object(context)
        self.offset = ZERO
        space = levels.project_of(self.scene).space
        moved = {
            obj: Start.of(obj, space)
            for obj in context.view_layer.objects.selected
            if obj.is_editable and (not is_free_drag or is_draggable(obj, self.scene))
        }
        self.room = reduce(Bounds.shared_with, (start.room for start in moved.values()), UNBOUNDED)
        """The offsets that all bounds allow, so that the selection keeps its shape."""
        self.starts = [start for obj, start in moved.items() if moved.keys().isdisjoint(ancestors(obj))]
        carriers = {self.lead, *ancestors(self.lead)} if self.lead else set()
        self.carrier = next((start for start in self.starts if start.obj in carriers), None)
        """The lead object, or the selected ancestor that takes it along."""
        self.routes = Routes(context, moved)

    def apply(self, offset: Vec3) -> None:
        self.offset = self.room.clamped(offset)
        if self.lead is None:
            selection.set_picked_point(self.scene, add(self.origin, offset))
        for start in self.starts:
            start.shift(self.offset)
        self.routes.follow()

    def lead_position(self) -> Vec3:
        """Return where the handles are now, which locks may have kept from following the whole offset."""
        if self.lead is None or (self.carrier and not any(self.carrier.obj.lock_location)):
            return add(self.origin, self.offset)
        return add(self.origin, self.carrier.shifted_by()) if self.carrier else self.origin

    def has_moved(self) -> bool:
        if self.lead is None:
            return self.offset != ZERO
        return any(start.obj.location[:] != start.location[:] for start in self.starts)

    def restore(self) -> None:
        if self.lead is None:
            selection.set_picked_point(self.scene, self.origin)
        for start in self.starts:
            with suppress(ReferenceError):
                start.restore()
        self.routes.restore()


def to_parent(obj: bpy.types.Object) -> Matrix:
    """Return the matrix that takes a world direction into the space of an object's `location`."""
    return parent_axes(obj).inverted_safe()
