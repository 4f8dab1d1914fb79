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


def parents_first(nodes: Iterable[K], parent_of: Callable[[K], K | None]) -> list[K]:
    """Return nodes and their ancestors, each once and after its parent. Parents may form a loop."""
    done: dict[K, None] = {}
    for node in nodes:
        if (above := parent_of(node)) and above not in done:
            chain = {node: None}
            while above and above not in done and above not in chain:
                chain[above] = None
                above = parent_of(above)
            done |= reversed(chain.items())
        done[node] = None
    return list(done)
