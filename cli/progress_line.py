"""Shows long work on one line of a terminal. A pipe or a log gets none of it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from ..core import progress


class _Line:
    """Uses no escape codes, which Windows's older console would print as they are."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal, self._length = terminal, 0

    def show(self, step: str, share: float | None) -> None:
        text = "".join(filter(str.isprintable, step)) + ("..." if share is None else f" {share:.0%}")
        self._put(text[: shutil.get_terminal_size().columns - 1])

    def clear(self) -> None:
        if self._length:
            self._put("")

    def _put(self, text: str) -> None:
        self._terminal.write(f"\r{text.ljust(self._length)}\r")
        self._terminal.flush()
        self._length = len(text)


class _Clearing:
    """A stream that wipes the line before anything else is printed."""

    def __init__(self, stream: TextIO, line: _Line) -> None:
        self._stream, self._line = stream, line

    def write(self, text: str) -> int:
        self._line.clear()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def showing_progress() -> Iterator[None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    line = _Line(sys.stderr)
    output: Any = _Clearing(sys.stdout, line)
    errors: Any = _Clearing(sys.stderr, line)
    try:
        # The line wipes itself, so it can start at once, and a first step that takes long is not silent.
        with progress.shown(line.show, quiet_seconds=0), redirect_stdout(output), redirect_stderr(errors):
            yield
    finally:
        line.clear()
