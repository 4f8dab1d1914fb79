"""Keeps values of any JSON type in Blender's ID properties, which survive without the add-on.

Each field is one flat property, so that a library override can change one and keep the others. What an ID
property can't hold exactly (null, links, lists, large integers) is stored as prefixed JSON text.
"""

import json
from functools import cache
from typing import Any

import bpy
import numpy as np

from ...core.errors import LevelError
from ...core.geometry.numbers import are_numbers
from ...core.model.fields import Field
from ...core.project.kind_tables import MAX_NAME_BYTES
from ...core.values import Raw, Value, Values

STORAGE_VERSION = 1

FIELD_PREFIX = "lv_"
LONG_NAMED_FIELDS = "ls_fields"
JSON_PREFIX = "json:"
_INT32 = range(-(2**31), 2**31)
_EXACT_IN_FLOAT = 2**53


def get(owner: bpy.types.ID, key: str, default: Value = None) -> Raw:
    stored = owner.get(key)
    return default if stored is None else decode(stored)


def put(owner: bpy.types.ID, key: str, value: Value, spec: Field | None = None) -> None:
    encoded = _encode(value, spec)
    old = owner.get(key)
    if old is not None:
        if type(encoded) is (list if hasattr(old, "to_list") else type(old)):
            owner[key] = encoded
            return
        # An overridable property refuses a value of another type.
        del owner[key]
    owner[key] = encoded
    owner.property_overridable_library_set(_path_of(key), True)


def put_first(owner: bpy.types.ID, values: Values, own_fields: Values, specs: dict[str, Field]) -> None:
    """Give an owner that stores nothing yet its values, by key, and its fields, all in one call into Blender."""
    encoded = {key: _encode(value, None) for key, value in values.items()}
    for name, value in own_fields.items():
        if _fits_a_key(name):
            encoded[FIELD_PREFIX + name] = _encode(value, specs.get(name))
        else:
            put_field(owner, name, value)
    owner.id_properties_ensure().update(encoded)
    set_overridable = owner.property_overridable_library_set
    for key in encoded:
        set_overridable(_path_of(key), True)


def put_or_drop(owner: bpy.types.ID, key: str, value: Value) -> None:
    """Store a value, or nothing if it is empty."""
    if value:
        put(owner, key, value)
    elif key in owner:
        del owner[key]


def fields(owner: bpy.types.ID) -> Values:
    start = len(FIELD_PREFIX)
    values = {key[start:]: decode(stored) for key, stored in owner.items() if key.startswith(FIELD_PREFIX)}
    if owner.override_library:
        values = {name: _without_float32_noise(value) for name, value in values.items()}
    return values | get(owner, LONG_NAMED_FIELDS) if LONG_NAMED_FIELDS in owner else values


def get_field(owner: bpy.types.ID, name: str, default: Value = None) -> Raw:
    if _fits_a_key(name) and not owner.override_library:
        return get(owner, FIELD_PREFIX + name, default)
    return fields(owner).get(name, default)


def put_field(owner: bpy.types.ID, name: str, value: Value, spec: Field | None = None) -> None:
    if _fits_a_key(name):
        put(owner, FIELD_PREFIX + name, value, spec)
    else:
        put(owner, LONG_NAMED_FIELDS, get(owner, LONG_NAMED_FIELDS, {}) | {name: value})


def drop_field(owner: bpy.types.ID, name: str) -> None:
    if _fits_a_key(name):
        owner.pop(FIELD_PREFIX + name, None)
    else:
        others = {key: value for key, value in get(owner, LONG_NAMED_FIELDS, {}).items() if key != name}
        put_or_drop(owner, LONG_NAMED_FIELDS, others)


def replace_fields(owner: bpy.types.ID, values: Values, specs: dict[str, Field]) -> None:
    for name in fields(owner).keys() - values.keys():
        drop_field(owner, name)
    for name, value in values.items():
        put_field(owner, name, value, specs.get(name))


def are_distinct_texts(stored: list[Any]) -> bool:
    """Tell whether undecoded properties are all plain texts, no two alike and none empty."""
    return set(map(type, stored)) <= {str} and len(set(stored) - {""}) == len(stored)


def require_editable(owner: bpy.types.ID) -> None:
    """Python may write to linked data, but the change would not be saved."""
    if not owner.is_editable:
        raise LevelError(f'"{owner.name}" is linked from another file. Make a library override of it to edit it here')


def short_float(value: float) -> float:
    """Return the shortest number that is the same 32-bit float: 0.1 for 0.10000000149."""
    return float(str(np.float32(value)))


@cache
def _path_of(key: str) -> str:
    return f'["{bpy.utils.escape_identifier(key)}"]'


@cache
def _fits_a_key(name: str) -> bool:
    return name.isprintable() and len(name.encode()) <= MAX_NAME_BYTES


def _encode(value: Value, spec: Field | None) -> Any:
    if isinstance(value, bool | float):
        return value
    if isinstance(value, int) and value in _INT32:
        return float(value) if spec and spec.is_decimal else value
    if isinstance(value, str) and value.isprintable() and not value.startswith(JSON_PREFIX):
        return value
    if spec and not spec.is_list and are_numbers(value, 3) and max(map(abs, value)) < _EXACT_IN_FLOAT:
        return [float(part) for part in value]
    return JSON_PREFIX + json.dumps(value)


def decode(stored: Any) -> Raw:
    if isinstance(stored, str):
        if not stored.startswith(JSON_PREFIX):
            return stored
        try:
            return json.loads(stored[len(JSON_PREFIX) :])
        except ValueError:  # Mistyped in Blender's Custom Properties panel: keep it, for the checks to report.
            return stored
    if isinstance(stored, int | float):
        return stored
    if hasattr(stored, "to_list"):
        return stored.to_list()
    # Only a script stores the rest. As text, most would hold an address that differs in each session.
    if isinstance(stored, list):
        return [decode(item) for item in stored]
    if hasattr(stored, "to_dict"):
        return {key: decode(item) for key, item in stored.items()}
    if isinstance(stored, bpy.types.ID):
        return stored.name
    return None if stored is None else str(stored)


def _without_float32_noise(value: Value) -> Value:
    """An override passes its floats through 32 bits."""
    if isinstance(value, list):
        return [_without_float32_noise(item) for item in value]
    return short_float(value) if isinstance(value, float) and float(np.float32(value)) == value else value
