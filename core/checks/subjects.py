"""What rules look at: a level or the whole game, with the look-ups that they share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from ..model.level import Entity, Level, Ref, is_ref
from ..model.shape_fields import SHAPE
from ..project.settings import Project
from ..values import Value
from ..vectors import Vec3
from .boxes import BoxHash, EntityBox
from .columns import Column, columns_of
from .findings import Finding, Fix
from .tile_solids import ReadModel, no_model

T = TypeVar("T")


class Game:
    """The levels that are known. `is_whole` says that there are no others, so that a link to another is broken.

    `files` gives the file of each level that was read from one. `earlier` hands over its look-ups for the levels
    that are still the same objects, and is of no use afterwards. `foreign` gives the format of each level that is
    kept in an engine's own.
    """

    def __init__(
        self,
        project: Project,
        levels: Iterable[Level],
        is_whole: bool = False,
        files: Mapping[str, Path] | None = None,
        earlier: "Game | None" = None,
        foreign: Mapping[str, str] | None = None,
        read_model: ReadModel = no_model,
    ) -> None:
        self.read_model = read_model
        """Gives the shapes of tiles' models."""
        self.project, self.is_whole, self.files, self.foreign = project, is_whole, files or {}, foreign or {}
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
        ids = defaultdict[str, set[str]](set)
        for subject in self.levels.values():
            for column in subject.columns:
                for level, targets in column.targets.items():
                    ids[level] |= targets
        return ids

    def close(self) -> None:
        """Let go of the levels. They refer back to the game, so they would wait for the collector."""
        self.levels.clear()

    def target_of(self, ref: Value) -> Entity | None:
        if is_ref(ref) and (subject := self.levels.get(ref["level"])):
            return subject.by_id.get(ref["entity"])
        return None


class Subject:
    """One level under check. `project` has its lengths in the level's space."""

    def __init__(self, level: Level, game: Game) -> None:
        self.level, self.game = level, game
        self.project = game.project.in_space(level.space)
        self._memos: dict[object, Any] = {}

    @cached_property
    def by_id(self) -> dict[str, Entity]:
        return self.level.by_id()

    @cached_property
    def by_kind(self) -> dict[str, list[Entity]]:
        groups = defaultdict(list)
        for entity in self.level.entities:
            groups[entity.kind].append(entity)
        return dict(groups)

    @cached_property
    def by_component(self) -> dict[str, list[Entity]]:
        groups = defaultdict(list)
        for entity in self.level.entities:
            if entity.components:
                for name in entity.components:
                    groups[name].append(entity)
        return dict(groups)

    @cached_property
    def columns(self) -> list[Column]:
        return columns_of(self.level, self.by_kind, self.by_component, self.project)

    @cached_property
    def linked_levels(self) -> set[str]:
        return {level for column in self.columns for level in column.targets}

    @cached_property
    def door_targets(self) -> list[tuple[Entity, Ref]]:
        """The doors that have a target, with it."""
        return [(door, target) for door in self.of_kind("door") if is_ref(target := door.fields.get("target"))]

    @cached_property
    def shaped(self) -> list[Entity]:
        """The entities that have the built-in `shape` field."""
        columns = (it for it in self.columns if it.name == SHAPE and not it.spec and not it.component)
        found = (entity for column in columns for entity in column.entities if entity)
        return [entity for entity in found if self.project.kind(entity.kind).shape_fields]

    @cached_property
    def colliders(self) -> BoxHash:
        kind = self.project.kind("collider")
        sizes = kind.size_field and self.sound_vectors(kind.name, kind.size_field.name)
        if sizes and not any(entity.kind == kind.name for entity in self.shaped):
            return BoxHash(map(EntityBox.sized, self.of_kind(kind.name), sizes), self.level.space)
        return BoxHash(map(self.box_of, self.of_kind(kind.name)), self.level.space)

    def box_of(self, entity: Entity) -> EntityBox:
        return EntityBox.of(entity, self.project.kind(entity.kind), self.level.space, self.level.find_triangles)

    def memo(self, work: Callable[["Subject"], T]) -> T:
        """Do work that several rules share only once. It must depend on this level alone."""
        if work not in self._memos:
            self._memos[work] = work(self)
        return cast("T", self._memos[work])

    def of_kind(self, kind: str) -> list[Entity]:
        return self.by_kind.get(kind, [])

    def sound_vectors(self, kind: str, name: str) -> list[Vec3] | None:
        """Return a kind's values of a field if all are vectors, so that none needs looking over."""
        own = (column for column in self.columns if column.entities is self.of_kind(kind) and column.name == name)
        return next((column.values for column in own if column.holds_vectors), None)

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
