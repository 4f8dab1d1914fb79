"""Reads a table of the project file key by key, so that each mistake is named with its key."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from .. import colors
from ..errors import ReadError, suggest
from ..geometry.numbers import are_numbers, is_number, is_positive
from ..geometry.space import DEFAULT_SPACE, HANDEDNESS, UP_AXES, Space
from ..values import spell
from ..vectors import Vec3, vec3
from .data_files import DataFiles, is_project_path
from .toml_reading import parse_value

T = TypeVar("T")


class Table:
    """Each reader takes the default for an absent key. `finish` then rejects the keys that nobody asked for."""

    def __init__(self, data: dict[str, Any], path: str = "", files: DataFiles | None = None) -> None:
        self.data = data
        self.path = path
        self.files = files or DataFiles(None)
        self._asked: list[str] = []

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def error(self, key: str, cause: str) -> ReadError:
        return ReadError(f"{self._path_of(key)}: {cause}")

    def value(self, key: str, default: T, fits: Callable[[Any], bool], wanted: str) -> Any | T:
        self._asked.append(key)
        if key not in self.data:
            return default
        if not fits(self.data[key]):
            hint = ". Leave out the quotes" if _fits_unquoted(self.data[key], fits) else ""
            raise self.error(key, f"{spell(self.data[key])} is not {wanted}{hint}")
        return self.data[key]

    def flag(self, key: str, default: bool) -> bool:
        return self.value(key, default, lambda value: isinstance(value, bool), "true or false")

    def text(self, key: str, default: T) -> str | T:
        return self.value(key, default, lambda value: isinstance(value, str), "text in quotes")

    def project_path(self, key: str, default: str = "") -> str:
        path = self.text(key, default).replace("\\", "/")
        if not is_project_path(path):
            raise self.error(key, f'"{path}" is not a path from the project\'s folder')
        return path

    def number(self, key: str, default: T) -> float | T:
        return self.value(key, default, is_number, "a number")

    def positive(self, key: str, default: T) -> float | T:
        return self.value(key, default, is_positive, "a number above 0")

    def vector(self, key: str, default: T) -> Vec3 | T:
        found = self.value(key, None, lambda value: are_numbers(value, 3), "three numbers")
        return default if found is None else vec3(found)

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        return tuple(self.value(key, default, _are_texts, "a list of texts in quotes"))

    def choice(self, key: str, default: T, choices: Iterable[str]) -> str | T:
        chosen = self.text(key, None)
        if chosen is None:
            return default
        if chosen not in choices:
            raise self.error(key, f"{spell(chosen)} is not known. {suggest(chosen, choices)}")
        return chosen

    def color(self, key: str, default: T) -> Vec3 | T:
        found = self.value(key, None, _is_color, 'a colour such as "#d9a441" or [0.85, 0.64, 0.25]')
        if found is None:
            return default
        return colors.from_hex(found) or default if isinstance(found, str) else vec3(found)

    def space(self, key: str, default: Space) -> Space:
        """`default` is for an absent or empty table. In any other, an absent key is as in the default space."""
        table = self.table(key)
        space = Space(
            table.choice("up", DEFAULT_SPACE.up, UP_AXES),
            table.choice("handedness", DEFAULT_SPACE.handedness, HANDEDNESS),
            table.positive("units_per_meter", DEFAULT_SPACE.units_per_meter),
        )
        table.finish()
        return space if table.data else default

    def table(self, key: str) -> "Table":
        data: dict[str, Any] = self.value(key, {}, lambda value: isinstance(value, dict), "a table")
        return Table(data, self._path_of(key), self.files)

    def listed_tables(self, key: str) -> list["Table"]:
        """Return the tables of a list, such as each `[[renames]]`."""
        found: list[dict[str, Any]] = self.value(key, [], _are_tables, "a list of tables")
        return [Table(data, f"{self._path_of(key)}[{number}]", self.files) for number, data in enumerate(found, 1)]

    def tables(self, key: str) -> Iterator[tuple[str, "Table"]]:
        """Yield the named tables under a key, such as each `[kinds.NAME]`."""
        group = self.table(key)
        return ((name, group.table(name)) for name in group.data)

    def finish(self) -> None:
        for key in self.data:
            if key not in self._asked:
                raise self.error(key, f"this key is not known here. {suggest(key, dict.fromkeys(self._asked))}")

    def _path_of(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key


def _fits_unquoted(value: object, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, str) and fits(parse_value(value))


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _is_color(value: object) -> bool:
    if isinstance(value, str):
        return colors.from_hex(value) is not None
    return are_numbers(value, 3) and all(0 <= part <= 1 for part in value)
