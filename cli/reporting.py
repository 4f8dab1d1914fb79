"""Messages and exit statuses."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from ..core.errors import LevelError, ReadError
from ..core.names import without_controls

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
