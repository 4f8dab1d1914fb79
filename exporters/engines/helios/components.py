"""The engine's components, with their keys and defaults in the order that its own writer uses."""

from ....core.values import RawMap
from ..editing import value_at
from ..shapes import Shape

COMPONENTS: dict[str, RawMap] = {
    "Transform": {"position": [0, 0, 0], "rotation": [1, 0, 0, 0], "scale": [1, 1, 1]},
    "Camera": {
        "projection": "Perspective",
        "fov_degrees": 60,
        "near_plane": 0.1,
        "far_plane": 1000,
        "ortho_size": 10,
        "order": 0,
        "viewport_x": 0,
        "viewport_y": 0,
        "viewport_w": 1,
        "viewport_h": 1,
        "clear_mode": "SolidColor",
        "render_schedule": "",
    },
    "ActiveCamera": {},
    "MeshRenderer": {"mesh_path": "", "material_path": "", "flags": 3, "sort_order": 0},
    "PointLight": {"color": [1, 1, 1], "intensity": 1, "radius": 10},
    "DirectionalLight": {"color": [1, 1, 1], "intensity": 1},
    "RigidBody": {"body_type": "Dynamic", "mass": 1, "friction": 0.5, "restitution": 0.3, "flags": 1},
    "BoxCollider": {"half_extents": [0.5, 0.5, 0.5], "offset": [0, 0, 0], "flags": 0},
    "SphereCollider": {"radius": 0.5, "offset": [0, 0, 0], "flags": 0},
    "AudioSource": {"volume": 1, "pitch": 1, "flags": 0},
    "RenderLayers": {"mask": 1},
    "SceneRoot": {"scene_name": "", "scene_path": ""},
    "Script": {"class": ""},
    "Tag": {"name": ""},
}
ENUMS = {
    "projection": ("Perspective", "Orthographic"),
    "clear_mode": ("SolidColor", "None"),
    "body_type": ("Static", "Kinematic", "Dynamic"),
}
INTEGERS = dict.fromkeys(("flags", "mask"), range(2**32)) | dict.fromkeys(
    ("order", "sort_order"), range(-(2**31), 2**31)
)

COLLIDERS = ("BoxCollider", "SphereCollider")
TRIGGER_FLAG = 1
THINNEST_HALF = 0.05
"""A box has to be thicker than this for the physics library to give it a body."""
BUILT_IN_MESHES = {"Meshes/Cube.hvemesh": 100, "Meshes/Sphere.hvemesh": 101, "Meshes/Plane.hvemesh": 102}
"""With their handles in a new project."""
SHAPES = {
    "Meshes/Cube.hvemesh": Shape("box", (("width", 1), ("height", 1), ("depth", 1))),
    "Meshes/Sphere.hvemesh": Shape("sphere", (("diameter", 1),)),
    "Meshes/Plane.hvemesh": Shape("ground", (("width", 10), ("depth", 10))),
}
GEOMETRY_NAME = "Level Geometry"
MESH_PATH, SCENE_PATH = ("components", "MeshRenderer", "mesh_path"), ("components", "SceneRoot", "scene_path")


def completed(components: dict[str, RawMap]) -> dict[str, RawMap]:
    """Return components as the engine writes them: in its order, with every key."""
    known = {name: defaults | components[name] for name, defaults in COMPONENTS.items() if name in components}
    return known | {name: values for name, values in components.items() if name not in known}


def is_root(entry: RawMap) -> bool:
    return "SceneRoot" in (entry.get("components") or ())


def is_geometry(entry: RawMap) -> bool:
    return entry.get("name") == GEOMETRY_NAME and isinstance(value_at(entry, MESH_PATH), str)


def is_trigger(collider: RawMap) -> bool:
    flags = collider.get("flags", 0)
    return isinstance(flags, int) and bool(flags & TRIGGER_FLAG)
