"""A typed field: what values fit it, and how they change with the game's space."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from .errors import suggest
from .level import Value, Values, is_ref
from .numbers import are_numbers, is_integer, is_number, round_length, round_lengths
from .space import Space
from .vectors import vec3

EMPTY_VALUES: dict[str, Value] = {
    "bool": False,
    "int": 0,
    "float": 0.0,
    "string": "",
    "enum": "",
    "vec3": [0.0, 0.0, 0.0],
    "color": [1.0, 1.0, 1.0],
    "file": "",
    "ref": None,
}
ROLES = ("plain", "size", "offset", "point")

_TYPE_RULES: dict[str, tuple[Callable[[Value], bool], str]] = {
    "bool": (lambda value: isinstance(value, bool), "true or false"),
    "int": (is_integer, "a whole number"),
    "float": (is_number, "a number"),
    "string": (lambda value: isinstance(value, str), "text"),
    "enum": (lambda value: isinstance(value, str), "the name of a value"),
    "vec3": (lambda value: are_numbers(value, 3), "three numbers"),
    "color": (lambda value: are_numbers(value, 3), "three numbers from 0 to 1"),
    "file": (lambda value: isinstance(value, str), "a path"),
    "ref": (lambda value: value is None or is_ref(value), "a link to an entity"),
}


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    default: Value = None
    label: str = ""
    help: str = ""
    is_list: bool = False
    required: bool = False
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

    def items(self, value: Value) -> list[Value]:
        """Return the members of a list field's value, or else the one value."""
        return list(value) if self.is_list else [value]

    def type_problem(self, value: Value) -> str | None:
        """Say why a value is not of this field's type, or return None if it is."""
        if self.is_list and not isinstance(value, list):
            return f"{spell(value)} is not a list"
        fits, wanted = _TYPE_RULES[self.type]
        return next((f"{spell(item)} is not {wanted}" for item in self.items(value) if not fits(item)), None)

    def range_problem(self, value: Value) -> str | None:
        """Say why a value of the right type is not allowed, or return None if it is."""
        for item in self.items(value):
            if self.type == "enum" and item not in self.values:
                return f"{spell(item)} is not one of its values. {suggest(item, self.values)}"
            for number in item if self.type in ("vec3", "color") else [item]:
                if self.min is not None and number < self.min:
                    return f"{spell(number)} is below the minimum, {spell(self.min)}"
                if self.max is not None and number > self.max:
                    return f"{spell(number)} is above the maximum, {spell(self.max)}"
        return None

    def problem(self, value: Value) -> str | None:
        return self.type_problem(value) or self.range_problem(value)

    def is_missing(self, value: Value) -> bool:
        """Tell whether a required field is still empty. Zero and false are values."""
        return self.required and value in (None, "", [])

    @property
    def is_spatial(self) -> bool:
        return self.is_length or self.role != "plain"

    def converted(self, value: Value, old: Space, new: Space, aimed: bool = False) -> Value:
        """Express a value in another space. One that doesn't fit the field is left as it is."""
        if old == new or not self.is_spatial or self.type_problem(value):
            return value
        items = [self._converted_item(item, old, new, aimed) for item in self.items(value)]
        return items if self.is_list else items[0]

    def in_space(self, old: Space, new: Space, aimed: bool = False) -> "Field":
        """Return the field with its default and its limits in another space."""
        if not self.is_spatial:
            return self
        ratio = old.ratio_to(new)
        low, high, wheel = (None if limit is None else limit * ratio for limit in (self.min, self.max, self.wheel))
        return replace(self, default=self.converted(self.default, old, new, aimed), min=low, max=high, wheel=wheel)

    def _converted_item(self, item: Value, old: Space, new: Space, aimed: bool) -> Value:
        if self.type != "vec3":
            return round_length(item * old.ratio_to(new), new.units_per_meter)
        if self.role == "size":
            moved = new.size_to_game(old.size_to_blender(vec3(item), aimed), aimed)
        elif self.role == "offset":
            moved = new.offset_to_game(old.offset_to_blender(vec3(item), aimed), aimed)
        else:
            moved = new.point_to_game(old.point_to_blender(vec3(item)))
        return round_lengths(moved, new.units_per_meter)


def fields_in_space(fields: dict[str, Field], old: Space, new: Space, aimed: bool = False) -> dict[str, Field]:
    return {name: spec.in_space(old, new, aimed) for name, spec in fields.items()}


def defaults_of(fields: dict[str, Field]) -> Values:
    return {name: spec.default for name, spec in fields.items()}


def spell(value: object) -> str:
    """Show a value in a message as a file would spell it, cut short if long."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:57] + "..."


def title(name: str) -> str:
    """Turn a key such as `one_way` into a label such as `One Way`."""
    return " ".join(word[:1].upper() + word[1:] for word in name.replace("_", " ").split()) or name
