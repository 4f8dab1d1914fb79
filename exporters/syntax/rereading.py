"""Reads a later version of a text without parsing the items of its longest collection that haven't changed.

Each run of those is hidden behind an empty map of the same length, so that all else stays where it is. If that turns
out to be an item of the same collection, the earlier items take its place.
"""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby, repeat
from operator import attrgetter, sub
from typing import Any, NamedTuple

from ...core.errors import ReadError
from ...core.parsing.spans import Container, Entry, line_start
from .document import Document

_DEEPEST = 3
"""In keys from the root. An engine may keep its entities in `scene.entities`."""
_MOST_KEYS = 100
"""A map with more holds the entities itself, and is not searched for them."""
_NOWHERE = sys.maxsize
"""The earlier position of a new part, where no item is found."""
_START, _END = attrgetter("start"), attrgetter("end")


class _Run(NamedTuple):
    entries: list[Entry]
    shift: int
    """From the earlier text to the later."""

    @property
    def span(self) -> tuple[int, int]:
        return self.entries[0].value_start + self.shift, self.entries[-1].value_end + self.shift


def reread(text: str, earlier: Document, parse: Callable[[str], Document]) -> Document | None:
    """Return None if the text has to be read in full, as it must to name an error."""
    path, _ = max(_collections_of_maps(earlier.data, ()), key=lambda found: found[1], default=((), 0))
    before = earlier.reusable_items(path)
    runs = list(_unchanged(text, earlier.text, before.entries)) if before and len(before.entries) > 1 else []
    if not runs:
        return None
    pieces, position = list[str](), 0
    for start, end in (run.span for run in runs):
        pieces += (text[position:start], "{", " " * (end - start - 2), "}")
        position = end
    try:
        later = parse("".join([*pieces, text[position:]]))
    except ReadError:
        return None
    holder, items = later.entry_at(path), later.reusable_items(path)
    if not (holder and items and _restore(later, holder.value, items, runs)):
        return None
    later.unmask(text)
    return later


def _collections_of_maps(data: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], int]]:
    if isinstance(data, list) and data and isinstance(data[-1], dict):
        yield path, len(data)
    elif isinstance(data, dict):
        if path and isinstance(next(reversed(data.values()), None), dict):
            yield path, len(data)
        for key, value in data.items() if len(path) < _DEEPEST and len(data) <= _MOST_KEYS else ():
            yield from _collections_of_maps(value, (*path, key))


def _unchanged(text: str, old: str, entries: list[Entry]) -> Iterator[_Run]:
    """Both texts are cut wherever an item may start. If a part is the same, nothing has been added to its item."""
    start = entries[1].start
    lead = old[max(entries[0].end, line_start(old, start) - 1) : start + 1]
    known, (parts, starts) = dict(zip(*_parts(old, lead), strict=False)), _parts(text, lead)
    shifts = map(sub, starts, map(known.pop, parts, repeat(_NOWHERE)))
    first = 0
    for shift, alike in groupby(shifts):
        last = first + len(list(alike))
        start, end = starts[first] - shift, starts[last] - len(lead) + 1 - shift
        within = entries[bisect_left(entries, start, key=_START) : bisect_right(entries, end, key=_END)]
        if within and within[-1].value_end - within[0].value_start >= len("{}"):
            yield _Run(within, shift)
        first = last


def _parts(text: str, lead: str) -> tuple[list[str], list[int]]:
    """Return what follows each lead, and the positions of the leads' last characters. The text's end counts as one."""
    head, *parts = text.split(lead)
    return parts, list(accumulate(map(len(lead).__add__, map(len, parts)), initial=len(head) + len(lead) - 1))


def _restore(later: Document, held: Any, items: Container, runs: list[_Run]) -> bool:
    waiting, entries = {run.span: run for run in runs}, []
    for entry in items.entries:
        run = waiting.pop((entry.value_start, entry.value_end), None)
        if run and entry.key != run.entries[0].key:
            return False
        entries += later.shifted(run.entries, run.shift) if run else [entry]
    items.entries = entries
    if isinstance(held, list):
        held[:] = [entry.value for entry in entries]
    else:
        held.clear()
        held.update({entry.key: entry.value for entry in entries})
    return not waiting and len(held) == len(entries)
