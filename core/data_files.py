"""Reads the values of an enum from one of the game's own data files, and notices when such a file changes."""

from pathlib import Path, PureWindowsPath

from .data_formats import parse_data
from .errors import ReadError, suggest
from .files import read_text
from .names import folded
from .numbers import is_integer
from .patterns import find_all
from .stamps import Stamp, have_changed, stamp_of
from .toml_reading import refuse_conflicts
from .values import Value

_USUAL_KEYS = ("id", "name")


class DataFiles:
    """The data files that one reading of a project file has asked for."""

    def __init__(self, root: Path | None) -> None:
        self._root = root
        self._stamps: dict[Path, Stamp] = {}

    def have_changed(self) -> bool:
        return have_changed(self._stamps)

    def names_in(self, file: str, at: str = "", key: str = "", pattern: str = "") -> tuple[str, ...]:
        """`at` is the dotted way to a list or map, `key` names each entry, and `pattern` searches the text instead."""
        if not file:
            raise ReadError('it names no file. Write values = { file = "data/items.json" }')
        if self._root is None or not is_project_path(file):
            raise ReadError(f'"{file}" is not a path from the project\'s folder')
        path = self._root / file.replace("\\", "/")
        self._stamps.setdefault(path, stamp_of(path))
        try:
            text = read_text(path).content.replace("\r\n", "\n").replace("\r", "\n")
            if not text.strip():
                raise ReadError("the file is empty")
            refuse_conflicts(text)
            names = find_all(pattern, text) if pattern else _names(_entry_at(parse_data(text, path.suffix), at), key)
            if not any(names):
                raise ReadError("it holds no values")
        except ReadError as error:
            raise ReadError(error.cause, error.line, file) from None
        return tuple(filter(None, names))


def is_project_path(text: str) -> bool:
    """Tell whether a path is relative on every system."""
    return not (PureWindowsPath(text).anchor or "\0" in text)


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
        spellings = {folded(own): own for own in entry}
        key = key or next((usual for usual in _USUAL_KEYS if usual in spellings), _USUAL_KEYS[0])
        if folded(key) not in spellings:
            raise ReadError(f'entry {number} has no key "{key}". {suggest(key, entry)}')
        entry = entry[key if key in entry else spellings[folded(key)]]
    if is_integer(entry):
        return str(int(entry))
    if not isinstance(entry, str):
        raise ReadError(f"entry {number} is not a name")
    return entry
