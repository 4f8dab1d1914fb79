"""What is remembered from one version of a file to the next, so that only changed entries are worked on."""

from collections.abc import Callable, Hashable
from typing import NamedTuple, Protocol

from ...core.level import Entity
from ...core.relabelling import list_name
from ..syntax import Document
from ..values import KeyPath


class Placed(Protocol):
    document: Document
    path: KeyPath


class Outcome(NamedTuple):
    """What came of writing an entity. Writing it again over what came back would change nothing."""

    given: Entity
    returned: Entity
    notes: list[str]


class KnownEntities:
    """The entities of one version of a file, by the text of their entries."""

    def __init__(self, earlier: "KnownEntities | None") -> None:
        self.outcomes: dict[str, Outcome] = earlier.outcomes if earlier else {}
        """Of the last write, by id."""
        self._earlier: dict[Hashable, Entity] = earlier._entities if earlier else {}
        self._entities: dict[Hashable, Entity] = {}
        self._texts: dict[KeyPath, dict[str | int, str]] = {}

    def read(self, reader: Placed, decode: Callable[[], Entity], *circumstances: Hashable) -> Entity:
        """`circumstances` are all that `decode` depends on, besides the entry and the project."""
        holder, place = reader.path[:-1], reader.path[-1]
        if holder not in self._texts:
            self._texts[holder] = _texts_in(reader.document, holder)
        text = self._texts[holder].get(place)
        if text is None or "*" in text:  # A YAML alias means what stands elsewhere.
            return decode()
        named = (text, circumstances)
        unnamed = (named, place)
        entity = self._earlier.get(named) or self._earlier.get(unnamed) or decode()
        self._entities[unnamed if list_name(entity) else named] = entity
        return entity


def _texts_in(document: Document, path: KeyPath) -> dict[str | int, str]:
    container = document.inside_of(path)
    return {
        index if entry.key is None else entry.key: document.text[entry.value_start : entry.value_end]
        for index, entry in enumerate(container.entries if container else ())
    }
