"""The object that has field handles, and the way between its fields' values and the world."""

from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.errors import LevelError
from ...core.geometry.numbers import round_length
from ...core.geometry.rays import Ray
from ...core.gestures.handles import insertion_point
from ...core.model.fields import Field
from ...core.model.kinds import Kind
from ...core.model.places import with_value_at
from ...core.model.records import Found, all_fields, field_at
from ...core.project.settings import Project
from ...core.values import Value, Values, as_vec3
from ...core.vectors import Vec3, normalized, vec3
from ..solid import solids
from ..storage import drag_settings, entities, levels
from ..viewport.markers import point_paths

_STRIDE: Vec3 = (1.0, 0.0, 0.0)


@dataclass(frozen=True)
class Subject:
    """An entity or a solid mesh, as it was when this was made."""

    obj: bpy.types.Object
    scene: bpy.types.Scene
    project: Project
    kind: Kind
    matrix: Matrix
    values: Values
    """Those of a record's members are here too, under names such as `stops.2.spot`."""
    members: dict[str, Found]

    @cached_property
    def fields(self) -> list[Field]:
        """The fields whose values are of their type. The inspector deals with the others."""
        members = [_as_field(found, self.kind) for found in self.members.values()]
        return [
            spec for spec in (*self.kind.fields.values(), *members) if not spec.type_problem(self.values[spec.name])
        ]

    def field(self, name: str) -> Field:
        for spec in self.fields:
            if spec.name == name:
                return spec
        raise LevelError(f'{entities.describe(self.obj)} has no usable field "{name}"')

    def items(self, spec: Field) -> list[Value]:
        return spec.items(self.values[spec.name])

    def item(self, spec: Field, index: int) -> Value:
        items = self.items(spec)
        if not 0 <= index < len(items):
            raise LevelError(f"{entities.describe(self.obj)}: {spec.name} has no item {index}")
        return items[index]

    def store(self, values: Values) -> None:
        fields: Values = {}
        for name, value in values.items():
            field, *inside = self.members[name].path if name in self.members else (name,)
            whole = fields.get(str(field), self.values.get(str(field)))
            fields[str(field)] = with_value_at(whole, tuple(inside), value)
        entities.store_values(self.obj, self.kind, self.scene, fields)
        self.obj.update_tag()

    def store_items(self, spec: Field, items: list[Value]) -> None:
        self.store({spec.name: items if spec.is_list else items[0]})

    def store_item(self, spec: Field, index: int, item: Value, insert: bool = False) -> None:
        items = self.items(spec)
        items[index : index if insert else index + 1] = [item]
        self.store_items(spec, items)

    def remove_item(self, spec: Field, index: int) -> None:
        self.item(spec, index)
        self.store_items(spec, [item for number, item in enumerate(self.items(spec)) if number != index])

    def restore(self, spec: Field) -> None:
        self.store({spec.name: self.values[spec.name]})

    def tidy(self, number: float, spec: Field) -> float:
        return spec.clamped(round_length(number, self.project.space.units_per_meter))

    def frame_of(self, spec: Field) -> Matrix:
        """Return the matrix of the axes that a field is measured in."""
        return Matrix() if spec.role == "point" else self.matrix

    def to_world(self, spec: Field, point: Vec3) -> Vec3:
        return vec3(self.frame_of(spec) @ Vector(point))

    def point_in_frame(self, spec: Field, item: Value) -> Vec3:
        return self.project.space.offset_to_blender(as_vec3(item), self._is_aimed(spec))

    def item_at(self, spec: Field, point: Vec3) -> list[float]:
        """Invert `point_in_frame`, within the field's range."""
        return [self.tidy(part, spec) for part in self.project.space.offset_to_game(point, self._is_aimed(spec))]

    def points_in_frame(self, spec: Field) -> list[Vec3]:
        return [self.point_in_frame(spec, item) for item in self.items(spec)]

    def paths(self) -> list[list[Vec3]]:
        fields = all_fields(self.kind.fields, self.values)
        return point_paths(fields, np.array(self.matrix), self.project.space, self.kind.aimed)

    def new_point_in_frame(self, spec: Field, index: int) -> Vec3:
        origin = self.frame_of(spec).inverted() @ self.matrix.translation
        return insertion_point(self.points_in_frame(spec), index, _STRIDE, vec3(origin))

    def ray_in_frame(self, spec: Field, ray: Ray) -> Ray:
        inverse = self.frame_of(spec).inverted()
        direction = inverse.to_3x3() @ Vector(ray.direction)
        return Ray(vec3(inverse @ Vector(ray.origin)), normalized(vec3(direction)))

    def _is_aimed(self, spec: Field) -> bool:
        return self.kind.aimed and spec.role != "point"


def subject_object(context: bpy.types.Context) -> bpy.types.Object | None:
    """Return the object that shows handles."""
    obj = context.view_layer.objects.active
    if obj is None or not (entities.is_entity(obj) or solids.solidity(obj)):
        return None
    if not (obj.select_get() and obj.is_editable and obj.visible_get()):
        return None
    if not 1e-12 < abs(obj.matrix_world.determinant()) < float("inf"):
        return None
    return obj if drag_settings.in_blender(obj, levels.project_of(context.scene).space).draggable else None


def subject_of(context: bpy.types.Context) -> Subject:
    obj, scene = subject_object(context), context.scene
    if obj is None:
        raise LevelError("Select an entity or solid mesh that can be dragged")
    project = levels.project_of(scene)
    kind = project.kind(entities.kind_name(obj)) if entities.is_entity(obj) else Kind.plain("")
    values = entities.values_of(obj, kind, scene)
    members = {found.name: found for found in all_fields(kind.fields, values) if found.name not in values}
    values |= {name: found.value for name, found in members.items()}
    return Subject(obj, scene, project, kind, obj.matrix_world.copy(), values, members)


def _as_field(member: Found, kind: Kind) -> Field:
    """Name a member after the way to it, so that handles can treat it as a field: "Stops 3 Spot"."""
    words = []
    for depth, step in enumerate(member.path, start=1):
        spec = field_at(kind.fields, member.path[:depth]) or member.spec
        words.append(str(step + 1) if isinstance(step, int) else spec.label)
    return replace(member.spec, name=member.name, label=" ".join(words))
