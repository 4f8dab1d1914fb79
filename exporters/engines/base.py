"""What the formats of all engines share: pairing entities with entries, editing those, and checking the result."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ...core.errors import LevelError, ReadError
from ...core.fields import title
from ...core.files import Text
from ...core.ids import id_from
from ...core.kinds import Kind
from ...core.level import Entity, Level, Value, Values, same_entity
from ...core.project import Project
from ...core.relabelling import UniqueNames, paired, relabelled, without_number
from ...core.space import DEFAULT_SPACE, Space
from ..format import Format, LevelFile, Source, Written
from .editing import updated
from .losses import lost_from_entity, lost_from_level

PARTS = "geometry_parts"
"""The setting that lists the level's models as its file names them. A level without it keeps those of its base."""

_NATIVE_KEY = re.compile(r"levelsmith[\"']?\s*:")
_MOST_FAULTS_SHOWN = 10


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


class Draft(NamedTuple):
    """An entry on its way into a file."""

    entity: Entity
    group: int
    old: Entry | None
    data: Values


class Fault(NamedTuple):
    message: str
    fatal: bool = False
    """The engine would fail to load the file, or misread it."""


@dataclass(frozen=True)
class Context:
    """A level as it is being written. Each id in it, also in links, is what the file calls that entity."""

    level: Level
    path: Path
    project: Project
    base: Source | None
    notes: list[str] = field(default_factory=list)
    companions: dict[Path, bytes] = field(default_factory=dict)
    memo: dict[str, Any] = field(default_factory=dict)
    """For what a format finds out once and needs for each entity."""

    @cached_property
    def entities(self) -> dict[str, Entity]:
        return {entity.id: entity for entity in self.level.entities}

    def kind(self, entity: Entity) -> Kind:
        return self.project.kind(entity.kind)

    def describe(self, entity: Entity) -> str:
        return f'{self.kind(entity).label} "{entity.name}"'

    def note(self, entity: Entity, sentence: str) -> None:
        self.notes.append(f"{self.describe(entity)}: {sentence}")

    def value(self, entity: Entity, name: str, default: Value = None) -> Value:
        """Return a field that is about to be computed with, so that it has to be of its type."""
        spec = self.kind(entity).fields.get(name)
        value = entity.fields.get(name, spec.default if spec and default is None else default)
        if spec and (problem := spec.type_problem(value)):
            raise LevelError(f"{self.describe(entity)}: {name}: {problem}. Give it another value")
        return value


class EngineFormat(Format):
    space: Space = DEFAULT_SPACE
    has_ids = False
    links_by_name = True
    has_tile_geometry = False
    signature: re.Pattern[str]
    """Found in every file of the format, also in one that is too broken to parse."""

    def __init__(self) -> None:
        self._readings: WeakKeyDictionary[Source, Reading] = WeakKeyDictionary()

    @abstractmethod
    def fits(self, root: Values) -> bool:
        """Tell whether a file's top-level map is in this format."""

    @abstractmethod
    def decode(self, source: Source, project: Project) -> Reading:
        """Read a file, list by list. Each entity's id is what the file calls it, which need not be unique."""

    @abstractmethod
    def encode(self, entity: Entity, group: int, context: Context) -> Values:
        """Return a whole entry. It may depend on nothing but the entity and its level."""

    @abstractmethod
    def assemble(self, drafts: list[Draft], context: Context, old: Context | None) -> Values:
        """Return the file's data. The drafts are in the order of `decode`."""

    @abstractmethod
    def faults(self, data: Values, context: Context) -> Iterator[Fault]: ...

    def group_of(self, entity: Entity, context: Context) -> int | None:
        """Return the description that applies to an entity, or None if the format has no place for it."""
        return 0

    def list_of(self, group: int) -> int:
        return 0

    def needs_unique_name(self, group: int) -> bool:
        return False

    def holds_components(self, group: int) -> bool:
        return True

    def bakes_scale(self, entity: Entity) -> bool:
        """Tell whether an entity's scale goes into something that is not a field, and is reported on by `encode`."""
        return False

    def edit(self, entry: Entry, was: Entity, entity: Entity, old: Context, context: Context) -> Values:
        return updated(entry.data, self.encode(was, entry.group, old), self.encode(entity, entry.group, context))

    def labels(self, placed: Sequence[tuple[Entity, int]], old: dict[str, Entity]) -> dict[str, str]:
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

    def recognises(self, source: Source) -> bool:
        text = source.text.content
        if not self.signature.search(text):
            return False
        try:
            data = source.document(self.syntax).data
        except ReadError:  # Claim the file, so that the error is that of the right syntax.
            return source.path.suffix.lower() in self.suffixes and not _NATIVE_KEY.search(text)
        return isinstance(data, dict) and self.fits(data)

    def read(self, source: Source) -> Level:
        level = self.reading(source).level
        ids = UniqueNames()
        entities = [
            entity if (id := ids.claim(entity.id)) == entity.id else replace(entity, id=id) for entity in level.entities
        ]
        return replace(level, entities=entities)

    def write(self, level: Level, base: LevelFile | None, path: Path, project: Project) -> Written:
        project = project.in_space(self.space)
        context, old, placed, ids = self._prepare(level, base, path, project)
        drafts = [self._draft(*item, old, context) for item in placed]
        data = self.assemble(drafts, context, old)
        warnings = self._check(data, context, old)
        document = base and base.source.document(self.syntax)
        content, notes = document.patched_with_notes(data) if document else (self.syntax.dump(data), ())
        is_unchanged = base and content == base.source.text.content
        source = base.source if base and is_unchanged else Source(Text(content), path, project)
        back = self._read_back(source, context, len(drafts))
        self._note_losses(drafts, self.reading(source).level, context)
        new_ids = {id: entity.id for id, entity in zip(ids, back.entities, strict=True)}
        return Written(content, (*notes, *dict.fromkeys(context.notes), *warnings), context.companions, new_ids)

    def reading(self, source: Source) -> Reading:
        if source not in self._readings:
            self._readings[source] = self.decode(source, source.project.in_space(self.space))
        return self._readings[source]

    def _prepare(
        self, level: Level, base: LevelFile | None, path: Path, project: Project
    ) -> tuple[Context, Context | None, list[tuple[Entity, int, tuple[Entity, Entry] | None]], list[str]]:
        """Return the contexts, each entity to write with its group and its old self, and their ids in `level`."""
        old, pairs = None, {}
        if base:
            reading = self.reading(base.source)
            old = Context(reading.level, base.source.path, project, base.source)
            if PARTS in base.level.settings and "geometry" in level.settings:
                level = replace(level, settings={PARTS: base.level.settings[PARTS]} | level.settings)
            stored = zip(reading.level.entities, reading.entries, strict=True)
            pairs = {entity.id: pair for entity, pair in zip(base.level.entities, stored, strict=True)}
            pairs = {id: pairs[was] for was, id in _successors(base.level, level).items()}
        context = Context(level, path, project, base.source if base else None)
        placed = []
        for entity in level.entities:
            group = self.group_of(entity, context)
            if group is None:
                context.note(entity, f"{self.label} has no list for this kind, so it was left out")
                continue
            placed.append((entity, group))
            if entity.id in pairs and pairs[entity.id][1].group != group:
                del pairs[entity.id]
        # What is new goes last, where it shifts no one's index and nothing that the engine creates in order.
        order = {id: index for index, id in enumerate(pairs)}
        placed.sort(key=lambda item: (self.list_of(item[1]), order.get(item[0].id, len(order))))
        labels = self.labels(placed, {id: was for id, (was, _) in pairs.items()})
        ids = [entity.id for entity, _ in placed]
        changed = {id: label for id, label in labels.items() if id != label}
        named = relabelled(replace(level, entities=[entity for entity, _ in placed]), changed)
        items = [(new, group, pairs.get(was.id)) for new, (was, group) in zip(named.entities, placed, strict=True)]
        return replace(context, level=named), old, items, ids

    def _draft(
        self, entity: Entity, group: int, pair: tuple[Entity, Entry] | None, old: Context | None, context: Context
    ) -> Draft:
        if pair is None or old is None:
            return Draft(entity, group, None, self.encode(entity, group, context))
        was, entry = pair
        if entity.parent is None and (entity is was or same_entity(entity, was)):
            return Draft(was, group, entry, entry.data)
        return Draft(entity, group, entry, self.edit(entry, was, entity, old, context))

    def _check(self, data: Values, context: Context, old: Context | None) -> list[str]:
        """Refuse to bring a fatal fault into a file. Return the others, and those that it had already."""
        faults = list(self.faults(data, context))
        fatal = [fault for fault in faults if fault.fatal]
        if fatal and old and old.base:
            known = set(self.faults(old.base.document(self.syntax).data, old))
            fatal = [fault for fault in fatal if fault not in known]
        if fatal:
            lines = [fault.message for fault in fatal[:_MOST_FAULTS_SHOWN]]
            raise LevelError("\n".join([f'Level "{context.level.name}" can\'t be written for {self.label}:', *lines]))
        return [fault.message for fault in faults]

    def _read_back(self, source: Source, context: Context, count: int) -> Level:
        start = f'Level "{context.level.name}" can\'t be written for {self.label}'
        try:
            level = self.read(source)
        except ReadError as error:
            raise LevelError(f"{start}: {error.cause}") from None
        if len(level.entities) != count:
            raise LevelError(f"{start}: an entity has a name, tag or component that Levelsmith keeps for its own use")
        return level

    def _note_losses(self, drafts: list[Draft], back: Level, context: Context) -> None:
        for draft, returned in zip(drafts, back.entities, strict=True):
            entity = draft.entity
            if entity is returned or entity == returned:
                continue
            baked = self.bakes_scale(returned)
            lost = list(lost_from_entity(entity, returned, context.kind(entity), scale_is_baked=baked))
            if not self.holds_components(draft.group):
                lost += (f"the component {name}" for name in entity.components)
            if lost:
                context.note(entity, f"{self.label} can't express {', '.join(lost)}")
            if self.needs_unique_name(draft.group) and entity.id != entity.name:
                context.note(entity, f'{self.label} needs a unique name, so it is written as "{entity.id}"')
        if lost := list(lost_from_level(context.level, back)):
            context.notes.append(f'Level "{back.name}": {self.label} can\'t express {", ".join(lost)}')


def _successors(old: Level, new: Level) -> dict[str, str]:
    """Return the id in `new` of each entity of `old` that is still there, in the old order."""
    old_ids, new_ids = ({entity.id for entity in level.entities} for level in (old, new))
    gone = [entity for entity in old.entities if entity.id not in new_ids]
    found = paired(gone, [entity for entity in new.entities if entity.id not in old_ids])
    return {
        entity.id: found.get(entity.id, entity.id)
        for entity in old.entities
        if entity.id in new_ids or entity.id in found
    }


def new_level(name: str, space: Space, entities: list[Entity], settings: Values, extras: Values) -> Level:
    """With no id in the file, a level is known by its name."""
    return Level(id_from(name), name, space, settings, entities, extras=extras)


def class_name(kind: str) -> str:
    """Turn a kind such as `player_start` into the name that a game's code would give it, `PlayerStart`."""
    return title(kind).replace(" ", "")


def refilled(stored: list[Value], read: Iterable[Entry], drafts: Iterable[Draft]) -> list[Value]:
    """Return a list with its entities' entries replaced, dropped or added. Its other items stay in place."""
    known = {entry.key for entry in read}
    drafts = list(drafts)
    kept = {draft.old.key: draft.data for draft in drafts if draft.old}
    items = [kept.get(index, item) for index, item in enumerate(stored) if index in kept or index not in known]
    return items + [draft.data for draft in drafts if draft.old is None]
