"""A map's data, read key by key, so that each mistake is named with its file and line."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.errors import ReadError, naming
from ...core.geometry.numbers import are_numbers, is_integer, is_number
from ...core.values import Raw, RawMap, spell
from ..syntax import JSON, Document
from ..values import REQUIRED

MAX_PIXELS = 1e9
_XML_FLAGS = {"1": True, "true": True, "0": False, "false": False}


class Element(dict[str, Raw]):
    """An XML element in the shape of its JSON twin. Its attributes are still text."""

    line: int


@dataclass(frozen=True)
class Node:
    """Each reader takes the default for a key that is absent or null. Without a default, the key is required."""

    data: RawMap
    file: Path
    document: Document | None = None
    keys: tuple[str | int, ...] = ()

    @classmethod
    def of_json(cls, text: str, file: Path) -> "Node":
        with naming(file):
            return cls.of_document(JSON.parse(text), file)

    @classmethod
    def of_document(cls, document: Document, file: Path) -> "Node":
        if not isinstance(document.data, dict):
            raise ReadError("the file holds no map of keys and values", 1, file)
        return cls(document.data, file, document)

    def __contains__(self, key: str) -> bool:
        return self.data.get(key) is not None

    def error(self, cause: str, key: str = "") -> ReadError:
        line = self.document.line_of((*self.keys, key)) if self.document else getattr(self.data, "line", None)
        return ReadError(cause, line, self.file)

    def value(
        self, key: str, default: Raw, fits: Callable[[Raw], bool], wanted: str, parse: Callable[[str], Raw] = str
    ) -> Raw:
        """`parse` reads the value from an XML attribute."""
        value = self.data.get(key)
        if value is None:
            if default is REQUIRED:
                raise self.error(f'"{key}" is missing. It should be {wanted}')
            return default
        if isinstance(self.data, Element) and isinstance(value, str):
            with suppress(ValueError, KeyError):
                value = parse(value)
        if not fits(value):
            raise self.error(f'"{key}" is {spell(self.data[key])}, which is not {wanted}', key)
        return value

    def text(self, key: str, default: str = REQUIRED) -> str:
        return str(self.value(key, default, lambda value: isinstance(value, str), "text"))

    def flag(self, key: str, default: bool) -> bool:
        wanted = "true or false"
        return bool(self.value(key, default, lambda value: isinstance(value, bool), wanted, _XML_FLAGS.__getitem__))

    def number(self, key: str, default: float = REQUIRED) -> float:
        return float(self.value(key, default, is_number, "a number", float))

    def pixels(self, key: str, default: float = 0) -> float:
        return float(self.value(key, default, _is_coordinate, f"a number of pixels up to {MAX_PIXELS:,.0f}", float))

    def integer(self, key: str, default: int = REQUIRED) -> int:
        return int(self.value(key, default, lambda it: is_integer(it) and is_number(it), "a whole number", int))

    def count(self, key: str, default: int = REQUIRED, least: int = 1) -> int:
        def fits(value: Raw) -> bool:
            return is_integer(value) and least <= value < 2**32

        return int(self.value(key, default, fits, f"a whole number from {least} to {2**32 - 1:,}", int))

    def pair(self, key: str, default: tuple[float, float] = REQUIRED) -> tuple[float, float]:
        x, y = self.value(key, default, lambda it: are_numbers(it, 2) and all(map(_is_coordinate, it)), "two numbers")
        return (x, y)

    def items(self, key: str) -> list[Raw]:
        return list(self.value(key, (), lambda value: isinstance(value, list), "a list"))

    def cells(self, key: str) -> list[Raw]:
        """Like `items`, with `1.0` read as `1`."""
        return [int(item) if type(item) is float and item.is_integer() else item for item in self.items(key)]

    def texts(self, key: str) -> list[str]:
        return list(self.value(key, (), lambda value: _are_all(value, str), "a list of texts"))

    def child(self, key: str) -> "Node":
        data = self.value(key, {}, lambda value: isinstance(value, dict), "a map of keys and values")
        return Node(data, self.file, self.document, (*self.keys, key))

    def children(self, key: str) -> list["Node"]:
        found = self.value(key, (), lambda value: _are_all(value, dict), "a list of maps")
        return [Node(data, self.file, self.document, (*self.keys, key, index)) for index, data in enumerate(found)]

    def holding(self, **values: Raw) -> "Node":
        """Return a node of other values, whose mistakes are reported at this one's line."""
        return replace(self, data=values)

    def named_file(self, key: str) -> Path:
        return self.file.parent / self.text(key).replace("\\", "/")


def _is_coordinate(value: Raw) -> bool:
    return is_number(value) and abs(value) <= MAX_PIXELS


def _are_all(value: Raw, wanted: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, wanted) for item in value)
