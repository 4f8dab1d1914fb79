"""Writes a level in an engine's format: pairs entities with the base's entries, edits those, and checks the result."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...core.errors import LevelError, ReadError
from ...core.files import Text
from ...core.level import Entity, Level, Values, same_entity
from ...core.project import Project
from ...core.relabelling import paired, relabelled
from .. import recent_files
from ..format import LevelFile, Source, Written
from .context import Context, OldContext
from .entries import Draft, Entry
from .losses import lost_from_entity, lost_from_level
from .rereading import Outcome

if TYPE_CHECKING:
    from .base import EngineFormat

_MOST_FAULTS_SHOWN = 10


class _Stored(NamedTuple):
    """An entity as the base has it."""

    entity: Entity
    entry: Entry


class _Step(NamedTuple):
    draft: Draft
    notes: list[str]
    is_settled: bool = False
    """The notes include what the format loses."""


class Writing:
    def __init__(
        self, format: "EngineFormat", level: Level, base: LevelFile | None, path: Path, project: Project
    ) -> None:
        self.format, self.base = format, base
        self.old: OldContext | None = None
        self.stored: dict[str, _Stored] = {}
        """By the id that the entity has in `level`, in the base's order."""
        self.earlier: dict[str, Outcome] = {}
        if base:
            (reading, known), data = format.decoded(base.source), base.source.document(format.syntax).data
            self.earlier = known.outcomes
            self.old = OldContext(reading.level, base.source.path, project, data=data, reading=reading)
            stored = map(_Stored, reading.level.entities, reading.entries)
            self.stored = {id: it for id, it in zip(_successors(base.level, level), stored, strict=True) if id}
        self.context = Context(level, path, project)
        self.placed = self._placed()
        entries = {id: it.entry for id, it in self.stored.items()}
        level = replace(level, entities=format.as_entries_have_them(self.placed, entries, self.context, self.old))
        labels = format.labels(self.placed, {id: it.entity for id, it in self.stored.items()}, self.context)
        changed = {id: label for id, label in labels.items() if id != label}
        self.context = replace(self.context, level=relabelled(level, changed))

    def result(self) -> Written:
        format, context = self.format, self.context
        steps = [
            self._step(entity, group, self.stored.get(given.id))
            for entity, (given, group) in zip(context.level.entities, self.placed, strict=True)
        ]
        data = format.assemble([step.draft for step in steps], context, self.old)
        order = context.order or range(len(steps))
        steps, placed = [steps[index] for index in order], [self.placed[index] for index in order]
        warnings = self._check(data)
        document = self.base and self.base.source.document(format.syntax)
        content, notes = document.patched_with_notes(data) if document else (format.syntax.dump(data), ())
        source = self._source_of(content)
        back = self._read_back(source)
        self._note_losses(steps, source)
        recent_files.note(LevelFile(format, source, back))  # It is the next base.
        ids = {given.id: entity.id for (given, _), entity in zip(placed, back.entities, strict=True)}
        return Written(content, (*notes, *dict.fromkeys(context.notes), *warnings), context.companions, ids)

    def _placed(self) -> list[tuple[Entity, int]]:
        """Return each entity that the format has a place for, with its group, in the file's order."""
        format, context, placed = self.format, self.context, []
        for entity in context.level.entities:
            old_group = self.stored[entity.id].entry.group if entity.id in self.stored else None
            group = format.group_of(entity, context, old_group)
            if group is None:
                context.note(entity, f"{format.label} has no list for this kind, so it was left out")
                continue
            placed.append((entity, group))
            if old_group is not None and format.list_of(old_group) != format.list_of(group):
                del self.stored[entity.id]
        # What is new goes last, where it shifts no one's index and nothing that the engine creates in order.
        order = {id: index for index, id in enumerate(self.stored)}
        return sorted(placed, key=lambda item: (format.list_of(item[1]), order.get(item[0].id, len(order))))

    def _step(self, entity: Entity, group: int, stored: _Stored | None) -> _Step:
        format, context = self.format, self.context
        is_edit = stored and stored.entry.group == group
        if stored and is_edit:
            was, entry = stored
            earlier = self.earlier.get(entity.id)
            if earlier and earlier.returned is was and same_entity(entity, earlier.given):
                return _Step(Draft(entity, group, entry, entry.data), earlier.notes, is_settled=True)
            # A child's entry may be relative to its parent, and so change although the child didn't.
            if entity.parent is None and same_entity(entity, was):
                return _Step(Draft(was, group, entry, entry.data), [])
        start = len(context.notes)
        if is_edit and self.old:
            draft = Draft(entity, group, entry, format.edit(entry, was, entity, self.old, context))
        else:
            draft = Draft(entity, group, stored and stored.entry, format.encode(entity, group, context))
        notes, context.notes[start:] = context.notes[start:], []
        return _Step(draft, notes)

    def _check(self, data: Values) -> list[str]:
        """Refuse to bring a fatal fault into a file. Return the others, and those that it had already."""
        faults = list(self.format.faults(data, self.context))
        fatal = [fault for fault in faults if fault.fatal]
        if fatal and self.old:
            known = set(self.format.faults(self.old.data, self.old))
            fatal = [fault for fault in fatal if fault not in known]
        if fatal:
            raise self._refusal("".join(f"\n{fault.message}" for fault in fatal[:_MOST_FAULTS_SHOWN]))
        return [fault.message for fault in faults]

    def _source_of(self, content: str) -> Source:
        if self.base and content == self.base.source.text.content:
            return self.base.source
        source = Source(Text(content), self.context.path, self.context.project)
        if self.base:
            source.parse_after(self.base.source, self.format.syntax)
        return source

    def _read_back(self, source: Source) -> Level:
        try:
            level = self.format.read(source)
        except ReadError as error:
            raise self._refusal(f" {error.cause}") from None
        if len(level.entities) != len(self.placed):
            raise self._refusal(" an entity has a name, tag or component that Levelsmith keeps for its own use")
        return level

    def _refusal(self, cause: str) -> LevelError:
        return LevelError(f'Level "{self.context.level.name}" can\'t be written for {self.format.label}:{cause}')

    def _note_losses(self, steps: list[_Step], source: Source) -> None:
        (reading, known), outcomes = self.format.decoded(source), {}
        for (draft, notes, is_settled), returned in zip(steps, reading.level.entities, strict=True):
            entity = draft.entity
            if not is_settled and entity is not returned and entity != returned:
                notes.extend(f"{self.context.describe(entity)}: {loss}" for loss in self._losses(draft, returned))
            self.context.notes.extend(notes)
            if entity is not returned and self.format.stands_alone(entity):
                outcomes[entity.id] = Outcome(entity, returned, notes)
        known.outcomes = outcomes
        if lost := list(lost_from_level(self.context.level, reading.level)):
            self.context.note_level(f"{self.format.label} can't express {', '.join(lost)}")

    def _losses(self, draft: Draft, returned: Entity) -> Iterator[str]:
        format, entity = self.format, draft.entity
        lost = list(lost_from_entity(entity, returned, self.context.kind(entity), format.bakes_scale(returned)))
        if not format.holds_components(draft.group):
            lost += (f"the component {name}" for name in entity.components)
        if lost:
            yield f"{format.label} can't express {', '.join(lost)}"
        if format.needs_unique_name(draft.group) and entity.id != entity.name:
            yield f'{format.label} needs a unique name, so it is written as "{entity.id}"'


def _successors(old: Level, new: Level) -> list[str | None]:
    """For each entity of `old`, return its id in `new`, or None if it is gone."""
    old_ids, new_ids = ({entity.id for entity in level.entities} for level in (old, new))
    gone = [entity for entity in old.entities if entity.id not in new_ids]
    found = paired(gone, [entity for entity in new.entities if entity.id not in old_ids])
    return [entity.id if entity.id in new_ids else found.get(entity.id) for entity in old.entities]
