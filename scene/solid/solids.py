"""Solid meshes and props, and the colliders that are worked out from them at each export."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import bpy
import numpy as np

from ...core.errors import LevelError, require_known
from ...core.geometry.fitting import box_between, slope_box, tightest_frame
from ...core.geometry.numbers import round_lengths, round_rotation
from ...core.geometry.rays import Box
from ...core.geometry.rotations import from_axes
from ...core.geometry.triangles import Triangles
from ...core.model.colliders import COLLIDER, HULL, LAYERS, MESH_SHAPES, SHAPE_HASH, SLOPE, WALL, WAYS_TO_BE_SOLID
from ...core.model.ids import id_from, new_id
from ...core.model.level import Entity
from ...core.model.shape_fields import SHAPE
from ...core.project.kind_tables import layer_names
from ...core.project.settings import Project
from ...core.values import Values, as_list
from ...core.vectors import UNIT_AXES, Vec3, scaled, vec3
from ..migration.preparing import prepare
from ..objects.decomposing import decompose
from ..objects.matrices import Array, world_matrices
from ..objects.members import GEOMETRY_TYPES, Member
from ..storage import entities, id_properties, unique_ids
from ..storage.marks import SOLID, SOLID_LAYERS
from ..viewport.markers import marker_for
from .collider_triangles import as_triangles, convex_hull, welded
from .solid_shapes import Shape, Shapes

_NOT_SOLID = "none"
"""The mark of an entity that is an exception to its kind."""
_STRETCH_DECIMALS = 4
"""Turning an object changes its stretch by rounding, which must not give it other triangles."""


class Fit(NamedTuple):
    box: Box
    triangles: Triangles | None = None


def solidity(obj: bpy.types.Object, project: Project | None = None) -> str:
    """Return one of `WAYS_TO_BE_SOLID`, or nothing. With a project, the object's kind counts as well as its mark."""
    stored = obj.get(SOLID)
    if stored is None:
        return _solidity_of_kind(obj, project) if project else ""
    return stored if stored in WAYS_TO_BE_SOLID else ""


def _solidity_of_kind(obj: bpy.types.Object, project: Project) -> str:
    return project.kind(entities.kind_name(obj)).solid if entities.KIND in obj else ""


def has_solid_kinds(project: Project) -> bool:
    return any(kind.solid for kind in project.kinds.values())


def solids_among(members: Iterable[Member], project: Project) -> list[Member]:
    asked = project if has_solid_kinds(project) else None  # Looking up each kind is felt in a large level.
    return [member for member in members if solidity(member.obj, asked)]


def can_be_solid(obj: bpy.types.Object) -> bool:
    if entities.is_entity(obj) and entities.kind_name(obj) in ("prop", COLLIDER):
        return entities.kind_name(obj) != COLLIDER
    return obj.type in GEOMETRY_TYPES or obj.instance_collection is not None


def set_solidity(scene: bpy.types.Scene, objects: Sequence[bpy.types.Object], how: str) -> None:
    for obj in objects:
        id_properties.require_editable(obj)
        if how and not can_be_solid(obj):
            raise LevelError(f"{entities.describe(obj)} has no shape of its own to make solid. Choose a mesh or a prop")
    project = prepare(scene)
    if how in MESH_SHAPES and not project.kind(COLLIDER).is_mesh({SHAPE: how}):
        raise LevelError(f'Nothing can be a {how} here: the project gives colliders a "{SHAPE}" field of its own')
    for obj in objects:
        mark(obj, how, project)
        if how and not entities.id_of(obj):
            id_properties.put(obj, entities.ID, new_id())


def mark(obj: bpy.types.Object, how: str, project: Project) -> None:
    """An entity that agrees with its kind gets no mark, and so goes on following it."""
    id_properties.put_or_drop(obj, SOLID, "" if how == _solidity_of_kind(obj, project) else how or _NOT_SOLID)
    obj.update_tag()


def layers_of(obj: bpy.types.Object, project: Project) -> list[str]:
    """Return a solid's collision layers: its own, else its kind's, else those that a new collider has."""
    if SOLID_LAYERS in obj:
        return list(id_properties.get(obj, SOLID_LAYERS))
    of_kind = project.kind(entities.kind_name(obj)).solid_layers if entities.KIND in obj else ()
    return list(of_kind or map(str, as_list(project.kind(COLLIDER).defaults[LAYERS])))


def set_layer(scene: bpy.types.Scene, objects: Sequence[bpy.types.Object], layer: str, is_on: bool) -> None:
    project = prepare(scene)
    names = layer_names(project.kinds)
    if not names:
        raise LevelError("The project has no collision layers. Name them under [collision] in its project file")
    require_known(layer, names, "a collision layer")
    for obj in objects:
        id_properties.require_editable(obj)
    for obj in objects:
        now = layers_of(obj, project)
        id_properties.put(obj, SOLID_LAYERS, [name for name in names if (is_on if name == layer else name in now)])
        obj.update_tag()


def derived_ids(members: Iterable[Member], project: Project) -> set[str]:
    """Return the ids of the colliders that a level's members give. They have no objects of their own."""
    return set(map(collider_id, solids_among(members, project)))


def ids_from_kinds(wanted: Iterable[Entity], project: Project) -> dict[str, Entity]:
    """Return the entities whose kind is solid, by the id that the collider of each will have."""
    kinds = {kind.name for kind in project.kinds.values() if kind.solid}
    return {_collider_id_of(entity.id): entity for entity in (wanted if kinds else ()) if entity.kind in kinds}


def derived_entities(fits: Mapping[Member, Fit], project: Project) -> list[Entity]:
    """Return a collider for each solid that has been fitted. Ids must be unique."""
    space = project.space
    return [
        Entity(
            id=collider_id(member),
            kind=COLLIDER,
            name=collider_name(entities.name_of(member.obj)),
            position=vec3(round_lengths(space.point_to_game(fit.box.center), space.units_per_meter)),
            rotation=round_rotation(space.rotation_to_game(from_axes(*fit.box.axes))),
            parent=member.entity_id if entities.is_entity(member.obj) else None,
            fields=_fields_of(member.obj, fit, project),
        )
        for member, fit in fits.items()
    ]


def _fields_of(obj: bpy.types.Object, fit: Fit, project: Project) -> Values:
    space, how = project.space, solidity(obj, project)
    size = round_lengths(space.size_to_game(scaled(fit.box.half, 2)), space.units_per_meter)
    fields: Values = project.kind(COLLIDER).defaults | {"size": size, "walkable": how != WALL}
    if layer_names(project.kinds):
        fields[LAYERS] = layers_of(obj, project)
    if fit.triangles:
        fields |= {SHAPE: how, SHAPE_HASH: fit.triangles.digest}
    return fields


def fit_solids(scene: bpy.types.Scene, members: Iterable[Member], project: Project) -> dict[Member, Fit]:
    """Fit each distinct shape once, however many copies of it stand about. The boxes are in the world."""
    shapes, solids = Shapes(scene), solids_among(members, project)
    fitted: dict[Hashable, Fit | None] = {}
    fits = {}
    for member, matrix in zip(solids, world_matrices(scene, solids), strict=True):
        if not np.isfinite(matrix).all():
            raise LevelError(f"{entities.describe(member.obj)}: {decompose(matrix[None]).problems[0]}")
        turn, stretch = _turn_and_stretch(matrix[:3, :3])
        how = solidity(member.obj, project)
        if how in MESH_SHAPES:
            stretch = stretch.round(_STRETCH_DECIMALS) + 0.0
        key = (shapes.key(member), how, stretch.round(6).tobytes())
        if key not in fitted:
            shape = shapes.of(member)
            fitted[key] = _fit(shape.transformed(stretch), how) if shape else None
        if fit := fitted[key] or _marker_box(member, stretch, project):
            x, y, z = (_turned(turn, axis) for axis in fit.box.axes)
            center = vec3((turn @ fit.box.center + matrix[:3, 3]).tolist())
            fits[member] = Fit(Box(center, (x, y, z), fit.box.half), fit.triangles)
    return fits


def collider_name(solid_name: str) -> str:
    return f"{solid_name} Collider"


def collider_id(member: Member) -> str:
    return member.id_prefix + _collider_id_of(unique_ids.instance_id(member.obj))


def _collider_id_of(solid_id: str) -> str:
    """An unpacked member's id starts with its instance's, and so does its collider's, as before unpacking."""
    instance, slash, own = solid_id.rpartition("/")
    return instance + slash + id_from(f"collider of {own}")


def _turn_and_stretch(linear: Array) -> tuple[Array, Array]:
    """Split a matrix into a pure rotation and the scale, mirroring and shear that come before it."""
    turn, stretch = np.linalg.qr(linear)
    signs = np.where(np.diag(stretch) < 0, -1.0, 1.0)
    if np.linalg.det(turn * signs) < 0:
        # Flipping the axis that brings the turn nearest to none keeps a mirrored ramp's up where it is.
        signs[np.argmin(np.diag(turn * signs) + np.array((0, 1e-6, 2e-6)))] *= -1
    return turn * signs, signs[:, None] * stretch


def _fit(shape: Shape, how: str) -> Fit:
    if how in MESH_SHAPES and (fit := _fit_triangles(convex_hull(shape) if how == HULL else shape)):
        return fit
    if how == SLOPE and (slab := slope_box([vec3(point) for point in shape.points.tolist()])):
        return Fit(slab)
    frame = UNIT_AXES if shape.is_box() else tightest_frame(shape.outermost(), shape.main_normals())
    return Fit(_bounds(shape, frame))


def _fit_triangles(shape: Shape) -> Fit | None:
    """Return None for what has no faces, which only a box can stand for."""
    shape = welded(shape)
    if not len(shape.triangles):
        return None
    box = _bounds(shape, UNIT_AXES)
    return Fit(box, as_triangles(Shape(shape.points - box.center, shape.triangles)))


def _bounds(shape: Shape, frame: tuple[Vec3, Vec3, Vec3]) -> Box:
    distances = shape.points @ np.array(frame).T
    return box_between(frame, vec3(distances.min(axis=0).tolist()), vec3(distances.max(axis=0).tolist()))


def _marker_box(member: Member, stretch: Array, project: Project) -> Fit | None:
    """A prop whose model isn't there is as solid as the box that stands in for it."""
    if not entities.is_entity(member.obj):
        return None
    marker = marker_for(member, np.eye(4), project)
    half = vec3((np.abs(stretch) @ np.abs(marker.size) / 2).tolist())
    return Fit(Box(_turned(stretch, marker.center), UNIT_AXES, half))


def _turned(linear: Array, vector: Vec3) -> Vec3:
    return vec3((linear @ vector).tolist())
