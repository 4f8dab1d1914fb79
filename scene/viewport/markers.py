"""What the viewport draws and picks for an entity. Everything here is in Blender's axes and metres."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import bpy
import numpy as np

from ...core.geometry.rays import Box, Ray
from ...core.geometry.shapes import Form, Sphere
from ...core.geometry.space import Space
from ...core.gestures.drag_settings import DragSettings
from ...core.model.kinds import Kind
from ...core.model.query import text_of
from ...core.model.records import Found, all_fields
from ...core.model.shape_fields import form_in_blender
from ...core.project.settings import Project
from ...core.values import Values, as_number, as_vec3
from ...core.vectors import ONES, ZERO, Vec3, add, length, normalized, scaled, vec3
from ..editing.placing import mesh_bounds
from ..objects import member_values
from ..objects.matrices import Array, member_matrix
from ..objects.members import Member
from ..storage import drag_settings, entities, marks
from . import curve_lines

POINT_ROLES = ("offset", "point")
_FACING_REACH = 0.4
_THINNEST = 0.01
"""A flat box is given this half-thickness, so that it can be hit."""


@dataclass(frozen=True, eq=False)
class Marker:
    kind: Kind
    name: str
    matrix: Array
    center: Vec3
    size: Vec3
    """`center` and `size` give the box in the entity's own axes."""
    offsets: tuple[Vec3, ...] = ()
    radii: tuple[float, ...] = ()
    has_mesh: bool = False
    member: Member | None = None
    """None for the ghost of an entity that doesn't exist yet."""
    settings: DragSettings = drag_settings.DEFAULTS
    pick_radius: float = 0
    model_bounds: tuple[Vec3, Vec3] | None = None
    """What its model measured, which may change with no edit of the entity."""
    segments: Array | None = None
    """The line of a curve, as pairs of points in the world."""
    form: Form | None = None
    """What fills the box, unless that is the shape itself."""
    routes: Array | None = None
    """The lines through its lists of points, as pairs of points in the world."""
    shown_values: tuple[str, ...] = ()
    """A line for each field that asks to be shown beside the name."""

    @property
    def position(self) -> Vec3:
        return vec3(self.matrix[:3, 3].tolist())

    @property
    def is_quiet(self) -> bool:
        """Its model says what it is, so it needs no box and no name until it is hovered or selected."""
        return self.has_mesh and self.kind.shape == "box" and self.kind.size_field is None

    @property
    def sphere(self) -> Sphere | None:
        return Sphere.about(self.position, self.pick_radius) if self.pick_radius else None

    @cached_property
    def box(self) -> Box:
        *axes, position = self.matrix[:3].T.tolist()
        half = (max(length(axis) * abs(size) / 2, _THINNEST) for axis, size in zip(axes, self.size, strict=True))
        center = position if self.center == ZERO else (self.matrix[:3, :3] @ self.center + position).tolist()
        x, y, z = map(normalized, axes)
        return Box(vec3(center), (x, y, z), vec3(half))

    @cached_property
    def shape(self) -> Box:
        """What is picked."""
        if self.form is None:
            return self.box
        return self.form.in_box(self.box, scale=vec3(map(length, self.matrix[:3, :3].T.tolist())))

    def met_by(self, ray: Ray) -> "Marker":
        """Return the marker as a ray finds it. A curve's box is wherever on the line the ray comes closest."""
        if self.segments is None or self.box.hit_distance(ray) is not None:
            return self
        matrix = np.identity(4)
        matrix[:3, 3] = curve_lines.nearest_to(ray, self.segments)
        return replace(self, matrix=matrix)

    @cached_property
    def _line_reach(self) -> float:
        lines = [it for it in (self.segments, self.routes) if it is not None]
        if not lines:
            return 0
        return float(np.linalg.norm(np.concatenate(lines) - self.box.center, axis=2).max()) + length(curve_lines.GRIP)

    @cached_property
    def top(self) -> Vec3:
        """The point above the box's centre that is as high as its highest corner."""
        return add(self.box.center, (0, 0, self.box.reach()[2]))

    @cached_property
    def reach(self) -> float:
        """How far from the box's centre it can be picked."""
        sphere = self.pick_radius and self.pick_radius + math.dist(self.box.center, self.position)
        return max(self.box.radius, sphere, self._line_reach)

    @cached_property
    def drawn_reach(self) -> float:
        """How far from the box's centre anything is drawn while it isn't selected."""
        stretch = math.hypot(*self.matrix[:3, :3].ravel().tolist())
        rings = max(map(abs, self.radii)) + length(self.center) if self.radii else 0
        return max(self.box.radius + _FACING_REACH * stretch, rings * stretch, self._line_reach)

    @property
    def selectable(self) -> bpy.types.Object:
        if self.member is None:
            raise ValueError("A ghost has no object")
        return self.member.selectable


def marker_for(member: Member, matrix: Array, project: Project) -> Marker:
    kind = project.kind(entities.kind_name(member.obj))
    values = kind.defaults | member_values.stored_fields(member)
    return _marker(kind, entities.name_of(member.obj), matrix, values, project.space, member)


def shown_marker(member: Member, project: Project) -> Marker:
    return marker_for(member, shown_matrix(member), project)


def shown_matrix(member: Member) -> Array:
    return member_matrix(member, {member.selectable: np.array(member.selectable.matrix_world, dtype=np.float64)})


def ghost_of(kind: Kind, space: Space) -> Marker:
    return _marker(kind, kind.label, np.identity(4), kind.defaults, space, None)


def _marker(kind: Kind, name: str, matrix: Array, values: Values, space: Space, member: Member | None) -> Marker:
    """The box is the entity's size, else its mesh's bounds, else a unit cube."""
    bounds = mesh_bounds(member.obj) if member else None
    size = kind.size_in(values)
    center, extents = (ZERO, space.size_to_blender(size, kind.aimed)) if size else bounds or (ZERO, ONES)
    form = form_in_blender(kind.form_in(values), space, kind.aimed)
    if form:
        extents = scaled(form.of_size(extents).half, 2)
    segments = curve_lines.segments_of(member.obj, kind, space, matrix) if member else None
    if segments is not None:
        bounds, center, extents = None, ZERO, curve_lines.GRIP
    offsets, radii = [], []
    spatial = list(all_fields({name: spec for name, spec in kind.fields.items() if spec.is_spatial}, values))
    for _, spec, value in spatial:
        if (spec.role == "offset" or spec.handle) and not spec.type_problem(value):
            for item in spec.items(value):
                if spec.handle:
                    radii.append(as_number(item) / space.units_per_meter)
                else:
                    offsets.append(space.offset_to_blender(as_vec3(item), kind.aimed))
    if not math.isfinite(matrix.sum()):
        matrix = np.nan_to_num(matrix, nan=0, posinf=0, neginf=0)
    if member and not (size or bounds or offsets or radii) and _comes_from_an_engine(member.obj):
        # Its scale is meant for a model that isn't shown, or for its children. So large a cube would hide the level.
        matrix = matrix.copy()
        matrix[:3, :3] /= max(1, np.linalg.norm(matrix[:3, :3], axis=0).max())
    settings = drag_settings.in_blender(member.obj, space) if member else drag_settings.DEFAULTS
    pick_radius = settings.pick_radius or kind.pick_radius / space.units_per_meter
    return Marker(
        kind,
        name,
        matrix,
        center,
        extents,
        tuple(offsets),
        tuple(radii),
        has_mesh=bounds is not None,
        member=member,
        settings=settings,
        pick_radius=pick_radius,
        model_bounds=marks.bounds_of(member.obj.instance_collection) if member else None,
        segments=segments,
        form=form,
        routes=_routes(spatial, matrix, space, kind.aimed) if spatial else None,
        shown_values=tuple(f"{it.label}: {text_of(values[it.name])}" for it in kind.fields.values() if it.is_shown),
    )


def point_paths(fields: Iterable[Found], matrix: Array, space: Space, is_aimed: bool) -> list[list[Vec3]]:
    """Return each field's points in the world. One point in each row of a list of records makes a path too."""
    paths: dict[object, list[Vec3]] = {}
    for way, spec, value in fields:
        if spec.role in POINT_ROLES and not spec.type_problem(value):
            is_column = len(way) > 1 and isinstance(way[-2], int) and not spec.is_list
            points = paths.setdefault((way[:-2], way[-1]) if is_column else way, [])
            for item in map(as_vec3, spec.items(value)):
                if spec.role == "point":
                    points.append(space.point_to_blender(item))
                else:
                    points.append(vec3(matrix[:3] @ (*space.offset_to_blender(item, is_aimed), 1)))
    return [points for points in paths.values() if points]


def _routes(fields: list[Found], matrix: Array, space: Space, is_aimed: bool) -> Array | None:
    listed = (found for found in fields if found.spec.is_list or len(found.path) > 1)
    pairs = [pair for points in point_paths(listed, matrix, space, is_aimed) for pair in pairwise(points)]
    return np.array(pairs) if pairs else None


def _comes_from_an_engine(obj: bpy.types.Object) -> bool:
    return entities.COMPONENTS in obj or entities.EXTRAS in obj
