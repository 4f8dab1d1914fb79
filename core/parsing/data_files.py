"""Reads the values of an enum from one of the game's own data files, and notices when such a file changes."""

import csv
import io
import json
import re
import subprocess
import sys
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from ..errors import ReadError, suggest
from ..files.disk import read_text
from ..files.stamps import Stamp, have_changed, stamp_of
from ..geometry.numbers import is_integer
from ..limits import MAX_PATTERN_SECONDS, TOO_DEEP
from ..names import folded
from ..values import Raw, Value
from .json_reader import JsonReader
from .pyyaml import yaml
from .refusals import refuse_conflicts
from .toml_reading import parse_toml

_SEARCH = """
import faulthandler, json, re, sys
pattern, text, seconds = json.loads(sys.stdin.buffer.read())
faulthandler.dump_traceback_later(seconds, exit=True)
compiled = re.compile(pattern, re.MULTILINE)
print(json.dumps([match[min(compiled.groups, 1)] for match in compiled.finditer(text)]))
"""

_EXCEL_SEPARATOR = re.compile(r"\Asep=(.)\n")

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
            names = _find_all(pattern, text) if pattern else _names(_entry_at(parse_data(text, path.suffix), at), key)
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


def parse_data(text: str, suffix: str) -> Raw:
    """The text's lines end with LF. Only names are taken from it, so numbers and layout needn't be kept."""
    try:
        match suffix.lower():
            case ".json" | ".jsonc":
                return _json(text)
            case ".toml":
                return parse_toml(text)
            case ".yaml" | ".yml":
                return yaml.load(text, yaml.BaseLoader)  # It leaves `no` and `010` the names that they are.
            case ".csv" | ".tsv":
                return _rows(text)
            case ".txt":
                return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise ReadError(f"this is not valid YAML: {error.problem}", line) from None
    except RecursionError:
        raise ReadError(TOO_DEEP) from None
    except (ValueError, csv.Error, yaml.YAMLError) as error:
        raise ReadError(f"the file can't be read: {error}") from None
    raise ReadError("this is not a .json, .yaml, .toml, .csv, .tsv or .txt file. Give a pattern that finds the values")


def _json(text: str) -> Raw:
    try:
        return JsonReader(text, sjson=False, is_lenient=True).root().value
    except ReadError as error:
        raise ReadError(f"this is not valid JSON. {error.cause}", error.line) from None


def _rows(text: str) -> list[dict[str, str]]:
    """Read a table as a spreadsheet saves it. A row that is blank, or starts with `# `, is none."""
    stated = _EXCEL_SEPARATOR.match(text)
    text = text[stated.end() :] if stated else text
    header = next((line for line in text.split("\n") if line.strip(" ,;\t") and not line.startswith("# ")), "")
    delimiter = stated[1] if stated else max(",;\t|", key=header.count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    stripped = ([cell.strip() for cell in row] for row in reader)
    rows = [row for row in stripped if any(row) and not row[0].startswith("# ")]
    return [dict(zip(rows[0], row, strict=False)) for row in rows[1:]]


@lru_cache(maxsize=32)
def _find_all(pattern: str, text: str) -> tuple[str, ...]:
    """Return each match, or its first group, unless it is empty. `^` and `$` match at each line.

    Nothing portable can interrupt Python's `re`, and a pattern such as `(a+)+b` may take years. So the search runs in
    a process that ends itself when the time is up.
    """
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ReadError(f"the pattern is not a regular expression: {error}") from None
    try:
        done = subprocess.run(
            [sys.executable or "python", "-I", "-S", "-c", _SEARCH],
            input=json.dumps([pattern, text, MAX_PATTERN_SECONDS]).encode(),
            capture_output=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
    except OSError as error:
        raise ReadError(f"Python could not be started to search it: {error.strerror}") from None
    if b"Timeout (" in done.stderr:
        raise ReadError(
            f"the pattern takes more than {MAX_PATTERN_SECONDS} seconds. Simplify it: a repeat within a repeat, "
            "as in (a+)+, is the usual cause"
        )
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ReadError(f"the search failed: {last_words or f'status {done.returncode}'}")
    return tuple(filter(None, json.loads(done.stdout)))
