"""What a file was read as, and what the steps of writing a level over it share."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ....core.edits.relabelling import UniqueNames, list_name, without_number
from ....core.geometry.rotations import IDENTITY
from ....core.model.continuity import Ancestries, with_numbers_of
from ....core.model.level import Entity, Level
from ....core.project.layouts import Container, Keys, Layout
from ....core.values import Raw
from ..editing import value_at, with_value
from . import world
from .assembly import Assembly
from .assets import Assets
from .context import Context, Draft
from .entries import Neighbours
from .ids import style_of
from .tree import Node, Tree, held_in
from .world import Member

_CLUE_DECIMALS = 2
"""Far coarser than what Blender rounds to."""
_COPY_NUMBER = re.compile(r"\.\d+$")


class Outcome(NamedTuple):
    """What came of writing an entity. Writing it again over what came back would change nothing."""

    given: Entity
    returned: Entity
    notes: list[str]


class Stored(NamedTuple):
    """An entity as a file has it."""

    entity: Entity
    entry: Node

    def is_what_stands_in(self, node: Node, number: int) -> bool:
        """An entry that has no name is called after its `number`, which may have shifted."""
        old = self.entry
        is_named_alike = not list_name(self.entity) or self.entity.name.endswith(f"#{number}")
        is_keyed_alike = not node.container.keyed_by or node.key == old.key
        return is_named_alike and is_keyed_alike and node.group == old.group and node.data == old.data


Untouched = Mapping[int, Stored]
"""The entities whose entries a write has handed on as they were, by their place among the new text's."""


class Originals:
    """Finds the entry that a new entity is a copy of, so that it can have that one's numbers as the file spells them.

    Blender doesn't say what was duplicated. A wrong guess does no harm: only numbers that are equal are taken.
    """

    def __init__(self, level: Level, entries: list[Node]) -> None:
        self._units = level.space.units_per_meter
        self._ancestries = Ancestries(level.by_id())
        self._by_clue: dict[Hashable, tuple[Entity, Node]] = {}
        for entity, node in zip(level.entities, entries, strict=True):
            for clue in _clues(entity):
                self._by_clue.setdefault((node.group, clue), (entity, node))

    def of(self, entity: Entity, group: int) -> tuple[Entity, Node] | None:
        """Return the entity with its original's exact numbers, and that one's entry."""
        for clue in _clues(entity):
            if found := self._by_clue.get((group, clue)):
                return with_numbers_of(found[0], entity, self._ancestries, self._units), found[1]
        return None


@dataclass(frozen=True)
class Reading:
    level: Level
    """Each entity has its entry's own transform, and the id by which the file calls it, which need not be unique."""
    tree: Tree
    assets: Assets
    newly_read: list[Stored]
    """All entities but those that a write left untouched, which are its base's own and must not be changed."""
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """Of the last write to this file, by id."""
    placed_before: Mapping[str, world.Placed] = field(default_factory=dict)
    """In the text that this one was written over, by id."""

    @property
    def entries(self) -> list[Node]:
        """One for each entity, in the same order."""
        return self.tree.entities

    @property
    def drafts(self) -> list[Draft]:
        pairs = zip(self.level.entities, self.entries, strict=True)
        return [Draft(entity, node.group, node.data) for entity, node in pairs if node.group is not None]

    @cached_property
    def placed(self) -> dict[Node, world.Placed]:
        ids = UniqueNames()
        entities = [it if (id := ids.claim(it.id)) == it.id else replace(it, id=id) for it in self.level.entities]
        return world.in_world(self.tree, entities, self.placed_before)

    @cached_property
    def in_world(self) -> Level:
        return replace(self.level, entities=[self.placed[node].world for node in self.entries])

    @cached_property
    def originals(self) -> Originals:
        return Originals(self.in_world, self.entries)


class Plan:
    def __init__(
        self,
        layout: Layout,
        placed: Sequence[tuple[Entity, int]],
        stored: dict[str, Node],
        reading: Reading | None,
        assets: Assets,
        context: Context,
    ) -> None:
        self.layout, self.placed, self._level_id = layout, placed, context.level.id
        self.tree = tree = reading.tree if reading else None
        nodes = tree.all_nodes if tree else []
        self._own = [self._member(entity, group, stored.get(entity.id), reading) for entity, group in placed]
        self._members = world.arranged(self._own, nodes)
        world.localised(self._members, reading.placed if reading else {}, layout, context)
        self.entities = [member.entity for member in self._own if member.entity]
        """With their local transforms."""
        self.originals = [member.original for member in self._own]
        self.neighbours = Neighbours(layout, nodes, assets)
        self.drafts: list[Draft] = []
        """One for each of those that are placed."""
        self.order: list[int] = []
        """Their indices in the order of the file, once it is filled."""

    def _member(self, entity: Entity, group: int, node: Node | None, reading: Reading | None) -> Member:
        part = self.layout.lists[group]
        member = Member(part.container, node, entity, faces=part.transform.faces)
        if node is None and reading and (found := reading.originals.of(entity, group)):
            member.entity, member.original = found
        return member

    def labels(self, old: dict[str, Entity]) -> dict[str, str]:
        """Return what the file is to call each entity. Those that keep their names choose first."""
        names, labels = UniqueNames(), {}
        uses = Counter(entity.name for entity, _ in self.placed)
        for entity, group in self.placed:
            was = old.get(entity.id)
            if not self.layout.needs_unique_name(group):
                labels[entity.id] = entity.name
            elif was and entity.name == (without_number(was.id) if uses[entity.name] > 1 else was.id):
                labels[entity.id] = was.id
                names.taken.add(was.id)
        for entity, _ in self.placed:
            if entity.id not in labels:
                labels[entity.id] = names.claim(entity.name or entity.kind)
        return labels | self._ids(old)

    def _ids(self, old: dict[str, Entity]) -> dict[str, str]:
        """Return the file's id for each entity whose list has ids. Where those are all the names there are, say so."""
        ids, maker = {}, self.neighbours.ids
        unnamed = {part.container for part in self.layout.lists if not part.name} if maker.style == "text" else ()
        # Ids that can stay come first, so that no new one takes their place.
        for entity, group in sorted(self.placed, key=lambda it: it[0].id not in old and not maker.fits(it[0].id)):
            part = self.layout.lists[group]
            if part.has_ids and entity.id in old:
                ids[entity.id] = old[entity.id].id
            elif part.has_ids:
                wish = entity.name if part.container in unnamed else entity.id
                ids[entity.id] = maker.make(f"{self._level_id} {entity.id}", wish)
        return ids

    def filled(self, scene: Raw, context: Context) -> Raw:
        """Return a scene with its containers, and all else that follows from its entities."""
        own = dict(zip(self._own, self.drafts, strict=True))
        order: list[Member] = []
        for container in self.layout.containers:
            held = held_in(scene, container)
            assembly = self._assembly(container, held, own, context)
            filled = assembly.filled()
            order += assembly.order
            if filled is not held or self.tree is None:
                filled = ({} if container.keyed_by else []) if filled is None else filled
                scene = with_value(scene, container.path, filled) if container.path else filled
            if container.roots and (roots := assembly.roots(value_at(scene, container.roots.keys))) is not None:
                scene = with_value(scene, container.roots.keys, roots)
        for table, rows in self.neighbours.assets.grown.items():
            scene = with_value(scene, table.path, rows)
        places = {member: index for index, member in enumerate(self._own)}
        self.order = [places[member] for member in order if member in places]
        self._note_dangling_ids(context)
        return scene

    def _assembly(self, container: Container, held: Raw, drafts: dict[Member, Draft], context: Context) -> Assembly:
        members = [member for member in self._members if member.container is container]
        others = {it: it.node for it in members if it.node and it not in drafts}
        usual = next(part for part in reversed(self.layout.lists) if part.container is container)
        names = UniqueNames()
        names.taken.update(str(node.key) for node in others.values())
        entries, keys, id_paths = {}, dict[Member, Raw](), dict[Member, Keys]()
        is_known_by_name = self.layout.ids != "index" and not container.keyed_by
        for member in members:
            draft = drafts.get(member)
            part = self.layout.lists[draft.group] if draft else usual
            entries[member] = draft.data if draft else others[member].data
            id_paths[member] = part.id or (part.name if is_known_by_name else ())
            if draft and container.keyed_by:
                key = draft.entity.name if container.keyed_by == "name" and part.id else draft.entity.id
                keys[member] = member.node.key if member.node and str(member.node.key) == key else names.claim(key)
        nodes = self.tree.nodes[container] if self.tree else []
        return Assembly(self.layout, container, nodes, held, entries, keys, id_paths, context)

    def _note_dangling_ids(self, context: Context) -> None:
        """A component may name an entity in a way that no layout describes. A short id could be any number."""
        kept = {member.node for member in self._own}
        deleted = (node.id for node in (self.tree.entities if self.tree else ()) if node not in kept)
        gone = {id for id in deleted if style_of([id]) in ("uuid", "hex", "random")}
        for entity in (draft.entity for draft in self.drafts) if gone else ():
            for id in sorted(gone.intersection(re.findall(r"[\w-]+", repr([entity.components, entity.extras])))):
                context.note(entity, f"it still names the id {id}, whose entity was deleted. Change that value")


def _clues(entity: Entity) -> Iterator[Hashable]:
    """Yield what a copy may still share with its original, the most telling first."""
    name = _COPY_NUMBER.sub("", entity.name)
    place = tuple(round(part, _CLUE_DECIMALS) for part in entity.position)
    # Without their signs, since a rotation has two spellings.
    shape = tuple(round(abs(part), _CLUE_DECIMALS) for part in (*entity.rotation, *entity.scale))
    yield name, place, shape
    yield name, shape
    if any(place):
        yield place, shape
    if shape != (*IDENTITY, 1, 1, 1):
        yield shape
    yield name, entity.rotation == IDENTITY
