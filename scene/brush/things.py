"""What the brush can hold: a kind, a model or a prefab. How large each is, and how a copy of it is made."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.cache import UNTIL_EDIT, UNTIL_UNDO
from ...core.errors import LevelError
from ...core.gestures.placement import Bulk, Spot
from ...core.model import prop_names
from ...core.model.kinds import Kind
from ...core.project.settings import Project
from ...core.vectors import UP, ZERO, Vec3, add, rounded, scaled, subtract, vec3
from ..editing import placing
from ..models import library
from ..models.display import MODEL_FIELD
from ..objects.matrices import Array, member_matrix
from ..objects.members import expand, prefab_of
from ..prefabs import catalog
from ..storage import entities, id_properties, levels, marks
from ..viewport.markers import Marker, ghost_of, marker_for

PROP = "prop"
_ON_FOOT = ("door", "diamond", "figure")
"""The shapes of kinds that belong on the floor, whatever the mouse points at."""
_LAMP = Bulk((-0.25, -0.25, -0.25), (0.25, 0.25, 0.25))


class Thing(NamedTuple):
    kind: str = ""
    model: str = ""
    """For the kind's `model` field, from the project's root."""
    prefab: str = ""

    def label(self, project: Project) -> str:
        return self.prefab or (prop_names.name_for(self.model) if self.model else project.kind(self.kind).label)


class Pose(NamedTuple):
    location: Vec3
    heading: float = 0
    scale: float = 1
    up: Vec3 = UP

    @property
    def tilt(self) -> Matrix:
        return Vector(UP).rotation_difference(self.up).to_matrix()

    @property
    def matrix(self) -> Matrix:
        turn = self.tilt.to_4x4() @ Matrix.Rotation(self.heading, 4, "Z")
        return Matrix.Translation(self.location) @ turn @ Matrix.Scale(self.scale, 4)


@dataclass(frozen=True, eq=False)
class Body:
    """A thing as it looks about its origin."""

    thing: Thing
    bulk: Bulk
    lift: float
    """How far above a floor its origin goes."""
    mounts: bool = True
    """Whether it goes on a wall."""
    meshes: tuple[tuple[bpy.types.Object, Array], ...] = ()
    markers: tuple[Marker, ...] = ()
    """For the entities that have no mesh."""
    wall_turn: float = 0
    """Makes it face out of a wall. An unturned camera looks the other way than everything else."""

    @property
    def back(self) -> float:
        """How far it reaches behind its origin."""
        return self.bulk.high[1]

    def on_wall(self, turn: float = 0, scale: float = 1) -> Bulk | None:
        return self.bulk.posed(turn, scale) if self.mounts else None

    def standing(self, ground: Vec3, heading: float = 0, scale: float = 1, up: Vec3 = UP) -> Pose:
        return Pose(add(ground, scaled(up, self.lift * scale)), heading, scale, up)

    def at(self, spot: Spot, point: Vec3, turn: float = 0, scale: float = 1, aligns: bool = False) -> Pose:
        """`point` is the spot's, in Blender's axes."""
        if spot.wall_height is None:
            up = spot.normal if aligns and spot.normal[2] > 0 else UP
            pose = self.standing(point, spot.heading + turn, scale, up)
            hanging = subtract(point, (0, 0, self.bulk.high[2] * scale))
            return pose._replace(location=hanging) if spot.normal[2] < 0 and self.mounts else pose
        offset = Vector(self.bulk.posed(turn, scale).origin_on_wall(spot.wall_height))
        location = add(point, vec3(Matrix.Rotation(spot.heading, 3, "Z") @ offset))
        return Pose(rounded(location, 4), spot.heading + turn + self.wall_turn, scale)


POINT = Body(Thing(), Bulk(ZERO, ZERO), 0, mounts=False)
"""Stands for what has no size yet."""


class Copy(NamedTuple):
    body: Body
    pose: Pose


_bodies: dict[tuple[Thing, Project], Body] = UNTIL_EDIT.keep({})
_models: dict[tuple[str, Project], bpy.types.Collection] = UNTIL_UNDO.keep({})


def thing_of(obj: bpy.types.Object) -> Thing | None:
    """Return what would make another of an object, or None for plain art."""
    if prefab := prefab_of(obj):
        return Thing(prefab=prefab.name)
    if not entities.is_entity(obj):
        return None
    model = id_properties.get_field(obj, MODEL_FIELD, "")
    return Thing(entities.kind_name(obj), model if isinstance(model, str) else "")


def body_of(thing: Thing, scene: bpy.types.Scene) -> Body:
    """Import the thing's model if need be. Raise if there is no such thing."""
    project = levels.project_of(scene)
    if thing.prefab:
        return _prefab_body(thing, catalog.named(thing.prefab), project)
    kind = project.defined_kind(thing.kind)
    if thing.model and not takes_model(kind):
        raise LevelError(f'A {kind.label.lower()} has no file field "{MODEL_FIELD}", so it can\'t show {thing.model}')
    if path := _path_of(thing, kind):
        file = library.file_for(path, scene)
        model = _models[path, project] = library.model_for(file)
        if thing.model and (problem := marks.problem_of(model)):
            raise LevelError(f"{file}: {problem}")
    return _kind_body(thing, project, _models.get((path, project)))


def loaded_body_of(thing: Thing, scene: bpy.types.Scene) -> Body | None:
    """For drawing, which may import nothing. Saving and undo drop a model that no entity shows yet."""
    project = levels.project_of(scene)
    path = "" if thing.prefab else _path_of(thing, project.kind(thing.kind))
    model = _models.get((path, project))
    if path and not _exists(model):
        _bodies.pop((thing, project), None)
        return None
    if (thing, project) not in _bodies:
        if thing.prefab and thing.prefab not in bpy.data.collections:
            return None
        _bodies[thing, project] = body_of(thing, scene) if thing.prefab else _kind_body(thing, project, model)
    return _bodies[thing, project]


def takes_model(kind: Kind) -> bool:
    spec = kind.fields.get(MODEL_FIELD)
    return spec is not None and spec.is_path and not spec.is_list


def make(
    scene: bpy.types.Scene, collection: bpy.types.Collection, thing: Thing, pose: Pose, name: str = ""
) -> bpy.types.Object:
    if thing.prefab:
        obj = catalog.place(scene, collection, catalog.named(thing.prefab), pose.location)
        obj.rotation_euler.z = pose.heading
    else:
        obj = placing.place(scene, collection, thing.kind, name, pose.location, pose.heading, model=thing.model)
    if pose.up != UP:
        obj.rotation_euler = (pose.tilt @ obj.rotation_euler.to_matrix()).to_euler()
    obj.scale = [pose.scale] * 3
    return obj


def _path_of(thing: Thing, kind: Kind) -> str:
    default = kind.defaults[MODEL_FIELD] if takes_model(kind) else ""
    path = thing.model or (default if isinstance(default, str) else "") or kind.model
    return path if path.isprintable() else ""


def _exists(model: bpy.types.Collection | None) -> bool:
    try:
        return model is not None and marks.is_model(model)
    except ReferenceError:
        return False


def _kind_body(thing: Thing, project: Project, model: bpy.types.Collection | None) -> Body:
    kind, space = project.kind(thing.kind), project.space
    lift = kind.standing_height(space) / space.units_per_meter
    if model and not kind.aimed and (bounds := marks.bounds_of(model)):
        bulk = Bulk.centered(*bounds)
        meshes = tuple((part, np.identity(4)) for part in model.objects)
        return Body(thing, bulk, lift or bulk.lift, kind.shape not in _ON_FOOT, meshes)
    marker = ghost_of(kind, space)
    bulk = _LAMP if kind.aimed else Bulk.around(marker.box.corners())
    wall_turn = math.pi if kind.object_type == "camera" else 0
    return Body(thing, bulk, lift, kind.shape not in _ON_FOOT, markers=(marker,), wall_turn=wall_turn)


def _prefab_body(thing: Thing, prefab: bpy.types.Collection, project: Project) -> Body:
    """Make Prefab puts the origin on the floor."""
    meshes, markers, corners = [], [], []
    for member in expand(prefab.all_objects):
        obj, matrix = member.obj, member_matrix(member, {}).copy()
        matrix[:3, 3] -= prefab.instance_offset
        model = obj.instance_collection
        parts = list(model.objects) if marks.is_model(model) else [obj] if obj.type == "MESH" else []
        meshes += [(part, matrix) for part in parts]
        if parts or entities.is_entity(obj):
            marker = marker_for(member, matrix, project)
            corners += marker.box.corners() if parts else []
            markers += [] if parts else [marker]
    corners = corners or [corner for marker in markers for corner in marker.box.corners()]
    return Body(thing, Bulk.around(corners or [ZERO]), 0, bool(meshes), tuple(meshes), tuple(markers))
