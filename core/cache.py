"""Where a module keeps what it remembers between calls. Each store is emptied when its lifetime ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Store = TypeVar("Store")
T = TypeVar("T")


class Cache:
    """The stores that share a lifetime. In Blender, `scene/runtime/lifecycle.py` ends the lifetimes."""

    def __init__(self, shorter: "Cache | None" = None) -> None:
        self._shorter = shorter
        self._stores: list[tuple[Any, Callable[[], object] | None]] = []

    def keep(self, store: Store, release: Callable[[], object] | None = None) -> Store:
        """Return the store: a container, a dataclass whose fields have defaults, or a function under `lru_cache`.

        `release` is called before the store is emptied, for contents that have to be closed or stopped.
        """
        self._stores.append((store, release))
        return store

    def clear(self) -> None:
        """Empty these stores, and those of the shorter lifetimes."""
        if self._shorter:
            self._shorter.clear()
        for store, release in self._stores:
            if release:
                release()
            _empty(store)


@contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    """For what holds during one `with` block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _empty(store: Any) -> None:
    """In place, since other modules have imported it by name."""
    if hasattr(store, "clear"):
        store.clear()
    elif hasattr(store, "cache_clear"):
        store.cache_clear()
    else:
        vars(store).update(vars(type(store)()))


UNTIL_EDIT = Cache()
UNTIL_UNDO = Cache(UNTIL_EDIT)
"""The longest that a reference to Blender's data may be kept, since undo and redo can free it."""
UNTIL_LOAD = Cache(UNTIL_UNDO)
UNTIL_UNREGISTER = Cache(UNTIL_LOAD)
