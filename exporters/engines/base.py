"""What each engine's format has to provide, and the reading and writing that follow from it."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...core.errors import ReadError
from ...core.level import Entity, Level, Value, Values, same_value
from ...core.project import Project
from ...core.relabelling import UniqueNames, without_number
from ...core.space import DEFAULT_SPACE, Space
from ..format import Format, LevelFile, Source, Written
from .context import Context, Fault, OldContext
from .editing import updated
from .entries import Draft, Entry, Reading
from .rereading import KnownEntities
from .shapes import Look
from .writing import Writing

PARTS = "geometry_parts"
"""The setting that lists the level's models as its file names them. A level without it keeps those of its base."""

_NATIVE_KEY = re.compile(r"levelsmith[\"']?\s*:")


class Move(NamedTuple):
    """A file that follows its level's name."""

    old: Path
    new: Path
    is_shared: bool = False
    """Something else needs it where it is, so it is copied."""


class EngineFormat(Format):
    space: Space = DEFAULT_SPACE
    has_ids = False
    links_by_name = True
    has_tile_geometry = False
    signature: re.Pattern[str]
    """Found in every file of the format, also in one that is too broken to parse."""
    new_primitives: Mapping[str, dict[str, Values]] = MappingProxyType({})
    """The components of each primitive that can be added to a level."""

    def __init__(self) -> None:
        self._readings: WeakKeyDictionary[Source, tuple[Reading, KnownEntities]] = WeakKeyDictionary()

    @abstractmethod
    def fits(self, root: Value) -> bool:
        """Tell whether a file's data is in this format."""

    @abstractmethod
    def decode(self, source: Source, project: Project, known: KnownEntities) -> Reading:
        """Read a file, list by list. Each entity's id is what the file calls it, which need not be unique."""

    @abstractmethod
    def encode(self, entity: Entity, group: int, context: Context) -> Values:
        """Return a whole entry, as a new file would have it."""

    @abstractmethod
    def assemble(self, drafts: list[Draft], context: Context, old: OldContext | None) -> Value:
        """Return the file's data. The drafts are in the order of `decode`."""

    @abstractmethod
    def faults(self, data: Values, context: Context) -> Iterator[Fault]: ...

    def group_of(self, entity: Entity, context: Context, stored: int | None) -> int | None:
        """Return the description that applies to an entity, or None if the format has no place for it."""
        return 0

    def as_entries_have_them(
        self, placed: Sequence[tuple[Entity, int]], stored: dict[str, Entry], context: Context, old: OldContext | None
    ) -> list[Entity]:
        """Return the entities as `decode` would give them, if that differs from `read`, as local transforms do."""
        return [entity for entity, _ in placed]

    def look_of(self, entity: Entity, source: Source | None, project: Project) -> Look:
        """Return what the engine draws for an entity. `source` is its level's file, if it has one yet."""
        return Look()

    def list_of(self, group: int) -> int:
        """Return the number of the file's list that holds a group. Several groups may share one."""
        return 0

    def needs_unique_name(self, group: int) -> bool:
        return False

    def holds_components(self, group: int) -> bool:
        return True

    def bakes_scale(self, entity: Entity) -> bool:
        """Tell whether an entity's scale goes into something that is not a field, and is reported on by `encode`."""
        return False

    def stands_alone(self, entity: Entity) -> bool:
        """Tell whether an entity's entry depends on no other entity, and brings no other file with it."""
        return True

    def edit(self, entry: Entry, was: Entity, entity: Entity, old: Context, context: Context) -> Values:
        after = self.encode(entity, entry.group, context)
        if same_value(after, entry.data):
            return entry.data
        return updated(entry.data, self.encode(was, entry.group, old), after)

    def labels(self, placed: Sequence[tuple[Entity, int]], old: dict[str, Entity], context: Context) -> dict[str, str]:
        """Return what the file is to call each entity. Those that keep their names choose first."""
        names, labels = UniqueNames(), {}
        uses = Counter(entity.name for entity, _ in placed)
        for entity, group in placed:
            was = old.get(entity.id)
            if not self.needs_unique_name(group):
                labels[entity.id] = entity.name
            elif was and entity.name == (without_number(was.id) if uses[entity.name] > 1 else was.id):
                labels[entity.id] = was.id
                names.taken.add(was.id)
        for entity, _ in placed:
            if entity.id not in labels:
                labels[entity.id] = names.claim(entity.name or entity.kind)
        return labels

    def moves_with(self, old: LevelFile, new: LevelFile) -> list[Move]:
        """Return the files that follow a renamed level, besides the models that its settings name."""
        return []

    def after_moving(self, new: LevelFile, moves: list[Move]) -> dict[Path, bytes]:
        """Return the engine's files that change when these have moved."""
        return {}

    def recognises(self, source: Source) -> bool:
        text = source.text.content
        if not self.signature.search(text):
            return False
        try:
            data = source.document(self.syntax).data
        except ReadError:  # Claim the file, so that the error is that of the right syntax.
            return source.path.suffix.lower() in self.suffixes and not _NATIVE_KEY.search(text)
        return self.fits(data)

    def read(self, source: Source) -> Level:
        return self.reading(source).with_unique_ids()

    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        if base and PARTS in base.level.settings and "geometry" in level.settings:
            level = replace(level, settings={PARTS: base.level.settings[PARTS]} | level.settings)
        return Writing(self, level, base, path, project.in_space(self.space)).result()

    def reading(self, source: Source) -> Reading:
        return self.decoded(source)[0]

    def decoded(self, source: Source) -> tuple[Reading, KnownEntities]:
        if source not in self._readings:
            project = source.project.in_space(self.space)
            versions = [
                known
                for other, (_, known) in self._readings.items()
                if other.path == source.path and other.project.in_space(self.space) is project
            ]
            known = KnownEntities(versions[-1] if versions else None)
            self._readings[source] = (self.decode(source, project, known), known)
        return self._readings[source]
