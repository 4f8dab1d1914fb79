"""Takes typed values out of a parsed file, with an error that gives the line when one doesn't fit."""

from typing import Any, TypeVar

from ..core.errors import ReadError
from ..core.geometry.numbers import are_numbers
from ..core.geometry.rotations import Quat, quat
from ..core.parsing.expected import LIST, MAP, NUMBER, VECTOR, Expected, list_of
from ..core.values import Value, Values
from ..core.vectors import Vec3, vec3
from .syntax import Document

T = TypeVar("T")
KeyPath = tuple[str | int, ...]

REQUIRED: Any = object()
"""As a default: the key must be there."""

_SCALAR = Expected("text", lambda value: isinstance(value, str | int | float))
_SCALARS = list_of(_SCALAR, "a list of texts")
_QUATERNION = Expected(
    "a quaternion: four numbers, not all 0", lambda value: are_numbers(value, 4) and max(map(abs, value)) > 1e-9
)


class MapReader:
    """One map of a document. A key that is absent or null gives the default."""

    def __init__(self, document: Document, path: KeyPath, data: Value, subject: str) -> None:
        self.document, self.path, self.subject = document, path, subject
        if not isinstance(data, dict):
            raise self.error(MAP.refusal(data))
        self.data: Values = data

    def error(self, cause: str, *keys: str | int) -> ReadError:
        return ReadError(f"{self.subject}: {cause}", self.document.line_of((*self.path, *keys)))

    def value(self, key: str, default: T, expected: Expected) -> Any | T:
        value = self.data.get(key)
        if value is None:
            if default is REQUIRED:
                raise self.error(f'"{key}" is missing', key)
            return default
        if not expected.fits(value):
            raise self.error(expected.refusal_of(key, value), key)
        return value

    def text(self, key: str, default: T) -> str | T:
        """Read text. A name or id such as `007` that was left unquoted is taken as it is spelled."""
        value = self.value(key, default, _SCALAR)
        return value if value is default or isinstance(value, str) else self.document.spelling((*self.path, key))

    def texts(self, key: str) -> list[str]:
        items: list[Value] = self.value(key, [], _SCALARS)
        return [
            item if isinstance(item, str) else self.document.spelling((*self.path, key, index))
            for index, item in enumerate(items)
        ]

    def number(self, key: str, default: T) -> float | T:
        return self.value(key, default, NUMBER)

    def vector(self, key: str, default: Vec3) -> Vec3:
        return vec3(self.value(key, default, VECTOR))

    def quaternion(self, key: str, default: Quat) -> Quat:
        """Read four numbers in the file's own order."""
        return quat(self.value(key, default, _QUATERNION))

    def values(self, key: str) -> Values:
        return self.value(key, {}, MAP)

    def map(self, key: str) -> "MapReader":
        return MapReader(self.document, (*self.path, key), self.values(key), self.subject)

    def maps(self, key: str, noun: str) -> list["MapReader"]:
        """Read a list of maps, each of which is called `noun` and its number in messages."""
        items: list[Value] = self.value(key, [], LIST)
        return [
            MapReader(self.document, (*self.path, key, index), item, f"{noun} {index + 1}")
            for index, item in enumerate(items)
        ]

    def others(self, known: frozenset[str]) -> Values:
        return {key: value for key, value in self.data.items() if key not in known}
