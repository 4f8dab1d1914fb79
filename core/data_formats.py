"""Parses a game's data files. Only names are taken from them, so numbers and layout needn't be kept."""

import csv
import io
import re

import yaml

from .errors import ReadError
from .limits import TOO_DEEP
from .parsing.json_reader import JsonReader
from .toml_reading import parse_toml
from .values import Raw

_EXCEL_SEPARATOR = re.compile(r"\Asep=(.)\n")


def parse_data(text: str, suffix: str) -> Raw:
    """The text's lines end with LF."""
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
