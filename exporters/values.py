"""Takes typed values out of a parsed file, with an error that gives the line when one doesn't fit."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..core.errors import ReadError
from ..core.geometry.numbers import are_numbers, is_number
from ..core.geometry.rotations import Quat, quat
from ..core.values import Value, Values, spell
from ..core.vectors import Vec3, vec3
from .syntax import Document

T = TypeVar("T")
KeyPath = tuple[str | int, ...]

REQUIRED: Any = object()
"""As a default: the key must be there."""


class MapReader:
    """One map of a document. A key that is absent or null gives the default."""

    def __init__(self, document: Document, path: KeyPath, data: Value, subject: str) -> None:
        self.document, self.path, self.subject = document, path, subject
        if not isinstance(data, dict):
            raise self.error(f"{spell(data)} is not a map of keys and values")
        self.data: Values = data

    def error(self, cause: str, *keys: str | int) -> ReadError:
        return ReadError(f"{self.subject}: {cause}", self.document.line_of((*self.path, *keys)))

    def value(self, key: str, default: T, fits: Callable[[Value], bool], wanted: str) -> Any | T:
        value = self.data.get(key)
        if value is None:
            if default is REQUIRED:
                raise self.error(f'"{key}" is missing', key)
            return default
        if not fits(value):
            raise self.error(f'"{key}" is {spell(value)}, which is not {wanted}', key)
        return value

    def text(self, key: str, default: T) -> str | T:
        """Read text. A name or id such as `007` that was left unquoted is taken as it is spelled."""
        value = self.value(key, default, _is_scalar, "text")
        return value if value is default or isinstance(value, str) else self.document.spelling((*self.path, key))

    def texts(self, key: str) -> list[str]:
        items: list[Value] = self.value(
            key, [], lambda value: isinstance(value, list) and all(map(_is_scalar, value)), "a list of texts"
        )
        return [
            item if isinstance(item, str) else self.document.spelling((*self.path, key, index))
            for index, item in enumerate(items)
        ]

    def number(self, key: str, default: T) -> float | T:
        return self.value(key, default, is_number, "a number")

    def vector(self, key: str, default: Vec3) -> Vec3:
        return vec3(self.value(key, default, lambda value: are_numbers(value, 3), "three numbers"))

    def quaternion(self, key: str, default: Quat) -> Quat:
        """Read four numbers in the file's own order."""
        return quat(self.value(key, default, _is_quaternion, "a quaternion: four numbers, not all 0"))

    def values(self, key: str) -> Values:
        return self.value(key, {}, lambda value: isinstance(value, dict), "a map of keys and values")

    def map(self, key: str) -> "MapReader":
        return MapReader(self.document, (*self.path, key), self.values(key), self.subject)

    def maps(self, key: str, noun: str) -> list["MapReader"]:
        """Read a list of maps, each of which is called `noun` and its number in messages."""
        items: list[Value] = self.value(key, [], lambda value: isinstance(value, list), "a list")
        return [
            MapReader(self.document, (*self.path, key, index), item, f"{noun} {index + 1}")
            for index, item in enumerate(items)
        ]

    def others(self, known: frozenset[str]) -> Values:
        return {key: value for key, value in self.data.items() if key not in known}


def _is_scalar(value: Value) -> bool:
    return isinstance(value, str | int | float)


def _is_quaternion(value: Value) -> bool:
    return are_numbers(value, 4) and max(map(abs, value)) > 1e-9
