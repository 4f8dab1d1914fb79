"""Reads kinds, components, records and their fields from the project file, and the colliders' `[collision]` layers."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..errors import suggest
from ..geometry.space import DEFAULT_SPACE, Space
from ..model.colliders import COLLIDER, LAYERS, MESH_SHAPES, WAYS_TO_BE_SOLID
from ..model.field_types import FIELD_TYPES, FlagsField
from ..model.fields import Field, Scope, title
from ..model.kinds import OBJECT_TYPES, SHAPES, Component, Kind
from ..model.links import GEOMETRY_SETTINGS
from ..model.shape_fields import SHAPE
from ..parsing.tables import Table
from ..values import Value, Values

MAX_NAME_BYTES = 60
"""Blender allows 63 bytes in a property's key, and the key has a prefix."""
RESERVED_SETTINGS = ("grid", *GEOMETRY_SETTINGS)
"""The keys of a level's settings that Levelsmith fills in itself."""
SPLINE = "spline"
"""Projects are older than this built-in kind, and may have given its name to one of their own."""
KEEPS_SPLINE: Values = {"type": "curve"}
"""What a project's `[kinds.spline]` has as `fields.curve` in order to add to the built-in kind."""
_KEYS_OF_A_LINK = ("level", "entity")


@cache
def builtin_level_fields() -> dict[str, Field]:
    return read_level_fields(_builtin_table(), {}, Scope())


@cache
def builtin_kinds(space: Space) -> dict[str, Kind]:
    kinds = read_kinds(_builtin_table(), {}, DEFAULT_SPACE, Scope())
    return {name: kind.converted(DEFAULT_SPACE, space) for name, kind in kinds.items()}


def read_kinds(root: Table, inherited: dict[str, Kind], space: Space, scope: Scope) -> dict[str, Kind]:
    """Read `[kinds.*]`. Naming an inherited kind adds to it."""
    tables = dict(root.tables("kinds"))
    kinds = dict(inherited)
    scope = replace(scope, kinds=list(inherited | tables))
    for name, table in tables.items():
        check_name(root, "kinds", name, "treasure_chest")
        old = inherited.get(name)
        if old is None or (old == builtin_kinds(space)[SPLINE] and not _keeps_spline(table)):
            old = Kind.plain(name)
        kinds[name] = _read_kind(table, old, scope, space)
    return kinds


def _keeps_spline(kind: Table) -> bool:
    fields = kind.data.get("fields")
    curve = fields.get("curve") if isinstance(fields, dict) else None
    return isinstance(curve, dict) and KEEPS_SPLINE.items() <= curve.items()


def read_components(root: Table, scope: Scope) -> dict[str, Component]:
    components = {}
    for name, table in root.tables("components"):
        check_name(root, "components", name.strip().replace(" ", "_"), "Health")  # An engine's may have spaces.
        label, help_text = table.text("label", title(name)), table.text("help", "")
        components[name] = Component(name, label, help_text, read_fields(table, {}, scope))
        table.finish()
    return components


def read_level_fields(root: Table, inherited: dict[str, Field], scope: Scope) -> dict[str, Field]:
    table = root.table("level")
    fields = read_fields(table, inherited, scope)
    for name in RESERVED_SETTINGS:
        if name in fields:
            raise table.error(f"fields.{name}", "Levelsmith writes this setting itself. Give the field another name")
    table.finish()
    return fields


def read_fields(owner: Table, inherited: dict[str, Field], scope: Scope) -> dict[str, Field]:
    """Read the `fields` of a table. Naming an inherited field changes only the keys that are given."""
    fields = dict(inherited)
    for name, table in owner.tables("fields"):
        if not 0 < len(name.encode()) <= MAX_NAME_BYTES:
            raise owner.error(f"fields.{name}", f"a field's name takes 1 to {MAX_NAME_BYTES} bytes")
        fields[name] = _read_field(name, table, inherited.get(name), scope)
    return fields


def _builtin_table() -> Table:
    return Table(tomllib.loads(Path(__file__).with_name("builtin_kinds.toml").read_text(encoding="utf-8")))


def check_name(root: Table, key: str, name: str, example: str) -> None:
    if not name or not name.isprintable() or " " in name:
        raise root.error(key, f'"{name}" can\'t be a name here. Use one word, such as "{example}"')


def _read_kind(table: Table, old: Kind, scope: Scope, space: Space) -> Kind:
    kind = replace(
        old,
        label=table.text("label", old.label),
        help=table.text("help", old.help),
        category=table.text("category", old.category),
        color=table.color("color", old.color),
        icon=table.text("icon", old.icon),
        shape=table.choice("shape", old.shape, SHAPES),
        model=table.file_path("model", old.model),
        object_type=table.choice("object", old.object_type, OBJECT_TYPES),
        lift=table.number("lift", old.lift),
        pick_radius=table.positive("pick_radius", old.pick_radius),
        solid=table.choice("solid", old.solid, WAYS_TO_BE_SOLID),
        solid_layers=table.texts("solid_layers", old.solid_layers),
        fields=read_fields(table, old.fields, scope),
    )
    table.finish()
    size = kind.size_in({})
    return kind.resized(size, space) if size else kind


def _read_field(name: str, table: Table, inherited: Field | None, scope: Scope) -> Field:
    field_type = table.choice("type", inherited and inherited.type, FIELD_TYPES)
    if not field_type:
        raise table.missing("type", FIELD_TYPES)
    old = inherited if inherited and inherited.type == field_type else FIELD_TYPES[field_type](name, label=title(name))
    spec = replace(
        old,
        label=table.text("label", old.label),
        help=table.text("help", old.help),
        is_list=table.flag("list", old.is_list),
        required=table.flag("required", old.required),
        is_shown=table.flag("show", old.is_shown),
    )
    spec = spec.with_options(table, scope)
    if spec.min is not None and spec.max is not None and spec.min > spec.max:
        raise table.error("min", "it is above max")
    spec = replace(spec, default=_read_default(spec, table))
    table.finish()
    return spec


def _read_default(spec: Field, table: Table) -> Value:
    given = spec.stated_default(table)
    if given is not None:
        if problem := spec.problem(given):
            raise table.error("default", problem)
        return spec.completed(given)
    if not spec.problem(spec.default):
        return spec.default
    return [] if spec.is_list else spec.first_item()


def read_records(root: Table, kind_names: Sequence[str]) -> dict[str, Component]:
    """A record is a named group of fields, as a component is. They may come in any order."""
    tables = dict(root.tables("records"))
    records: dict[str, Component] = {}

    def read(name: str, holders: tuple[str, ...]) -> None:
        table, chain = tables[name], (*holders, name)
        check_name(root, "records", name, "Drop")
        for field_name, held in _held_by(table):
            if held in chain:
                loop = " holds ".join((*chain[chain.index(held) :], held))
                raise table.error(f"fields.{field_name}", f"a record can't hold itself, but {loop}")
            if held in tables and held not in records:
                read(held, chain)
        members = {other: records[other].fields if other in records else {} for other in tables}
        fields = read_fields(table, {}, Scope(kind_names, members))
        if _looks_like_a_link(fields):
            raise table.error("fields", 'texts named "level" and "entity" would read as a link. Rename one of them')
        records[name] = Component(name, table.text("label", title(name)), table.text("help", ""), fields)
        table.finish()

    for name in tables:
        if name not in records:
            read(name, ())
    return {name: records[name] for name in tables}


def _held_by(record: Table) -> Iterator[tuple[str, str]]:
    return ((name, table.text("of", "")) for name, table in record.tables("fields"))


def _looks_like_a_link(fields: Mapping[str, Field]) -> bool:
    return all(key in fields and fields[key].is_text and not fields[key].is_list for key in _KEYS_OF_A_LINK)


def with_collision_layers(root: Table, kinds: dict[str, Kind]) -> dict[str, Kind]:
    """A collider starts in the first layer."""
    table = root.table("collision")
    names = tuple(dict.fromkeys(table.texts("layers")))
    table.finish()
    if not names:
        return kinds
    spec = FlagsField(LAYERS, [names[0]], "Layers", "The collision layers that it is in", values=names, is_list=True)
    return kinds | {COLLIDER: replace(kinds[COLLIDER], fields=kinds[COLLIDER].fields | {LAYERS: spec})}


def layer_names(kinds: dict[str, Kind]) -> tuple[str, ...]:
    spec = kinds[COLLIDER].fields.get(LAYERS)
    return spec.values if spec and spec.is_set else ()


def check_solid_kinds(root: Table, kinds: dict[str, Kind]) -> None:
    for kind in kinds.values():
        key = f"kinds.{kind.name}.solid"
        if kind.solid and kind.name == COLLIDER:
            raise root.error(key, "a collider is solid already. Leave this key out")
        if kind.solid in MESH_SHAPES and not kinds[COLLIDER].is_mesh({SHAPE: kind.solid}):
            raise root.error(key, f'nothing can be a {kind.solid} while colliders have a "{SHAPE}" field of their own')
        check_layers(root, f"{key}_layers", kind.solid_layers, kinds)


def check_layers(table: Table, key: str, layers: Sequence[str], kinds: dict[str, Kind]) -> None:
    names = layer_names(kinds)
    for layer in layers:
        if layer not in names:
            advice = suggest(layer, names) if names else "Name the layers under [collision]"
            raise table.error(key, f'"{layer}" is not a collision layer. {advice}')
