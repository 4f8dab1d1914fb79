"""Messages, exit statuses, and the line that shows long work in a terminal."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from ..core import progress
from ..core.errors import LevelError, ReadError
from ..core.names import printable, without_controls

DONE, NOT_DONE, WRONG_CALL = 0, 1, 2


class CallError(LevelError):
    """The command can't be run as it was given."""


class _PlainText:
    """A stream through which no name can send a command to the terminal."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(without_controls(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def printing_plain_text() -> Iterator[None]:
    output: Any = sys.stdout and _PlainText(sys.stdout)
    errors: Any = sys.stderr and _PlainText(sys.stderr)
    with redirect_stdout(output), redirect_stderr(errors):
        yield


def fail(error: LevelError) -> int:
    """Print an error, and return the exit status that it calls for."""
    print(without_controls(f"error: {error}"), file=sys.stderr)
    return WRONG_CALL if isinstance(error, ReadError | CallError) else NOT_DONE


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def note(message: str) -> None:
    print(f"note: {message}", file=sys.stderr)


class _Line:
    """Uses no escape codes, which Windows's older console would print as they are."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal, self._length = terminal, 0

    def show(self, step: str, share: float | None) -> None:
        text = printable(step) + ("..." if share is None else f" {share:.0%}")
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
