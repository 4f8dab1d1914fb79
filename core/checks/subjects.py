"""What rules look at: a level or the whole game, with the look-ups that they share."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from ..level import Entity, Level, Value, Values, is_ref
from ..project import Project
from ..vectors import Vec3
from .boxes import Box, BoxHash
from .columns import Column, columns_of
from .findings import Finding
from .fixes import Fix

T = TypeVar("T")


class Link(NamedTuple):
    column: Column
    entity: Entity | None
    value: Value
    """The field's whole value, which may hold several links."""
    ref: Values


class Game:
    """The levels that are known. `is_whole` says that there are no others, so that a link to another is broken.

    `files` gives the file of each level that was read from one. `earlier` hands over its look-ups for the levels
    that are still the same objects, and is of no use afterwards. `foreign` names the levels that are kept in an
    engine's own format.
    """

    def __init__(
        self,
        project: Project,
        levels: Iterable[Level],
        is_whole: bool = False,
        files: Mapping[str, Path] | None = None,
        earlier: "Game | None" = None,
        foreign: Container[str] = (),
    ) -> None:
        self.project, self.is_whole, self.files, self.foreign = project, is_whole, files or {}, foreign
        self.unwritten: Mapping[str, bytes] = {}
        """By name, the geometry that an export is about to write."""
        self.levels: dict[str, Subject] = {}
        self.namesakes: list[Level] = []
        """The levels that are left out because an earlier one has their name."""
        reusable = earlier.levels if earlier and earlier.project is project else {}
        for level in levels:
            if level.name in self.levels:
                self.namesakes.append(level)
                continue
            old = reusable.get(level.name)
            subject = self.levels[level.name] = old if old and old.level is level else Subject(level, self)
            subject.game = self

    @cached_property
    def linked_ids(self) -> Mapping[str, set[str]]:
        """By level, the entities that something links to."""
        ids = defaultdict(set)
        for subject in self.levels.values():
            for link in subject.links:
                ids[link.ref["level"]].add(link.ref["entity"])
        return ids

    def target_of(self, ref: Value) -> Entity | None:
        subject = self.levels.get(ref["level"]) if is_ref(ref) else None
        return subject.by_id.get(ref["entity"]) if subject else None


class Subject:
    """One level under check. `project` has its lengths in the level's space."""

    def __init__(self, level: Level, game: Game) -> None:
        self.level, self.game = level, game
        self.project = game.project.in_space(level.space)
        self._memos: dict[object, Any] = {}

    @cached_property
    def by_id(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in self.level.entities}

    @cached_property
    def by_kind(self) -> dict[str, list[Entity]]:
        groups = defaultdict(list)
        for entity in self.level.entities:
            groups[entity.kind].append(entity)
        return dict(groups)

    @cached_property
    def columns(self) -> list[Column]:
        return columns_of(self.level, self.by_kind, self.project)

    @cached_property
    def links(self) -> list[Link]:
        return [Link(column, *row) for column in self.columns for row in column.links]

    @cached_property
    def colliders(self) -> BoxHash:
        kind = self.project.kind("collider")
        sizes = next((column for column in self.columns if column.spec and column.spec is kind.size_field), None)
        if sizes and not sizes.suspects:  # Vouched for in bulk, so each needn't be looked over again.
            return BoxHash(map(Box.sized, self.of_kind(kind.name), sizes.values), self.level.space)
        return BoxHash((Box.of(entity, kind) for entity in self.of_kind(kind.name)), self.level.space)

    def memo(self, work: Callable[["Subject"], T]) -> T:
        """Do work that several rules share only once. It must depend on this level alone."""
        if work not in self._memos:
            self._memos[work] = work(self)
        return cast("T", self._memos[work])

    def of_kind(self, kind: str) -> list[Entity]:
        return self.by_kind.get(kind, [])

    def value(self, entity: Entity, name: str) -> Value:
        """Return a field's value, or the kind's default if the file leaves it out."""
        return entity.fields[name] if name in entity.fields else self.project.kind(entity.kind).defaults.get(name)

    def is_unsaid(self, entity: Entity, name: str) -> bool:
        """Tell whether an engine's own file leaves a field out. Its game knows nothing of our default."""
        return name not in entity.fields and self.level.name in self.game.foreign

    def may_say_otherwise(self, entity: Entity, name: str) -> bool:
        """Tell whether such a field's job may be done by something that only the engine understands."""
        return self.is_unsaid(entity, name) and bool(entity.components or entity.extras)

    def describe(self, entity: Entity | None) -> str:
        if entity is None:
            return f'Level "{self.level.name}"'
        return f'{self.project.kind(entity.kind).label} "{entity.name}"'

    def finding(self, entity: Entity | None, text: str, *fixes: Fix, point: Vec3 | None = None) -> Finding:
        """Report on an entity, or with None on the level. `text` follows its name: the cause, then what to do."""
        return Finding(self.level.name, entity.id if entity else None, self.describe(entity), text, fixes, point)
