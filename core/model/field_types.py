"""The types that a field can have. Each is one class, listed in `FIELD_TYPES`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from ..errors import ReadError, suggest
from ..geometry.numbers import are_numbers, is_integer, is_number, round_length, round_lengths
from ..geometry.space import Space
from ..parsing.tables import Table
from ..values import Value, Values, as_list, as_number, as_vec3, spell
from .fields import Field
from .level import is_ref

ROLES = ("plain", "size", "offset", "point")


class BoolField(Field):
    type = "bool"
    wanted = "true or false"
    empty = False

    def fits(self, item: Value) -> bool:
        return isinstance(item, bool)

    def item_schema(self) -> Values:
        return {"type": "boolean"}


class _NumberField(Field):
    def with_options(self, table: Table, kind_names: Sequence[str]) -> Self:
        low, high = table.number("min", self.min), table.number("max", self.max)
        return replace(self, min=low, max=high, wheel=table.positive("wheel", self.wheel))

    def item_problem(self, item: Value) -> str | None:
        return self.limit_problem(as_number(item))

    def first_item(self) -> Value:
        return self.clamped(0)


class IntField(_NumberField):
    type = "int"
    wanted = "a whole number"
    empty = 0
    options = ("min", "max", "wheel")

    def fits(self, item: Value) -> bool:
        return is_integer(item)

    def clamped(self, number: float) -> float:
        nearest = super().clamped(number)
        return math.ceil(nearest) if nearest > number else math.floor(nearest)

    def item_schema(self) -> Values:
        return {"type": "integer", **_schema_limits(self)}


class FloatField(_NumberField):
    type = "float"
    wanted = "a number"
    empty = 0.0
    options = ("min", "max", "wheel", "unit", "handle")
    is_decimal = True

    def with_options(self, table: Table, kind_names: Sequence[str]) -> Self:
        spec = super().with_options(table, kind_names)
        handle = table.choice("handle", self.handle, ["radius"])
        unit = table.choice("unit", None, ["length"])
        return replace(spec, handle=handle, is_length=bool(self.is_length or unit or handle))

    def fits(self, item: Value) -> bool:
        return is_number(item)

    def converted_item(self, item: Value, old: Space, new: Space, aimed: bool) -> Value:
        return round_length(as_number(item) * old.ratio_to(new), new.units_per_meter)

    def item_schema(self) -> Values:
        return {"type": "number", **_schema_limits(self)}


class _TextField(Field):
    empty = ""
    is_text = True

    def fits(self, item: Value) -> bool:
        return isinstance(item, str)

    def item_schema(self) -> Values:
        return {"type": "string"}


class StringField(_TextField):
    type = "string"
    wanted = "text"


class FileField(_TextField):
    type = "file"
    wanted = "a path"
    is_path = True


class EnumField(_TextField):
    type = "enum"
    wanted = "the name of a value"
    options = ("values", "values_file", "values_at", "values_key")

    def with_options(self, table: Table, kind_names: Sequence[str]) -> Self:
        if isinstance(table.data.get("values"), dict):
            values, file = _values_from_file(table)
        else:
            values, file = table.texts("values", self.values), self.values_file
        if not values:
            raise table.error("values", 'an enum needs some, such as values = ["sword", "potion"]')
        return replace(self, values=tuple(dict.fromkeys(values)), values_file=file)

    def item_problem(self, item: Value) -> str | None:
        if item in self.values:
            return None
        return f"{spell(item)} is not one of its values. {suggest(str(item), self.values)}"

    def first_item(self) -> Value:
        return self.values[0]

    def item_schema(self) -> Values:
        return {"enum": list(self.values)}


class FlagsField(EnumField):
    type = "flags"
    is_set = True

    def with_options(self, table: Table, kind_names: Sequence[str]) -> Self:
        if "list" in table:
            raise table.error("list", "flags are a list already. Leave this key out")
        return replace(super().with_options(table, kind_names), is_list=True)


class _VectorField(Field):
    def fits(self, item: Value) -> bool:
        return are_numbers(item, len(self.axes))

    def item_problem(self, item: Value) -> str | None:
        problems = (self.limit_problem(as_number(part)) for part in as_list(item))
        return next(filter(None, problems), None)

    def item_schema(self) -> Values:
        count = len(self.axes)
        part = {"type": "number", **_schema_limits(self)}
        return {"type": "array", "items": part, "minItems": count, "maxItems": count}


class Vec3Field(_VectorField):
    type = "vec3"
    wanted = "three numbers"
    empty = [0.0, 0.0, 0.0]
    options = ("min", "max", "role")
    axes = "xyz"

    def with_options(self, table: Table, kind_names: Sequence[str]) -> Self:
        low, high = table.number("min", self.min), table.number("max", self.max)
        role = table.choice("role", self.role, ROLES)
        on_floor = table.flag("on_floor", self.on_floor and "default" not in table)
        return replace(self, min=low, max=high, role=role, on_floor=on_floor and role == "offset" and not self.is_list)

    def first_item(self) -> Value:
        return [self.clamped(1 if self.role == "size" else 0)] * 3

    def converted_item(self, item: Value, old: Space, new: Space, aimed: bool) -> Value:
        vector = as_vec3(item)
        if self.role == "size":
            moved = new.size_to_game(old.size_to_blender(vector, aimed), aimed)
        elif self.role == "offset":
            moved = new.offset_to_game(old.offset_to_blender(vector, aimed), aimed)
        else:
            moved = new.point_to_game(old.point_to_blender(vector))
        return round_lengths(moved, new.units_per_meter)


class ColorField(_VectorField):
    type = "color"
    wanted = "three numbers from 0 to 1"
    empty = [1.0, 1.0, 1.0]
    axes = "rgb"
    is_color = True

    def with_options(self, table: Table, kind_names: Sequence[str]) -> Self:
        return replace(self, min=0, max=1)

    def stated_default(self, table: Table) -> Value:
        if not self.is_list and (color := table.color("default", None)):
            return list(color)
        return super().stated_default(table)


class RefField(Field):
    type = "ref"
    wanted = "a link to an entity"
    empty = None
    options = ("kinds",)
    is_link = True

    def with_options(self, table: Table, kind_names: Sequence[str]) -> Self:
        kinds = table.texts("kinds", self.kinds)
        for kind in kinds:
            if kind not in kind_names:
                raise table.error("kinds", f'"{kind}" is not a kind. {suggest(kind, kind_names)}')
        return replace(self, kinds=kinds)

    def fits(self, item: Value) -> bool:
        return item is None or is_ref(item)

    def item_schema(self) -> Values:
        return {"anyOf": [{"$ref": "#/$defs/ref"}, {"type": "null"}]}


FIELD_TYPES: dict[str, type[Field]] = {
    field.type: field
    for field in (
        BoolField,
        IntField,
        FloatField,
        StringField,
        EnumField,
        Vec3Field,
        ColorField,
        FileField,
        RefField,
        FlagsField,
    )
}
"""By the name in the project file. Add at the end: Blender stores the Define Field dialog's choice as a number."""

SCALAR_TYPES: dict[type, type[Field]] = {bool: BoolField, int: IntField, float: FloatField, str: StringField}
"""The type that a plain value has by itself."""


def field_like(name: str, value: Value) -> Field | None:
    """Describe a stored value by its own type. Null, maps and other lists than a vector have none."""
    field: type[Field] | None = RefField if is_ref(value) else SCALAR_TYPES.get(type(value))
    if are_numbers(value, 3) and max(map(abs, value)) < 2**24:  # Larger ones may be ids, which floats would round.
        field = Vec3Field
    spec = field(name, field.empty, label=name) if field else None
    return spec if spec and spec.fits(value) else None


def _values_from_file(table: Table) -> tuple[tuple[str, ...], str]:
    source = table.table("values")
    file = source.text("file", "").replace("\\", "/")
    at, key, pattern = (source.text(option, "") for option in ("at", "key", "pattern"))
    source.finish()
    try:
        return table.files.names_in(file, at, key, pattern), file
    except ReadError as error:
        raise table.error("values", str(error)) from None


def _schema_limits(spec: Field) -> Values:
    return {key: limit for key, limit in (("minimum", spec.min), ("maximum", spec.max)) if limit is not None}
