"""The console's lines: the add-on's, the build's and the game's."""

import re
import time
from collections import deque
from collections.abc import Container, Iterable
from typing import NamedTuple

from .cache import UNTIL_UNREGISTER
from .names import matches

LEVELS = ("trace", "debug", "info", "warn", "error")
EDITOR = "editor"
"""The channel of the add-on's own messages."""

MOST_LINES = 2000
LONGEST_LINE = 1000

_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_NAMES = re.compile(r'"([^"]+)"|\'([^\']+)\'')
_WORDS = re.compile(r"[\w#/.-]*[\w#]")


class Line(NamedTuple):
    number: int
    """Counts up for good, so it tells a line from its repeats."""
    time: float
    level: str
    channel: str
    text: str
    entity: tuple[str, str] | None = None
    """The name of a level and an id in it, if the line's writer knows what it is about."""

    def spelled(self) -> str:
        return f"{time.strftime('%H:%M:%S', time.localtime(self.time))} {self.level:5} [{self.channel}] {self.text}"

    def mentions(self) -> list[str]:
        """Return what might be an entity's name or id: first whatever is in quotes, then each word."""
        return [double or single for double, single in _NAMES.findall(self.text)] + _WORDS.findall(self.text)


class Log:
    """Keeps the newest lines."""

    def __init__(self, most_lines: int = MOST_LINES) -> None:
        self._lines: deque[Line] = deque(maxlen=most_lines)
        self.version = 0
        """Changes whenever the lines do."""
        self.dropped = 0
        """How many lines have made way for newer ones since the log was cleared."""

    def add(self, text: str, level: str = "info", channel: str = EDITOR, entity: tuple[str, str] | None = None) -> None:
        """Add each line of a text, without a terminal's colour codes. `level` is one of `LEVELS`."""
        if level not in LEVELS:
            raise ValueError(f"{level!r} is not one of {LEVELS}")
        parts = [_printable(part) for part in text.splitlines() if part.strip()]
        for part in parts:
            self.version += 1
            self.dropped += len(self._lines) == self._lines.maxlen
            self._lines.append(Line(self.version, time.time(), level, channel, part, entity))

    def lines(self) -> list[Line]:
        return list(self._lines)

    def clear(self) -> None:
        self._lines.clear()
        self.version += 1
        self.dropped = 0


def matching(lines: Iterable[Line], levels: Container[str], hidden_channels: Container[str], search: str) -> list[Line]:
    shown = (line for line in lines if line.level in levels and line.channel not in hidden_channels)
    return [line for line in shown if matches(search, line.text)]


def _printable(text: str) -> str:
    """Blender's strings can hold neither a NUL nor half a surrogate pair."""
    text = _TERMINAL_CODES.sub("", text[: 4 * LONGEST_LINE]).expandtabs(4).rstrip()
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " if letter.isspace() else "\ufffd" for letter in text)
    return text if len(text) <= LONGEST_LINE else text[: LONGEST_LINE - 1] + "…"


log = UNTIL_UNREGISTER.keep(Log())
