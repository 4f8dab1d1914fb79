"""What a file was read as, and what the steps of writing a level over it share."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ....core.edits.relabelling import UniqueNames, without_number
from ....core.geometry.rotations import IDENTITY
from ....core.model.continuity import Ancestries, with_numbers_of
from ....core.model.level import Entity, Level
from ....core.project.layouts import Container, EntityList, Layout
from ....core.values import Raw
from ....core.wording import counted
from ..editing import members, part_at, value_at, with_value
from . import world
from .assembly import Assembly
from .assets import Assets
from .context import Context, Draft, Member
from .entries import Neighbours
from .ids import style_of
from .tree import Node, Tree
from .words import ends_in

_CLUE_DECIMALS = 2
"""Far coarser than what Blender rounds to."""
_ENTRY_WORDS = frozenset(("node", "nodes", "entity", "entities", "object", "objects", "target", "targets", "joints"))
_COPY_NUMBER = re.compile(r"\.\d+$")


class Outcome(NamedTuple):
    """What came of writing an entity. Writing it again over what came back would change nothing."""

    given: Entity
    returned: Entity
    notes: tuple[str, ...]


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
                self._by_clue.setdefault((node.part, clue), (entity, node))

    def of(self, entity: Entity, part: EntityList) -> tuple[Entity, Node] | None:
        """Return the entity with its original's exact numbers, and that one's entry."""
        for clue in _clues(entity):
            if found := self._by_clue.get((part, clue)):
                return with_numbers_of(found[0], entity, self._ancestries, self._units), found[1]
        return None


@dataclass(frozen=True)
class Reading:
    level: Level
    """Each entity has its entry's own transform, and the id by which the file calls it, which need not be unique."""
    tree: Tree
    assets: Assets
    newly_read: list[tuple[Entity, Node]]
    """All entities but those that a write left untouched, which are its base's own and must not be changed."""
    model: str | None
    """The one that was found by the level's name."""
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    """Of the last write to this file, by id."""

    @property
    def entries(self) -> list[Node]:
        """One for each entity, in the same order."""
        return self.tree.entities

    @cached_property
    def in_world(self) -> Level:
        return replace(self.level, entities=[node.placed.world for node in self.entries if node.placed])

    @cached_property
    def originals(self) -> Originals:
        return Originals(self.in_world, self.entries)


class Plan:
    def __init__(
        self, layout: Layout, drafts: list[Draft], reading: Reading | None, assets: Assets, context: Context
    ) -> None:
        self.layout, self.drafts, self._level_id = layout, drafts, context.level.id
        self.tree = tree = reading.tree if reading else None
        nodes = tree.all_nodes if tree else []
        for draft in drafts:
            if draft.node is None and reading and (found := reading.originals.of(draft.entity, draft.part)):
                draft.entity, draft.original = found
        self._members = world.arranged(drafts, nodes)
        world.localised(self._members, layout, context)
        self.neighbours = Neighbours(layout, nodes, assets)
        self.order: list[Member] = []
        """The entries as they come in the file, once it is filled."""
        self._with_holes: set[Container] = set()

    def labels(self) -> dict[str, str]:
        """Return what the file is to call each entity, if not by its id. Those that keep their names choose first."""
        names, labels, unnamed, without_id = UniqueNames(), {}, [], []
        uses = Counter(draft.entity.name for draft in self.drafts)
        for draft in self.drafts:
            entity, was = draft.entity, draft.node and draft.node.entity
            if draft.part.has_ids and was:
                labels[entity.id] = was.id
            elif draft.part.has_ids:
                without_id.append(draft)
            elif not self.layout.needs_unique_name(draft.part):
                labels[entity.id] = entity.name
            elif was and entity.name == (without_number(was.id) if uses[entity.name] > 1 else was.id):
                labels[entity.id] = was.id
                names.taken.add(was.id)
            else:
                unnamed.append(entity)
        labels |= ((entity.id, names.claim(entity.name or entity.kind)) for entity in unnamed)
        labels |= self._new_ids(without_id) if without_id else {}
        return {id: label for id, label in labels.items() if id != label}

    def _new_ids(self, drafts: list[Draft]) -> Iterator[tuple[str, str]]:
        """Where ids are all the names there are, an entity's name is wished for as its id."""
        maker = self.neighbours.ids
        unnamed = {part.container for part in self.layout.lists if not part.name} if maker.style == "text" else ()
        # Ids that can stay come first, so that no new one takes their place.
        for draft in sorted(drafts, key=lambda it: not maker.fits(it.entity.id)):
            id, name = draft.entity.id, draft.entity.name
            yield id, maker.make(f"{self._level_id} {id}", name if draft.container in unnamed else id)

    def filled(self, scene: Raw, context: Context) -> Raw:
        """Return a scene with its containers, and all else that follows from its entities."""
        for container in self.layout.containers:
            held, nodes = part_at(scene, container.path), self.tree.nodes[container] if self.tree else []
            entries = [member for member in self._members if member.container is container]
            assembly = Assembly(self.layout, container, nodes, held, entries, context)
            filled = assembly.filled()
            self.order += assembly.order
            if isinstance(filled, list) and self.layout.ids == "index" and None in filled:
                self._with_holes.add(container)
            if filled is not held or self.tree is None:
                filled = ({} if container.keyed_by else []) if filled is None else filled
                scene = with_value(scene, container.path, filled) if container.path else filled
            if container.roots and (roots := assembly.roots(value_at(scene, container.roots.keys))) is not None:
                scene = with_value(scene, container.roots.keys, roots)
        for table, rows in self.neighbours.assets.grown.items():
            scene = with_value(scene, table.path, rows)
        self._note_dangling_ids(context)
        if self.tree:
            self._note_side_effects(self.tree, context)
        return scene

    def _note_side_effects(self, tree: Tree, context: Context) -> None:
        """Say what else a deletion did."""
        kept = {member.node for member in self._members}
        gone = [node for node in tree.all_nodes if node not in kept]
        if count := sum(node.part is None for node in gone):
            hidden = counted(count, "hidden entry", "hidden entries")
            context.note_level(f"{hidden} went with a deleted entity, as a script or the like that belonged to it")
        by_index = [it for it in gone if self.layout.ids == "index" and it.container not in self._with_holes]
        for node in by_index[:1]:
            links = (node.container.parent, node.container.children, node.container.roots)
            mended = {link.keys[-1] for link in links if link}
            for key in sorted(set(_keys_of_indices(tree.scene, int(node.key))) - mended):
                context.note_level(f'a deletion changed the indices from {node.key} on. Check those under "{key}"')

    def _note_dangling_ids(self, context: Context) -> None:
        """A component may name an entity in a way that no layout describes. A short id could be any number."""
        kept = {draft.node for draft in self.drafts}
        deleted = (node.id for node in (self.tree.entities if self.tree else ()) if node not in kept)
        gone = {id for id in deleted if style_of([id]) in ("uuid", "hex", "random")}
        for entity in (draft.entity for draft in self.drafts) if gone else ():
            for id in sorted(gone.intersection(re.findall(r"[\w-]+", repr([entity.components, entity.extras])))):
                context.note(entity, f"it still names the id {id}, whose entity was deleted. Change that value")


def _keys_of_indices(data: Raw, least: int) -> Iterator[str]:
    """Yield the keys that are called after entries, and hold such an index or a higher one."""
    for key, value in members(data):
        numbers = value if isinstance(value, list) else [value]
        if ends_in(key, _ENTRY_WORDS) and all(type(it) is int for it in numbers):
            yield from (key for number in numbers if number >= least)
        else:
            yield from _keys_of_indices(value, least)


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
