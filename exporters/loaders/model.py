"""The types that a project's loader has, in no particular language."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import PurePosixPath

from ...core.errors import LevelError
from ...core.geometry.space import HANDEDNESS, UP_AXES
from ...core.model import curves
from ...core.model.colliders import COLLIDER
from ...core.model.curve_field import curve_key
from ...core.model.fields import Field
from ...core.model.kinds import Kind
from ...core.model.prefab_names import PREFAB
from ...core.model.records import all_fields
from ...core.model.shape_fields import SHAPE
from ...core.project.sections.export import ExportOptions
from ...core.project.sections.tiles import PLACES, Tiles
from ...core.project.settings import Project
from ...core.project.tile_parts import PIECES, TRIMS
from ...core.project.tile_pictures import FLAT, PROJECTIONS
from ...core.values import Value, as_map, as_number
from ..local_transforms import LOCAL

_LARGEST_INTEGER = 2**63 - 1


class Plain(Enum):
    BOOL = auto()
    INT = auto()
    FLOAT = auto()
    TEXT = auto()
    VEC2 = auto()
    VEC3 = auto()
    VEC4 = auto()
    QUATERNION = auto()
    SCALE = auto()
    """Three numbers, or one that stands for all."""
    COLOR = auto()
    LINK = auto()


@dataclass(frozen=True)
class Choice:
    name: str
    values: tuple[str, ...]
    help: str = ""
    role: str = "enum"
    """Is added to the name if that is taken."""


@dataclass(frozen=True)
class Member:
    key: str
    type: "Plain | Choice | Struct"
    default: Value
    help: str = ""
    depth: int = 0
    """How many lists lie around the type."""
    is_optional: bool = False


@dataclass(frozen=True, eq=False)
class Struct:
    name: str
    help: str
    members: tuple[Member, ...]
    role: str = "record"

    def stated(self, value: Value) -> list[tuple[Member, Value]]:
        """Return the parts of a value that differ from the members' own defaults."""
        parts = as_map(value)
        return [(it, parts[it.key]) for it in self.members if parts.get(it.key, it.default) != it.default]


@dataclass(frozen=True)
class Model:
    common: list[Struct]
    """Those that the templates name."""
    kinds: list[Struct]
    records: list[Struct]
    """Also those that no field holds."""
    entity_keys: list[Member]
    """What the project asks each entity to have beyond the usual keys. Each is an optional struct of `common`."""

    def read_types(self) -> list[Choice | Struct]:
        """Return all that a level can hold, each after the types of its members."""
        return list(dict.fromkeys(_with_parts([*self.common, *self.kinds])))

    def all_types(self) -> list[Choice | Struct]:
        return list(dict.fromkeys(_with_parts([*self.common, *self.kinds, *self.records])))


def _with_parts(types: Iterable[Plain | Choice | Struct]) -> Iterator[Choice | Struct]:
    for it in dict.fromkeys(types):
        if isinstance(it, Struct):
            yield from dict.fromkeys(_with_parts(member.type for member in it.members))
        if not isinstance(it, Plain):
            yield it


_CURVE_POINT = Struct(
    "curve point",
    "A control point of a spline",
    (
        Member("position", Plain.VEC3, [0, 0, 0], "In the entity's own axes"),
        Member("in", Plain.VEC3, [0, 0, 0], "The handle towards the point before, from the position"),
        Member("out", Plain.VEC3, [0, 0, 0], "The handle towards the next point"),
        Member(
            "tilt", Plain.FLOAT, curves.POINT_DEFAULTS["tilt"], "The roll about the direction of travel, in degrees"
        ),
        Member("radius", Plain.FLOAT, curves.POINT_DEFAULTS["radius"]),
        Member("weight", Plain.FLOAT, curves.POINT_DEFAULTS["weight"], "Of a NURBS point"),
    ),
    "common",
)
_CURVE_SPLINE = Struct(
    "curve spline",
    "One stretch of a curve",
    (
        Member("type", Choice("curve type", tuple(curves.SPLINE_TYPES)), curves.SPLINE_DEFAULTS["type"]),
        Member("closed", Plain.BOOL, False, "The last point is joined to the first"),
        Member("resolution", Plain.INT, curves.SPLINE_DEFAULTS["resolution"], "Samples for each segment"),
        Member("order", Plain.INT, curves.SPLINE_DEFAULTS["order"], "Of a NURBS: its degree plus one"),
        Member("endpoint", Plain.BOOL, False, "Of a NURBS: it reaches its end points"),
        Member("bezier_knots", Plain.BOOL, False, "Of a NURBS: its knots are those of a Bezier curve"),
        Member("points", _CURVE_POINT, [], depth=1),
        Member("samples", Plain.VEC3, [], "Points along it, in the entity's own axes", depth=1),
    ),
    "common",
)
_TILE_MODEL = Struct(
    "tile model",
    "A model that is scaled, then turned, then moved, to fit an unturned cell",
    (
        Member("file", Plain.TEXT, "", "A path from the project's folder"),
        Member("turn", Plain.FLOAT, 0, "Degrees, anticlockwise from above"),
        Member("offset", Plain.VEC3, [0, 0, 0]),
        Member("scale", Plain.SCALE, [1, 1, 1]),
    ),
    "common",
)
_TILE_PARTS = Struct(
    "tile parts",
    "The variants of each part of a type of tile. All are empty if plain paths say it all",
    tuple(Member(name, _TILE_MODEL, [], depth=1) for name in ("model", *PIECES, *TRIMS)),
    "common",
)
_PICTURE_MEMBERS = (
    Member("image", Plain.TEXT, "", "Its picture, if it is drawn as one"),
    Member("region", Plain.INT, [], "In pixels: x, y, width and height. Empty for the whole image", depth=1),
    Member("projection", Choice("tile projection", PROJECTIONS), FLAT),
    Member("cell_pixels", Plain.FLOAT, [], "A cell's width and height in the picture, if they are stated", depth=1),
    Member("pixel_offset", Plain.VEC2, [0, 0]),
    Member("mirrored", Plain.BOOL, False),
    Member("image_turns", Plain.INT, 0, "Quarter turns"),
    Member("opacity", Plain.FLOAT, 1),
    Member("color_key", Plain.TEXT, "", "A colour such as #ff00ff that is see-through"),
)
_PREFAB_INSTANCE = Struct(
    "prefab instance",
    "The outermost prefab that an entity is in",
    (Member("name", Plain.TEXT, ""), Member("instance", Plain.TEXT, "", "The start of its members' ids")),
    "common",
)
_LOCAL_TRANSFORM = Struct(
    "local transform",
    "A child's transform within its parent. A live change comes without it",
    (
        Member("position", Plain.VEC3, [0, 0, 0]),
        Member("rotation", Plain.QUATERNION, [0, 0, 0, 1]),
        Member("scale", Plain.VEC3, [1, 1, 1]),
    ),
    "common",
)
_VECTORS = {2: Plain.VEC2, 3: Plain.VEC3, 4: Plain.VEC4}
_SCALARS: dict[type, Plain] = {bool: Plain.BOOL, int: Plain.INT, float: Plain.FLOAT, str: Plain.TEXT}


def model_of(project: Project) -> Model:
    types = _Types(project)
    components = tuple(
        Member(name, Struct(name, it.help, types.members(name, it.fields), "component"), None, is_optional=True)
        for name, it in project.components.items()
    )
    options = project.section(ExportOptions)
    # Where the project doesn't ask for these keys, a game may have its own of the same names.
    asked_for = {PREFAB: _PREFAB_INSTANCE} if options.prefab_names else {}
    asked_for |= {LOCAL: _LOCAL_TRANSFORM} if options.local_transforms else {}
    common = [
        _space(project),
        _settings(project, types),
        _tile_type(project, types),
        Struct("components", "The components that an entity may have", components, "common"),
        *asked_for.values(),
    ]
    kinds, records = list(map(types.kind, project.kinds.values())), list(map(types.record, project.records))
    return Model(common, kinds, records, [Member(key, it, None, is_optional=True) for key, it in asked_for.items()])


class _Types:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._records: dict[str, Struct] = {}

    def kind(self, kind: Kind) -> Struct:
        # One enum serves all kinds, so that a game needs one function to turn a shape into a body.
        shapes = self._project.kinds[COLLIDER].shape_fields.get(SHAPE)
        members = self.members(kind.name, kind.fields) + tuple(
            replace(it, type=Choice("shape", shapes.values)) if shapes and it.key == SHAPE else it
            for it in self.members(kind.name, kind.shape_fields)
        )
        if (key := curve_key(kind.fields)) and key not in kind.fields and not kind.aimed:
            members += (Member(key, _CURVE_SPLINE, [], "Empty unless its object in Blender is a curve", depth=1),)
        return Struct(kind.name, kind.help, members, "kind")

    def record(self, name: str) -> Struct:
        if name not in self._records:
            record = self._project.records[name]
            self._records[name] = Struct(name, record.help, self.members(name, record.fields))
        return self._records[name]

    def members(self, owner: str, specs: dict[str, Field]) -> tuple[Member, ...]:
        return tuple(self.member(owner, spec) for spec in specs.values())

    def member(self, owner: str, spec: Field) -> Member:
        item, depth = self._item(owner, spec)
        default = [] if depth and spec.default is None else spec.default
        for found in all_fields({spec.name: spec}, {}):
            numbers = found.spec.items(found.value) if type(found.spec.empty) is int else []
            if any(abs(as_number(it)) > _LARGEST_INTEGER for it in numbers):
                raise LevelError(f'The default of "{found.name}" in {owner} is too large for a 64-bit whole number')
        return Member(spec.name, item, default, spec.help, depth + spec.is_list)

    def _item(self, owner: str, spec: Field) -> tuple[Plain | Choice | Struct, int]:
        if spec.is_curve:
            return _CURVE_SPLINE, 1
        if spec.is_outline:
            return Plain.VEC2, 1
        if spec.record:
            return self.record(spec.record), 0
        if spec.values_file:  # Fields that take the same names from a file share their type.
            return Choice(PurePosixPath(spec.values_file).stem, spec.values, f"From {spec.values_file}"), 0
        if spec.values:
            return Choice(f"{owner} {spec.name}", spec.values), 0
        if spec.axes:
            return Plain.COLOR if spec.is_color else _VECTORS[len(spec.axes)], 0
        return Plain.LINK if spec.is_link else _SCALARS[type(spec.empty)], 0


def _space(project: Project) -> Struct:
    members = (
        Member("up", Choice("up axis", tuple(UP_AXES), role="common"), project.space.up),
        Member("handedness", Choice("handedness", tuple(HANDEDNESS)), project.space.handedness),
        Member("units_per_meter", Plain.FLOAT, project.space.units_per_meter),
    )
    return Struct("space", "The game's axes and units", members, "common")


def _settings(project: Project, types: _Types) -> Struct:
    grid = (
        Member("tile", Plain.FLOAT, project.space.units_per_meter, "The side of a cell"),
        Member("origin", Plain.INT, [], "The lowest cell of the bounds. Empty if there are none", depth=1),
        Member("size", Plain.INT, [], "The bounds, in cells", depth=1),
    )
    members = (
        Member("geometry", Plain.TEXT, "", "The level's art: a .glb, as a path from the level's file"),
        Member("tile_geometry", Plain.TEXT, "", "The tiles as a .glb, for a game that doesn't draw the layers"),
        Member("grid", Struct("level grid", "The grid that a level was built on", grid, "common"), {}),
        *types.members("level", project.level_fields),
    )
    return Struct("settings", "What holds for a whole level", members, "common")


def _tile_type(project: Project, types: _Types) -> Struct:
    fields = Struct("tile fields", "The fields of all types of tile", _tile_fields(project, types), "common")
    members = (
        Member("name", Plain.TEXT, ""),
        Member("walkable", Plain.BOOL, True),
        Member("model", Plain.TEXT, "", "A path from the project's folder"),
        Member("models", Plain.TEXT, [], "One for each piece, if it joins its neighbours", depth=1),
        Member("fields", fields, {}),
        Member("on", Choice("tile place", PLACES), PLACES[0]),
        Member("role", Plain.TEXT, ""),
        Member("joins_as", Plain.TEXT, "", "The type that it counts as when neighbours join"),
        Member("size", Plain.FLOAT, 0, "The cell that its models are made for, or 0 for any"),
        Member("rise", Plain.FLOAT, 0, "How far it climbs; unturned, towards its back"),
        Member("side_height", Plain.FLOAT, 0, "The step at which its side is repeated downwards"),
        Member("border_against", Plain.TEXT, [], "The types towards which it has a border, or none for all", depth=1),
        Member("parts", _TILE_PARTS, {}),
        *_PICTURE_MEMBERS,
    )
    return Struct("tile type", "An entry of a layer's palette", members, "common")


def _tile_fields(project: Project, types: _Types) -> tuple[Member, ...]:
    """A type that lacks a field gets an empty value. A field whose type differs from tile to tile is left out."""
    by_key: dict[str, list[Member]] = {}
    for tile in project.section(Tiles).types.values():
        for spec in tile.fields.values():
            as_text = replace(spec, values=(), values_file="", default=[] if spec.is_list else spec.empty)
            by_key.setdefault(spec.name, []).append(types.member("tile", as_text))
    members = []
    for alike in by_key.values():
        widened = [replace(it, type=Plain.FLOAT) if it.type is Plain.INT else it for it in alike]
        members += [each[0] for each in (alike, widened) if len({(it.type, it.depth) for it in each}) == 1][:1]
    return tuple(members)
