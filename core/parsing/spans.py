"""Where values stand in a text. All positions count characters from the start of the text."""

import re
from dataclasses import dataclass, field
from typing import Any

LINE_BREAK = re.compile(r"\r\n|\n|\r")
_BREAK_CHARACTER = re.compile(r"[\r\n]")
_BLANKS = re.compile(r"[ \t]*")


@dataclass(slots=True, eq=False)
class Entry:
    """A key with its value, a list item, or the root. Without a key, `key_end` is `start`.

    In a YAML block, an item starts at its dash, and every entry runs on to the end of its last line.
    """

    key: Any
    value: Any
    start: int
    key_end: int
    value_start: int
    value_end: int
    end: int
    inner: "Container | None" = field(default=None, kw_only=True, repr=False)  # the cache of Document.inside


@dataclass(frozen=True, eq=False)
class Repeat:
    """The key of an entry that repeats a key and its value, or a comment's key. The data has only the first of them."""

    key: str


@dataclass(slots=True, eq=False)
class Container:
    """The inside of a map or list: its entries and the gaps around them, without the brackets."""

    entries: list[Entry]
    start: int
    end: int
    bracketed: bool
    _index: dict[Any, int] | None = None

    @property
    def index(self) -> dict[Any, int]:
        """The position of each key among the entries."""
        if self._index is None:
            self._index = {entry.key: position for position, entry in enumerate(self.entries)}
        return self._index

    def gap(self, text: str, position: int) -> str:
        """Return what stands before the entry at a position, or after the last one."""
        start = self.entries[position - 1].end if position else self.start
        return text[start : self.entries[position].start if position < len(self.entries) else self.end]


def has_break(text: str, start: int = 0, end: int | None = None) -> bool:
    return _BREAK_CHARACTER.search(text, start, len(text) if end is None else end) is not None


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    """Return the position after what the pattern matches there, if anything."""
    match = pattern.match(text, position)
    return match.end() if match else position


def line_at(text: str, position: int) -> int:
    return 1 + text.count("\n", 0, position) + text.count("\r", 0, position) - text.count("\r\n", 0, position + 1)


def line_start(text: str, position: int) -> int:
    # Near first: a file that lacks one of the two characters would be searched to its start every time.
    for limit in (max(position - 256, 0), 0):
        if start := max(text.rfind("\n", limit, position), text.rfind("\r", limit, position)) + 1:
            return start
    return 0


def column(text: str, position: int) -> int:
    return position - line_start(text, position)


def indentation(text: str, position: int) -> str:
    """Return the blanks that open the line on which a position is."""
    start = line_start(text, position)
    return text[start : skip(_BLANKS, text, start)]
