"""Who links to whom, and how links follow a level that is renamed."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ..values import Value
from .level import Entity, Level, Ref, map_refs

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


@dataclass(frozen=True)
class LevelRename:
    level_ids: frozenset[str]
    """The level's id in Blender and in its file. They differ only in a format that has none."""
    old: str
    new: str
    only: Container[str] | None = None
    """If another level has the old name too: the entities that are this one's."""


def follow_renames(renames: Sequence[LevelRename]) -> Callable[[Level], Level]:
    """Return the change that renames make to any level. They happen at once, so two levels may swap names."""
    by_old = {rename.old: rename for rename in renames}

    def change(level: Level) -> Level:
        name = next((rename.new for rename in renames if level.id in rename.level_ids), level.name)

        def redirect(ref: Ref) -> Ref:
            if ref["level"] == level.name:
                return ref | {"level": name}
            rename = by_old.get(ref["level"])
            is_meant = rename and (rename.only is None or ref["entity"] in rename.only)
            return ref | {"level": rename.new} if rename and is_meant else ref

        settings = map_refs(level.settings, redirect)
        for key in settings.keys() & (*GEOMETRY_SETTINGS, "geometry_parts"):
            settings[key] = _geometry_name(settings[key], level.name, name)
        return replace(
            level,
            name=name,
            settings=settings,
            entities=[_redirected(entity, redirect) for entity in level.entities],
            layers=map_refs(level.layers, redirect),
            extras=map_refs(level.extras, redirect),
        )

    return change


def _redirected(entity: Entity, redirect: Callable[[Ref], Ref]) -> Entity:
    fields, extras = map_refs(entity.fields, redirect), map_refs(entity.extras, redirect)
    components = map_refs(entity.components, redirect)
    is_same = (fields, components, extras) == (entity.fields, entity.components, entity.extras)
    return entity if is_same else replace(entity, fields=fields, components=components, extras=extras)


def _geometry_name(path: Value, old: str, new: str) -> Value:
    """Only a .glb that export named after the level follows it. An engine may keep it in another folder."""
    if isinstance(path, list):
        return [_geometry_name(item, old, new) for item in path]
    if isinstance(path, str):
        folder, slash, name = path.rpartition("/")
        if name in (f"{old}.glb", f"{old}.tiles.glb"):
            return folder + slash + new + name.removeprefix(old)
        if folder == f"Meshes/{old}" and name.startswith("part_"):  # Helios takes a model for each material.
            return f"Meshes/{new}/{name}"
    return path
