"""Shows an engine's primitives as meshes. Each is its entity's own, so it is never part of the level's art."""

import math
from collections.abc import Iterable, Mapping
from types import SimpleNamespace

import bpy

from ...core import colors
from ...core.geometry.space import DEFAULT_SPACE
from ...core.model.ids import id_from, new_id
from ...core.model.kinds import Kind
from ...core.model.level import Entity
from ...core.values import Values
from ...core.vectors import Vec3, with_component
from ...exporters.engines.layouts import LayoutFormat
from ...exporters.engines.shapes import Look, Shape
from ...exporters.formats import formats_of
from .. import events
from ..materials import plain_material
from ..migration.preparing import prepare
from ..models.looks import Looks
from ..runtime.lifecycle import Update
from ..storage import entities, id_properties, levels

_SHAPE = "ls_shape"
_SHARPEST_SMOOTH_EDGE = math.radians(40)


def new_object(entity: Entity, kind: Kind, looks: Looks) -> bpy.types.Object | None:
    """Return an unlinked mesh object if the entity is a primitive."""
    shape = _shape(looks.of(entity), kind)
    if shape is None:
        return None
    obj = bpy.data.objects.new(entities.object_name(entity.name) or kind.label, _mesh(shape))
    obj.display_type = "TEXTURED" if shape.is_visible else "WIRE"
    return obj


def offered(scene: bpy.types.Scene) -> Mapping[str, dict[str, Values]]:
    """Return the primitives that a level's engine has, each with its components."""
    state = scene.levelsmith
    project = levels.project_of(scene)
    format = formats_of(project).get(state.file_format if state.file else project.format)
    return format.new_primitives if isinstance(format, LayoutFormat) else {}


def add(scene: bpy.types.Scene, name: str, components: dict[str, Values], ground: Vec3) -> bpy.types.Object:
    """Add a primitive as a prop that stands on a point."""
    kind = prepare(scene).kind("prop")
    entity = Entity(new_id(), kind.name, name, components=components)
    obj = new_object(entity, kind, Looks(scene))
    assert obj
    obj.location = with_component(ground, 2, ground[2] - min(vertex.co.z for vertex in obj.data.vertices))
    entities.stamp(obj, kind, entity.id)
    entities.store_values(obj, kind, scene, kind.defaults)
    id_properties.put(obj, entities.COMPONENTS, components)
    scene.collection.objects.link(obj)
    events.emit("entity_placed", object=obj, kind=kind.name)
    return obj


def suits(obj: bpy.types.Object, entity: Entity, kind: Kind, looks: Looks) -> bool:
    """An Empty can't be given a mesh, nor a primitive lose its own. The user's own meshes stay whatever happens."""
    if obj.type == "EMPTY" or is_primitive(obj):
        return is_primitive(obj) == (_shape(looks.of(entity), kind) is not None)
    return True


def refresh(objects: Iterable[bpy.types.Object], scene: bpy.types.Scene) -> None:
    looks = Looks(scene)
    for obj in objects:
        if is_primitive(obj) and entities.is_entity(obj) and obj.is_editable and obj.mode == "OBJECT":
            kind = levels.project_of(scene).kind(entities.kind_name(obj))
            shape = _shape(looks.of_object(obj), kind)
            if obj.data[_SHAPE] != repr(shape):
                obj.data = _mesh(shape)
                obj.display_type = "TEXTURED" if shape and shape.is_visible else "WIRE"


def is_primitive(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and _SHAPE in obj.data


def _shape(look: Look, kind: Kind) -> Shape | None:
    """A door or spawner that the game doesn't draw has its marker already."""
    shape = None if kind.aimed else look.shape
    return shape if shape and (shape.is_visible or kind.name == "prop") else None


def _mesh(shape: Shape | None) -> bpy.types.Mesh:
    """Entities of one shape share a mesh."""
    name = f"Primitive {shape.name if shape else 'none'} {id_from(repr(shape))}"
    mesh = bpy.data.meshes.get((name, None))
    if mesh and mesh.get(_SHAPE) == repr(shape):
        return mesh
    mesh = bpy.data.meshes.new(name)
    mesh[_SHAPE] = repr(shape)
    if shape:
        points, faces = shape.mesh()
        mesh.from_pydata([DEFAULT_SPACE.point_to_blender(point) for point in points], [], faces, shade_flat=False)
        mesh.set_sharp_from_angle(angle=_SHARPEST_SMOOTH_EDGE)
        if shape.color:
            name = "Primitive " + " ".join(f"{part:.3g}" for part in shape.color)
            mesh.materials.append(plain_material(name, colors.to_linear(shape.color)))
    return mesh


def refresh_imported(event: SimpleNamespace) -> None:
    refresh(event.scene.objects, event.scene)


def refresh_edited(update: Update) -> None:
    if levels.is_level(update.scene) and update.edited:
        refresh(update.edited, update.scene)
