"""Solid meshes and props, and the colliders that are worked out from them at each export."""

from collections.abc import Hashable, Iterable, Sequence

import bpy
import numpy as np

from ...core.errors import LevelError
from ...core.geometry.fitting import box_between, slope_box, tightest_frame
from ...core.geometry.numbers import round_lengths, round_rotation
from ...core.geometry.rays import Box
from ...core.geometry.rotations import quat
from ...core.model.ids import id_from, new_id
from ...core.model.level import Entity
from ...core.project.settings import Project
from ...core.vectors import UNIT_AXES, Vec3, scaled, vec3
from ..migration.preparing import prepare
from ..objects.decomposing import decompose
from ..objects.matrices import Array, world_matrices
from ..objects.members import GEOMETRY_TYPES, Member
from ..storage import entities, id_properties, unique_ids
from ..storage.marks import SOLID
from ..viewport.markers import marker_for
from .solid_shapes import Shape, Shapes

WALL, FLOOR, SLOPE = "wall", "floor", "slope"
COLLIDER = "collider"


def solidity(obj: bpy.types.Object) -> str:
    """Return `WALL`, `FLOOR` or `SLOPE`, or nothing if the object isn't solid."""
    stored = obj.get(SOLID)
    return stored if stored in (WALL, FLOOR, SLOPE) else ""


def can_be_solid(obj: bpy.types.Object) -> bool:
    if entities.is_entity(obj) and entities.kind_name(obj) in ("prop", COLLIDER):
        return entities.kind_name(obj) != COLLIDER
    return obj.type in GEOMETRY_TYPES or obj.instance_collection is not None


def set_solidity(scene: bpy.types.Scene, objects: Sequence[bpy.types.Object], how: str) -> None:
    for obj in objects:
        id_properties.require_editable(obj)
        if how and not can_be_solid(obj):
            raise LevelError(f"{entities.describe(obj)} has no shape of its own to make solid. Choose a mesh or a prop")
    prepare(scene)
    for obj in objects:
        id_properties.put_or_drop(obj, SOLID, how)
        if how and not entities.id_of(obj):
            id_properties.put(obj, entities.ID, new_id())
        obj.update_tag()


def derived_ids(members: Iterable[Member]) -> set[str]:
    """Return the ids of the colliders that a level's members give. They have no objects of their own."""
    return {collider_id(member) for member in members if solidity(member.obj)}


def derived_entities(scene: bpy.types.Scene, members: Iterable[Member], project: Project) -> list[Entity]:
    """Return a collider for each solid member that has a shape. Ids must have been settled."""
    boxes = world_boxes(scene, [member for member in members if solidity(member.obj)], project)
    if not boxes:
        return []
    frames = np.tile(np.eye(4), (len(boxes), 1, 1))
    frames[:, :3, :3] = np.array([box.axes for box in boxes.values()]).transpose(0, 2, 1)
    space, defaults = project.space, project.kind(COLLIDER).defaults
    return [
        Entity(
            id=collider_id(member),
            kind=COLLIDER,
            name=f"{entities.name_of(member.obj)} Collider",
            position=vec3(round_lengths(space.point_to_game(box.center), space.units_per_meter)),
            rotation=round_rotation(space.rotation_to_game(quat(rotation))),
            parent=member.entity_id if entities.is_entity(member.obj) else None,
            fields=defaults
            | {
                "size": round_lengths(space.size_to_game(scaled(box.half, 2)), space.units_per_meter),
                "walkable": solidity(member.obj) != WALL,
            },
        )
        for (member, box), rotation in zip(boxes.items(), decompose(frames).rotations.tolist(), strict=True)
    ]


def world_boxes(scene: bpy.types.Scene, solids: Sequence[Member], project: Project) -> dict[Member, Box]:
    """Fit each distinct shape once, however many copies of it stand about."""
    shapes = Shapes(scene)
    fitted: dict[Hashable, Box | None] = {}
    boxes = {}
    for member, matrix in zip(solids, world_matrices(scene, solids), strict=True):
        if not np.isfinite(matrix).all():
            raise LevelError(f"{entities.describe(member.obj)}: {decompose(matrix[None]).problems[0]}")
        turn, stretch = _turn_and_stretch(matrix[:3, :3])
        is_slope = solidity(member.obj) == SLOPE
        key = (shapes.key(member), is_slope, stretch.round(6).tobytes())
        if key not in fitted:
            shape = shapes.of(member)
            fitted[key] = _fit(shape.transformed(stretch), is_slope) if shape else None
        if box := fitted[key] or _marker_box(member, stretch, project):
            x, y, z = (_turned(turn, axis) for axis in box.axes)
            boxes[member] = Box(vec3((turn @ box.center + matrix[:3, 3]).tolist()), (x, y, z), box.half)
    return boxes


def collider_id(member: Member) -> str:
    """An unpacked member's id starts with its instance's, and so does its collider's, as before unpacking."""
    instance, slash, own = unique_ids.instance_id(member.obj).rpartition("/")
    return member.id_prefix + instance + slash + id_from(f"collider of {own}")


def _turn_and_stretch(linear: Array) -> tuple[Array, Array]:
    """Split a matrix into a pure rotation and the scale, mirroring and shear that come before it."""
    turn, stretch = np.linalg.qr(linear)
    signs = np.where(np.diag(stretch) < 0, -1.0, 1.0)
    if np.linalg.det(turn * signs) < 0:
        # Flipping the axis that brings the turn nearest to none keeps a mirrored ramp's up where it is.
        signs[np.argmin(np.diag(turn * signs) + np.array((0, 1e-6, 2e-6)))] *= -1
    return turn * signs, signs[:, None] * stretch


def _fit(shape: Shape, is_slope: bool) -> Box:
    if is_slope and (slab := slope_box([vec3(point) for point in shape.points.tolist()])):
        return slab
    frame = UNIT_AXES if shape.is_box() else tightest_frame(shape.outermost(), shape.main_normals())
    distances = shape.points @ np.array(frame).T
    return box_between(frame, vec3(distances.min(axis=0).tolist()), vec3(distances.max(axis=0).tolist()))


def _marker_box(member: Member, stretch: Array, project: Project) -> Box | None:
    """A prop whose model isn't there is as solid as the box that stands in for it."""
    if not entities.is_entity(member.obj):
        return None
    marker = marker_for(member, project.kind(entities.kind_name(member.obj)), np.eye(4), project.space)
    half = vec3((np.abs(stretch) @ np.abs(marker.size) / 2).tolist())
    return Box(_turned(stretch, marker.center), UNIT_AXES, half)


def _turned(linear: Array, vector: Vec3) -> Vec3:
    return vec3((linear @ vector).tolist())
