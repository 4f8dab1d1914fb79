"""What a layer's file form has to be. Every other module here takes layers in which `find_fault` finds none."""

from itertools import chain
from typing import NamedTuple

from ..geometry.grid import MAX_GRID_CELLS
from ..geometry.numbers import are_numbers, is_integer
from ..parsing.expected import (
    FLAG,
    INTEGER,
    LIST,
    MAP,
    NUMBER,
    PATH,
    POSITIVE,
    QUOTED_TEXT,
    TEXT,
    Expected,
    ExpectedKeys,
    array_schema,
    first_misfit,
    integer_from,
    list_of,
    object_schema,
    one_of,
    schemas_of,
)
from ..project.sections.tiles import LENGTHS, PLACES
from ..project.tile_parts import MAX_VARIANTS, PIECE_KEYS
from ..project.tile_pictures import PICTURE_KEYS, QUARTER_TURNS
from ..values import Raw, RawMap, Values, spell

MAX_LAYER_CELLS = 2048 * 2048
"""In the rectangle that a layer's rows cover, filled or not."""

_LAYER_KEYS = {
    "name": QUOTED_TEXT,
    "height": NUMBER,
    "tile": POSITIVE,
    "origin": Expected(
        "two whole numbers", lambda it: are_numbers(it, 2) and all(map(is_integer, it)), array_schema(INTEGER.schema, 2)
    ),
    **dict.fromkeys(("palette", "rows", "turns", "pieces", "variants", "edges"), LIST),
}
_ENTRY_KEYS = {
    "name": QUOTED_TEXT,
    "walkable": FLAG,
    "model": PATH,
    "models": list_of(PATH, "six paths", 6),
    "parts": MAP,
    "on": one_of(PLACES, '"cell" or "edge"'),
    "role": QUOTED_TEXT,
    "joins_as": QUOTED_TEXT,
    "random_turns": FLAG,
    "border_against": list_of(TEXT, "a list of names"),
    **dict.fromkeys(LENGTHS, POSITIVE),
    "fields": MAP,
}
_PIECE_KEYS = PIECE_KEYS | {"file": PATH}
_CELLS = {
    "turns": QUARTER_TURNS,
    "pieces": integer_from(0, 5, "a piece from 0 to 5"),
    "variants": integer_from(0, MAX_VARIANTS - 1, f"a variant from 0 to {MAX_VARIANTS - 1}"),
}
"""Of the grids beside "rows", whose own depend on the palette."""


class Fault(NamedTuple):
    cause: str
    keys: tuple[str | int, ...]
    """The way from the layer to the value at fault, by which a reader finds its line."""


def find_fault(layer: RawMap) -> Fault | None:
    """Return the first fault. A key that is absent or null is none: each has a default."""
    if fault := _key_fault(layer, _LAYER_KEYS, "", ()):
        return fault
    count = len(layer.get("palette") or ())
    number = integer_from(0, count, f"0 or the number of one of the palette's {count} entries")
    grid_faults = (_grid_fault(layer, key, cell) for key, cell in ({"rows": number} | _CELLS).items())
    return (
        _palette_fault(layer.get("palette") or [])
        or next(filter(None, grid_faults), None)
        or _edge_fault(layer.get("edges") or [], count)
        or _extent_fault(layer)
    )


def layer_schema() -> Values:
    piece = object_schema(schemas_of(_PIECE_KEYS), "file")
    parts: Values = MAP.schema | {"additionalProperties": array_schema(piece)}
    entry = object_schema(schemas_of(_ENTRY_KEYS | PICTURE_KEYS) | {"parts": parts}, "name")
    cells = {"rows": INTEGER.schema | {"minimum": 0}} | schemas_of(_CELLS)
    grids = {key: array_schema(array_schema(cell)) for key, cell in cells.items()}
    lists = {"palette": array_schema(entry), "edges": array_schema(array_schema(INTEGER.schema, 6))}
    return object_schema(schemas_of(_LAYER_KEYS) | grids | lists)


def size_problem(i: int, j: int, width: int, depth: int) -> str | None:
    """Say why a layer can't cover the rectangle that starts at a cell, or return None if it can."""
    if width * depth > MAX_LAYER_CELLS:
        return f"{width} by {depth} cells are more than the {MAX_LAYER_CELLS:,} that a layer can span. Use more layers"
    if max(map(abs, (i, j, i + width, j + depth))) > MAX_GRID_CELLS:
        return f"it reaches more than {MAX_GRID_CELLS:,} cells from the level's origin"
    return None


def _palette_fault(palette: list[Raw]) -> Fault | None:
    for index, entry in enumerate(palette):
        subject = f"palette entry {index + 1}"
        if not isinstance(entry, dict) or entry.get("name") is None:
            return Fault(f'{subject} is {spell(entry)}, which is not a map with a "name"', ("palette", index))
        keys = ("palette", index)
        if fault := _key_fault(entry, _ENTRY_KEYS, f"{subject}: ", keys) or _parts_fault(entry, subject, keys):
            return fault
    return None


def _key_fault(values: RawMap, expected: ExpectedKeys, subject: str, keys: tuple[str | int, ...]) -> Fault | None:
    key = first_misfit(values, expected)
    return Fault(subject + expected[key].refusal_of(key, values[key]), (*keys, key)) if key else None


def _parts_fault(entry: RawMap, subject: str, keys: tuple[str | int, ...]) -> Fault | None:
    for name, variants in (entry.get("parts") or {}).items():
        part, way = f"{subject}, part {spell(name)}", (*keys, "parts", name)
        is_list = isinstance(variants, list) and len(variants) <= MAX_VARIANTS
        if not is_list or not all(isinstance(piece, dict) and piece.get("file") for piece in variants):
            return Fault(f'{part} is not a list of up to {MAX_VARIANTS} maps that each have a "file"', way)
        for index, piece in enumerate(variants):
            if fault := _key_fault(piece, _PIECE_KEYS, f"{part}: ", (*way, index)):
                return fault
    return None


def _edge_fault(edges: list[Raw], count: int) -> Fault | None:
    far = (-MAX_GRID_CELLS, MAX_GRID_CELLS)
    limits = {"i": far, "j": far, "axis": (0, 1), "tile": (1, count), "turns": (0, 3), "variant": (0, MAX_VARIANTS - 1)}
    seen: dict[tuple[int, ...], int] = {}
    for index, row in enumerate(edges):
        subject, keys = f"edge {index + 1}", ("edges", index)
        if not are_numbers(row, len(limits)) or not all(map(is_integer, row)):
            return Fault(f"{subject} is {spell(row)}, which is not six whole numbers: {', '.join(limits)}", keys)
        for value, (name, (low, high)) in zip(row, limits.items(), strict=True):
            if not low <= value <= high:
                return Fault(f"{subject}: its {name} is {spell(value)}, which is not from {low:,} to {high:,}", keys)
        if (first := seen.setdefault(tuple(map(int, row[:3])), index)) != index:
            return Fault(f"{subject} is in the same place as edge {first + 1}", keys)
    return None


def _grid_fault(layer: RawMap, key: str, cell: Expected) -> Fault | None:
    grid, rows = layer.get(key), layer.get("rows") or []
    if not grid:
        return None
    if len(grid) != len(rows):
        return Fault(f'"{key}" has {len(grid)} rows, but "rows" has {len(rows)}', (key,))
    for index, row in enumerate(grid):
        if not isinstance(row, list):
            return Fault(f'row {index + 1} of "{key}" is {spell(row)}, which is not a list', (key, index))
        if len(row) != len(rows[index]):
            cause = f'row {index + 1} of "{key}" has {len(row)} cells, but that of "rows" has {len(rows[index])}'
            return Fault(cause, (key, index))
    if set(map(type, chain(*grid))) <= {int} and all(map(cell.fits, set(chain(*grid)))):
        return None
    for index, row in enumerate(grid):
        for column, value in enumerate(row):
            if not cell.fits(value):
                place = f'row {index + 1}, column {column + 1} of "{key}"'
                return Fault(f"{place} is {spell(value)}, which is not {cell.wanted}", (key, index, column))
    return None


def _extent_fault(layer: RawMap) -> Fault | None:
    rows = layer.get("rows") or []
    i, j = map(int, layer.get("origin") or (0, 0))
    size = (max(map(len, rows), default=0), len(rows))
    if problem := size_problem(0, 0, *size):
        return Fault(problem, ("rows",))
    problem = size_problem(i, j, *size)
    return Fault(problem, ("origin",)) if problem else None
