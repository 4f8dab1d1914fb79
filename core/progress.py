"""Long work says how far it has come. Whoever starts it decides how that is shown, and how soon."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from .cache import setting

T = TypeVar("T")

Display = Callable[[str, float | None], None]
"""Takes what is being done and the share of it that is done, or None if that isn't known."""

QUIET_SECONDS = 0.5


@dataclass
class _Watcher:
    display: Display
    quiet_until: float


_watcher: ContextVar[_Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def shown(display: Display, quiet_seconds: float = QUIET_SECONDS) -> Iterator[None]:
    """Show the progress of the work inside. If something further out does so already, it goes on to."""
    with setting(_watcher, _watcher.get() or _Watcher(display, time.monotonic() + quiet_seconds)):
        yield


def note(step: str, share: float | None = None) -> None:
    if (watcher := _watcher.get()) and time.monotonic() >= watcher.quiet_until:
        watcher.display(step, share)


def counted(items: Collection[T], step: str, batch: int = 1000) -> Iterable[T]:
    """Return the items, for a loop over them. Progress is noted once a batch."""
    return _counting(items, step, batch) if _watcher.get() and len(items) > batch else items


def _counting(items: Collection[T], step: str, batch: int) -> Iterator[T]:
    remaining = iter(items)
    for done in range(0, len(items), batch):
        note(step, done / len(items))
        yield from islice(remaining, batch)
