"""Reaches the fields inside records, however deeply they nest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..values import Value, Values, as_map
from .fields import Field
from .places import Step


class Found(NamedTuple):
    path: tuple[Step, ...]
    """From the outermost field, whose name comes first: `("loot", 2, "item")`."""
    spec: Field
    value: Value

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path))


def all_fields(specs: Mapping[str, Field], values: Values, path: tuple[Step, ...] = ()) -> Iterator[Found]:
    """Yield each field, and after a record each of its members. One that has no value comes with its default."""
    for name, spec in specs.items():
        found = Found((*path, name), spec, values.get(name, spec.default))
        yield found
        for place, record in records_in(found):
            yield from all_fields(spec.members, record, place)


def records_in(found: Found) -> Iterator[tuple[tuple[Step, ...], Values]]:
    """Yield each record that a field holds itself, with its path. A value of another type holds none."""
    path, spec, value = found
    if spec.record and not spec.type_problem(value):
        for index, item in enumerate(spec.items(value)):
            yield (*path, index) if spec.is_list else path, as_map(item)


def map_members(spec: Field, value: Value, change: Callable[[Field, Value], Value]) -> Value:
    """Apply `change` to each member of a field's own records. A key that the record doesn't describe is kept."""

    def changed(item: Value) -> Value:
        members = spec.members
        return {name: change(members[name], it) if name in members else it for name, it in as_map(item).items()}

    return spec.map_items(value, changed)


def field_at(specs: Mapping[str, Field], path: Sequence[Step]) -> Field | None:
    """Return the innermost field that a path leads to or into. A key that no record describes has none."""
    spec = specs.get(str(path[0])) if path else None
    if spec is None or not spec.record:
        return spec
    inside = path[2 if spec.is_list else 1 :]
    return field_at(spec.members, inside) if inside else spec


def completed(values: Values, specs: Mapping[str, Field]) -> Values:
    """Fill in what records and colours leave out."""
    filled = {name: spec.completed(values[name]) for name, spec in specs.items() if spec.has_parts and name in values}
    return values | filled if filled else values


def left_out(values: Values, specs: Mapping[str, Field]) -> list[str]:
    """Name the fields that are absent, in whole or in part."""
    return [
        name
        for name, spec in specs.items()
        if name not in values or (spec.has_parts and spec.completed(values[name]) != values[name])
    ]
