"""What an entry says its entity looks like, beside the `model` field."""

from ....core.geometry.numbers import is_positive
from ....core.geometry.space import Space
from ....core.model.level import Entity
from ....core.project.layouts import Asset, EntityList
from ....core.values import Value, Values
from ....core.vectors import ONES, vec3
from ..editing import value_at
from ..shapes import Look, Shape
from .assets import Assets
from .entities import rest_of
from .numbers import read_vector
from .placement import place_in
from .words import has_word

_SHAPES = {
    "box": ("box", "cube", "cuboid"),
    "sphere": ("sphere", "ball", "icosphere", "icosahedron", "dodecahedron", "octahedron"),
    "cylinder": ("cylinder",),
    "cone": ("cone",),
    "capsule": ("capsule",),
    "ground": ("plane",),
    "plane": ("quad",),
    "torus": ("torus",),
}
_NOT_DRAWN = ("collider", "collision", "sky", "skybox", "bounding", "trigger")


def shape_named(text: Value) -> str | None:
    """Return the primitive that a text such as "cube" or "BoxGeometry" names."""
    if not isinstance(text, str) or len(text) >= 100 or has_word(text, _NOT_DRAWN):
        return None
    return next((shape for shape, names in _SHAPES.items() if has_word(text, names)), None)


def look_of(entity: Entity, part: EntityList, assets: Assets, space: Space) -> Look:
    data = rest_of(entity, part)
    look = Look()
    if model := part.model:
        path, mesh = assets.shown_for(model, value_at(data, place_in(data, model.slot)))
        look = Look(path or "", mesh, model.scale, model.up, model.has_raw_fbx)
    if part.primitive and not (look.model or entity.fields.get("model")):
        look = look._replace(shape=_shape(data, part.primitive, assets, space))
    return look


def _shape(data: Values, primitive: Asset, assets: Assets, space: Space) -> Shape | None:
    keys = place_in(data, primitive.slot)
    value = value_at(data, keys)
    name = shape_named(assets.named_by(primitive, value))
    ground = "xy" if space.up == "z" else "xz"
    size = read_vector(value_at(data, primitive.size), "xyz", ONES, ground if name == "ground" else "")
    name = name or ("box" if size else None)
    if not name:
        return None
    row = assets.rows[primitive.table].get(str(value)) if primitive.table else value_at(data, keys[:-1]) or data
    given = {key.lower(): it for key, it in row.items() if is_positive(it) or it == 0} if isinstance(row, dict) else {}
    width, depth, height = space.axes.swap(vec3(size or ONES))
    radius = given.get("radius", width / 2)
    top, bottom = (given.get(key, radius) for key in ("radiustop", "radiusbottom"))
    if name == "ground" and "height" in given and "depth" not in given:  # One with a height stands upright.
        name = "plane"
    lengths = {
        "width": given.get("width", width),
        "height": given.get("height", height * (2 if name == "capsule" and not primitive.size else 1)),
        "depth": given.get("depth", depth),
        "radius": radius,
        "diameterTop": 0 if name == "cone" else 2 * top,
        "diameterBottom": 2 * bottom,
        "thickness": 2 * given.get("tube", 0.3 * radius),
    }
    if name == "sphere":
        lengths["height"] = 2 * radius
    if name in ("ground", "plane"):
        lengths["height" if name == "ground" else "depth"] = 0
    in_metres = tuple((key, length / space.units_per_meter) for key, length in lengths.items())
    return Shape("cylinder" if name == "cone" else name, in_metres)
