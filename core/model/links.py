"""Who links to whom."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .level import Entity, Level, Ref

GEOMETRY_SETTINGS = ("geometry", "tile_geometry")
"""The settings that name a level's models, by paths from its file."""


class Link(NamedTuple):
    field: str
    level: str
    entity: str

    @property
    def ref(self) -> Ref:
        return {"level": self.level, "entity": self.entity}


class Node(NamedTuple):
    """As much of an entity as it takes to name it and follow its links."""

    id: str
    name: str
    kind: str
    links: tuple[Link, ...]

    @classmethod
    def of(cls, entity: Entity) -> "Node":
        links = tuple(Link(field, ref["level"], ref["entity"]) for field, ref in entity.refs())
        return cls(entity.id, entity.name, entity.kind, links)


@dataclass(frozen=True, eq=False)
class LevelLinks:
    name: str
    nodes: dict[str, Node]

    @classmethod
    def of(cls, level: Level) -> "LevelLinks":
        return cls(level.name, {entity.id: Node.of(entity) for entity in level.entities})

    @cached_property
    def by_target(self) -> dict[tuple[str, str], list[tuple[Node, str]]]:
        """For a level's name and an id: the entities here that link to it, each with the field."""
        found = defaultdict(list)
        for node in self.nodes.values():
            for link in node.links:
                found[link.level, link.entity].append((node, link.field))
        return dict(found)
