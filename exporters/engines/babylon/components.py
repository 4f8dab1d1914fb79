"""What Levelsmith knows of the engine's components."""

from typing import NamedTuple

from ....core.level import Entity, Value, Values
from ....core.numbers import is_number
from ....core.vectors import ZERO, Vec3
from ..transforms import scaled_length

EULER_ORDER = "ZXY"
PRIMITIVE, MODEL, ORBIT, FIRST_PERSON = "MeshPrimitive", "Mesh", "ArcCamera", "FirstPersonCamera"
SKY_LIGHT = "HemisphericLight"
LIGHTS = {"PointLight": "point", "SpotLight": "spot", "DirectionalLight": "directional", SKY_LIGHT: "directional"}
LINKS = ((ORBIT, "target"), (ORBIT, "restTarget"), ("CameraFollow", "target"))
"""The keys that name another entity."""
GROUND_POINTS = (("Obstacle", "center", "localCenter"), ("CabinetLink", "standPoint", "localStandPoint"))
"""The [x, z] keys that move with their entity, and their names while they are relative to it."""

GEOMETRY_TAG, AIM_TAG = "level_geometry", "camera_aim"
"""The tags of the entries that Levelsmith makes for itself, which are not entities."""

MARKER: Values = {"primitive": "box", "visible": False}
SOLID: Values = {"shapeType": "box", "motionType": "static"}


class Placed(NamedTuple):
    """A component that has its own place in the world, with the defaults of its keys."""

    position: Vec3
    direction: Vec3 | None = None
    turns: bool = False


PLACED = {
    PRIMITIVE: Placed(ZERO, turns=True),
    MODEL: Placed(ZERO, turns=True),
    "NeonSign": Placed((0, 2.5, 0), turns=True),
    "PointLight": Placed((0, 2, 0)),
    "SpotLight": Placed((0, 3, 0), (0, -1, 0)),
    "DirectionalLight": Placed((15, 30, 15), (-1, -3, -1)),
}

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


def anchor_of(components: dict[str, Values]) -> str | None:
    """Return the component whose place is the entity's."""
    order = (PRIMITIVE, MODEL, "NeonSign", *LIGHTS, FIRST_PERSON, ORBIT, "Obstacle", "Movement")
    return next((name for name in order if name in components), None)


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
