"""Writes a long list quickly: items of one shape share a template, which is filled in column by column."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from .values import COLLECTIONS, Inline

Speller = Callable[[Sequence[Any], set[type]], Iterable[str]]
"""Takes scalars and their types."""

_FEWEST_ALIKE = 16
_MOST_PARTS = 15
"""Of a list inside an item. With fewer parts than `_FEWEST_ALIKE`, no template is made within a template."""

HOLE = "\0"
"""Stands in a template for a scalar. No syntax writes this character as it is."""


class Hole:
    """The value that is written as `HOLE`."""


class _UnlikeError(Exception):
    def __init__(self, shapes: Iterable[Hashable]) -> None:
        self.shapes = shapes
        """For each item, the trait in which they differ."""


def write_all(items: Sequence[Any], write: Callable[[Any], str], spell: Speller) -> list[str]:
    """Return what `write` gives for each item. `spell` gives the texts of a column of scalars, as it would."""
    if len(items) < _FEWEST_ALIKE:
        return [write(item) for item in items]
    written: dict[int, str] = {}
    pending: list[Sequence[int]] = [range(len(items))]
    while pending:
        rows = pending.pop()
        alike = [items[row] for row in rows]
        columns: list[Iterable[str]] = []
        try:
            skeleton = _skeleton(alike, columns, spell) if len(rows) >= _FEWEST_ALIKE else None
        except _UnlikeError as unlike:
            groups = defaultdict(list)
            for row, shape in zip(rows, unlike.shapes, strict=True):
                groups[shape].append(row)
            pending += groups.values()
            continue
        texts: Iterable[str] = map(write, alike)
        if columns:
            template = write(skeleton).replace("%", "%%").replace(HOLE, "%s")
            texts = map(template.__mod__, zip(*columns, strict=True))
        written.update(zip(rows, texts, strict=True))
    return [written[row] for row in range(len(items))]


def _skeleton(values: Sequence[Any], columns: list[Iterable[str]], spell: Speller) -> Any:
    """Return the values' common shape with a hole for each scalar, and add the texts for each hole to `columns`."""
    types = set(map(type, values))
    if not any(issubclass(kind, COLLECTIONS) for kind in types):
        columns.append(spell(values, types))
        return Hole()
    if len(types) > 1:
        raise _UnlikeError(type(value) if isinstance(value, COLLECTIONS) else None for value in values)
    first = values[0]
    shapes = list(map(tuple if isinstance(first, dict) else len, values))
    if shapes.count(shapes[0]) < len(shapes):
        raise _UnlikeError(shapes)
    if len(first) > _MOST_PARTS and not isinstance(first, dict):
        raise _UnlikeError(range(len(values)))
    parts = zip(*(map(dict.values, values) if isinstance(first, dict) else values), strict=True)
    inside = [_skeleton(part, columns, spell) for part in parts]
    if isinstance(first, dict):
        return (Inline if isinstance(first, Inline) else dict)(zip(first, inside, strict=True))
    return type(first)(inside)
