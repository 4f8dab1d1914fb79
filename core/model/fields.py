"""What fields of every type have in common. The types themselves are in `model/field_types.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from ..geometry.space import Space
from ..parsing.expected import Expected, array_schema
from ..parsing.tables import Table
from ..values import Value, Values, as_list, spell
from ..wording import capitalised


@dataclass(frozen=True)
class Scope:
    """What a field's definition may name."""

    kinds: Sequence[str] = ()
    records: Mapping[str, dict[str, "Field"]] = field(default_factory=dict)


@dataclass(frozen=True)
class Field:
    """An item is the field's value or, where the field is a list, one member of it. A type speaks only of items."""

    type: ClassVar[str]
    """Its name in the project file."""
    expected: ClassVar[Expected]
    """What an item of this type is, whatever the field's options."""
    empty: ClassVar[Value]
    options: ClassVar[tuple[str, ...]] = ()
    """The entries that it adds to the Define Field dialog."""
    axes: ClassVar[str] = ""
    """A letter for each part of a vector."""
    is_decimal: ClassVar[bool] = False
    """One number, which may have a fraction."""
    is_text: ClassVar[bool] = False
    is_path: ClassVar[bool] = False
    is_color: ClassVar[bool] = False
    is_link: ClassVar[bool] = False
    is_curve: ClassVar[bool] = False
    is_outline: ClassVar[bool] = False
    is_set: ClassVar[bool] = False
    """Always a list, whose items are each in it or not."""
    has_parts: ClassVar[bool] = False
    """An item may leave parts out, which `completed` fills in."""

    name: str
    default: Value = None
    label: str = ""
    help: str = ""
    is_list: bool = False
    required: bool = False
    is_shown: bool = False
    """Its value stands beside the entity's name in the viewport."""
    min: float | None = None
    max: float | None = None
    values: tuple[str, ...] = ()
    values_file: str = ""
    """The game's data file that an enum's values come from, as a path from the project's root."""
    kinds: tuple[str, ...] = ()
    """The kinds that a ref may point at; any, if empty."""
    is_length: bool = False
    role: str = "plain"
    on_floor: bool = False
    """The default of this offset lies on the bottom face of the entity's box."""
    handle: str | None = None
    wheel: float | None = None
    is_multiline: bool = False
    record: str = ""
    """The name of the record that an item is, if it is one."""
    members: dict[str, "Field"] = field(default_factory=dict, hash=False)

    def item_schema(self) -> Values:
        """Describe an item in JSON Schema, with what the field's options allow."""
        return self.expected.schema

    def with_options(self, table: Table, scope: Scope) -> "Field":
        """Read the keys of the project file that only this type has."""
        return self

    def stated_default(self, table: Table) -> Value:
        return table.value("default", None, Expected("", lambda _value: True))

    def first_item(self) -> Value:
        """Return the empty item, brought within range: a list's new item, or a default that isn't stated."""
        return self.empty

    def item_problem(self, item: Value) -> str | None:
        """Say why the options don't allow an item that fits."""
        return None

    def converted_item(self, item: Value, old: Space, new: Space, aimed: bool) -> Value:
        """Express an item that fits a spatial field in another space."""
        return item

    def completed_item(self, item: Value) -> Value:
        return item

    def clamped(self, number: float) -> float:
        """Return the nearest number that the limits allow."""
        number = number if self.min is None else max(number, self.min)
        return number if self.max is None else min(number, self.max)

    def limit_problem(self, number: float) -> str | None:
        if self.min is not None and number < self.min:
            return f"{spell(number)} is below the minimum, {spell(self.min)}"
        if self.max is not None and number > self.max:
            return f"{spell(number)} is above the maximum, {spell(self.max)}"
        return None

    def items(self, value: Value) -> list[Value]:
        """Return the members of a list field's value, or else the one value."""
        return list(as_list(value)) if self.is_list else [value]

    def map_items(self, value: Value, change: Callable[[Value], Value]) -> Value:
        """Change each item. A value that doesn't fit the field is left as it is."""
        if self.type_problem(value):
            return value
        return [change(item) for item in as_list(value)] if self.is_list else change(value)

    def completed(self, value: Value) -> Value:
        return self.map_items(value, self.completed_item) if self.has_parts else value

    def type_problem(self, value: Value) -> str | None:
        """Say why a value is not of this field's type, if it isn't. A record's members answer for themselves."""
        if self.is_list and not isinstance(value, list):
            return f"{spell(value)} is not a list"
        for item in self.items(value):
            if not self.expected.fits(item):
                return self.expected.refusal(item)
        return None

    def range_problem(self, value: Value) -> str | None:
        """Say why a value of the right type is not allowed, or return None if it is."""
        for item in self.items(value):
            if problem := self.item_problem(item):
                return problem
        return None

    def problem(self, value: Value) -> str | None:
        return self.type_problem(value) or self.range_problem(value)

    def or_default(self, value: Value) -> Value:
        """A value of the wrong type is for the checks to report. Other code takes the default in its place."""
        return self.default if self.type_problem(value) else value

    def schema(self) -> Values:
        """Describe the whole value in JSON Schema."""
        item = self.item_schema()
        whole: Values = array_schema(item) if self.is_list else item
        description: Values = {"description": self.help} if self.help else {}
        default: Values = {} if self.type_problem(self.default) else {"default": self.default}
        return whole | description | default

    def is_missing(self, value: Value) -> bool:
        """Tell whether a required field is still empty. Zero and false are values."""
        return self.required and value in (None, "", [])

    @property
    def is_spatial(self) -> bool:
        return self.is_length or self.role != "plain"

    def converted(self, value: Value, old: Space, new: Space, aimed: bool = False) -> Value:
        """Express a value in another space. One that doesn't fit the field is left as it is."""
        if old == new or not self.is_spatial:
            return value
        return self.map_items(value, lambda item: self.converted_item(item, old, new, aimed))

    def in_space(self, old: Space, new: Space, aimed: bool = False) -> Self:
        """Return the field with its default and its limits in another space."""
        if not self.is_spatial:
            return self
        ratio = old.ratio_to(new)
        low, high, wheel = (None if limit is None else limit * ratio for limit in (self.min, self.max, self.wheel))
        default, members = self.converted(self.default, old, new, aimed), fields_in_space(self.members, old, new, aimed)
        return replace(self, default=default, min=low, max=high, wheel=wheel, members=members)


def fields_in_space(fields: dict[str, Field], old: Space, new: Space, aimed: bool = False) -> dict[str, Field]:
    return {name: spec.in_space(old, new, aimed) for name, spec in fields.items()}


def defaults_of(fields: dict[str, Field]) -> Values:
    return {name: spec.default for name, spec in fields.items()}


def title(name: str) -> str:
    """Turn a key such as `one_way` into a label such as `One Way`."""
    return " ".join(map(capitalised, name.replace("_", " ").split())) or name
