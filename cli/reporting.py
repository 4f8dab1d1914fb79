"""Messages, exit statuses, and the line that shows long work in a terminal."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from ..core import progress
from ..core.errors import LevelError, ReadError
from ..core.names import printable, without_controls

DONE, NOT_DONE, WRONG_CALL = 0, 1, 2


class CallError(LevelError):
    """The command can't be run as it was given."""


@contextmanager
def blaming_the_call() -> Iterator[None]:
    """For work that can only be refused because of the command's arguments."""
    try:
        yield
    except LevelError as error:
        raise CallError(str(error)) from None


class _Filtered:
    """A stream whose text passes through a function first."""

    def __init__(self, stream: TextIO, change: Callable[[str], str]) -> None:
        self._stream, self._change = stream, change

    def write(self, text: str) -> int:
        self._stream.write(self._change(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def printing_through(change: Callable[[str], str]) -> Iterator[None]:
    output: Any = sys.stdout and _Filtered(sys.stdout, change)
    errors: Any = sys.stderr and _Filtered(sys.stderr, change)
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

    def make_way(self, text: str) -> str:
        """Wipe the line before anything else is printed."""
        self.clear()
        return text

    def _put(self, text: str) -> None:
        self._terminal.write(f"\r{text.ljust(self._length)}\r")
        self._terminal.flush()
        self._length = len(text)


@contextmanager
def showing_progress() -> Iterator[None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    line = _Line(sys.stderr)
    try:
        # The line wipes itself, so it can start at once, and a first step that takes long is not silent.
        with progress.shown(line.show, quiet_seconds=0), printing_through(line.make_way):
            yield
    finally:
        line.clear()
