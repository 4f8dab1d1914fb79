"""A map's data, read key by key, so that each mistake is named with its file and line."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ...core.errors import ReadError, naming
from ...core.geometry.numbers import is_integer, is_number
from ...core.parsing.expected import FLAG, LIST, MAP, NUMBER, TEXT, Expected, integer_from, list_of, number_from
from ...core.project.tile_pictures import MAX_PIXELS
from ...core.values import Raw, RawMap
from ..syntax import JSON, Document
from ..values import REQUIRED

_INTEGER = Expected("a whole number", lambda value: is_integer(value) and is_number(value))
_COUNT_FROM = {least: integer_from(least, 2**32 - 1) for least in (0, 1)}
_PIXELS = number_from(-MAX_PIXELS, MAX_PIXELS, f"a number of pixels up to {MAX_PIXELS:,.0f}")
_PAIR = list_of(_PIXELS, "two numbers", 2)
_TEXTS = list_of(TEXT, "a list of texts")
_MAPS = list_of(MAP, "a list of maps")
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

    def value(self, key: str, default: Raw, expected: Expected, parse: Callable[[str], Raw] = str) -> Raw:
        """`parse` reads the value from an XML attribute."""
        value = self.data.get(key)
        if value is None:
            if default is REQUIRED:
                raise self.error(f'"{key}" is missing. It should be {expected.wanted}')
            return default
        if isinstance(self.data, Element) and isinstance(value, str):
            with suppress(ValueError, KeyError):
                value = parse(value)
        if not expected.fits(value):
            raise self.error(expected.refusal_of(key, self.data[key]), key)
        return value

    def text(self, key: str, default: str = REQUIRED) -> str:
        return str(self.value(key, default, TEXT))

    def flag(self, key: str, default: bool) -> bool:
        return bool(self.value(key, default, FLAG, _XML_FLAGS.__getitem__))

    def number(self, key: str, default: float = REQUIRED) -> float:
        return float(self.value(key, default, NUMBER, float))

    def pixels(self, key: str, default: float = 0) -> float:
        return float(self.value(key, default, _PIXELS, float))

    def integer(self, key: str, default: int = REQUIRED) -> int:
        return int(self.value(key, default, _INTEGER, int))

    def count(self, key: str, default: int = REQUIRED, least: Literal[0, 1] = 1) -> int:
        return int(self.value(key, default, _COUNT_FROM[least], int))

    def pair(self, key: str, default: tuple[float, float] = REQUIRED) -> tuple[float, float]:
        x, y = self.value(key, default, _PAIR)
        return (x, y)

    def items(self, key: str) -> list[Raw]:
        return list(self.value(key, (), LIST))

    def cells(self, key: str) -> list[Raw]:
        """Like `items`, with `1.0` read as `1`."""
        return [int(item) if type(item) is float and item.is_integer() else item for item in self.items(key)]

    def texts(self, key: str) -> list[str]:
        return list(self.value(key, (), _TEXTS))

    def child(self, key: str) -> "Node":
        data = self.value(key, {}, MAP)
        return Node(data, self.file, self.document, (*self.keys, key))

    def children(self, key: str) -> list["Node"]:
        found = self.value(key, (), _MAPS)
        return [Node(data, self.file, self.document, (*self.keys, key, index)) for index, data in enumerate(found)]

    def holding(self, **values: Raw) -> "Node":
        """Return a node of other values, whose mistakes are reported at this one's line."""
        return replace(self, data=values)

    def named_file(self, key: str) -> Path:
        return self.file.parent / self.text(key).replace("\\", "/")
