"""Puts what the layout can't say of an entity into its components: its script, its colliders and its model."""

import math
from dataclasses import replace

from ....core.geometry import rotations
from ....core.geometry.numbers import round_rotation
from ....core.model.level import Entity
from ....core.project.layout_tables import class_name
from ....core.project.layouts import EntityList
from ....core.values import RawMap
from ....core.vectors import ONES, Vec3, vec3
from ..layouts.context import Context
from ..layouts.entities import as_listed
from ..transforms import scaled_size
from .components import THINNEST_HALF, TRIGGER_FLAG, completed
from .project import Place

Components = dict[str, RawMap]

_SAFE_HALF = round(THINNEST_HALF + 0.001, 3)


def simplified(entity: Entity, part: EntityList, context: Context, place: Place) -> Entity:
    components = {name: dict(values) for name, values in entity.components.items()}
    kind, scale = context.kind(entity), entity.scale
    if entity.fields.get("model"):
        path = context.value(entity, "model", "").removeprefix(place.model_prefix)
        components.setdefault("MeshRenderer", {})["mesh_path"] = path
    components = {"Transform": {}} | {keys[-1]: {} for keys in part.has} | components
    if part.kind == "camera":
        scale = ONES  # It would enter the view matrix.
        if entity.fields.get("active"):
            components.setdefault("ActiveCamera", {})
    elif part.kind == "prop" != entity.kind:
        scale = _write_marker(entity, components, context, place)
    halves = [abs(factor) / 2 for factor in entity.scale]
    if "BoxCollider" in components:
        components["BoxCollider"].setdefault("half_extents", _solid(entity, vec3(halves), components, context))
    if "SphereCollider" in components:
        components["SphereCollider"].setdefault("radius", max(halves))
    is_unit = abs(math.hypot(*entity.rotation) - 1) < 1e-5
    name = entity.name or kind.label
    return replace(
        as_listed(entity, part, context),
        id=name,
        rotation=entity.rotation if is_unit else round_rotation(rotations.unit(entity.rotation)),
        scale=scale,
        components=completed(components),
        extras=entity.extras | {"name": name},
    )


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
