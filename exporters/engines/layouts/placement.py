"""Reads an entry's transform, and writes one in the shape and with the types that the entry has."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul

from ....core.comparing.poses import Pose
from ....core.geometry import rotations
from ....core.geometry.affine import Affine
from ....core.geometry.numbers import is_number, round_lengths
from ....core.geometry.rotations import IDENTITY, Quat, quat
from ....core.project.layouts import Keys, Layout, Slot, Transform
from ....core.values import Raw, RawMap, spell
from ....core.vectors import ONES, UNIT_AXES, ZERO, Vec3, normalized, scaled, vec3
from ...syntax import Edited, Inline, Real
from ..editing import has_key, typed_like, value_at, with_value
from ..transforms import forward, looking_along, nearest_euler, plain_euler, round_angle
from .numbers import (
    Turn,
    axis_named,
    links_of,
    nearest_turn,
    number_in,
    numbers_in,
    numbers_of,
    places_in,
    read_turn,
    read_vector,
    rotation_of,
    with_numbers,
    with_vector,
)
from .siblings import Siblings
from .tree import Node

_WANTED = {1: "a number", 2: "two numbers", 3: "three numbers", 4: "four numbers"}
_IDENTITY_MATRIX = [int(row == column) for row in range(4) for column in range(4)]
_MATRIX_DECIMALS = 7


def place_in(data: RawMap, slot: Slot) -> Keys:
    """Return that of a slot's keys under which an entry has the value."""
    if not slot.others:
        return slot.keys
    return next((keys for keys in (slot.keys, *slot.others) if value_at(data, keys) is not None), slot.keys)


def value_in(data: RawMap, slot: Slot) -> Raw:
    value = value_at(data, place_in(data, slot))
    return slot.default if value is None else value


def read_pose(node: Node, spec: Transform, layout: Layout, lift: float = 0) -> Pose:
    """`lift` is how far above the ground the entity is, if the file has only two numbers for its position."""
    if spec.matrix:
        matrix = _read_matrix(node, spec)
        return Pose(matrix.origin, *matrix.rotation_and_scale())
    origin = scaled(UNIT_AXES[layout.space.up_axis], lift) if lift and spec.plane else ZERO
    position = vec3(read_numbers(node, spec.position, "xyz", origin, spec.plane))
    uniform = number_in(value_in(node.data, spec.scale))
    scale = read_numbers(node, spec.scale, "xyz", ONES, spec.plane) if uniform is None else [uniform] * 3
    return Pose(position, _read_rotation(node, spec, layout), vec3(scale))


def read_numbers(node: Node, slot: Slot, names: str, default: Sequence[float], plane: str = "") -> Sequence[float]:
    if slot.axes:
        numbers = list(default)
        for axis, keys in _axes(slot, names, plane).items():
            numbers[axis] = read_numbers(node, Slot(keys), "x", [default[axis]])[0]
        return numbers
    keys, value = place_in(node.data, slot), value_in(node.data, slot)
    if value is None:
        return default
    if len(names) > 1:
        found = read_vector(value, names, default, plane)
    else:
        found = None if (number := number_in(value)) is None else [number]
    if found is None:
        raise node.error(f'"{keys[-1]}" is {spell(value)}, which is not {_WANTED[len(names)]}', keys)
    return found if slot.factor == 1 else [part / slot.factor for part in found]


def _axes(slot: Slot, names: str, plane: str) -> dict[int, Keys]:
    return dict(zip(map(names.index, plane) if plane and len(slot.axes) == 2 else range(4), slot.axes, strict=False))


def _turning_axis(spec: Transform, layout: Layout) -> int:
    return "xyz".index(next(name for name in "xyz" if name not in spec.plane)) if spec.plane else layout.space.up_axis


def _unit(spec: Transform) -> float:
    return math.pi / 180 if spec.angles == "degrees" else 1


def _sign_of_direction(spec: Transform, layout: Layout) -> int:
    """In a left-handed space, a light points along its +Z."""
    return 1 if (spec.rotations == "direction") == (layout.space.handedness == "right") else -1


def _read_rotation(node: Node, spec: Transform, layout: Layout) -> Quat:
    slot, order = spec.rotation, spec.rotations
    if slot.default is None and all(value_at(node.data, keys) in (None, {}) for keys in slot.paths):
        return IDENTITY
    if spec.is_direction:
        direction = read_numbers(node, slot, "xyz", ZERO)
        if not any(direction):
            raise node.error(f'"{slot.paths[0][-1]}" is all zeros, which is not a direction', slot.paths[0])
        return looking_along(scaled(vec3(direction), _sign_of_direction(spec, layout)))
    if spec.is_about_axis:
        return rotation_of(_read_turn(node, spec))
    if order == "yaw":
        angle = read_numbers(node, slot, "x", [0])[0] * _unit(spec)
        return rotations.about_axis(UNIT_AXES[_turning_axis(spec, layout)], angle)
    if order == "euler":
        return rotations.from_euler(scaled(vec3(read_numbers(node, slot, "xyz", ZERO)), _unit(spec)), spec.euler_order)
    parts = read_numbers(node, slot, order, [float(name == "w") for name in order])
    if math.hypot(*parts) < 1e-9:
        raise node.error(f'"{slot.paths[0][-1]}" is all zeros, which is not a rotation', slot.paths[0])
    return quat(parts[order.index(name)] for name in "xyzw")


def _turn_in(data: RawMap, spec: Transform) -> Turn | None:
    """Return it in radians."""
    slot = spec.rotation
    value = [value_at(data, keys) or 0 for keys in slot.axes] if slot.axes else value_in(data, slot)
    given = filter(None, (read_turn(link, spec.rotations) for link in links_of(value)))
    turns = [Turn(turn.axis, turn.angle * _unit(spec) / slot.factor) for turn in given]
    if len(turns) > 1:
        return nearest_turn(reduce(rotations.compose, map(rotation_of, turns)), turns[0])
    return turns[0] if turns else None


def _read_turn(node: Node, spec: Transform) -> Turn:
    turn = _turn_in(node.data, spec)
    if turn is None or (turn.angle and not any(turn.axis)):
        keys = place_in(node.data, spec.rotation) or spec.rotation.paths[0]
        raise node.error(f'"{keys[-1]}" is {spell(value_at(node.data, keys))}, which is not an angle and an axis', keys)
    return turn


def _read_matrix(node: Node, spec: Transform) -> Affine:
    value = value_at(node.data, spec.matrix)
    numbers = _IDENTITY_MATRIX if value is None else numbers_in(value)
    if numbers is None or len(numbers) not in (12, 16):
        raise node.error(f'"{spec.matrix[-1]}" is {spell(value)}, which is not a matrix of 16 numbers', spec.matrix)
    return Affine(*(vec3(numbers[index] for index in column) for column in _cells(len(numbers), spec.matrix_order)))


def _cells(count: int, order: str) -> list[list[int]]:
    """Return where a matrix has the numbers of each axis, and of the origin."""
    if order == "rows":
        return [[4 * row + column for row in range(3)] for column in range(4)]
    return [[count // 4 * column + row for row in range(3)] for column in range(4)]


@dataclass(frozen=True)
class Speller:
    """Writes numbers into an entry as it has them so far, or else as its siblings do."""

    layout: Layout
    spec: Transform
    stored: RawMap
    siblings: Siblings

    def place(self, slot: Slot) -> Keys:
        choices = (slot.keys, *slot.others)
        own = next((keys for keys in choices if value_at(self.stored, keys) is not None), None)
        return own or max(choices, key=lambda keys: len(self.siblings.at(*keys).values))

    def model(self, keys: Keys) -> Raw:
        own = value_at(self.stored, keys)
        model = self.siblings.at(*keys).example if own in (None, {}) else own
        slots = (self.spec.position, self.spec.rotation, self.spec.scale)
        return next((slot.default for slot in slots if slot.keys == keys), None) if model is None else model

    def fresh(self, value: Raw) -> Raw:
        """Spell new numbers as the file spells whole ones."""
        if isinstance(value, dict):
            spelled = {key: self.fresh(item) for key, item in value.items()}
            return Inline(spelled) if isinstance(value, Inline) else spelled
        if isinstance(value, list):
            return list(map(self.fresh, value))
        if type(value) is int or isinstance(value, float):
            return Real(value) if self.siblings.writes_decimals else float(value)
        return value

    def with_number(self, data: RawMap, keys: Keys, number: float) -> RawMap:
        model = self.model(keys)
        return self._with(data, keys, number if number_in(model) is None else with_numbers(model, iter([number])))

    def with_vector(self, data: RawMap, slot: Slot, numbers: Sequence[float], names: str, plane: str = "") -> RawMap:
        if slot.factor != 1:
            numbers = [round(part * slot.factor, 9) for part in numbers]
        for axis, keys in _axes(slot, names, plane).items():
            is_default = numbers[axis] == (1 if slot is self.spec.scale else 0)
            if not self.stored or has_key(self.stored, keys) or not is_default:
                data = self.with_number(data, keys, numbers[axis])
        if not slot.keys:
            return data
        keys = self.place(slot)
        model = self._widened(keys, numbers, names)
        if not places_in(model, names, plane):
            return self._with(data, keys, self.spelled(numbers, names))
        return self._with(data, keys, with_vector(model, numbers, names, plane))

    def spelled(self, numbers: Sequence[float], names: str) -> Raw:
        """Spell a vector that has no model of its own like a position, if that has room for it."""
        model = self.model(self.place(self.spec.position)) if names == "xyz" and self.spec.position.keys else None
        if len(places_in(model, names) or ()) == 3:
            return self.fresh(with_vector(model, numbers, names))
        return self.fresh(Inline(zip(names, numbers, strict=True)) if self.layout.vectors == "map" else list(numbers))

    def with_position(self, data: RawMap, pose: Pose) -> RawMap:
        return self.with_vector(data, self.spec.position, pose.position, "xyz", self.spec.plane)

    def with_rotation(self, data: RawMap, pose: Pose) -> RawMap:
        spec, rotation = self.spec, pose.rotation
        if not spec.rotation.paths:
            return data
        if spec.is_direction:
            direction = scaled(forward(rotation), _sign_of_direction(spec, self.layout))
            old = self._stored_numbers(spec.rotation, "xyz")
            is_only_rolled = self.stored and old and any(old) and math.dist(normalized(vec3(old)), direction) < 1e-5
            return data if is_only_rolled else self.with_vector(data, spec.rotation, round_lengths(direction), "xyz")
        if spec.is_about_axis:
            return self._with_turn(data, rotation)
        if spec.rotations == "yaw":
            angle = 2 * math.atan2(rotation[_turning_axis(spec, self.layout)], rotation[3])
            angle = self._angle(math.remainder(angle, math.tau)) * spec.rotation.factor
            return self.with_number(data, self.place(spec.rotation), angle)
        if spec.rotations == "euler":
            old = self._stored_numbers(spec.rotation, "xyz")
            if old is None:
                angles = list(map(self._angle, plain_euler(rotation, spec.euler_order)))
            else:
                radians = nearest_euler(rotation, spec.euler_order, scaled(vec3(old), _unit(spec)))
                pairs = zip(radians, old, strict=True)
                angles = [was if abs(new - was * _unit(spec)) < 1e-5 else self._angle(new) for new, was in pairs]
            return self.with_vector(data, spec.rotation, angles, "xyz")
        parts = [rotation["xyzw".index(name)] for name in spec.rotations]
        if (old := self._stored_numbers(spec.rotation, spec.rotations)) and sum(map(mul, old, parts)) < 0:
            parts = [0.0 - part for part in parts]
        return self.with_vector(data, spec.rotation, parts, spec.rotations)

    def _with_turn(self, data: RawMap, rotation: Quat) -> RawMap:
        spec, slot = self.spec, self.spec.rotation
        old = _turn_in(self.stored, spec) if any(has_key(self.stored, keys) for keys in slot.paths) else None
        axis, radians = nearest_turn(rotation, old or Turn(UNIT_AXES[self.layout.space.up_axis], 0))
        turn = Turn(axis, self._angle(radians) * slot.factor)
        if slot.axes:
            for keys, number in zip(slot.axes, numbers_of(turn, None, spec.rotations), strict=False):
                data = self.with_number(data, keys, number)
            return data
        keys = self.place(slot)
        model = self.model(keys)
        model = model[:1] if len(links_of(model)) > 1 else model
        model = model if read_turn(model, spec.rotations) else [0.0] * 4
        return self._with(data, keys, with_numbers(model, iter(numbers_of(turn, model, spec.rotations))))

    def holds_scale(self, scale: Vec3) -> bool:
        """One number can't stand for three that differ."""
        slot = self.spec.scale
        if self.spec.matrix or slot.axes or not slot.keys:
            return bool(self.spec.matrix or slot.axes)
        return number_in(self._scale_model(scale)) is None or self._is_uniform(scale)

    def with_scale(self, data: RawMap, pose: Pose) -> RawMap:
        slot, scale = self.spec.scale, pose.scale
        if not self.holds_scale(scale):
            return data
        model = self._scale_model(scale) if slot.keys else None
        if number_in(model) is not None:
            return self._with(data, self.place(slot), with_numbers(model, iter([scale[self._scale_axes[0]]])))
        if model is not None and not has_key(self.stored, self.place(slot)):
            return self._with(data, self.place(slot), with_vector(model, scale, "xyz", self.spec.plane))
        return self.with_vector(data, slot, scale, "xyz", self.spec.plane)

    def with_matrix(self, data: RawMap, pose: Pose, *, is_only_moved: bool) -> RawMap:
        model = self.model(self.spec.matrix)
        numbers = numbers_in(model) or []
        if len(numbers) not in (12, 16):
            model, numbers = _IDENTITY_MATRIX, list(_IDENTITY_MATRIX)
        columns = list(zip(_cells(len(numbers), self.spec.matrix_order), Affine.of(*pose), strict=True))
        for cells, column in columns[3:] if is_only_moved else columns:
            for index, number in zip(cells, column, strict=True):
                if number != numbers[index] and (cells is columns[3][0] or abs(number - numbers[index]) > 1e-6):
                    numbers[index] = round(number, _MATRIX_DECIMALS) + 0.0
        return self._with(data, self.spec.matrix, with_numbers(model, iter(numbers)))

    def _with(self, data: RawMap, keys: Keys, value: Raw) -> RawMap:
        own = value_at(self.stored, keys)
        return with_value(self._with_lists(data, keys), keys, self.fresh(value) if own is None else value)

    def _with_lists(self, data: RawMap, keys: Keys) -> RawMap:
        """Start each list on the way to a place as the siblings have it, or an index would become a map's key."""
        for holder in (keys[:depth] for depth in range(1, len(keys)) if keys[depth].isdecimal()):
            model = self.siblings.at(*holder).example
            if isinstance(model, list) and not value_at(data, holder):
                data = with_value(data, holder, model if all(map(is_number, model)) else [])
        return data

    def _widened(self, keys: Keys, numbers: Sequence[float], names: str) -> Raw:
        """Some files leave an axis out where it is 0. One with just x and y is taken to be flat."""
        model = self.model(keys)
        if not isinstance(model, dict) or set(map(axis_named, model)) & set(names) in (set(names), set("xy")):
            return model
        maps = [value for value in self.siblings.at(*keys).values if isinstance(value, dict)]
        known = {axis: (key, it[key]) for it in maps for axis, key in (places_in(it, names) or {}).items()}
        return Edited(model, model | {key: typed_like(0, old) for _, (key, old) in sorted(known.items())})

    def _scale_model(self, scale: Vec3) -> Raw:
        keys = self.place(self.spec.scale)
        model = self.model(keys)
        if value_at(self.stored, keys) is None and not self._is_uniform(scale):
            return next((it for it in self.siblings.at(*keys).values if places_in(it, "xyz")), model)
        return model

    @property
    def _scale_axes(self) -> list[int]:
        return list(map("xyz".index, self.spec.plane or "xyz"))

    def _is_uniform(self, scale: Vec3) -> bool:
        parts = [scale[axis] for axis in self._scale_axes]
        return math.isclose(min(parts), max(parts), rel_tol=1e-5, abs_tol=1e-4)

    def _stored_numbers(self, slot: Slot, names: str) -> list[float] | None:
        if slot.axes:
            return read_vector([value_at(self.stored, keys) for keys in slot.axes], names, [0] * len(names))
        return read_vector(value_in(self.stored, slot), names, [0] * len(names))

    def _angle(self, radians: float) -> float:
        return round(math.degrees(radians), 3) + 0.0 if self.spec.angles == "degrees" else round_angle(radians)
