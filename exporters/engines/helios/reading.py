"""Turns an entry into an entity. What the transform and the fields say is taken out of the components."""

import re

from ....core.level import Entity, Values
from ....core.project import Project
from ....core.vectors import ONES, ZERO, scaled, vec3
from ...values import MapReader
from ..editing import as_decimal
from ..entries import class_name
from ..losses import near
from .components import BUILT_IN_MESHES, COMPONENTS, INTEGERS, is_trigger
from .project import Place

_OCTAL = re.compile(r"0[0-7]+")


def read_components(reader: MapReader) -> dict[str, Values]:
    """Type each scalar by its key, as the engine does: a class named `123` is text, and `010` is eight."""
    parts = reader.map("components")
    components = {}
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


def read_entity(reader: MapReader, project: Project, place: Place) -> Entity:
    name = reader.text("name", "") or reader.map("components").map("Tag").text("name", "")
    name = name or f"entities#{reader.path[-1]}"
    reader.subject = f'entity "{name}"'
    parts, components = reader.map("components"), read_components(reader)
    transform = parts.map("Transform")
    w, x, y, z = transform.quaternion("rotation", (1, 0, 0, 0))
    position, scale = transform.vector("position", ZERO), transform.vector("scale", ONES)
    entity = Entity(name, "prop", name, position, (x, y, z, w), scale, components=components)
    entity.extras = reader.others(frozenset(("name", "components")))
    _take(entity, "Transform", "position", "rotation", "scale")
    if "Camera" in components:
        _read_camera(entity, parts.map("Camera"))
    elif light := next((light for light in ("PointLight", "DirectionalLight") if light in components), None):
        _read_light(entity, light, parts.map(light))
    else:
        entity.kind = _kind_of(components, project)
    kind = project.kind(entity.kind)
    if kind.size_field and "BoxCollider" in components:
        _read_size(entity, kind.size_field.name, parts.map("BoxCollider"))
    else:
        _read_fitted_colliders(entity)
    mesh = components.get("MeshRenderer", {}).get("mesh_path", "")
    if mesh and mesh not in BUILT_IN_MESHES and "model" in kind.fields:
        entity.fields["model"] = place.model_prefix + components["MeshRenderer"].pop("mesh_path")
    return entity


def _take(entity: Entity, component: str, *keys: str) -> None:
    """Remove keys from a component, and the component if nothing else is in it."""
    rest = {key: value for key, value in entity.components.get(component, {}).items() if key not in keys}
    if rest:
        entity.components[component] = rest
    else:
        entity.components.pop(component, None)


def _kind_of(components: dict[str, Values], project: Project) -> str:
    """The last part of a script's class names the kind, as in `Game.Door`."""
    script = components.get("Script", {}).get("class", "").rpartition(".")[2]
    for name, kind in project.kinds.items() if script else ():
        if class_name(name) == script and not kind.aimed:
            return name
    box = components.get("BoxCollider")
    if box is None or "MeshRenderer" in components:
        return "prop"
    if "RigidBody" in components:
        return "collider" if components["RigidBody"].get("body_type") == "Static" else "prop"
    return "trigger" if is_trigger(box) else "prop"


def _read_camera(entity: Entity, reader: MapReader) -> None:
    entity.kind = "camera"
    entity.fields = {
        "projection": "orthographic" if reader.text("projection", "") == "Orthographic" else "perspective",
        "fov": reader.number("fov_degrees", 60),
        "ortho_height": 2 * reader.number("ortho_size", 10),
        "near": reader.number("near_plane", 0.1),
        "far": reader.number("far_plane", 1000),
        "active": "ActiveCamera" in entity.components,
    }
    _take(entity, "Camera", "projection", "fov_degrees", "ortho_size", "near_plane", "far_plane")
    _take(entity, "ActiveCamera")


def _read_light(entity: Entity, component: str, reader: MapReader) -> None:
    entity.kind = "light"
    entity.fields = {
        "type": "point" if component == "PointLight" else "directional",
        "color": list(reader.vector("color", ONES)),
        "intensity": reader.number("intensity", 1),
    }
    if component == "PointLight":
        entity.fields["range"] = reader.number("radius", 10)
        _take(entity, component, "radius")
    _take(entity, component, "color", "intensity")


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
