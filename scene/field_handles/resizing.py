"""Moves one face of a box while the opposite one stays: an entity's `size`, or a solid mesh's scale."""

import math

from mathutils import Matrix, Vector

from ...core.edits.reshaping import following
from ...core.errors import LevelError
from ...core.geometry.numbers import round_length
from ...core.geometry.shapes import Capsule, Cylinder, Shape, Sphere
from ...core.model.shape_fields import OUTLINE, form_in_blender
from ...core.values import Values, as_vec3
from ...core.vectors import ONES, ZERO, Vec3, length, subtract, vec3, with_component
from ..editing.placing import mesh_bounds
from ..solid import solids
from ..storage import entities
from ..viewport import moving
from .subject import Subject

_SMALLEST = 0.01
"""In metres."""


def box_of(subject: Subject) -> tuple[Vec3, Vec3] | None:
    """Return the centre and size, in the object's own Blender axes, of the box that its face handles stand on."""
    spec = subject.kind.size_field
    if spec is None:
        return mesh_bounds(subject.obj) if solids.solidity(subject.obj) else None
    if spec not in subject.fields:
        return None
    return ZERO, subject.project.space.size_to_blender(as_vec3(subject.values[spec.name]), subject.kind.aimed)


def shape_of(subject: Subject) -> Shape | None:
    """Return what fills the box, in the object's own Blender axes. For the box itself that is None."""
    kind, box = subject.kind, box_of(subject)
    form = form_in_blender(kind.form_in(subject.values), subject.project.space, kind.aimed)
    return form.of_size(box[1]) if form and box else None


def can_resize(subject: Subject, size: Vec3, axis: int) -> bool:
    return subject.kind.size_field is not None or (size[axis] > 0 and not subject.obj.lock_scale[axis])


class Reshape:
    """One change of an entity's extent. That moves its middle, while its children and offsets stay where they are."""

    def __init__(self, subject: Subject) -> None:
        obj, self.subject = subject.obj, subject
        self.before = moving.Start.of(obj, subject.project.space)
        self.children = [(child, child.matrix_parent_inverse.copy()) for child in obj.children if child.is_editable]

    def move(self, shift: Vector, stretch: Vec3 = ONES) -> None:
        """Both are from where it began. The stretch is along its own axes."""
        subject = self.subject
        subject.obj.location = self.before.location + self.before.to_parent @ shift
        subject.obj.scale = self.before.scale * Vector(stretch)
        matrix = Matrix.Translation(shift) @ subject.matrix @ Matrix.Diagonal((*stretch, 1))
        for child, parent_inverse in self.children:
            child.matrix_parent_inverse = matrix.inverted_safe() @ subject.matrix @ parent_inverse

    def store(self, changed: Values, shift: Vector, is_upward: bool) -> None:
        """Offsets stay where they are in the world. One on the floor only keeps its height, to stay in front."""
        subject = self.subject
        values = changed | following(subject.kind, subject.values, changed, subject.project.space)
        local = vec3(subject.matrix.to_3x3().inverted() @ shift)
        for spec in subject.fields:
            if spec.role == "offset" and (is_upward or not spec.on_floor):
                items = [subject.item_at(spec, subtract(point, local)) for point in subject.points_in_frame(spec)]
                values[spec.name] = items if spec.is_list else items[0]
        self.move(shift)
        subject.store(values)

    def restore(self) -> None:
        subject = self.subject
        self.before.restore()
        for spec in (*subject.fields, *subject.kind.shape_fields.values()):
            if spec.name in subject.values and (spec.role in ("size", "offset") or spec.name == OUTLINE):
                subject.restore(spec)
        for child, parent_inverse in self.children:
            child.matrix_parent_inverse = parent_inverse


class Resize(Reshape):
    """One resize from start to finish. `axis` is the object's own in Blender, and sizes are in game units."""

    def __init__(self, subject: Subject, axis: int, far_side: bool) -> None:
        obj, space, box = subject.obj, subject.project.space, box_of(subject)
        if box is None or not can_resize(subject, box[1], axis):
            raise LevelError(f"{entities.describe(obj)} has no size that can be changed along this axis")
        super().__init__(subject)
        self.axis, self.spec = axis, subject.kind.size_field
        self.game_axis = space.local_axes(subject.kind.aimed).order[axis]
        self.least = _SMALLEST * space.units_per_meter
        shape = shape_of(subject)
        self.is_diameter = isinstance(shape, Sphere) or (isinstance(shape, Capsule | Cylinder) and axis != 2)
        if isinstance(shape, Capsule) and not self.is_diameter:
            self.least = max(self.least, 2 * shape.half[0] * space.units_per_meter)

        center, extent, side = box[0][axis], box[1][axis], 1 if far_side else -1
        along = subject.matrix.col[axis].xyz
        self.outward = vec3(along.normalized() * side)
        stretch = 1 if self.spec else along.length
        self.start = self.size = extent * stretch * space.units_per_meter
        self.meters_per_unit = along.length / stretch / space.units_per_meter
        # A round shape, and an entity that may not move, grow on both sides.
        is_locked = self.is_diameter or moving.is_locked(obj, self.outward)
        share = 0 if is_locked else 0.5 if self.spec else 0.5 - side * center / extent
        self.shift_per_unit = Vector(self.outward) * self.meters_per_unit * share
        if is_locked:
            self.meters_per_unit *= 0.5 if self.spec else max(0.5 + side * center / extent, 0.5)

    def apply(self, size: float) -> None:
        """Resize as far as the field's range and the entity's bounds allow."""
        subject, obj = self.subject, self.subject.obj
        if not math.isfinite(size):
            raise LevelError(f"{entities.describe(obj)} can't be given a size of {size}")
        size = max(size, self.least)
        size = subject.tidy(size, self.spec) if self.spec else size
        wanted = vec3(self.shift_per_unit * (size - self.start))
        if length(wanted):
            size = self.start + (size - self.start) * length(self.before.room.shortened(wanted)) / length(wanted)
        self.size = round_length(size, subject.project.space.units_per_meter)
        shift = self.shift_per_unit * (self.size - self.start)
        if self.spec is None:
            self.move(shift, with_component(ONES, self.axis, self.size / self.start))
            return
        sizes = list(with_component(as_vec3(subject.values[self.spec.name]), self.game_axis, self.size))
        self.store({self.spec.name: sizes}, shift, is_upward=self.axis == 2)
