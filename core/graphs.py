"""Follows whatever leads from one thing to others: links between levels, instances, parents."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

K = TypeVar("K", bound=Hashable)


def reachable(starts: Iterable[K], onward: Callable[[K], Iterable[K]]) -> set[K]:
    """Return the starts and all that they lead to. `onward` is asked once about each, so loops do no harm."""
    reached = set(starts)
    pending = list(reached)
    while pending:
        found = set(onward(pending.pop())) - reached
        reached |= found
        pending += found
    return reached
