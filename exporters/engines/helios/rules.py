"""What a scene must satisfy for the engine to load it, play it and keep it through its editor's next save."""

import json
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from ....core.errors import LevelError, suggest
from ....core.files.disk import read_bytes
from ....core.files.gltf import Glb, reading
from ....core.geometry.affine import Affine
from ....core.geometry.numbers import are_numbers, is_integer, is_number
from ....core.values import Raw, RawMap, spell
from ...glb.surfaces import placed_meshes
from ..editing import value_at
from ..layouts.context import Context
from ..layouts.tree import Fault, Node
from ..losses import near
from .components import (
    BUILT_IN_MESHES,
    COLLIDERS,
    COMPONENTS,
    ENUMS,
    INTEGERS,
    MESH_PATH,
    SCENE_PATH,
    THINNEST_HALF,
    is_geometry,
    is_root,
    is_trigger,
)
from .project import MAIN_SCENE, Place

Components = dict[str, RawMap]


def scene_faults(nodes: list[Node], context: Context, place: Place) -> Iterator[Fault]:
    subject, has_camera = f'Level "{context.level.name}"', False
    users: dict[str, str] = {}
    for node in nodes:
        components = node.data.get("components") or {}
        has_camera = has_camera or ("Camera" in components and "ActiveCamera" in components)
        mesh = value_at(node.data, MESH_PATH) if "MeshRenderer" in components else None
        if mesh and isinstance(mesh, str) and not is_geometry(node.data):
            users.setdefault(mesh, _name_of(node))
    for mesh, name in users.items():
        if problem := _misplaced(mesh, place, context) or _mesh_problem(mesh, place.assets if place.project else None):
            yield Fault(f'Entity "{name}": model {mesh}: {problem}')
    if not has_camera:
        yield Fault(f"{subject} has no active camera, so the game will show nothing. Place one")
    if place.project and context.project.start == context.level.name and place.scene_path != MAIN_SCENE:
        advice = "Move that file away, and rename this level Main_Scene"
        yield Fault(f"{subject} is the start level, but the engine always starts in {MAIN_SCENE}. {advice}")
    if next((value_at(node.data, SCENE_PATH) for node in nodes if is_root(node.data)), None) != place.scene_path:
        cause = f'its SceneRoot does not have the scene_path "{place.scene_path}"'
        yield Fault(f"{subject}: {cause}, so the engine's editor would save it elsewhere or not at all")


def entry_faults(node: Node) -> Iterator[Fault]:
    entry, name = node.data, _name_of(node)
    components = {key: values or {} for key, values in (entry.get("components") or {}).items()}
    wrong = [
        Fault(f'Entity "{name}": {component}.{key} is {spell(value)}. {advice}', fatal=True)
        for component, values in components.items()
        for key, value in values.items()
        if key in COMPONENTS.get(component, ()) and (advice := _advice(key, value, COMPONENTS[component][key]))
    ]
    yield from wrong
    if not wrong:
        full = {component: COMPONENTS.get(component, {}) | values for component, values in components.items()}
        yield from (Fault(f'Entity "{name}": {cause}') for cause in _causes(full))
    if "name" not in entry:
        yield Fault(f'Entity "{name}" has no name, so the engine\'s editor will drop it. Give it one')


def _name_of(node: Node) -> str:
    return str(node.data.get("name", f"entities#{node.key}"))


def _misplaced(path: str, place: Place, context: Context) -> str | None:
    """The library and Add Kit offer models from anywhere in the project."""
    root = context.project.root
    if root and place.project and os.path.isfile(root / path) and not os.path.isfile(place.assets / path):  # noqa: PTH113
        return f"the engine loads only what is in {place.assets.name}. Move the file there, and use Replace Asset"
    return None


def _mesh_problem(path: str, assets: Path | None) -> str | None:
    """Say why the engine would not draw a mesh as Blender does. Without an asset folder only the path is checked."""
    if PurePosixPath(path).is_absolute() or PureWindowsPath(path).drive:
        return "its path is not relative to the asset folder. Move the file there"
    if not path.lower().endswith((".glb", ".gltf", ".hvemesh")):
        return "the engine loads only .glb, .gltf and .hvemesh files"
    if assets is None or path in BUILT_IN_MESHES:
        return None
    try:
        with reading(assets / path):
            content = read_bytes(assets / path)
            if path.lower().endswith(".hvemesh"):
                return None
            return _gltf_problem(Glb.parse(content).document if path.lower().endswith(".glb") else json.loads(content))
    except LevelError as error:
        return str(error)


def _gltf_problem(document: RawMap) -> str | None:
    if not all(near(world, Affine()) for _, world in placed_meshes(document)):
        return "the engine ignores the transforms of its nodes. Apply them, and export the model again"
    materials = {part.get("material") for mesh in document.get("meshes", ()) for part in mesh["primitives"]}
    if len(materials - {None}) > 1:
        return "the engine draws all of it with its first material. Split it into a file for each"
    if any("uri" not in image for image in document.get("images", ())):
        return "the engine ignores embedded textures. Export it as glTF with separate textures"
    return None


def _advice(key: str, value: Raw, default: Raw) -> str | None:
    """The engine throws on a value of the wrong type, and takes a misspelt enum for another."""
    if key in ENUMS:
        return None if value in ENUMS[key] else suggest(str(value), ENUMS[key])
    if key in INTEGERS:
        span = INTEGERS[key]
        return None if is_integer(value) and int(value) in span else f"Give a whole number from {span[0]} to {span[-1]}"
    if isinstance(default, list):
        return None if are_numbers(value, len(default)) else f"Give it {len(default)} numbers"
    if isinstance(default, str):
        return "Give it text" if value is None or isinstance(value, list | dict) else None
    return None if is_number(value) else "Give it a number"


def _causes(components: Components) -> Iterator[str]:
    for component, values in components.items():
        if component not in COMPONENTS:
            yield f"the engine skips the component {component}, and its editor drops it at the next save"
        elif unknown := values.keys() - COMPONENTS[component].keys():
            yield f"the engine skips {component}.{min(unknown)}, and its editor drops it at the next save"
    camera = components.get("Camera")
    if camera and not 0 < camera["near_plane"] < camera["far_plane"]:
        yield "near has to be above 0 and below far"
    colliders = [components[name] for name in COLLIDERS if name in components]
    body = components.get("RigidBody")
    if body is None:
        if not all(map(is_trigger, colliders)):
            yield "a collider does nothing without a RigidBody. Add one, or mark it as a trigger with flag 1"
        return
    if len(colliders) != 1:
        yield "a RigidBody needs exactly one BoxCollider or SphereCollider"
    if body["body_type"] == "Dynamic" and body["mass"] <= 0:
        yield "a Dynamic RigidBody needs a mass above 0"
    for collider in colliders:
        if is_trigger(collider):
            yield "a trigger with a RigidBody is solid. Remove the RigidBody, or the collider's flag 1"
        if any(collider["offset"]):
            yield "the engine ignores a collider's offset. Move the entity, or give the collider one of its own"
        if min(collider.get("half_extents", [1])) <= THINNEST_HALF or collider.get("radius", 1) <= 0:
            yield f"its collider is too thin to get a body. A box needs half extents above {THINNEST_HALF}"
