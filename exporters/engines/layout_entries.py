"""Turns the entries of a described layout into entities, and back."""

import math
import re
from contextlib import suppress

from ...core import rotations
from ...core.fields import Field, spell
from ...core.kinds import Kind
from ...core.layouts import EntityList, Keys, Layout, Slot
from ...core.level import Entity, Value, Values, is_ref
from ...core.numbers import are_numbers, is_integer, is_number
from ...core.rotations import IDENTITY, Quat, quat
from ...core.vectors import ONES, UNIT_AXES, ZERO, Vec3, scaled, vec3
from ..syntax import Inline
from ..values import MapReader
from .context import Context
from .editing import value_at, with_extras, with_value, without
from .transforms import plain_euler, round_angle, scaled_size, upright_bounds

_MOST_ID_DIGITS = 40
"""Enough for 128 bits. Python refuses to convert thousands."""


def read_entry(reader: MapReader, layout: Layout, part: EntityList, kind: Kind, level_name: str) -> Entity:
    own_id = text_at(reader, part.id)
    name = text_at(reader, part.name) or own_id or f"{part.path[-1]}#{reader.path[-1]}"
    reader.subject = f'{kind.label.lower()} "{name}"'
    fields = dict(part.when)
    for field, slot in part.fields.items():
        if any(value_at(reader.data, path) is not None for path in slot.paths):
            fields[field] = _read_field(reader, slot, kind.fields[field], level_name)
    components = holder_of(reader, part.components).map(part.components[-1]) if part.components else None
    return Entity(
        id=own_id or name,
        kind=kind.name,
        name=name,
        position=_vector(reader, part.position, ZERO),
        rotation=_read_rotation(reader, part.rotation, layout),
        scale=_vector(reader, part.scale, ONES),
        tags=holder_of(reader, part.tags).texts(part.tags[-1]) if part.tags else [],
        fields=fields,
        components={name: components.values(name) for name in components.data} if components else {},
        extras=without(reader.data, part.paths),
    )


def write_entry(entity: Entity, layout: Layout, part: EntityList, context: Context) -> Values:
    kind = context.kind(entity)
    data = with_value(dict(part.match), part.id, _spelled_id(entity.id, layout))
    name = entity.name if part.id else entity.id
    if not re.fullmatch(rf"{re.escape(part.path[-1])}(#\d+)+", name):
        data = with_value(data, part.name, name)
    data = _with_vector(data, part.position, entity.position, layout)
    size = kind.size_field
    if size and size.name in part.fields:
        extents = vec3(context.value(entity, size.name))
        extents = extents if part.scale.paths else scaled_size(extents, entity.scale)
        extents = extents if part.rotation else upright_bounds(extents, entity.rotation)
        data = _with_vector(data, part.fields[size.name], extents, layout)
    if part.rotation:
        data = with_value(data, part.rotation, _spelled_rotation(entity.rotation, layout))
    data = _with_vector(data, part.scale, entity.scale, layout)
    data = with_value(data, part.tags, entity.tags)
    for field, slot in part.fields.items():
        if (spec := kind.fields[field]) is not size:
            data = _with_field(data, slot, spec, entity.fields.get(field, spec.default), layout)
    if entity.components:
        data = with_value(data, part.components, entity.components)
    return with_extras(data, entity.extras)


def with_stored_enums(data: Values, stored: Values, part: EntityList, kind: Kind) -> Values:
    """An enum that the file gave as a member's number stays a number."""
    for field, slot in part.fields.items():
        members, value = kind.fields[field].values, value_at(data, slot.keys)
        if value in members and is_integer(value_at(stored, slot.keys)):
            data = with_value(data, slot.keys, members.index(value))
    return data


def is_number_id(id: str) -> bool:
    return id.isdecimal() and len(id) <= _MOST_ID_DIGITS


def holder_of(reader: MapReader, keys: Keys) -> MapReader:
    for key in keys[:-1]:
        reader = reader.map(key)
    return reader


def text_at(reader: MapReader, keys: Keys) -> str:
    return holder_of(reader, keys).text(keys[-1], "") if keys else ""


def _number(value: Value) -> Value:
    """Odin, for one, takes "1.5" for a number."""
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value)
    return value


def _numbers(value: Value, names: str, default: tuple[float, ...]) -> list[float] | None:
    """Read a list or a map of numbers, of which the last may be left out. Return None for anything else."""
    if isinstance(value, dict) and not value.keys().isdisjoint(names):
        value = [value.get(name, fallback) for name, fallback in zip(names, default, strict=True)]
    if not isinstance(value, list):
        return None
    numbers = [*map(_number, value), *default[len(value) :]]
    return numbers if are_numbers(numbers, len(names)) else None


def _read_numbers(reader: MapReader, keys: Keys, names: str, default: tuple[float, ...]) -> list[float]:
    wanted = "three numbers" if len(names) == 3 else "four numbers"
    found = value_at(reader.data, keys)
    if numbers := _numbers(found, names, default):
        return numbers
    raise reader.error(f'"{keys[-1]}" is {spell(found)}, which is not {wanted}', *keys)


def _read_number(reader: MapReader, keys: Keys, default: float) -> float:
    found = holder_of(reader, keys).value(keys[-1], default, lambda value: is_number(_number(value)), "a number")
    number: float = _number(found)
    return number


def _vector(reader: MapReader, slot: Slot, default: Vec3, names: str = "xyz") -> Vec3:
    if slot.axes:
        return vec3(_read_number(reader, keys, part) for keys, part in zip(slot.axes, default, strict=True))
    stored = value_at(reader.data, slot.keys)
    if stored is None:
        return default
    vector = vec3(_read_numbers(reader, slot.keys, names, default))
    return vector if slot.factor == 1 else vec3(part / slot.factor for part in vector)


def _with_vector(data: Values, slot: Slot, vector: Vec3, layout: Layout, names: str = "xyz") -> Values:
    if slot.factor != 1:
        vector = vec3(round(part * slot.factor, 9) for part in vector)
    for keys, part in zip(slot.axes, vector, strict=False):
        data = with_value(data, keys, part)
    return with_value(data, slot.keys, _spelled(vector, names, layout))


def _spelled(numbers: tuple[float, ...], names: str, layout: Layout) -> Value:
    return Inline(zip(names, numbers, strict=True)) if layout.vectors == "map" else list(numbers)


def _read_rotation(reader: MapReader, keys: Keys, layout: Layout) -> Quat:
    if value_at(reader.data, keys) is None:
        return IDENTITY
    unit = math.pi / 180 if layout.angles == "degrees" else 1
    if layout.rotations == "yaw":
        return rotations.about_axis(UNIT_AXES[layout.space.up_axis], _read_number(reader, keys, 0) * unit)
    if layout.rotations == "euler":
        return rotations.from_euler(scaled(vec3(_read_numbers(reader, keys, "xyz", ZERO)), unit), layout.euler_order)
    order = layout.rotations
    parts = _read_numbers(reader, keys, order, tuple(float(name == "w") for name in order))
    if math.hypot(*parts) < 1e-9:
        raise reader.error(f'"{keys[-1]}" is all zeros, which is not a rotation', *keys)
    return quat(parts[order.index(name)] for name in "xyzw")


def _spelled_rotation(rotation: Quat, layout: Layout) -> Value:
    def angle(radians: float) -> float:
        return round(math.degrees(radians), 3) + 0.0 if layout.angles == "degrees" else round_angle(radians)

    if layout.rotations == "yaw":
        return angle(math.remainder(2 * math.atan2(rotation[layout.space.up_axis], rotation[3]), math.tau))
    if layout.rotations == "euler":
        return _spelled(tuple(map(angle, plain_euler(rotation, layout.euler_order))), "xyz", layout)
    return _spelled(tuple(rotation["xyzw".index(name)] for name in layout.rotations), layout.rotations, layout)


def _read_field(reader: MapReader, slot: Slot, spec: Field, level_name: str) -> Value:
    value = value_at(reader.data, slot.keys)
    if spec.type == "ref":
        level = text_at(reader, slot.level)
        if spec.is_list:
            targets = holder_of(reader, slot.keys).texts(slot.keys[-1])
            return [{"level": level or level_name, "entity": name} for name in targets]
        name = text_at(reader, slot.keys)
        return {"level": level or level_name, "entity": name} if name or level else None
    names = "rgb" if spec.type == "color" else "xyz"
    if spec.type in ("vec3", "color"):
        if spec.is_list:
            return [_numbers(item, names, ZERO) or item for item in value] if isinstance(value, list) else value
        is_vector = spec.type == "vec3" or slot.axes or _numbers(value, names, ZERO)
        return list(_vector(reader, slot, ZERO, names)) if is_vector else value
    if spec.type == "enum" and is_integer(value) and 0 <= value < len(spec.values):
        return spec.values[int(value)]
    if spec.type == "float" and is_number(number := _number(value)):
        return number if slot.factor == 1 else number / slot.factor
    return value


def _with_field(data: Values, slot: Slot, spec: Field, value: Value, layout: Layout) -> Values:
    if spec.type_problem(value):
        return with_value(data, slot.keys, value)
    if spec.type == "ref":
        refs = [ref for ref in spec.items(value) if is_ref(ref)]
        targets = [_spelled_id(ref["entity"], layout) for ref in refs]
        data = with_value(data, slot.level, refs[0]["level"] if refs else "")
        none = "" if layout.ids == "text" else None
        return with_value(data, slot.keys, targets if spec.is_list else next(iter(targets), none))
    names = "rgb" if spec.type == "color" else "xyz"
    if spec.type in ("vec3", "color"):
        if not spec.is_list:
            return _with_vector(data, slot, vec3(value), layout, names)
        value = [_spelled(item, names, layout) for item in value]
    elif spec.type == "float" and slot.factor != 1 and not spec.is_list:
        value = round(value * slot.factor, 9)
    return with_value(data, slot.keys, value)


def _spelled_id(id: str, layout: Layout) -> int | str:
    return int(id) if layout.ids == "numbers" and is_number_id(id) else id
