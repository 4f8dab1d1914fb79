"""Reads kinds, components and their fields from the project file's tables."""

import math
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

from .errors import ReadError, suggest
from .fields import EMPTY_VALUES, ROLES, Field, title
from .kinds import OBJECT_TYPES, SHAPES, Component, Kind
from .level import Value
from .links import GEOMETRY_SETTINGS
from .space import DEFAULT_SPACE, Space
from .tables import Table

MAX_NAME_BYTES = 60
"""Blender allows 63 bytes in a property's key, and the key has a prefix."""
RESERVED_SETTINGS = ("grid", *GEOMETRY_SETTINGS)
"""The keys of a level's settings that Levelsmith fills in itself."""


@cache
def builtin_level_fields() -> dict[str, Field]:
    return read_level_fields(_builtin_table(), {}, [])


@cache
def builtin_kinds(space: Space) -> dict[str, Kind]:
    kinds = read_kinds(_builtin_table(), {}, DEFAULT_SPACE)
    return {name: kind.converted(DEFAULT_SPACE, space) for name, kind in kinds.items()}


def read_kinds(root: Table, inherited: dict[str, Kind], space: Space) -> dict[str, Kind]:
    """Read `[kinds.*]`. Naming an inherited kind adds to it."""
    tables = dict(root.tables("kinds"))
    kinds = dict(inherited)
    names = list(inherited | tables)
    for name, table in tables.items():
        _check_name(root, "kinds", name, "treasure_chest")
        kinds[name] = _read_kind(table, inherited.get(name) or Kind.plain(name), names, space)
    return kinds


def read_components(root: Table, kind_names: list[str]) -> dict[str, Component]:
    components = {}
    for name, table in root.tables("components"):
        _check_name(root, "components", name.strip().replace(" ", "_"), "Health")  # An engine's may have spaces.
        label, help_text = table.text("label", title(name)), table.text("help", "")
        components[name] = Component(name, label, help_text, read_fields(table, {}, kind_names))
        table.finish()
    return components


def read_level_fields(root: Table, inherited: dict[str, Field], kind_names: list[str]) -> dict[str, Field]:
    table = root.table("level")
    fields = read_fields(table, inherited, kind_names)
    for name in RESERVED_SETTINGS:
        if name in fields:
            raise table.error(f"fields.{name}", "Levelsmith writes this setting itself. Give the field another name")
    table.finish()
    return fields


def read_fields(owner: Table, inherited: dict[str, Field], kind_names: list[str]) -> dict[str, Field]:
    """Read the `fields` of a table. Naming an inherited field changes only the keys that are given."""
    fields = dict(inherited)
    for name, table in owner.tables("fields"):
        if not 0 < len(name.encode()) <= MAX_NAME_BYTES:
            raise owner.error(f"fields.{name}", f"a field's name takes 1 to {MAX_NAME_BYTES} bytes")
        fields[name] = _read_field(name, table, inherited.get(name), kind_names)
    return fields


def _builtin_table() -> Table:
    return Table(tomllib.loads(Path(__file__).with_name("builtin_kinds.toml").read_text(encoding="utf-8")))


def _check_name(root: Table, key: str, name: str, example: str) -> None:
    if not name or not name.isprintable() or " " in name:
        raise root.error(key, f'"{name}" can\'t be a name here. Use one word, such as "{example}"')


def _read_kind(table: Table, old: Kind, kind_names: list[str], space: Space) -> Kind:
    kind = replace(
        old,
        label=table.text("label", old.label),
        help=table.text("help", old.help),
        category=table.text("category", old.category),
        color=table.color("color", old.color),
        icon=table.text("icon", old.icon),
        shape=table.choice("shape", old.shape, SHAPES),
        model=table.text("model", old.model).replace("\\", "/"),
        object_type=table.choice("object", old.object_type, OBJECT_TYPES),
        lift=table.number("lift", old.lift),
        pick_radius=table.positive("pick_radius", old.pick_radius),
        fields=read_fields(table, old.fields, kind_names),
    )
    table.finish()
    size = kind.size_in({})
    return kind.resized(size, space) if size else kind


def _read_field(name: str, table: Table, inherited: Field | None, kind_names: list[str]) -> Field:
    field_type = table.choice("type", inherited and inherited.type, EMPTY_VALUES)
    if not field_type:
        raise table.error("type", f"it is missing. {suggest('', EMPTY_VALUES)}")
    old = inherited if inherited and inherited.type == field_type else Field(name, field_type, label=title(name))
    spec = replace(
        old,
        label=table.text("label", old.label),
        help=table.text("help", old.help),
        is_list=table.flag("list", old.is_list),
        required=table.flag("required", old.required),
    )
    spec = _with_type_options(spec, table, kind_names)
    if spec.min is not None and spec.max is not None and spec.min > spec.max:
        raise table.error("min", "it is above max")
    spec = replace(spec, default=_read_default(spec, table))
    table.finish()
    return spec


def _with_type_options(spec: Field, table: Table, kind_names: list[str]) -> Field:
    """Read the keys that only some types have; on any other type they are unknown keys."""
    if spec.type in ("int", "float", "vec3"):
        spec = replace(spec, min=table.number("min", spec.min), max=table.number("max", spec.max))
    if spec.type in ("int", "float"):
        spec = replace(spec, wheel=table.positive("wheel", spec.wheel))
    if spec.type == "float":
        handle = table.choice("handle", spec.handle, ["radius"])
        unit = table.choice("unit", None, ["length"])
        spec = replace(spec, handle=handle, is_length=bool(spec.is_length or unit or handle))
    elif spec.type == "vec3":
        role = table.choice("role", spec.role, ROLES)
        on_floor = table.flag("on_floor", spec.on_floor and "default" not in table)
        spec = replace(spec, role=role, on_floor=on_floor and role == "offset" and not spec.is_list)
    elif spec.type == "color":
        spec = replace(spec, min=0, max=1)
    elif spec.type == "enum":
        spec = _with_values(spec, table)
    elif spec.type == "ref":
        spec = replace(spec, kinds=table.texts("kinds", spec.kinds))
        for kind in spec.kinds:
            if kind not in kind_names:
                raise table.error("kinds", f'"{kind}" is not a kind. {suggest(kind, kind_names)}')
    return spec


def _with_values(spec: Field, table: Table) -> Field:
    if isinstance(table.data.get("values"), dict):
        source = table.table("values")
        file = source.text("file", "").replace("\\", "/")
        at, key, pattern = (source.text(option, "") for option in ("at", "key", "pattern"))
        source.finish()
        try:
            spec = replace(spec, values=table.files.names_in(file, at, key, pattern), values_file=file)
        except ReadError as error:
            raise table.error("values", str(error)) from None
    else:
        spec = replace(spec, values=table.texts("values", spec.values))
    if not spec.values:
        raise table.error("values", 'an enum needs some, such as values = ["sword", "potion"]')
    return replace(spec, values=tuple(dict.fromkeys(spec.values)))


def _read_default(spec: Field, table: Table) -> Value:
    if spec.type == "color" and not spec.is_list and (color := table.color("default", None)):
        return list(color)
    given = table.value("default", None, lambda _value: True, "")
    if given is not None:
        if problem := spec.problem(given):
            raise table.error("default", problem)
        return given
    if not spec.problem(spec.default):
        return spec.default
    return [] if spec.is_list else first_item(spec)


def first_item(spec: Field) -> Value:
    """Return the type's empty value, brought within range: a list's new item, or a default that isn't stated."""

    def within_range(number: float) -> float:
        number = number if spec.min is None else max(number, spec.min)
        return number if spec.max is None else min(number, spec.max)

    if spec.type == "enum":
        return spec.values[0]
    if spec.type == "vec3":
        return [within_range(1 if spec.role == "size" else 0)] * 3
    if spec.type == "int":
        nearest = within_range(0)
        return math.ceil(nearest) if nearest > 0 else math.floor(nearest)
    return within_range(0) if spec.type == "float" else EMPTY_VALUES[spec.type]
