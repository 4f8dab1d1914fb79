"""The types that a field can have. Each is one class, listed in `FIELD_TYPES`."""

import math
from dataclasses import replace

from ..colors import from_hex_with_alpha
from ..errors import ReadError, suggest
from ..geometry.numbers import are_numbers, round_length, round_lengths
from ..geometry.space import Space
from ..parsing.expected import (
    FLAG,
    INTEGER,
    NUMBER,
    PAIR,
    PATH,
    TEXT,
    VECTOR,
    Expected,
    array_schema,
    numbers,
    object_schema,
)
from ..parsing.tables import Table
from ..values import Value, Values, as_list, as_map, as_number, as_vec3, spell
from .curve_field import CurveField
from .fields import Field, Scope, defaults_of
from .level import is_ref
from .records import all_fields, completed, map_members, records_in

ROLES = ("plain", "size", "offset", "point")


class BoolField(Field):
    type = "bool"
    expected = FLAG
    empty = False


class _NumberField(Field):
    def with_options(self, table: Table, scope: Scope) -> Field:
        low, high = table.number("min", self.min), table.number("max", self.max)
        return replace(self, min=low, max=high, wheel=table.positive("wheel", self.wheel))

    def item_problem(self, item: Value) -> str | None:
        return self.limit_problem(as_number(item))

    def first_item(self) -> Value:
        return self.clamped(0)

    def item_schema(self) -> Values:
        return self.expected.schema | _schema_limits(self)


class IntField(_NumberField):
    type = "int"
    expected = INTEGER
    empty = 0
    options = ("min", "max", "wheel")

    def clamped(self, number: float) -> float:
        nearest = super().clamped(number)
        return math.ceil(nearest) if nearest > number else math.floor(nearest)


class FloatField(_NumberField):
    type = "float"
    expected = NUMBER
    empty = 0.0
    options = ("min", "max", "wheel", "unit", "handle")
    is_decimal = True

    def with_options(self, table: Table, scope: Scope) -> Field:
        spec = super().with_options(table, scope)
        handle = table.choice("handle", self.handle, ["radius"])
        unit = table.choice("unit", None, ["length"])
        return replace(spec, handle=handle, is_length=bool(self.is_length or unit or handle))

    def converted_item(self, item: Value, old: Space, new: Space, aimed: bool) -> Value:
        return round_length(as_number(item) * old.ratio_to(new), new.units_per_meter)


class _TextField(Field):
    empty = ""
    is_text = True


class StringField(_TextField):
    type = "string"
    expected = TEXT
    options = ("multiline",)

    def with_options(self, table: Table, scope: Scope) -> Field:
        return replace(self, is_multiline=table.flag("multiline", self.is_multiline))


class FileField(_TextField):
    type = "file"
    expected = PATH
    is_path = True


class EnumField(_TextField):
    type = "enum"
    expected = TEXT.called("the name of a value")
    options = ("values", "values_file", "values_at", "values_key")

    def with_options(self, table: Table, scope: Scope) -> Field:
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

    def with_options(self, table: Table, scope: Scope) -> Field:
        if "list" in table:
            raise table.error("list", "flags are a list already. Leave this key out")
        return replace(super().with_options(table, scope), is_list=True)


class _VectorField(Field):
    def with_options(self, table: Table, scope: Scope) -> Field:
        return replace(self, min=table.number("min", self.min), max=table.number("max", self.max))

    def first_item(self) -> Value:
        return [self.clamped(as_number(part)) for part in as_list(self.empty)]

    def item_problem(self, item: Value) -> str | None:
        problems = (self.limit_problem(as_number(part)) for part in as_list(item))
        return next(filter(None, problems), None)

    def item_schema(self) -> Values:
        return array_schema(NUMBER.schema | _schema_limits(self), len(self.axes))


class Vec2Field(_VectorField):
    type = "vec2"
    expected = PAIR
    empty = [0.0, 0.0]
    options = ("min", "max")
    axes = "xy"


class Vec4Field(_VectorField):
    type = "vec4"
    expected = numbers(4, "four numbers")
    empty = [0.0, 0.0, 0.0, 0.0]
    options = ("min", "max")
    axes = "xyzw"


class Vec3Field(_VectorField):
    type = "vec3"
    expected = VECTOR
    empty = [0.0, 0.0, 0.0]
    options = ("min", "max", "role")
    axes = "xyz"

    def with_options(self, table: Table, scope: Scope) -> Field:
        spec = super().with_options(table, scope)
        role = table.choice("role", self.role, ROLES)
        on_floor = table.flag("on_floor", self.on_floor and "default" not in table)
        return replace(spec, role=role, on_floor=on_floor and role == "offset" and not self.is_list)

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
    expected = VECTOR.called("three numbers from 0 to 1")
    empty = [1.0, 1.0, 1.0]
    options = ("alpha",)
    axes = "rgb"
    is_color = True

    def with_options(self, table: Table, scope: Scope) -> Field:
        spec = replace(self, min=0, max=1)
        if not table.flag("alpha", default=False):
            return spec
        if self.default is not None:
            raise table.error("alpha", "a built-in colour has none. Add a field of your own")
        return _AlphaColorField(**vars(spec))

    def stated_default(self, table: Table) -> Value:
        if not self.is_list and (color := table.color("default", None)):
            return list(color)
        return super().stated_default(table)


class _AlphaColorField(ColorField):
    """Three numbers fit too, and are opaque, so that a colour in use can be given an alpha."""

    expected = Expected("four numbers from 0 to 1", lambda item: are_numbers(item, 4) or are_numbers(item, 3))
    empty = [1.0, 1.0, 1.0, 1.0]
    axes = "rgba"
    has_parts = True

    def completed_item(self, item: Value) -> Value:
        return [*as_list(item), 1.0][:4]

    def stated_default(self, table: Table) -> Value:
        given = Field.stated_default(self, table)
        return from_hex_with_alpha(given) or given if isinstance(given, str) else given

    def item_schema(self) -> Values:
        return super().item_schema() | {"minItems": 3}


class RefField(Field):
    type = "ref"
    expected = Expected(
        "a link to an entity",
        lambda item: item is None or is_ref(item),
        {"anyOf": [{"$ref": "#/$defs/ref"}, {"type": "null"}]},
    )
    empty = None
    options = ("kinds",)
    is_link = True

    def with_options(self, table: Table, scope: Scope) -> Field:
        kinds = table.texts("kinds", self.kinds)
        for kind in kinds:
            if kind not in scope.kinds:
                raise table.error("kinds", f'"{kind}" is not a kind. {suggest(kind, scope.kinds)}')
        return replace(self, kinds=kinds)


class RecordField(Field):
    type = "record"
    expected = Expected("a record, which is a map of values", lambda item: isinstance(item, dict) and not is_ref(item))
    empty = {}
    options = ("of",)
    has_parts = True

    def with_options(self, table: Table, scope: Scope) -> Field:
        if not scope.records:
            raise table.error("of", "the project has no records yet. Define one first, such as [records.Drop]")
        name = table.choice("of", self.record, scope.records)
        if not name:
            raise table.missing("of", scope.records)
        return replace(self, record=name, members=scope.records[name])

    def problem(self, value: Value) -> str | None:
        for found in all_fields({self.name: self}, {self.name: value}):
            if problem := Field.problem(found.spec, found.value):
                return f"{found.name}: {problem}" if found.spec is not self else problem
        return None

    def stated_default(self, table: Table) -> Value:
        given = super().stated_default(table)
        for found in all_fields({self.name: self}, {self.name: given}):
            for _, record in records_in(found):
                for name in sorted(record.keys() - found.spec.members.keys()):
                    hint = suggest(name, found.spec.members)
                    raise table.error("default", f'"{name}" is not a field of {found.spec.record}. {hint}')
        return given

    def first_item(self) -> Value:
        return defaults_of(self.members)

    def completed_item(self, item: Value) -> Value:
        return completed(defaults_of(self.members) | as_map(item), self.members)

    @property
    def is_spatial(self) -> bool:
        return any(member.is_spatial for member in self.members.values())

    def converted(self, value: Value, old: Space, new: Space, aimed: bool = False) -> Value:
        return map_members(self, value, lambda member, held: member.converted(held, old, new, aimed))

    def item_schema(self) -> Values:
        properties = {name: member.schema() for name, member in self.members.items()}
        return {"title": self.record, **object_schema(properties)}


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
        CurveField,
        Vec2Field,
        Vec4Field,
        RecordField,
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
    return spec if spec and spec.expected.fits(value) else None


def _values_from_file(table: Table) -> tuple[tuple[str, ...], str]:
    source = table.table("values")
    file = source.file_path("file")
    at, key, pattern = (source.text(option, "") for option in ("at", "key", "pattern"))
    source.finish()
    try:
        return table.files.names_in(file, at, key, pattern), file
    except ReadError as error:
        raise table.error("values", str(error)) from None


def _schema_limits(spec: Field) -> Values:
    return {key: limit for key, limit in (("minimum", spec.min), ("maximum", spec.max)) if limit is not None}
