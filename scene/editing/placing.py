"""Makes new entities, and entities of existing objects."""

import math

import bpy
from mathutils import Vector

from ...core.errors import LevelError
from ...core.geometry.numbers import round_lengths
from ...core.model import curves, prop_names
from ...core.model.curve_field import curve_in, curve_key
from ...core.model.ids import new_id
from ...core.model.kinds import Kind
from ...core.values import Values, same_value
from ...core.vectors import Vec3, vec3
from .. import events
from ..migration.preparing import prepare
from ..models.display import MODEL_FIELD
from ..objects.members import GEOMETRY_TYPES
from ..storage import curve_data, data_fields, entities, id_properties
from ..storage.marks import bounds_of


def new_object(kind: Kind, name: str, values: Values | None = None) -> bpy.types.Object:
    """Return an unlinked object of the type that a kind needs, with these fields or else its defaults."""
    name = entities.object_name(name) or kind.label
    obj = bpy.data.objects.new(name, data_fields.new_data(kind, name, kind.defaults if values is None else values))
    obj.empty_display_size = 0.15
    return obj


def place(
    scene: bpy.types.Scene,
    collection: bpy.types.Collection,
    kind_name: str,
    name: str,
    location: Vec3,
    heading: float = 0,
    standing: bool = False,
    model: str = "",
) -> bpy.types.Object:
    """Add an entity, in Blender's axes. With `standing`, the location is the ground under it, not its centre."""
    if not all(map(math.isfinite, location)):
        raise LevelError(f"An entity can't be placed at {tuple(location)}")
    project = prepare(scene)
    kind = project.defined_kind(kind_name)
    obj = new_object(kind, name or prop_names.name_for(model))
    if name:
        entities.remember_name(obj, name)
    lift = kind.standing_height(project.space) / project.space.units_per_meter if standing else 0
    obj.location = Vector(location) + Vector((0, 0, lift))
    obj.rotation_euler = (math.pi / 2 if kind.object_type == "camera" else 0, 0, heading)
    entities.stamp(obj, kind, new_id())
    entities.store_values(obj, kind, scene, kind.defaults | ({MODEL_FIELD: model} if model else {}))
    add_to(scene, collection, obj)
    if kind.object_type == "camera" and scene.camera is None:
        scene.camera = obj
    events.emit("entity_placed", object=obj, kind=kind.name)
    return obj


def add_to(scene: bpy.types.Scene, collection: bpy.types.Collection, obj: bpy.types.Object) -> None:
    """Put an object in a collection, or in the scene's own if that one is a library's."""
    writable = collection.is_editable and not collection.override_library
    (collection if writable else scene.collection).objects.link(obj)


def make_entity(scene: bpy.types.Scene, obj: bpy.types.Object, kind_name: str) -> None:
    """Make an object an entity, or give an entity another kind. It keeps its id and the values that were set."""
    id_properties.require_editable(obj)
    project = prepare(scene)
    kind = project.defined_kind(kind_name)
    if (needed := data_fields.needed_type(kind, kind.defaults)) and needed != obj.type:
        raise LevelError(f'"{obj.name}" can\'t be a {kind.label.lower()}: only a Blender {needed.lower()} can')
    kept = {}
    if entities.is_entity(obj):
        old = project.kind(entities.kind_name(obj))
        values = entities.values_of(obj, old, scene)
        kept = {
            name: value
            for name, value in values.items()
            if name not in old.fields or not same_value(value, old.defaults[name])
        }
        if old.form_in(values) and old.size_field and kind.size_field:  # The shape would no longer fit another size.
            kept[kind.size_field.name] = values[old.size_field.name]
        if obj.type == "CURVE" and (curve := curve_in(old.fields, values)) is not None:
            kept.pop(curve_key(old.fields), None)
            kept[curve_key(kind.fields)] = curves.completed(curve)
        elif entities.has_lost_curve(obj, old):
            kept.pop(curve_key(old.fields), None)
    if kind.size_field and (bounds := mesh_bounds(obj)):
        size = round_lengths(project.space.size_to_game(bounds[1]), project.space.units_per_meter)
        kind = kind.resized(vec3(size), project.space)
    if obj.type == "CURVE":  # Whatever its kind, or it would be in neither the level nor its art.
        values = kind.defaults | {curve_key(kind.fields): curves.completed(curve_data.read(obj.data, project.space))}
        values |= kept
    else:
        values = kind.defaults | kept | entities.readings_of(obj, kind, scene)
    entities.stamp(obj, kind, entities.id_of(obj) or new_id())
    id_properties.replace_fields(obj, values, kind.fields)
    entities.remember_readings(obj, kind, scene)
    obj.pop(entities.OMITTED, None)
    obj.update_tag()


def mesh_bounds(obj: bpy.types.Object) -> tuple[Vec3, Vec3] | None:
    """Return the centre and size of an object's geometry in its own axes, if it has any."""
    if obj.type not in GEOMETRY_TYPES:
        return bounds_of(obj.instance_collection)
    low, high = Vector(obj.bound_box[0]), Vector(obj.bound_box[6])
    return (vec3((low + high) / 2), vec3(high - low)) if low != high else None


def is_off_center(obj: bpy.types.Object) -> bool:
    """Tell whether an object's origin is away from its geometry's centre, where its box would be."""
    bounds = mesh_bounds(obj)
    return bounds is not None and bool(Vector(bounds[0]).length > Vector(bounds[1]).length / 100)
