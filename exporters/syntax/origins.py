"""Finds where in a document a map stands, so that it can take its text along to another place."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...core.parsing.spans import Entry
from .document import Document
from .values import COLLECTIONS, Edited


def original_of(value: dict[str, Any]) -> dict[str, Any]:
    return value.original if isinstance(value, Edited) else value


def collections_in(data: Any) -> Iterator[tuple[Any, Any]]:
    """Yield every collection inside the data with the one that holds it, the outermost first."""
    holders = [data] if isinstance(data, COLLECTIONS) else []
    for holder in holders:
        for value in holder.values() if isinstance(holder, dict) else holder:
            if isinstance(value, COLLECTIONS):
                holders.append(value)
                yield value, holder


class Origins:
    """Most edits ask nothing of this, so the data is walked on first use."""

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
