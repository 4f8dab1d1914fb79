"""Writes a long list quickly: items of one shape share a template, which is filled in column by column."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from itertools import repeat
from operator import attrgetter
from types import NoneType
from typing import Any

from ...core.bulk import in_row_order, picked, rows_by, types_of
from .values import COLLECTIONS, TAG, Inline, Moved

Speller = Callable[[Sequence[Any], set[type]], Iterable[str]]
"""Takes scalars and their types."""

_FEWEST_ALIKE = 16
_MOST_PARTS = 15
"""Of a list inside an item. With fewer parts than `_FEWEST_ALIKE`, no template is made within a template."""

_MARK = "\0"
"""Stands on both sides of a hole's number in a template. No syntax writes this character as it is."""


class Presented(list[Any]):
    """A long list of dataclasses, which are written as `present` returns them, which is done once for all of one shape.

    So `present` may look at the keys and lengths in an item, and at which scalars are texts or None, but no closer.
    `traits` has something for each item that those of one shape mostly share. It only saves time.
    """

    def __init__(self, items: Iterable[Any], present: Callable[[Any], Any], traits: Iterable[Hashable]) -> None:
        super().__init__(items)
        self.present, self.groups = present, list(rows_by(traits).values())


class Hole:
    """Stands for a column of scalars."""

    number: int

    def written(self) -> str:
        return f"{_MARK}{self.number}{_MARK}"


class _TextHole(Hole, str):
    """One that passes for a text."""


class _UnlikeError(Exception):
    def __init__(self, shapes: Iterable[Hashable]) -> None:
        self.shapes = shapes
        """For each item, the trait in which they differ."""


def write_all(items: Sequence[Any], write: Callable[[Any], str], spell: Speller) -> list[str]:
    """Return what `write` gives for each item. `spell` gives the texts of a column of scalars, as it would."""
    if isinstance(items, Presented):
        return in_row_order(len(items), _by_shape(items, items.groups, lambda item: write(items.present(item)), spell))
    if len(items) < _FEWEST_ALIKE:
        return [write(item) for item in items]
    return in_row_order(len(items), _by_shape(items, [range(len(items))], write, spell))


def _by_shape(
    items: Sequence[Any], groups: Iterable[Sequence[int]], write: Callable[[Any], str], spell: Speller
) -> Iterator[tuple[Sequence[int], Iterable[str]]]:
    """Split the groups of rows until each is of one shape, and yield it with its texts."""
    pending = list(groups)
    while pending:
        rows = pending.pop()
        alike = picked(items, rows)
        if len(rows) < _FEWEST_ALIKE:
            yield rows, map(write, alike)
            continue
        columns: list[tuple[Sequence[Any], set[type]]] = []
        try:
            skeleton = _skeleton(alike, columns)
        except _UnlikeError as unlike:
            pending += (picked(rows, part) for part in rows_by(unlike.shapes).values())
            continue
        pieces = [
            spell(*columns[int(piece)]) if position % 2 else repeat(piece, len(rows))
            for position, piece in enumerate(write(skeleton).split(_MARK))
        ]
        yield rows, map("".join, zip(*pieces, strict=True))


def _skeleton(values: Sequence[Any], columns: list[tuple[Sequence[Any], set[type]]]) -> Any:
    """Return the values' common shape, with a hole where their scalars differ. Add those scalars to `columns`."""
    first, types = values[0], types_of(values)
    if Moved in types:
        raise _UnlikeError(range(len(values)))
    if len(types) > 1 and any(issubclass(kind, (*COLLECTIONS, str, NoneType)) for kind in types):
        raise _UnlikeError(map(type, values))
    if is_dataclass(kind := type(first)):
        return kind(*(_skeleton(list(map(attrgetter(it.name), values)), columns) for it in fields(kind)))
    if not isinstance(first, COLLECTIONS):
        if len(types) == 1 and first == values[-1] and values.count(first) == len(values):
            return first
        hole = _TextHole() if isinstance(first, str) else Hole()
        hole.number = len(columns)
        columns.append((values, types))
        return hole
    if not any(values):
        return first
    shapes = list(map(tuple if isinstance(first, dict) else len, values))
    if shapes.count(shapes[0]) < len(shapes):
        raise _UnlikeError(shapes)
    if isinstance(first, dict) and TAG in first and len(set(tags := [repr(value[TAG]) for value in values])) > 1:
        raise _UnlikeError(tags)  # YAML doesn't spell them as texts
    if len(first) > _MOST_PARTS and not isinstance(first, dict):
        raise _UnlikeError(range(len(values)))
    keys = first if isinstance(first, dict) else range(len(first))
    inside = [_skeleton([value[key] for value in values], columns) for key in keys]
    if isinstance(first, dict):
        return (Inline if isinstance(first, Inline) else dict)(zip(first, inside, strict=True))
    return type(first)(inside)
