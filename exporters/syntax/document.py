"""A text together with the data that it holds."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ...core.errors import ReadError
from ...core.parsing.refusals import duplicate
from ...core.parsing.spans import LINE_BREAK, Container, Entry, line_at
from .scalars import Spelling
from .values import COLLECTIONS


class Document(ABC):
    """A parsed text. `data` is plain dicts, lists and scalars, and must not be changed in place."""

    def __init__(self, text: str, root: Entry, scalars: Spelling, repeat: tuple[str, int] | None = None) -> None:
        self.text, self._repeat = text, repeat
        self.data: Any = root.value
        self.root = root
        self.scalars = scalars

    def patched(self, data: Any) -> str:
        """Return the text, changed as little as possible so that it parses to `data`."""
        return self.patched_with_notes(data)[0]

    @abstractmethod
    def patched_with_notes(self, data: Any) -> tuple[str, tuple[str, ...]]:
        """As `patched`, with a sentence for the user if the text's comments and layout could not be kept."""

    def refuse_repeats(self) -> None:
        """Refuse even a key that stands twice with one value, which parsing lets pass."""
        if self._repeat:
            key, position = self._repeat
            raise ReadError(duplicate(key), line_at(self.text, position))

    def line_of(self, path: Sequence[str | int]) -> int:
        """Return the line of the deepest part of the path that exists."""
        entry, _ = self._descend(path)
        return bisect_right(self._line_starts, entry.start) + 1

    def spelling(self, path: Sequence[str | int]) -> str:
        """Return a scalar as it is written, without quotes. Raise LookupError if the path leads to no scalar."""
        entry, found = self._descend(path)
        if not found or isinstance(entry.value, COLLECTIONS):
            raise KeyError(tuple(path))
        if isinstance(entry.value, str):
            return entry.value
        entry = self._definition(entry)
        return self.text[entry.value_start : entry.value_end].strip("\"'")

    def inside(self, entry: Entry) -> Container | None:
        """Return the spans within an entry's value, which are found on first use. Scalars and aliases have none."""
        if entry.inner is None and isinstance(entry.value, COLLECTIONS):
            entry.inner = self._open(entry)
        return entry.inner

    def entry_at(self, path: Sequence[str | int]) -> Entry | None:
        entry, found = self._descend(path)
        return entry if found else None

    def reusable_items(self, path: Sequence[str | int]) -> Container | None:
        """Return the spans of a collection, provided that each item would mean the same in another version."""
        entry = None if self._repeat else self.entry_at(path)
        items = self.inside(entry) if entry else None
        return items if entry and items and len(items.entries) == len(entry.value) else None

    @abstractmethod
    def shifted(self, entries: list[Entry], by: int) -> list[Entry]:
        """Return the entries of another version, as this one has them."""

    @abstractmethod
    def unmask(self, text: str) -> None:
        """Take the text in which `rereading` hid something."""

    @cached_property
    def newline(self) -> str:
        first = LINE_BREAK.search(self.text)
        return first[0] if first else "\n"

    @abstractmethod
    def _open(self, entry: Entry) -> Container | None: ...

    def _definition(self, entry: Entry) -> Entry:
        """Return the entry in which this one's value is spelled out."""
        return entry

    def _child(self, entry: Entry, part: object) -> Entry | None:
        container = self.inside(self._definition(entry))
        if container is None:
            return None
        position = container.index.get(part) if isinstance(entry.value, dict) else part
        if isinstance(position, int) and 0 <= position < len(container.entries):
            return container.entries[position]
        return None

    def _descend(self, path: Sequence[str | int]) -> tuple[Entry, bool]:
        entry = self.root
        for part in path:
            child = self._child(entry, part)
            if child is None:
                return entry, False
            entry = child
        return entry, True

    @cached_property
    def _line_starts(self) -> list[int]:
        return [line_break.end() for line_break in LINE_BREAK.finditer(self.text)]
