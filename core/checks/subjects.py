"""What rules look at: a level or the whole game, with the look-ups that they share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from ..level import Entity, Level, Value, is_ref
from ..project import Project
from ..vectors import Vec3
from .findings import Finding
from .fixes import Fix


class Game:
    """The levels that are known. `is_whole` says that there are no others, so that a link to another is broken.

    `files` gives the file of each level that was read from one.
    """

    def __init__(
        self,
        project: Project,
        levels: Iterable[Level],
        is_whole: bool = False,
        files: Mapping[str, Path] | None = None,
    ) -> None:
        self.project, self.is_whole = project, is_whole
        self.levels = {level.name: Subject(level, self, (files or {}).get(level.name)) for level in levels}

    def target_of(self, ref: Value) -> Entity | None:
        subject = self.levels.get(ref["level"]) if is_ref(ref) else None
        return subject.by_id.get(ref["entity"]) if subject else None


class Subject:
    """One level under check. `project` has its lengths in the level's space."""

    def __init__(self, level: Level, game: Game, file: Path | None) -> None:
        self.level, self.game, self.file = level, game, file
        self.project = game.project.in_space(level.space)

    @cached_property
    def by_id(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in self.level.entities}

    @cached_property
    def by_kind(self) -> dict[str, list[Entity]]:
        groups = defaultdict(list)
        for entity in self.level.entities:
            groups[entity.kind].append(entity)
        return dict(groups)

    def of_kind(self, kind: str) -> list[Entity]:
        return self.by_kind.get(kind, [])

    def describe(self, entity: Entity | None) -> str:
        if entity is None:
            return f'Level "{self.level.name}"'
        return f'{self.project.kind(entity.kind).label} "{entity.name}"'

    def finding(self, entity: Entity | None, text: str, *fixes: Fix, point: Vec3 | None = None) -> Finding:
        """Report on an entity, or with None on the level. `text` follows its name: the cause, then what to do."""
        return Finding(self.level.name, entity.id if entity else None, self.describe(entity), text, fixes, point)
