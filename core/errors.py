"""The errors that a user is meant to read."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike

from .names import folded


class LevelError(Exception):
    """A problem with the user's data. Its text names the file or object, the cause and the way out."""


class ReadError(LevelError):
    """A text that can't be read. Parsers know only the line; `in_file` adds the file."""

    def __init__(self, cause: str, line: int | None = None, file: str | PathLike[str] | None = None) -> None:
        self.cause, self.line, self.file = cause, line, file
        place = ", ".join(str(part) for part in (file, line and f"line {line}") if part)
        super().__init__(f"{place}: {cause}" if place else cause)

    def in_file(self, file: str | PathLike[str]) -> "ReadError":
        return type(self)(self.cause, self.line, self.file or file)


class NewerVersionError(ReadError):
    """Data from a later release, which this one must neither read nor overwrite."""


class DuplicateIdError(ReadError):
    """Two entities of a file have one id, so that a link to it could mean either."""


@contextmanager
def naming(file: str | PathLike[str]) -> Iterator[None]:
    """Add the file to a `ReadError` that has none yet."""
    try:
        yield
    except ReadError as error:
        raise error.in_file(file) from None


def message_of(error: LevelError | OSError) -> str:
    return f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)


def blenders_message(error: Exception) -> str:
    """Return what an operator that was called from Python has reported."""
    return str(error).removeprefix("Error: ").strip()


def require_known(name: str, known: Collection[str], what: str) -> None:
    """`what` ends the sentence "... is not"."""
    if name not in known:
        raise LevelError(f'"{name}" is not {what}. {suggest(name, known)}')


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest valid spelling, or else the first few choices."""
    known = list(choices)
    by_folded = {folded(choice): choice for choice in known}
    if nearest := difflib.get_close_matches(folded(word), by_folded, n=1):
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    if not known:
        return "There is nothing to choose from yet"
    shown = ", ".join(f'"{choice}"' for choice in known[:12])
    return f"Choose from {shown}{' and more' if len(known) > 12 else ''}"
