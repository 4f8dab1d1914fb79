"""Finds what makes a layer's file form unusable. Every other module here takes layers that have passed."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from ..geometry.grid import MAX_GRID_CELLS
from ..geometry.numbers import are_numbers, is_integer, is_number, is_positive
from ..project.sections.tiles import LENGTHS, PLACES
from ..project.tile_parts import MAX_VARIANTS, is_scale
from ..values import Raw, RawMap, spell

MAX_LAYER_CELLS = 2048 * 2048
"""In the rectangle that a layer's rows cover, filled or not."""

_Rules = dict[str, tuple[Callable[[Raw], bool], str]]

_LIST = (lambda value: isinstance(value, list), "a list")
_MAP = (lambda value: isinstance(value, dict), "a map of keys and values")
_LAYER_RULES: _Rules = {
    "name": (lambda value: isinstance(value, str), "text in quotes"),
    "height": (is_number, "a number"),
    "tile": (is_positive, "a number above 0"),
    "origin": (lambda value: are_numbers(value, 2) and all(map(is_integer, value)), "two whole numbers"),
    **dict.fromkeys(("palette", "rows", "turns", "pieces", "variants", "edges"), _LIST),
}
_ENTRY_RULES: _Rules = {
    "name": _LAYER_RULES["name"],
    "walkable": (lambda value: isinstance(value, bool), "true or false"),
    "model": (lambda value: isinstance(value, str), "a path"),
    "models": (lambda value: isinstance(value, list) and list(map(type, value)) == [str] * 6, "six paths"),
    "fields": _MAP,
    "parts": _MAP,
    "on": (lambda value: value in PLACES, '"cell" or "edge"'),
    "random_turns": (lambda value: isinstance(value, bool), "true or false"),
    "border_against": (lambda value: isinstance(value, list) and set(map(type, value)) <= {str}, "a list of names"),
    **dict.fromkeys(("role", "joins_as"), _LAYER_RULES["name"]),
    **dict.fromkeys(LENGTHS, _LAYER_RULES["tile"]),
}
_PIECE_RULES: _Rules = {
    "file": _ENTRY_RULES["model"],
    "turn": _LAYER_RULES["height"],
    "offset": (lambda value: are_numbers(value, 3), "three numbers"),
    "scale": (is_scale, "a number above 0, or three"),
    "weight": _LAYER_RULES["tile"],
}


class Fault(NamedTuple):
    cause: str
    keys: tuple[str | int, ...]
    """The way from the layer to the value at fault, by which a reader finds its line."""


def find_fault(layer: RawMap) -> Fault | None:
    """Return the first fault. A key that is absent or null is none: each has a default."""
    if fault := _rule_fault(layer, _LAYER_RULES, "", ()):
        return fault
    count = len(layer.get("palette") or ())
    return (
        _palette_fault(layer.get("palette") or [])
        or _grid_fault(layer, "rows", count, f"0 or the number of one of the palette's {count} entries")
        or _grid_fault(layer, "turns", 3, "a number of quarter turns from 0 to 3")
        or _grid_fault(layer, "pieces", 5, "a piece from 0 to 5")
        or _grid_fault(layer, "variants", MAX_VARIANTS - 1, f"a variant from 0 to {MAX_VARIANTS - 1}")
        or _edge_fault(layer.get("edges") or [], count)
        or _extent_fault(layer)
    )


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
        if fault := _rule_fault(entry, _ENTRY_RULES, f"{subject}: ", keys) or _parts_fault(entry, subject, keys):
            return fault
    return None


def _rule_fault(values: RawMap, rules: _Rules, subject: str, keys: tuple[str | int, ...]) -> Fault | None:
    for key, (fits, wanted) in rules.items():
        if values.get(key) is not None and not fits(values[key]):
            return Fault(f'{subject}"{key}" is {spell(values[key])}, which is not {wanted}', (*keys, key))
    return None


def _parts_fault(entry: RawMap, subject: str, keys: tuple[str | int, ...]) -> Fault | None:
    for name, variants in (entry.get("parts") or {}).items():
        part, way = f"{subject}, part {spell(name)}", (*keys, "parts", name)
        is_list = isinstance(variants, list) and len(variants) <= MAX_VARIANTS
        if not is_list or not all(isinstance(piece, dict) and piece.get("file") for piece in variants):
            return Fault(f'{part} is not a list of up to {MAX_VARIANTS} maps that each have a "file"', way)
        for index, piece in enumerate(variants):
            if fault := _rule_fault(piece, _PIECE_RULES, f"{part}: ", (*way, index)):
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


def _grid_fault(layer: RawMap, key: str, highest: int, wanted: str) -> Fault | None:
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
    if set(map(type, chain(*grid))) <= {int} and all(0 <= value <= highest for value in set(chain(*grid))):
        return None
    for index, row in enumerate(grid):
        for column, value in enumerate(row):
            if not (is_integer(value) and 0 <= value <= highest):
                place = f'row {index + 1}, column {column + 1} of "{key}"'
                return Fault(f"{place} is {spell(value)}, which is not {wanted}", (key, index, column))
    return None


def _extent_fault(layer: RawMap) -> Fault | None:
    rows = layer.get("rows") or []
    i, j = map(int, layer.get("origin") or (0, 0))
    size = (max(map(len, rows), default=0), len(rows))
    if problem := size_problem(0, 0, *size):
        return Fault(problem, ("rows",))
    problem = size_problem(i, j, *size)
    return Fault(problem, ("origin",)) if problem else None
