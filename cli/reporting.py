"""Messages and exit statuses."""

import sys

from ..core.errors import LevelError, ReadError

DONE, NOT_DONE, WRONG_CALL = 0, 1, 2


class CallError(LevelError):
    """The command can't be run as it was given."""


def fail(error: LevelError) -> int:
    """Print an error, and return the exit status that it calls for."""
    print(f"error: {error}", file=sys.stderr)
    return WRONG_CALL if isinstance(error, ReadError | CallError) else NOT_DONE


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
