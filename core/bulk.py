"""For work on every entity: a column of values at a time, and with Python's collector kept out.

A loop that stays inside `map` and `zip` is several times as quick.
"""

import gc
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

Steps = Generator[None, None, T]
"""Long work that yields wherever it can be put aside for a while, and returns its result."""
ITEMS_A_STEP = 2500


def finished(steps: Steps[T]) -> T:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Building a large tree sets off collections that find nothing, and can double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Memo(dict[K, T]):
    """A function's results. Levels repeat themselves, and a hit here costs no Python call."""

    def __init__(self, function: Callable[[K], T]) -> None:
        self.function = function

    def __missing__(self, key: K) -> T:
        result = self[key] = self.function(key)
        return result


def types_of(values: Iterable[object]) -> set[type]:
    return set(map(type, values))


def rows_by(keys: Iterable[K]) -> dict[K, list[int]]:
    """Return where each key occurs."""
    groups = defaultdict(list)
    for row, key in enumerate(keys):
        groups[key].append(row)
    return groups


def picked(items: Sequence[T], rows: Iterable[int]) -> list[T]:
    return [items[row] for row in rows]


def in_row_order(count: int, groups: Iterable[tuple[Iterable[int], Iterable[T]]]) -> list[T]:
    """Put together the results of work that was done group by group. Each comes after its rows."""
    results: list[Any] = [None] * count
    for rows, values in groups:
        for row, value in zip(rows, values, strict=True):
            results[row] = value
    return results


def matched(items: Iterable[tuple[K, T]], others: Iterable[tuple[K, T]]) -> list[tuple[T, T]]:
    """Pair each item with the first of the others that has its key and is still free. Both come after their keys."""
    waiting: defaultdict[K, deque[T]] = defaultdict(deque)
    for key, other in others:
        waiting[key].append(other)
    return [(item, queue.popleft()) for key, item in items if (queue := waiting.get(key))]
