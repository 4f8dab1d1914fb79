"""An engine that is made of a choice in each way that real ones differ. It knows nothing of Levelsmith.

Its loader is as strict as the strictest: a value of another shape or number type, or a reference that isn't whole,
fails an assertion.
"""

import json
import math
import uuid
from dataclasses import dataclass

import yaml

CONTAINERS = ("list", "root", "deep", "by_id", "by_name")
HIERARCHIES = ("none", "parent", "children", "both", "nested")
COMPONENTS = ("none", "keys", "map", "list", "beside")
VECTORS = ("list", "map", "upper", "text")
ROTATIONS = ("degrees", "radians", "xyzw", "wxyz", "angle_axis", "axis_angle", "columns", "rows")
TURNS = {"angle_axis": ("angle", "x", "y", "z"), "axis_angle": ("x", "y", "z", "angle")}
IDS = ("uuid", "random", "counter")
WORDS = tuple(
    dict(zip(("position", "rotation", "scale", "id", "parent"), words, strict=True))
    for words in (
        ("position", "rotation", "scale", "id", "parent"),
        ("pos", "rot", "scl", "uid", "parent_id"),
        ("loc", "ori", "sca", "eid", "parent"),
        ("Translation", "Orientation", "Scaling", "GUID", "ParentID"),
        ("m_LocalPosition", "m_LocalRotation", "m_LocalScale", "m_Id", "m_Father"),
    )
)
IDENTITY = [[float(row == column) for column in range(4)] for row in range(4)]


@dataclass(frozen=True)
class Thing:
    name: str
    parent: str | None
    position: tuple
    degrees: tuple
    """Applied about X, then Y, then Z."""
    scale: float
    mass: float | None


@dataclass(frozen=True)
class Loaded:
    parent: str | None
    world: list
    entry: dict
    """Without the entries that it holds."""

    @property
    def position(self):
        return [row[3] for row in self.world[:3]]


@dataclass(frozen=True)
class Engine:
    syntax: str
    container: str
    hierarchy: str
    components: str
    vectors: str
    rotations: str
    ids: str
    words: dict
    has_one_scale: bool
    omits_defaults: bool
    wants_decimals: bool
    has_zero_for_nobody: bool

    @property
    def is_map(self):
        return self.container in ("by_id", "by_name")

    @property
    def has_matrices(self):
        return self.rotations in ("columns", "rows")

    @property
    def nobody(self):
        """What stands for no parent."""
        return 0 if self.has_zero_for_nobody and not (self.is_map or self.omits_defaults) else None

    def save(self, things, random):
        ids = {thing.name: self._new_id(thing, index, random) for index, thing in enumerate(things)}
        entries = {thing.name: self._entry(thing, things, ids) for thing in things}
        if self.hierarchy == "nested":
            for thing in things:
                if thing.parent:
                    entries[thing.parent].setdefault("children", []).append(entries[thing.name])
            entries = {thing.name: entries[thing.name] for thing in things if not thing.parent}
        held = {ids[name]: entry for name, entry in entries.items()} if self.is_map else list(entries.values())
        if self.container == "deep":
            data = {"version": 3, "scene": {"ambient": [0.1, 0.1, 0.2], "objects": held}}
        else:
            data = held if self.container == "root" else {"version": 3, "entities": held}
        if self.syntax == "yaml":
            return yaml.safe_dump(data, sort_keys=False, default_flow_style=None)
        return json.dumps(data, indent=2)

    def load(self, text):
        """Return each entity by its name."""
        data = yaml.safe_load(text) if self.syntax == "yaml" else json.loads(text)
        if self.container != "root":
            data = data["scene"]["objects"] if self.container == "deep" else data["entities"]
        assert isinstance(data, dict if self.is_map else list)
        rows = list(self._rows(data, None))
        entries = {id: entry for id, entry, _ in rows}
        assert len(entries) == len(rows), "two entities have one id"
        parents = {id: holder for id, _, holder in rows} | self._parents(entries)
        names = {id: id if self.container == "by_name" else entry["name"] for id, entry in entries.items()}

        def world(id):
            return IDENTITY if id is None else times(world(parents[id]), self._local(entries[id]))

        return {names[id]: Loaded(names.get(parents[id]), world(id), entry) for id, entry in entries.items()}

    def parts_of(self, entry):
        """Return an entry's components by their names."""
        if self.components in ("list", "beside"):
            return {"Transform": entry} | {part["type"]: part for part in entry["components"]}
        if self.components == "keys":
            return {key.removesuffix("Component"): part for key, part in entry.items() if key.endswith("Component")}
        return entry["components"] if self.components == "map" else {"Transform": entry}

    def _new_id(self, thing, index, random):
        if self.container == "by_name":
            return thing.name
        if self.ids == "uuid":
            return str(uuid.UUID(int=random.getrandbits(128), version=4))
        number = random.getrandbits(63) + 2**63 if self.ids == "random" else index + 1
        return str(number) if self.is_map else number

    def _check_id(self, id):
        if self.container == "by_name":
            return
        if self.ids == "uuid":
            assert str(uuid.UUID(id)) == id
            return
        assert type(id) is (str if self.is_map else int)
        assert 2**24 < int(id) < 2**64 if self.ids == "random" else 0 < int(id) < 100

    def _entry(self, thing, things, ids):
        entry = {} if self.is_map else {self.words["id"]: ids[thing.name]}
        entry |= {} if self.container == "by_name" else {"name": thing.name}
        entry["visible"] = True
        if self.hierarchy in ("parent", "both") and (thing.parent or not self.omits_defaults):
            entry[self.words["parent"]] = ids.get(thing.parent, self.nobody)
        children = [ids[other.name] for other in things if other.parent == thing.name]
        if self.hierarchy in ("children", "both") and (children or not self.omits_defaults):
            entry["children"] = children
        if self.hierarchy == "nested" and not self.omits_defaults:
            entry["children"] = []
        parts = {"Transform": self._transform(thing)}
        parts |= {"Body": {"mass": self._number(thing.mass)}} if thing.mass else {}
        if self.components == "none":
            return entry | {"type": "Thing"} | parts["Transform"] | parts.get("Body", {})
        if self.components == "keys":
            return entry | {f"{name}Component": part for name, part in parts.items()}
        listed = [{"type": name} | part for name, part in parts.items()]
        if self.components == "beside":
            return entry | parts["Transform"] | {"components": listed[1:]}
        return entry | {"components": listed if self.components == "list" else parts}

    def _transform(self, thing):
        angles = [math.radians(angle) for angle in thing.degrees]
        if self.has_matrices:
            rows = matrix(thing.position, from_angles(angles), [thing.scale] * 3)
            lines = rows if self.rotations == "rows" else zip(*rows, strict=True)
            return {"matrix": [self._number(number) for line in lines for number in line]}
        if self.rotations in ("degrees", "radians"):
            rotation = self._vector(thing.degrees if self.rotations == "degrees" else angles, "xyz")
        elif self.rotations in TURNS:
            names = TURNS[self.rotations]
            rotation = self._vector([to_turn(from_angles(angles))[name] for name in names], names)
        else:
            rotation = self._vector([from_angles(angles)[name] for name in self.rotations], self.rotations)
        scale = self._number(thing.scale) if self.has_one_scale else self._vector([thing.scale] * 3, "xyz")
        values = {"position": self._vector(thing.position, "xyz"), "rotation": rotation, "scale": scale}
        is_given = {"position": any(thing.position), "rotation": any(thing.degrees), "scale": thing.scale != 1}
        return {self.words[key]: value for key, value in values.items() if is_given[key] or not self.omits_defaults}

    def _number(self, number):
        number = round(float(number), 6) + 0.0
        return int(number) if number.is_integer() and not self.wants_decimals else number

    def _vector(self, numbers, names):
        numbers = list(map(self._number, numbers))
        if self.vectors == "text":
            return " ".join(map(str, numbers))
        if self.vectors == "list":
            return numbers
        return dict(zip(self._keys(names), numbers, strict=True))

    def _keys(self, names):
        return [name.upper() if self.vectors == "upper" else name for name in names]

    def _rows(self, held, holder):
        for key, entry in held.items() if self.is_map else enumerate(held):
            id = key if self.is_map else entry[self.words["id"]]
            self._check_id(id)
            assert entry["visible"] is True
            is_nested = self.hierarchy == "nested"
            yield id, {key: value for key, value in entry.items() if not (is_nested and key == "children")}, holder
            if is_nested:
                yield from self._rows(self._get(entry, "children", []), id)

    def _parents(self, entries):
        upward = downward = {}
        if self.hierarchy in ("parent", "both"):
            named = {id: self._get(entry, self.words["parent"], self.nobody) for id, entry in entries.items()}
            upward = {id: parent for id, parent in named.items() if parent != self.nobody}
        if self.hierarchy in ("children", "both"):
            pairs = [(child, id) for id, entry in entries.items() for child in self._get(entry, "children", [])]
            downward = dict(pairs)
            assert len(downward) == len(pairs), "an entity is listed twice"
        assert self.hierarchy != "both" or upward == downward
        assert {*upward.values(), *downward} <= entries.keys(), "a reference leads nowhere"
        return upward | downward

    def _get(self, values, key, default):
        assert key in values or self.omits_defaults, f"{key} is missing"
        return values.get(key, default)

    def _local(self, entry):
        transform = self.parts_of(entry)["Transform"]
        if self.has_matrices:
            numbers = list(map(self._read_number, transform["matrix"]))
            assert len(numbers) == 16
            return [numbers[4 * row : 4 * row + 4] if self.rotations == "rows" else numbers[row::4] for row in range(4)]
        position, rotation, scale = (
            self._get(transform, self.words[it], None) for it in ("position", "rotation", "scale")
        )
        position = [0] * 3 if position is None else self._read_vector(position, "xyz")
        if scale is None or self.has_one_scale:
            scale = [1 if scale is None else self._read_number(scale)] * 3
        else:
            scale = self._read_vector(scale, "xyz")
        return matrix(position, self._read_rotation(rotation), scale)

    def _read_rotation(self, value):
        if value is None:
            return from_angles([0, 0, 0])
        if names := TURNS.get(self.rotations):
            return from_turn(**dict(zip(names, self._read_vector(value, names), strict=True)))
        if self.rotations not in ("degrees", "radians"):
            return dict(zip(self.rotations, self._read_vector(value, self.rotations), strict=True))
        angles = self._read_vector(value, "xyz")
        return from_angles(map(math.radians, angles) if self.rotations == "degrees" else angles)

    def _read_number(self, value):
        assert type(value) is float or (type(value) is int and not self.wants_decimals), f"{value!r} is no decimal"
        return value

    def _read_vector(self, value, names):
        if self.vectors == "text":
            value = list(map(json.loads, value.split(" ")))
        elif self.vectors != "list":
            assert list(value) == self._keys(names)
            value = list(value.values())
        assert type(value) is list
        assert len(value) == len(names)
        return list(map(self._read_number, value))


def from_angles(radians):
    (cx, sx), (cy, sy), (cz, sz) = ((math.cos(angle / 2), math.sin(angle / 2)) for angle in radians)
    return {
        "x": sx * cy * cz - cx * sy * sz,
        "y": cx * sy * cz + sx * cy * sz,
        "z": cx * cy * sz - sx * sy * cz,
        "w": cx * cy * cz + sx * sy * sz,
    }


def to_turn(quaternion):
    sine = math.hypot(*(quaternion[name] for name in "xyz"))
    axis = {name: quaternion[name] / sine if sine else float(name == "y") for name in "xyz"}
    return axis | {"angle": math.degrees(2 * math.atan2(sine, quaternion["w"]))}


def from_turn(angle, **axis):
    assert abs(math.hypot(*axis.values()) - 1) < 1e-4, "the axis is not of length 1"
    half = math.radians(angle) / 2
    return {name: part * math.sin(half) for name, part in axis.items()} | {"w": math.cos(half)}


def matrix(position, quaternion, scale):
    x, y, z, w = (quaternion[name] for name in "xyzw")
    turn = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return [*([*(turn[row][at] * scale[at] for at in range(3)), position[row]] for row in range(3)), IDENTITY[3]]


def times(a, b):
    return [[sum(a[row][at] * b[at][column] for at in range(4)) for column in range(4)] for row in range(4)]
