"""Finds the entry that a new entity is a copy of, so that it can have that one's numbers as the file spells them."""

import re
from collections.abc import Hashable, Iterator

from ....core.geometry.rotations import IDENTITY
from ....core.model.continuity import with_numbers_of
from ....core.model.level import Entity, Level
from .tree import Node

_DECIMALS = 2
"""Far coarser than what Blender rounds to."""
_COPY_NUMBER = re.compile(r"\.\d+$")


class Originals:
    """Blender doesn't say what was duplicated. A wrong guess does no harm: only numbers that are equal are taken."""

    def __init__(self, level: Level, entries: list[Node]) -> None:
        self._units = level.space.units_per_meter
        self._entities = {entity.id: entity for entity in level.entities}
        self._by_clue: dict[Hashable, tuple[Entity, Node]] = {}
        for entity, node in zip(level.entities, entries, strict=True):
            for clue in _clues(entity):
                self._by_clue.setdefault((node.group, clue), (entity, node))

    def of(self, entity: Entity, group: int) -> tuple[Entity, Node] | None:
        """Return the entity with its original's exact numbers, and that one's entry."""
        for clue in _clues(entity):
            if found := self._by_clue.get((group, clue)):
                return with_numbers_of(found[0], entity, self._entities, self._units), found[1]
        return None


def _clues(entity: Entity) -> Iterator[Hashable]:
    """Yield what a copy may still share with its original, the most telling first."""
    name = _COPY_NUMBER.sub("", entity.name)
    place = tuple(round(part, _DECIMALS) for part in entity.position)
    # Without their signs, since a rotation has two spellings.
    shape = tuple(round(abs(part), _DECIMALS) for part in (*entity.rotation, *entity.scale))
    yield name, place, shape
    yield name, shape
    if any(place):
        yield place, shape
    if shape != (*IDENTITY, 1, 1, 1):
        yield shape
    yield name, entity.rotation == IDENTITY
