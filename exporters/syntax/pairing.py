"""Decides which old entry each new item or map value is a version of, in the same collection or in another."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import count, repeat
from typing import Any

from ...core.bulk import matched
from ...core.parsing.spans import Container, Entry, Repeat
from ...core.values import is_row, same_value
from .document import Document
from .values import COLLECTIONS, Edited, fingerprint, is_vector

# An entry of the result: the position of the old entry whose text it takes over (if any), its key and its value.
Slot = tuple[int | None, Any, Any]


class Pairs:
    """Which item of an old list is which of a new one. Each step pairs some of those that are still free."""

    def __init__(self, old: Sequence[Any], new: Sequence[Any]) -> None:
        self.items = (old, new)
        self.free = (dict.fromkeys(range(len(old))), dict.fromkeys(range(len(new))))
        self.sources: dict[int, int] = {}
        """The old position of each new item that has one."""

    def pair(self, source: int, target: int) -> None:
        self.sources[target] = source
        del self.free[0][source], self.free[1][target]

    def by_equality(self, *, side_by_side: bool = False) -> None:
        """Among equal items, those that stayed in place come first: from the start, and from the end.

        With `side_by_side`, so do those beyond a changed item, if as many are free on both sides.
        """
        old, new = self.items
        for direction in (1, -1):
            sources, targets = ([*free][::direction] for free in self.free)
            for source, target in zip(sources, targets, strict=False):
                if same_value(old[source], new[target]):
                    self.pair(source, target)
                elif not side_by_side or len(sources) != len(targets):
                    break
        if max(map(len, self.free)) > 1:  # Or the last two have just been compared.
            self.by_signature(fingerprint)

    def by_signature(self, signature: Callable[[Any], Hashable]) -> None:
        if all(self.free):
            old, new = self.items
            sources = ((signature(old[at]), at) for at in self.free[0])
            for target, source in matched(((signature(new[at]), at) for at in self.free[1]), sources):
                self.pair(source, target)


def pair_items(container: Container, new: Sequence[Any], is_moved: Callable[[Any], object]) -> list[Slot]:
    """Pair by identity, then by `Edited.original`, then by equality, and what is left by position.

    An item that `is_moved` here from another place has a text of its own, and takes no other's by position.
    """
    old = [entry.value for entry in container.entries]
    if len(old) == len(new) and (is_vector(old) or all(map(_descends_from, new, old))):
        return list(zip(count(), repeat(None), new))
    pairs = Pairs(old, new)
    _pair_by_identity(pairs)
    pairs.by_equality(side_by_side=True)
    slots: list[Slot] = []
    previous = -1
    for target, value in enumerate(new):
        source = pairs.sources.get(target)
        if source is None and previous + 1 in pairs.free[0] and not is_moved(value):
            source = previous + 1
            pairs.pair(source, target)
        previous = previous if source is None else source
        slots.append((source, None, value))
    return slots


def pair_members(container: Container, new: dict[Any, Any]) -> list[Slot]:
    """Keep old entries in their order, renamed ones too, and put each new key after the one before it in `new`."""
    entries, index = container.entries, container.index
    sources = _renames(container, new)
    if not sources and list(index) == list(new):
        return list(zip(count(), new, new.values()))
    taken = set(sources.values())
    for key in new:
        if key not in sources and key in index and index[key] not in taken:
            sources[key] = index[key]
    taken.update(sources.values())

    runs: dict[int, list[Slot]] = {-1: []}  # each old entry that stays, with the new ones that follow it
    for position, entry in enumerate(entries):
        if type(entry.key) is Repeat:
            taken.add(position)
            key = entry.key.key
            if sources.get(key) == index[key]:
                # Two that were the same stay the same, since readers differ in which they take.
                follows = same_value(entry.value, entries[index[key]].value) and not same_value(entry.value, new[key])
                runs[position] = [(position, entry.key, new[key] if follows else entry.value)]
    previous = -1
    for key, value in new.items():
        source = sources.get(key)
        after = previous + 1
        if source is None and after < len(entries) and after not in taken and same_value(entries[after].value, value):
            source = after
        if source is not None:
            previous = source
            taken.add(source)
        runs.setdefault(previous, []).append((source, key, value))
    return [slot for position in sorted(runs) for slot in runs[position]]


def _pair_by_identity(pairs: Pairs) -> None:
    old, new = pairs.items
    # Python shares equal scalars at will, so only a collection's identity says anything.
    free = {id(value): source for source, value in enumerate(old) if isinstance(value, COLLECTIONS)}
    if len(free) < sum(isinstance(value, COLLECTIONS) for value in old):  # YAML's aliases
        pairs.by_signature(lambda value: id(value) if isinstance(value, COLLECTIONS) else object())
        free = {identity: source for identity, source in free.items() if source in pairs.free[0]}
    for target, value in enumerate(new):
        if id(value) in free and target in pairs.free[1]:
            pairs.pair(free.pop(id(value)), target)
    for target in list(pairs.free[1]):
        if isinstance(value := new[target], Edited) and id(value.original) in free:
            pairs.pair(free.pop(id(value.original)), target)


def _descends_from(new: Any, old: Any) -> bool:
    return new is old or (isinstance(new, Edited) and new.original is old)


def _renames(container: Container, new: dict[Any, Any]) -> dict[Any, int]:
    entries, index = container.entries, container.index
    moved = {
        key: value
        for key, value in new.items()
        if key not in index or (isinstance(value, Edited) and value.original is not entries[index[key]].value)
    }
    if not moved:
        return {}
    free = {
        id(entry.value): position
        for position, entry in enumerate(entries)
        if isinstance(entry.value, COLLECTIONS) and not _descends_from(new.get(entry.key), entry.value)
    }
    renames = {}
    for key, value in moved.items():
        if isinstance(value, Edited):
            if id(value.original) in free:
                renames[key] = free.pop(id(value.original))
        elif id(value) in free and entries[free[id(value)]].key not in new:  # else the value was merely reused
            renames[key] = free.pop(id(value))
    return renames


def original_of(value: dict[str, Any]) -> dict[str, Any]:
    return value.original if isinstance(value, Edited) else value


def collections_in(data: Any) -> Iterator[tuple[Any, Any]]:
    """Yield every collection inside the data with the one that holds it, the outermost first."""
    holders = [data] if isinstance(data, COLLECTIONS) else []
    for holder in holders:
        for value in holder.values() if isinstance(holder, dict) else () if is_row(holder) else holder:
            if isinstance(value, COLLECTIONS):
                holders.append(value)
                yield value, holder


class Origins:
    """Finds where in a document a map stands, so that it can take its text along to another place.

    Most edits ask nothing of this, so the data is walked on first use.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self._parts: dict[int, dict[int, Any]] = {}

    def find(self, value: Any) -> tuple[Entry, Entry] | None:
        """Return the holder and the entry of a map of the document, or of the map that it is a version of."""
        if not isinstance(value, dict) or id(original_of(value)) not in self._holders:
            return None
        path = self._path(original_of(value))
        holder, entry = self.document.entry_at(path[:-1]), self.document.entry_at(path)
        return (holder, entry) if holder and entry else None

    def with_keys_of(self, value: dict[str, Any]) -> Entry | None:
        """Return the first map that has the same keys."""
        found = self.find(self._by_keys.get(frozenset(value)))
        return found[1] if found else None

    def _path(self, value: Any) -> list[Any]:
        if value is self.document.data:
            return []
        holder = self._holders[id(value)]
        if id(holder) not in self._parts:
            members = holder.items() if isinstance(holder, dict) else enumerate(holder)
            self._parts[id(holder)] = {id(item): part for part, item in members}
        return [*self._path(holder), self._parts[id(holder)][id(value)]]

    @cached_property
    def _holders(self) -> dict[int, Any]:
        return {id(value): holder for value, holder in collections_in(self.document.data)}

    @cached_property
    def _by_keys(self) -> dict[frozenset[str], Any]:
        maps = [value for value, _ in collections_in(self.document.data) if isinstance(value, dict)]
        return {frozenset(value): value for value in reversed(maps)}
