"""What a format is given while a level is written, and how it reports what is wrong."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ....core.errors import LevelError
from ....core.model.kinds import Kind
from ....core.model.level import Entity, Level
from ....core.project.layouts import Container, EntityList
from ....core.project.settings import Project
from ....core.values import Raw, RawMap
from .tree import Node


@dataclass(eq=False, slots=True)
class Member:
    """An entry of the file that is being written."""

    container: Container
    node: Node | None
    data: RawMap
    """Unfolded."""
    entity: Entity | None = None
    part: EntityList | None = None
    """The layout's list that describes it."""
    id: str = ""
    """The entity's in the level that is being written."""
    parent: "Member | None" = None
    original: Node | None = None
    """The entry that a new one is a copy of."""


@dataclass(eq=False, slots=True)
class Draft(Member):
    """An entity's entry. On the way, the entity gets its local transform and the id by which the file calls it."""

    entity: Entity
    part: EntityList
    notes: tuple[str, ...] = ()
    knows_losses: bool = False
    """The notes include what the format loses."""


@dataclass(frozen=True)
class Context:
    """A level as it is being written, or as its base has it. Each id is what the file calls that entity."""

    level: Level
    path: Path
    project: Project
    notes: list[str] = field(default_factory=list)
    companions: dict[Path, bytes] = field(default_factory=dict)
    memo: dict[str, Any] = field(default_factory=dict)
    """For what a format finds out once and needs for each entity."""

    @cached_property
    def entities(self) -> dict[str, Entity]:
        return self.level.by_id()

    def kind(self, entity: Entity) -> Kind:
        return self.project.kind(entity.kind)

    def describe(self, entity: Entity) -> str:
        return f'{self.kind(entity).label} "{entity.name}"'

    def note(self, entity: Entity, sentence: str) -> None:
        self.notes.append(f"{self.describe(entity)}: {sentence}")

    def note_level(self, sentence: str) -> None:
        self.notes.append(f'Level "{self.level.name}": {sentence}')

    def value(self, entity: Entity, name: str, default: Raw = None) -> Raw:
        """Return a field that is about to be computed with, so that it has to be of its type."""
        spec = self.kind(entity).fields.get(name)
        value = entity.fields.get(name, spec.default if spec and default is None else default)
        if spec and (problem := spec.type_problem(value)):
            raise LevelError(f"{self.describe(entity)}: {name}: {problem}. Give it another value")
        return value
