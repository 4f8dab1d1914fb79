"""Writes a level over its base: pairs entities with the stored entries, edits those, and checks the result."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ....core.edits.relabelling import paired, relabelled
from ....core.errors import LevelError, ReadError
from ....core.files.disk import Text
from ....core.model.level import Entity, Level, same_entity
from ....core.project.settings import Project
from ....core.values import Value, Values
from ... import recent_files
from ...format import LevelFile, Source, Written
from ..editing import updated
from ..losses import cannot_hold, lost_from_entity, lost_from_level
from .context import Context, Draft
from .entries import EntryWriter
from .plan import Outcome, Plan, Reading, Stored, Untouched
from .tree import Node

if TYPE_CHECKING:
    from .format import LayoutFormat

_MOST_FAULTS_SHOWN = 10


class _Step(NamedTuple):
    draft: Draft
    notes: list[str]
    is_settled: bool = False
    """The notes include what the format loses."""


class Writing:
    def __init__(
        self, format: "LayoutFormat", level: Level, base: LevelFile | None, path: Path, project: Project
    ) -> None:
        self.format, self.layout, self.base = format, format.layout, base
        self.reading = reading = format.reading(base.source) if base else None
        self.old = Context(reading.level, base.source.path, project) if base and reading else None
        self.stored = _stored_for(level, base.level, reading) if base and reading else {}
        """By the id that the entity has in `level`, in the base's order."""
        self.context = context = Context(level, path, project)
        placed = self._placed()
        entries = {id: it.entry for id, it in self.stored.items()}
        assets = format.assets_of(reading.tree.scene if reading else None, path, project)
        self.plan = Plan(self.layout, placed, entries, reading, assets, context)
        labels = self.plan.labels({id: it.entity for id, it in self.stored.items()})
        changed = {id: label for id, label in labels.items() if id != label}
        self.context = replace(context, level=relabelled(replace(level, entities=self.plan.entities), changed))

    def result(self) -> Written:
        format, context, plan = self.format, self.context, self.plan
        steps = [
            self._step(entity, group, self.stored.get(given.id), original)
            for entity, (given, group), original in zip(
                context.level.entities, plan.placed, plan.originals, strict=True
            )
        ]
        plan.drafts = [step.draft for step in steps]
        data = format.assemble(plan, context, self.old)
        steps, placed = [steps[index] for index in plan.order], [plan.placed[index] for index in plan.order]
        warnings = self._check(data)
        document = self.base and self.base.source.document(format.syntax)
        content, notes = document.patched_with_notes(data) if document else (format.syntax.dump(data), ())
        source = self._source_of(content)
        back = self._read_back(source, self._untouched(steps, placed))
        self._note_losses(steps, format.reading(source))
        recent_files.note(LevelFile(format, source, back))  # It is the next base.
        ids = {given.id: entity.id for (given, _), entity in zip(placed, back.entities, strict=True)}
        return Written(content, (*notes, *dict.fromkeys(context.notes), *warnings), context.companions, ids)

    def _placed(self) -> list[tuple[Entity, int]]:
        """Return each entity that the format has a place for, with its group, in the file's order."""
        format, context, placed = self.format, self.context, []
        for entity in context.level.entities:
            entry = self.stored[entity.id].entry if entity.id in self.stored else None
            group = format.group_of(entity, context, entry.group if entry else None)
            if group is None:
                context.note(entity, f"{self.layout.subject} has no list for this kind, so it was left out")
                continue
            placed.append((entity, group))
            if entry and entry.container is not self.layout.lists[group].container:
                del self.stored[entity.id]
        # What is new goes last, where it shifts no one's index and nothing that the engine creates in order.
        order = {id: index for index, id in enumerate(self.stored)}
        ranks = [self.layout.containers.index(part.container) for part in self.layout.lists]
        return sorted(placed, key=lambda item: (ranks[item[1]], order.get(item[0].id, len(order))))

    def _step(self, entity: Entity, group: int, stored: Stored | None, original: Node | None) -> _Step:
        context = self.context
        if self.reading and stored and stored.entry.group == group:
            was, data = stored.entity, stored.entry.data
            earlier = self.reading.outcomes.get(entity.id)
            if earlier and same_entity(earlier.returned, was) and same_entity(earlier.given, entity):
                return _Step(Draft(entity, group, data), earlier.notes, is_settled=True)
            # A child's entry may be relative to its parent, and so change although the child didn't.
            if entity.parent is None and same_entity(entity, was):
                return _Step(Draft(was, group, data), [], is_settled=self.format.stands_alone(was))
        start = len(context.notes)
        data = self._entry(entity, group, stored, original)
        notes, context.notes[start:] = context.notes[start:], []
        return _Step(Draft(entity, group, data), notes)

    def _entry(self, entity: Entity, group: int, stored: Stored | None, original: Node | None) -> Values:
        writer = EntryWriter(entity, group, self.context, self.plan.neighbours, {}, None, original)
        if stored is None or self.old is None:
            return self.format.entry(writer, None)
        if stored.entry.group == group:
            return self.format.entry(replace(writer, stored=stored.entry.data, was=stored.entity), self.old)
        # It goes to another list. What both would write alike stays as it is stored.
        old_group = self.format.group_of(stored.entity, self.old, stored.entry.group)
        before = replace(
            writer, entity=stored.entity, group=group if old_group is None else old_group, context=self.old
        )
        return updated(stored.entry.data, self.format.entry(before, None), self.format.entry(writer, None))

    def _check(self, data: Value) -> list[str]:
        """Refuse to bring a fatal fault into a file. Return the others, and those that it had already."""
        faults = list(self.format.faults(data, self.plan.drafts, self.context))
        fatal = [fault for fault in faults if fault.fatal]
        if fatal and self.old and self.reading:
            known = set(self.format.faults(self.reading.tree.document.data, self.reading.drafts, self.old))
            fatal = [fault for fault in fatal if fault not in known]
        if fatal:
            raise self._refusal("".join(f"\n{fault.message}" for fault in fatal[:_MOST_FAULTS_SHOWN]))
        return [fault.message for fault in faults]

    def _source_of(self, content: str) -> Source:
        if self.base and content == self.base.source.text.content:
            return self.base.source
        text = replace(self.base.source.text, content=content) if self.base else Text(content)
        source = Source(text, self.context.path, self.context.project)
        if self.base:
            source.parse_after(self.base.source, self.format.syntax)
        return source

    def _untouched(self, steps: list[_Step], placed: list[tuple[Entity, int]]) -> Untouched:
        """How an entry is read also depends on its level's name, its file's place and the project."""
        old, new = self.old, self.context
        if not (self.base and old and old.level.name == new.level.name and old.path == new.path):
            return {}
        if self.base.source.project.in_space(self.format.space) is not new.project:
            return {}
        stored = (self.stored.get(given.id) for given, _ in placed)
        return {
            index: it
            for index, (it, step) in enumerate(zip(stored, steps, strict=True))
            if it and step.draft.data is it.entry.data and self.format.is_read_alone(it.entity)
        }

    def _read_back(self, source: Source, untouched: Untouched) -> Level:
        try:
            level = self.format.reading(source, untouched, self.reading if untouched else None).in_world
        except ReadError as error:
            raise self._refusal(f" {error.cause}") from None
        if len(level.entities) != len(self.plan.placed):
            raise self._refusal(" an entity has a name, tag or component that Levelsmith keeps for its own use")
        return level

    def _refusal(self, cause: str) -> LevelError:
        return LevelError(f'Level "{self.context.level.name}" can\'t be written for {self.format.label}:{cause}')

    def _note_losses(self, steps: list[_Step], reading: Reading) -> None:
        reading.outcomes.clear()
        for (draft, notes, is_settled), returned in zip(steps, reading.level.entities, strict=True):
            entity = draft.entity
            if not is_settled and entity != returned:
                notes.extend(f"{self.context.describe(entity)}: {loss}" for loss in self._losses(draft, returned))
            self.context.notes.extend(notes)
            if self.format.stands_alone(entity):
                reading.outcomes[entity.id] = Outcome(entity, returned, notes)
        if lost := list(lost_from_level(self.context.level, reading.level)):
            self.context.note_level(cannot_hold(self.layout, lost))

    def _losses(self, draft: Draft, returned: Entity) -> Iterator[str]:
        format, entity = self.format, draft.entity
        lost = list(lost_from_entity(entity, returned, self.context.kind(entity), format.bakes_scale(returned)))
        if self.layout.lists[draft.group].container.components is None:
            lost += (f"the component {name}" for name in entity.components)
        if lost:
            yield cannot_hold(self.layout, lost)
        if self.layout.needs_unique_name(draft.group) and entity.id != entity.name:
            yield f'{self.layout.subject} needs a unique name, so it is written as "{entity.id}"'


def _stored_for(new: Level, old: Level, reading: Reading) -> dict[str, Stored]:
    """Return what the base has of each entity, by its id in `new`. `old` is the reading's level in such ids."""
    old_ids, new_ids = ({entity.id for entity in level.entities} for level in (old, new))
    gone = [entity for entity in old.entities if entity.id not in new_ids]
    found = paired(gone, [entity for entity in new.entities if entity.id not in old_ids])
    ids = (entity.id if entity.id in new_ids else found.get(entity.id) for entity in old.entities)
    stored = map(Stored, reading.level.entities, reading.entries)
    return {id: it for id, it in zip(ids, stored, strict=True) if id}
