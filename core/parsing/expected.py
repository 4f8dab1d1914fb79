"""What a value in a file has to be: its test, its name in a message and its JSON Schema, stated together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from ..geometry.numbers import are_numbers, is_integer, is_number, is_positive
from ..values import Raw, RawMap, Value, Values, spell


@dataclass(frozen=True)
class Expected:
    wanted: str
    """Ends the sentence "... is not"."""
    fits: Callable[[Raw], bool]
    schema: Values = field(default_factory=dict)

    def called(self, wanted: str) -> Self:
        return replace(self, wanted=wanted)

    def refusal(self, value: Value) -> str:
        return f"{spell(value)} is not {self.wanted}"

    def refusal_of(self, key: str, value: Value) -> str:
        return f'"{key}" is {spell(value)}, which is not {self.wanted}'


ExpectedKeys = Mapping[str, Expected]


def first_misfit(values: RawMap, keys: ExpectedKeys, *, allows_null: bool = True) -> str | None:
    """Return the first of the keys whose value doesn't fit. Any may be absent."""
    for key, expected in keys.items():
        if key in values and not (allows_null and values[key] is None) and not expected.fits(values[key]):
            return key
    return None


def array_schema(item: Values, count: int | None = None) -> Values:
    return {"type": "array", "items": item, **({"minItems": count, "maxItems": count} if count else {})}


def object_schema(properties: Mapping[str, Values], *required: str) -> Values:
    return {"type": "object", "properties": properties, **({"required": list(required)} if required else {})}


def schemas_of(keys: ExpectedKeys) -> dict[str, Values]:
    return {key: expected.schema for key, expected in keys.items()}


def one_of(choices: Sequence[str], wanted: str = "") -> Expected:
    return Expected(wanted or f"one of {', '.join(choices)}", choices.__contains__, {"enum": list(choices)})


def number_from(low: float, high: float, wanted: str) -> Expected:
    schema: Values = {"type": "number", "minimum": low, "maximum": high}
    return Expected(wanted, lambda value: is_number(value) and low <= value <= high, schema)


def integer_from(low: int, high: int, wanted: str = "") -> Expected:
    schema: Values = {"type": "integer", "minimum": low, "maximum": high}
    wanted = wanted or f"a whole number from {low} to {high:,}"
    return Expected(wanted, lambda value: is_integer(value) and low <= value <= high, schema)


def numbers(count: int, wanted: str) -> Expected:
    return Expected(wanted, lambda value: are_numbers(value, count), array_schema(NUMBER.schema, count))


def list_of(item: Expected, wanted: str, count: int | None = None) -> Expected:
    def fits(value: Raw) -> bool:
        return isinstance(value, list) and count in (None, len(value)) and all(map(item.fits, value))

    return Expected(wanted, fits, array_schema(item.schema, count))


FLAG = Expected("true or false", lambda value: isinstance(value, bool), {"type": "boolean"})
TEXT = Expected("text", lambda value: isinstance(value, str), {"type": "string"})
QUOTED_TEXT = TEXT.called("text in quotes")
PATH = TEXT.called("a path")
NUMBER = Expected("a number", is_number, {"type": "number"})
POSITIVE = Expected("a number above 0", is_positive, {"type": "number", "exclusiveMinimum": 0})
INTEGER = Expected("a whole number", is_integer, {"type": "integer"})
VERSION = Expected("a version", lambda value: is_integer(value) and value > 0)
PAIR = numbers(2, "two numbers")
VECTOR = numbers(3, "three numbers")
LIST = Expected("a list", lambda value: isinstance(value, list), {"type": "array"})
MAP = Expected("a map of keys and values", lambda value: isinstance(value, dict), {"type": "object"})
