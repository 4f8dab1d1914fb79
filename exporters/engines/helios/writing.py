"""Turns an entity into an entry."""

import math

from ....core import rotations
from ....core.level import Entity, Values
from ....core.numbers import round_rotation
from ....core.vectors import ONES, Vec3, vec3
from ..context import Context
from ..editing import with_extras
from ..entries import class_name
from ..transforms import scaled_size
from .components import THINNEST_HALF, TRIGGER_FLAG, completed
from .project import Place

Components = dict[str, Values]

_SAFE_HALF = round(THINNEST_HALF + 0.001, 3)


def write_entity(entity: Entity, context: Context, place: Place) -> Values:
    components = {name: dict(values) for name, values in entity.components.items()}
    kind, scale = context.kind(entity), entity.scale
    if entity.fields.get("model"):
        path = context.value(entity, "model", "").removeprefix(place.model_prefix)
        components.setdefault("MeshRenderer", {})["mesh_path"] = path
    if kind.object_type == "camera":
        _write_camera(entity, components, context)
        scale = ONES  # It would enter the view matrix.
    elif kind.object_type == "light":
        _write_light(entity, components, context)
    elif entity.kind != "prop":
        scale = _write_marker(entity, components, context, place)
    halves = [abs(factor) / 2 for factor in entity.scale]
    if "BoxCollider" in components:
        components["BoxCollider"].setdefault("half_extents", _solid(entity, vec3(halves), components, context))
    if "SphereCollider" in components:
        components["SphereCollider"].setdefault("radius", max(halves))
    is_unit = abs(math.hypot(*entity.rotation) - 1) < 1e-5
    x, y, z, w = entity.rotation if is_unit else round_rotation(rotations.unit(entity.rotation))
    transform = {"position": list(entity.position), "rotation": [w, x, y, z], "scale": list(scale)}
    components["Transform"] = components.get("Transform", {}) | transform
    return with_extras({"name": entity.name or kind.label, "components": completed(components)}, entity.extras)


def _write_camera(entity: Entity, components: Components, context: Context) -> None:
    components.setdefault("Camera", {}).update(
        projection=context.value(entity, "projection").capitalize(),
        fov_degrees=context.value(entity, "fov"),
        near_plane=context.value(entity, "near"),
        far_plane=context.value(entity, "far"),
        ortho_size=context.value(entity, "ortho_height") / 2,
    )
    if entity.fields.get("active"):
        components.setdefault("ActiveCamera", {})


def _write_light(entity: Entity, components: Components, context: Context) -> None:
    """The engine has no spot or area lights. The nearest is a point light."""
    values = {"color": context.value(entity, "color"), "intensity": context.value(entity, "intensity")}
    if entity.fields.get("type") == "directional":
        components.setdefault("DirectionalLight", {}).update(values)
    else:
        components.setdefault("PointLight", {}).update(values, radius=context.value(entity, "range"))


def _write_marker(entity: Entity, components: Components, context: Context, place: Place) -> Vec3:
    """Add what a door, trigger, collider or other kind is made of, and return the scale to write."""
    if entity.kind == "collider":
        components.setdefault("RigidBody", {"body_type": "Static"})
    else:
        namespace = place.project.namespace if place.project else "Game"
        script = components.setdefault("Script", {})
        own, _, name = str(script.get("class", "")).rpartition(".")
        # The class says the kind, so it follows when the entity becomes another.
        if not name or name in map(class_name, context.project.kinds):
            script["class"] = f"{own if name else namespace}.{class_name(entity.kind)}".lstrip(".")
    field = context.kind(entity).size_field
    has_other_shape = "SphereCollider" in components or ("Script" in entity.components and not entity.fields)
    if field is None or ("BoxCollider" not in components and has_other_shape):
        return entity.scale
    size = scaled_size(vec3(context.value(entity, field.name)), entity.scale)
    collider = components.setdefault("BoxCollider", {"flags": 0 if "RigidBody" in components else TRIGGER_FLAG})
    collider["half_extents"] = _solid(entity, vec3(extent / 2 for extent in size), components, context)
    # A script can't read a collider's size, but it can read the scale.
    return entity.scale if "MeshRenderer" in components else size


def _solid(entity: Entity, halves: Vec3, components: Components, context: Context) -> list[float]:
    if "RigidBody" not in components or min(halves) > THINNEST_HALF:
        return list(halves)
    if "half_extents" not in entity.components.get("BoxCollider", {}):
        context.note(entity, f"size: the engine gives no body to so thin a box, so it is {2 * _SAFE_HALF:g} thick")
    return [max(half, _SAFE_HALF) for half in halves]
