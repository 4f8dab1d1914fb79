"""The entries of an engine's file: those that were read, and those that are about to be written."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...core.fields import title
from ...core.ids import id_from
from ...core.level import Entity, Level, Value, Values
from ...core.relabelling import UniqueNames
from ...core.space import Space


class Entry(NamedTuple):
    """Where an entity stands in its file."""

    group: int
    """Which of the format's descriptions applies to it."""
    key: int | str
    data: Values


@dataclass(frozen=True)
class Reading:
    level: Level
    entries: list[Entry]
    """One for each entity, in the same order."""

    def with_unique_ids(self) -> Level:
        ids = UniqueNames()
        entities = [it if (id := ids.claim(it.id)) == it.id else replace(it, id=id) for it in self.level.entities]
        return replace(self.level, entities=entities)


class Draft(NamedTuple):
    """An entry on its way into a file."""

    entity: Entity
    group: int
    old: Entry | None
    data: Values


def new_level(name: str, space: Space, entities: list[Entity], settings: Values, extras: Values) -> Level:
    """With no id in the file, a level is known by its name."""
    return Level(id_from(name), name, space, settings, entities, extras=extras)


def class_name(kind: str) -> str:
    """Turn a kind such as `player_start` into the name that a game's code would give it, `PlayerStart`."""
    return title(kind).replace(" ", "")


def refilled(stored: list[Value], read: Iterable[Entry], drafts: list[Draft]) -> list[Value]:
    """Return a list with its entities' entries replaced, dropped or added. Its other items stay in place."""
    known = {entry.key for entry in read}
    kept = {draft.old.key: draft.data for draft in drafts if draft.old}
    items = [kept.get(index, item) for index, item in enumerate(stored) if index in kept or index not in known]
    return items + [draft.data for draft in drafts if draft.old is None]
