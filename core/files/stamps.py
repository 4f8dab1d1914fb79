"""Tells that a file has changed without reading it."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from ..cache import UNTIL_LOAD

T = TypeVar("T")

Stamp = tuple[int, int, int] | None


def stamp_of(path: Path) -> Stamp:
    """Return what changes when a file is written, or None if there is none.

    An export replaces the file, which shows in its inode even where the clock is coarse.
    """
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def lasting_stamp_of(path: Path) -> str:
    """Return a stamp to store. It leaves out the inode, which changes when the folder is copied or restored."""
    stamp = stamp_of(path)
    return f"{stamp[1]} {stamp[0]}" if stamp else ""


def have_changed(stamps: Mapping[Path, Stamp]) -> bool:
    return any(stamp_of(path) != stamp for path, stamp in stamps.items())


def cached_by_stamp(most_files: int) -> Callable[[Callable[[Path], T]], Callable[[Path], T]]:
    """Decorate a function that reads a file, so that it runs again only when the file has changed."""

    def decorate(read: Callable[[Path], T]) -> Callable[[Path], T]:
        cached = UNTIL_LOAD.keep(lru_cache(most_files)(lambda path, _stamp: read(path)))
        return lambda path: cached(path, stamp_of(path))

    return decorate
