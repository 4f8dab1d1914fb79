"""Reads a table of the project file key by key, so that each mistake is named with its key."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from .. import colors
from ..errors import ReadError, suggest
from ..geometry.numbers import are_numbers
from ..geometry.space import DEFAULT_SPACE, HANDEDNESS, UP_AXES, Space
from ..values import spell
from ..vectors import Vec3, vec3
from .data_files import DataFiles, is_project_path
from .expected import FLAG, MAP, NUMBER, POSITIVE, QUOTED_TEXT, TEXT, VECTOR, Expected, list_of
from .toml_reading import parse_value

T = TypeVar("T")

_TEXTS = list_of(TEXT, "a list of texts in quotes")
_TABLE = MAP.called("a table")
_TABLES = list_of(MAP, "a list of tables")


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

    def missing(self, key: str, choices: Iterable[str] = ()) -> ReadError:
        return self.error(key, f"it is missing. {suggest('', choices)}" if choices else "it is missing")

    def value(self, key: str, default: T, expected: Expected) -> Any | T:
        self._asked.append(key)
        if key not in self.data:
            return default
        value = self.data[key]
        if not expected.fits(value):
            fits_unquoted = isinstance(value, str) and expected.fits(parse_value(value))
            raise self.error(key, expected.refusal(value) + (". Leave out the quotes" if fits_unquoted else ""))
        return value

    def flag(self, key: str, default: bool) -> bool:
        return self.value(key, default, FLAG)

    def text(self, key: str, default: T) -> str | T:
        return self.value(key, default, QUOTED_TEXT)

    def file_path(self, key: str, default: str = "") -> str:
        return self.text(key, default).replace("\\", "/")

    def project_path(self, key: str, default: str = "") -> str:
        path = self.file_path(key, default)
        if not is_project_path(path):
            raise self.error(key, f'"{path}" is not a path from the project\'s folder')
        return path

    def number(self, key: str, default: T) -> float | T:
        return self.value(key, default, NUMBER)

    def positive(self, key: str, default: T) -> float | T:
        return self.value(key, default, POSITIVE)

    def vector(self, key: str, default: T) -> Vec3 | T:
        found = self.value(key, None, VECTOR)
        return default if found is None else vec3(found)

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        return tuple(self.value(key, default, _TEXTS))

    def choice(self, key: str, default: T, choices: Iterable[str]) -> str | T:
        chosen = self.text(key, None)
        if chosen is None:
            return default
        if chosen not in choices:
            raise self.error(key, f"{spell(chosen)} is not known. {suggest(chosen, choices)}")
        return chosen

    def color(self, key: str, default: T) -> Vec3 | T:
        found = self.value(key, None, Expected('a colour such as "#d9a441" or [0.85, 0.64, 0.25]', _is_color))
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
        data: dict[str, Any] = self.value(key, {}, _TABLE)
        return Table(data, self._path_of(key), self.files)

    def listed_tables(self, key: str) -> list["Table"]:
        """Return the tables of a list, such as each `[[renames]]`."""
        found: list[dict[str, Any]] = self.value(key, [], _TABLES)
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


def _is_color(value: object) -> bool:
    if isinstance(value, str):
        return colors.from_hex(value) is not None
    return are_numbers(value, 3) and all(0 <= part <= 1 for part in value)
