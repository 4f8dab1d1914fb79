"""Writes a level over its base: pairs entities with the stored entries, edits those, and checks the result."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ....core.edits.relabelling import paired, relabelled
from ....core.errors import LevelError, ReadError
from ....core.files.disk import Text
from ....core.model.level import Entity, Level, same_entity
from ....core.project.settings import Project
from ....core.values import Values
from ... import recent_files
from ...format import LevelFile, Source, Written
from ..editing import updated
from ..losses import cannot_hold, lost_from_entity, lost_from_level
from .context import Context, Draft
from .entries import EntryWriter
from .plan import Outcome, Plan, Reading
from .tree import Fault, Node, Tree, Untouched

if TYPE_CHECKING:
    from .format import LayoutFormat

_MOST_FAULTS_SHOWN = 10


class Writing:
    def __init__(
        self, format: "LayoutFormat", level: Level, base: LevelFile | None, path: Path, project: Project
    ) -> None:
        self.format, self.layout, self.base = format, format.layout, base
        self.reading = reading = format.reading(base.source) if base else None
        self.old = Context(reading.level, base.source.path, project) if base and reading else None
        self.context = context = Context(level, path, project)
        drafts = self._drafts(_stored_for(level, base.level, reading) if base and reading else {})
        assets = format.assets_of(reading.tree.scene if reading else None, path, project)
        self.plan = Plan(self.layout, drafts, reading, assets, context)
        level = relabelled(replace(level, entities=[draft.entity for draft in drafts]), self.plan.labels())
        self.context = replace(context, level=level)

    def result(self) -> Written:
        format, context, plan = self.format, self.context, self.plan
        for draft, entity in zip(plan.drafts, context.level.entities, strict=True):
            self._fill(draft, entity)
        data = format.assemble(plan, context, self.old)
        document = self.base and self.base.source.document(format.syntax)
        content, notes = document.patched_with_notes(data) if document else (format.syntax.dump(data), ())
        source = self._source_of(content)
        back, drafts = self._read_back(source), [member for member in plan.order if isinstance(member, Draft)]
        warnings = self._check(back.tree, [draft.entity for draft in drafts])
        self._note_losses(drafts, back)
        recent_files.note(LevelFile(format, source, back.in_world))  # It is the next base.
        ids = {draft.id: entity.id for draft, entity in zip(drafts, back.in_world.entities, strict=True)}
        return Written(content, (*notes, *dict.fromkeys(context.notes), *warnings), context.companions, ids)

    def _drafts(self, stored: dict[str, Node]) -> list[Draft]:
        """Return one for each entity that the format has a place for, in the file's order."""
        kept, new = dict.fromkeys(stored.values()), []
        for entity in self.context.level.entities:
            node = stored.get(entity.id)
            part = node.part if node else None
            if not (node and node.placed and entity is node.placed.world):
                part = self.format.list_for(entity, self.context, part)
            if part is None:
                self.context.note(entity, f"{self.layout.subject} has no list for this kind, so it was left out")
                continue
            container = part.container
            if node and node.container is container and kept[node] is None:
                kept[node] = Draft(container, node, node.data, entity, part, entity.id)
            else:
                new.append(Draft(container, None, {}, entity, part, entity.id))
        # What is new goes last, where it shifts no one's index and nothing that the engine creates in order.
        drafts: list[Draft] = [*filter(None, kept.values()), *new]
        return [draft for container in self.layout.containers for draft in drafts if draft.container is container]

    def _fill(self, draft: Draft, entity: Entity) -> None:
        draft.entity, node, notes = entity, draft.node, self.context.notes
        if self.reading and node and node.part is draft.part and (was := node.entity):
            earlier = self.reading.outcomes.get(entity.id)
            if earlier and same_entity(earlier.returned, was) and same_entity(earlier.given, entity):
                draft.notes, draft.knows_losses = earlier.notes, True
                return
            # A child's entry may be relative to its parent, and so change although the child didn't.
            if entity.parent is None and same_entity(entity, was):
                draft.entity, draft.knows_losses = was, self.format.stands_alone(was)
                return
        start = len(notes)
        draft.data = self._entry(draft)
        draft.notes, notes[start:] = tuple(notes[start:]), []

    def _entry(self, draft: Draft) -> Values:
        node, part = draft.node, draft.part
        writer = EntryWriter(draft.entity, part, self.context, self.plan.neighbours, {}, None, draft.original)
        if not (node and node.entity and self.old):
            return self.format.entry(writer, None)
        if node.part is part:
            return self.format.entry(replace(writer, stored=node.data, was=node.entity), self.old)
        # It goes to another list. What both would write alike stays as it is stored.
        old_part = self.format.list_for(node.entity, self.old, node.part)
        before = replace(writer, entity=node.entity, part=old_part or part, context=self.old)
        return updated(node.data, self.format.entry(before, None), self.format.entry(writer, None))

    def _check(self, tree: Tree, entities: list[Entity]) -> list[str]:
        """Refuse to bring a fatal fault into a file. Return the others, and those that it had already."""
        faults = self._faults(tree, entities, self.context)
        fatal = [fault for fault in faults if fault.fatal]
        if fatal and self.old and self.reading:
            known = set(self._faults(self.reading.tree, self.reading.level.entities, self.old))
            fatal = [fault for fault in fatal if fault not in known]
        if fatal:
            raise self._refusal("".join(f"\n{fault.message}" for fault in fatal[:_MOST_FAULTS_SHOWN]))
        return [fault.message for fault in faults]

    def _faults(self, tree: Tree, entities: list[Entity], context: Context) -> list[Fault]:
        own = [fault for node in tree.all_nodes for fault in node.faults or ()]
        return [*own, *self.format.faults(tree, entities, context)]

    def _source_of(self, content: str) -> Source:
        if self.base and content == self.base.source.text.content:
            return self.base.source
        text = replace(self.base.source.text, content=content) if self.base else Text(content)
        source = Source(text, self.context.path, self.context.project)
        if self.base:
            source.parse_after(self.base.source, self.format.syntax)
        return source

    def _untouched(self) -> Untouched:
        """How an entry is read also depends on its level's name, its file's place and the project."""
        old, new, is_read_alone = self.old, self.context, self.format.is_read_alone
        if not (self.base and old and old.level.name == new.level.name and old.path == new.path):
            return ()
        if self.base.source.project.in_space(self.format.space) is not new.project:
            return ()
        return [
            it.node if it.node and it.data is it.node.data and it.entity and is_read_alone(it.entity) else None
            for it in self.plan.order
        ]

    def _read_back(self, source: Source) -> Reading:
        try:
            reading = self.format.reading(source, self._untouched())
        except ReadError as error:
            raise self._refusal(f" {error.cause}") from None
        if len(reading.entries) != len(self.plan.drafts):
            raise self._refusal(" an entity has a name, tag or component that Levelsmith keeps for its own use")
        if self.reading:  # The untouched entities are still those that it read.
            reading.assets.stamps |= self.reading.assets.stamps
        return reading

    def _refusal(self, cause: str) -> LevelError:
        return LevelError(f'Level "{self.context.level.name}" can\'t be written for {self.format.label}:{cause}')

    def _note_losses(self, drafts: list[Draft], reading: Reading) -> None:
        reading.outcomes.clear()
        for draft, returned in zip(drafts, reading.level.entities, strict=True):
            entity, notes = draft.entity, draft.notes
            if entity is returned and not notes:
                continue
            if not draft.knows_losses and entity != returned:
                notes += tuple(f"{self.context.describe(entity)}: {loss}" for loss in self._losses(draft, returned))
            self.context.notes.extend(notes)
            if self.format.stands_alone(entity):
                reading.outcomes[entity.id] = Outcome(entity, returned, notes)
        if lost := list(lost_from_level(self.context.level, reading.level)):
            self.context.note_level(cannot_hold(self.layout, lost))

    def _losses(self, draft: Draft, returned: Entity) -> Iterator[str]:
        format, entity = self.format, draft.entity
        lost = list(lost_from_entity(entity, returned, self.context.kind(entity), format.bakes_scale(returned)))
        if draft.container.components is None:
            lost += (f"the component {name}" for name in entity.components)
        if lost:
            yield cannot_hold(self.layout, lost)
        if self.layout.needs_unique_name(draft.part) and entity.id != entity.name:
            yield f'{self.layout.subject} needs a unique name, so it is written as "{entity.id}"'


def _stored_for(new: Level, old: Level, reading: Reading) -> dict[str, Node]:
    """Return the base's entry for each entity, by its id in `new`. `old` is the reading's level in such ids."""
    stored = dict(zip([entity.id for entity in old.entities], reading.entries, strict=True))
    if added := [entity for entity in new.entities if entity.id not in stored]:
        kept = {entity.id for entity in new.entities}
        found = paired([entity for entity in old.entities if entity.id not in kept], added)
        return {found.get(id, id): node for id, node in stored.items()}
    return stored
