"""Reads the values of an enum from one of the game's own data files, and notices when such a file changes."""

import csv
import io
import json
import re
from pathlib import Path, PureWindowsPath

import yaml

from .errors import ReadError, suggest
from .files import read_text
from .level import Value
from .toml_reading import parse_toml

_USUAL_KEYS = ("id", "name")


class DataFiles:
    """The data files that one reading of a project file has asked for."""

    def __init__(self, root: Path | None) -> None:
        self._root = root
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def names_in(self, file: str, at: str = "", key: str = "", pattern: str = "") -> tuple[str, ...]:
        """`at` is the dotted way to a list or map, `key` names each entry, and `pattern` searches the text instead."""
        if not file:
            raise ReadError('it names no file. Write values = { file = "data/items.json" }')
        if self._root is None or not is_project_path(file):
            raise ReadError(f'"{file}" is not a path from the project\'s folder')
        path = self._root / file.replace("\\", "/")
        self._stamps.setdefault(path, _stamp(path))
        try:
            text = read_text(path).content
            names = _matches(text, pattern) if pattern else _names(_entry_at(_parse(text, path.suffix), at), key)
            if not names:
                raise ReadError("it holds no values")
        except ReadError as error:
            raise ReadError(error.cause, error.line, file) from None
        return tuple(names)


def is_project_path(text: str) -> bool:
    """Tell whether a path is relative on every system."""
    return not (PureWindowsPath(text).anchor or "\0" in text)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _matches(text: str, pattern: str) -> list[str]:
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise ReadError(f"the pattern is not a regular expression: {error}") from None
    found = (match[min(compiled.groups, 1)] for match in compiled.finditer(text.replace("\r\n", "\n")))
    return list(filter(None, found))


def _parse(text: str, suffix: str) -> Value:
    try:
        match suffix.lower():
            case ".json":
                return json.loads(text)
            case ".toml":
                return parse_toml(text)
            case ".yaml" | ".yml":
                return yaml.load(text, yaml.BaseLoader)  # It leaves `no` and `010` the names that they are.
            case ".csv" | ".tsv":
                delimiter = max(",;\t", key=text.partition("\n")[0].count)
                return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter))
            case ".txt":
                return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    except json.JSONDecodeError as error:
        raise ReadError(f"this is not valid JSON: {error.msg}", error.lineno) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise ReadError(f"this is not valid YAML: {error.problem}", line) from None
    except (ValueError, RecursionError, csv.Error, yaml.YAMLError) as error:
        raise ReadError(f"the file can't be read: {error}") from None
    raise ReadError("this is not a .json, .yaml, .toml, .csv, .tsv or .txt file. Give a pattern that finds the values")


def _entry_at(data: Value, at: str) -> Value:
    for step in at.split(".") if at else ():
        if not isinstance(data, dict) or step not in data:
            raise ReadError(f'it has no "{step}". {suggest(step, data if isinstance(data, dict) else ())}')
        data = data[step]
    return data


def _names(data: Value, key: str) -> list[str]:
    if isinstance(data, dict):
        if not key:
            return list(data)
        data = list(data.values())
    if not isinstance(data, list):
        raise ReadError("the values are not in a list or a map. Say where they are with `at`")
    return [_name_of(entry, key, number) for number, entry in enumerate(data, 1)]


def _name_of(entry: Value, key: str, number: int) -> str:
    if isinstance(entry, dict):
        key = key or next((usual for usual in _USUAL_KEYS if usual in entry), _USUAL_KEYS[0])
        if key not in entry:
            raise ReadError(f'entry {number} has no key "{key}". {suggest(key, map(str, entry))}')
        entry = entry[key]
    if type(entry) not in (str, int):
        raise ReadError(f"entry {number} is not a name")
    return str(entry)
