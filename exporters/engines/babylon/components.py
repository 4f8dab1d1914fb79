"""What Levelsmith knows of the engine's components."""

from collections.abc import Container

from ....core.geometry.numbers import are_numbers, is_number
from ....core.model.level import Entity
from ....core.project.sections.formats import built_in_table, read_layout
from ....core.project_file.loading import default_project
from ....core.values import Value, Values
from ....core.vectors import Vec3, vec3
from ..shapes import Shape
from ..transforms import scaled_length

LAYOUT = read_layout("babylon", built_in_table("babylon"), default_project())
"""Each of its lists but the last is called after the component that gives an entity its place, its anchor."""
PRIMITIVE, MODEL, ORBIT, FIRST_PERSON = "MeshPrimitive", "Mesh", "ArcCamera", "FirstPersonCamera"
LIGHTS = {part.title: part.when["type"] for part in LAYOUT.lists if part.kind == "light"}
PLACED = {
    part.title: part.transform
    for part in LAYOUT.lists
    if part.title in (PRIMITIVE, MODEL, "NeonSign", *LIGHTS) and part.transform.position.keys
}
"""The components that have their own place in the world, also beside an anchor."""
LINKS = ((ORBIT, "target"), (ORBIT, "restTarget"), ("CameraFollow", "target"))
"""The keys that name another entity."""
GROUND_POINTS = (("Obstacle", "center", "localCenter"), ("CabinetLink", "standPoint", "localStandPoint"))
"""The [x, z] keys that move with their entity, and their names while they are relative to it."""

GEOMETRY_TAG, AIM_TAG = "level_geometry", "camera_aim"
"""The tags of the entries that Levelsmith makes for itself, which are not entities."""

MARKER: Values = {"primitive": "box", "visible": False}
SOLID: Values = {"shapeType": "box", "motionType": "static"}

_X, _Y, _Z, _ROUND, _ALL = (0,), (1,), (2,), (0, 2), (0, 1, 2)
DIMENSIONS: dict[str, dict[str, tuple[float | None, tuple[int, ...]]]] = {
    "box": {"width": (1, _X), "height": (1, _Y), "depth": (1, _Z)},
    "sphere": {"diameter": (1, _ALL)},
    "cylinder": {
        "height": (1, _Y),
        "diameter": (1, _ROUND),
        "diameterTop": (None, _ROUND),
        "diameterBottom": (None, _ROUND),
    },
    "capsule": {"height": (1, _Y), "radius": (0.5, _ROUND)},
    "ground": {"width": (1, _X), "depth": (1, _Z)},
    "plane": {"width": (1, _X), "height": (1, _Y)},
    "disc": {"radius": (0.5, _ROUND)},
    "torus": {"diameter": (1, _ALL), "thickness": (0.3, _ALL)},
    "tube": {"diameter": (1, _ROUND), "height": (1, _Y)},
}
"""For each primitive's lengths: the default, and the axes along which it runs."""
NEW_PRIMITIVES: dict[str, dict[str, Values]] = {
    name: {
        PRIMITIVE: {"primitive": name}
        | {key: default for key, (default, _) in lengths.items() if default}
        | ({"height": 2} if name == "capsule" else {})
        | {"color": [0.8, 0.8, 0.8]}
    }
    for name, lengths in DIMENSIONS.items()
}


def shape_of(primitive: Values) -> str:
    return str(primitive.get("primitive", "box"))


def dimensions(primitive: Values) -> dict[str, float]:
    """Return a primitive's lengths, with the defaults for those that it leaves out."""
    lengths: dict[str, float] = {}
    for key, (default, _) in DIMENSIONS.get(shape_of(primitive), {}).items():
        value: Value = primitive.get(key)
        lengths[key] = value if is_number(value) else default or lengths["diameter"]
    return lengths


def baked(primitive: Values, scale: Vec3) -> tuple[Values, bool]:
    """Return the primitive at a scale, and whether it has the lengths to show that scale exactly."""
    result, is_exact = dict(primitive), True
    for key, (default, axes) in DIMENSIONS.get(shape_of(primitive), {}).items():
        factors, value = [abs(scale[axis]) for axis in axes], primitive.get(key, default)
        is_exact = is_exact and max(factors) - min(factors) < 1e-4
        if is_number(value) and max(factors) != 1:
            result[key] = scaled_length(value, max(factors))
    return result, is_exact


def extents(primitive: Values) -> Vec3:
    """Return the size of the box around a primitive."""
    lengths = dimensions(primitive)
    widest = max((lengths.get(key, 0) for key in ("diameterTop", "diameterBottom")), default=0)
    across = widest or lengths.get("diameter", 2 * lengths.get("radius", 0)) + lengths.get("thickness", 0)
    height = across if shape_of(primitive) == "sphere" else lengths.get("height", lengths.get("thickness", 0))
    return (lengths.get("width", across), height, lengths.get("depth", across))


def is_centred_box(primitive: Values) -> bool:
    return shape_of(primitive) == "box" and not primitive.get("pivotAtBottom")


def shown_shape(components: dict[str, Values], size: Vec3 | None) -> Shape | None:
    """Return the primitive that an entity's components name. `size` is its box, if its kind has one."""
    primitive = components.get(PRIMITIVE)
    if primitive is None or (name := shape_of(primitive)) not in DIMENSIONS:
        return None
    is_visible = primitive.get("visible") is not False
    if not is_visible and MODEL in components:
        return None
    lengths, lift = dimensions(primitive), 0.0
    if primitive.get("pivotAtBottom") and name in ("box", "sphere", "cylinder", "capsule"):
        lift = extents(primitive)[1] / 2
    elif size and name == "box":
        lengths = dict(zip(lengths, size, strict=True))
    material = primitive.get("material")
    color = primitive.get("color") or (material.get("diffuseColor") if isinstance(material, dict) else None)
    return Shape(name, tuple(lengths.items()), lift, vec3(color) if are_numbers(color, 3) else None, is_visible)


def anchor_of(components: Container[str]) -> str:
    return next((part.title for part in LAYOUT.lists if part.title in components), LAYOUT.lists[-1].title)


def field_key(kind: str, field: str) -> str:
    return "pool" if (kind, field) == ("spawner", "spawns") else field


def usual_components(entity: Entity) -> dict[str, Values]:
    """Return what a marker that was placed in Blender is written with."""
    if entity.kind != "collider":
        return {PRIMITIVE: MARKER}
    return {PRIMITIVE: MARKER, "Physics": SOLID} | ({} if entity.fields.get("walkable") else {"Obstacle": {}})


def model_path(url: str) -> str | None:
    """Return the project's file behind a URL, or None if it is on another server or has a query."""
    return "public" + url if url.startswith("/") and not url.startswith("//") and "?" not in url else None


def model_url(path: str) -> str:
    """Only what is under `public` is served, and from the root."""
    parts = path.replace("\\", "/").split("/")
    return "/" + "/".join(filter(None, parts[parts.index("public") + 1 :] if "public" in parts else parts))
