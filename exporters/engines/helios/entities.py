"""What the layout can't say of an entity: its kind by its script or body, its colliders and its model.

`refine` takes that out of the components that the layout has read, and `simplified` puts it back for writing.
"""

import math
import re
from dataclasses import replace

from ....core.geometry import rotations
from ....core.geometry.numbers import round_rotation
from ....core.geometry.rotations import IDENTITY
from ....core.model.curve_field import has_curve_field
from ....core.model.level import Entity
from ....core.project.layout_tables import class_name
from ....core.project.layouts import EntityList
from ....core.project.settings import Project
from ....core.values import RawMap, as_text
from ....core.vectors import ONES, Vec3, scaled, vec3
from ...values import MapReader
from ..editing import as_decimal
from ..layouts.context import Context
from ..layouts.entities import as_listed
from ..losses import near
from ..transforms import scaled_size
from .components import BUILT_IN_MESHES, COMPONENTS, INTEGERS, THINNEST_HALF, TRIGGER_FLAG, completed, is_trigger
from .project import Place

Components = dict[str, RawMap]

_SAFE_HALF = round(THINNEST_HALF + 0.001, 3)
_OCTAL = re.compile(r"0[0-7]+")


def read_components(reader: MapReader) -> dict[str, RawMap]:
    """Type each scalar by its key, as the engine does: a class named `123` is text, and `010` is eight."""
    parts = reader.map("components")
    components: dict[str, RawMap] = {}
    for name in parts.data:
        part = parts.map(name)
        values = components[name] = dict(part.data)
        for key, default in COMPONENTS.get(name, {}).items():
            if isinstance(default, str) and key in values:
                values[key] = part.text(key, "")
            elif key in INTEGERS and type(values.get(key)) is int and values[key] > 7:
                spelled = part.document.spelling((*part.path, key))
                values[key] = int(spelled, 8) if _OCTAL.fullmatch(spelled) else values[key]
            elif key in values and key not in INTEGERS:
                values[key] = as_decimal(values[key])
    return components


def refine(entity: Entity, reader: MapReader, project: Project, place: Place) -> None:
    parts, typed = reader.map("components"), read_components(reader)
    if not reader.text("name", ""):
        entity.id = entity.name = parts.map("Tag").text("name", "") or entity.name
    reader.subject = parts.subject = f'entity "{entity.name}"'
    transform = parts.map("Transform")  # The engine takes none of the other shapes that a layout does.
    transform.quaternion("rotation", IDENTITY)
    for key in ("position", "scale"):
        transform.vector(key, ONES)
    components = entity.components = {
        name: {key: typed[name][key] for key in values} for name, values in entity.components.items()
    }
    entity.extras = reader.others(frozenset(("name", "components")))
    if entity.kind == "camera":
        entity.fields["active"] = "ActiveCamera" in components
        if components.get("ActiveCamera") == {}:
            del components["ActiveCamera"]
    elif entity.kind == "prop":
        entity.kind = _kind_of(components, project)
    kind = project.kind(entity.kind)
    if kind.size_field and "BoxCollider" in components:
        _read_size(entity, kind.size_field.name, parts.map("BoxCollider"))
    else:
        _read_fitted_colliders(entity)
    mesh = components.get("MeshRenderer", {}).get("mesh_path", "")
    if mesh and mesh not in BUILT_IN_MESHES and "model" in kind.fields:
        entity.fields["model"] = place.model_prefix + as_text(components["MeshRenderer"].pop("mesh_path"))


def _kind_of(components: dict[str, RawMap], project: Project) -> str:
    """The last part of a script's class names the kind, as in `Game.Door`."""
    script = components.get("Script", {}).get("class", "").rpartition(".")[2]
    for name, kind in project.kinds.items() if script else ():
        if class_name(name) == script and not (kind.aimed or has_curve_field(kind.fields)):
            return name
    box = components.get("BoxCollider")
    if box is None or "MeshRenderer" in components:
        return "prop"
    if "RigidBody" in components:
        return "collider" if components["RigidBody"].get("body_type") == "Static" else "prop"
    return "trigger" if is_trigger(box) else "prop"


def _read_size(entity: Entity, field: str, reader: MapReader) -> None:
    """A collider ignores the scale. With no mesh to stretch, the scale only repeats the size for scripts."""
    size = scaled(reader.vector("half_extents", (0.5, 0.5, 0.5)), 2)
    entity.components["BoxCollider"].pop("half_extents", None)
    if "MeshRenderer" in entity.components:
        size = vec3(extent / (abs(factor) or 1) for extent, factor in zip(size, entity.scale, strict=True))
    else:
        entity.scale = ONES
    entity.fields[field] = list(size)


def _read_fitted_colliders(entity: Entity) -> None:
    """A collider's size is left out if it is that of a unit mesh at the entity's scale, and so follows the scale."""
    halves = [abs(factor) / 2 for factor in entity.scale]
    for name, key, fitted in (("BoxCollider", "half_extents", halves), ("SphereCollider", "radius", max(halves))):
        collider = entity.components.get(name)
        if collider is not None and near(collider.setdefault(key, COMPONENTS[name][key]), fitted):
            del collider[key]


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
