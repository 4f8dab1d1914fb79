"""Settles what a merge of an engine's data can't see: renames, parents, shapes, and deleting what the other side uses.

The levels are merged to find those. Each version is then rewritten by its own format to agree with the outcome, which
keeps ids, lists of children and links whole in whatever way the engine stores them.

Before that, ids are made to differ. Where an engine's are a counter, two people's new entities get the same one, and
theirs are given the next.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import count

from ...core.comparing.aligning import in_common_ids, states_ids, with_ids_of
from ...core.comparing.merge import merge_levels
from ...core.comparing.merge_entities import with_shape_of, without_links
from ...core.comparing.poses import Pose
from ...core.comparing.three_way import Conflict
from ...core.edits.relabelling import list_name, relabelled
from ...core.model.level import Entity, Level, lineage
from ...core.model.shape_fields import SHAPE
from ...core.project.settings import Project
from ...core.values import Raw
from ..engines.editing import with_value
from ..syntax import Edited, Syntax
from .items import role_of
from .version import Version

_ById = dict[str, Entity]
_POSE = ("position", "rotation", "scale")
_SETTLED = ("deleted", "loop", "parent", SHAPE)
_LARGEST_COUNT = 10**7
"""Larger ids are random, so two entities that share one are the same entity."""


class Agreement:
    def __init__(self, versions: Sequence[Level], project: Project, for_them: Container[str]) -> None:
        """`versions` are the base, ours and theirs."""
        base, ours, theirs = self._originals = versions
        self._project, self._has_ids = project, states_ids(*versions)
        if not self._has_ids:
            base, theirs = in_common_ids(base, ours, theirs, project)
        self._ids = [
            {own.id: common.id for own, common in zip(level.entities, paired.entities, strict=True)}
            for level, paired in zip(versions, (base, ours, theirs), strict=True)
        ]
        self._merged = merge_levels(base, ours, theirs, project, for_them=for_them, children_follow=True)
        self._outcome = self._merged.level.by_id()
        self._versions = [relabelled(level, ids).by_id() for level, ids in zip(versions, self._ids, strict=True)]
        self._edited = [dict(version) for version in self._versions]
        self._reparented: set[str] = set()
        self._contested = {id for id, versions in self._in_all() if versions[1].parent != versions[2].parent}
        self._agree_on_deletions()
        self._agree_on_parents()
        self._agree_on_shapes()
        if not self._has_ids:
            self._agree_on_names()

    def levels(self) -> list[Level]:
        """Return the three versions as they are to be rewritten, with their own ids."""
        back = [{common: own for own, common in ids.items()} for ids in self._ids]
        known = back[0] | back[1] | back[2]
        return [
            level if edited == version else relabelled(replace(level, entities=[*edited.values()]), known | own)
            for level, version, edited, own in zip(self._originals, self._versions, self._edited, back, strict=True)
        ]

    def placed(self) -> set[str]:
        """Return the entities whose stored transforms aren't relative to one parent in all versions."""
        return {self._file_id(id) for id in (self._contested | self._reparented) & self._outcome.keys()}

    def conflicts(self, clashed: Container[str]) -> list[Conflict]:
        """`clashed` are those of `placed` whose transforms both sides changed."""

        def counts(conflict: Conflict, id: str) -> bool:
            if conflict.about in _POSE:
                return id in self._reparented or self._file_id(id) in clashed
            return conflict.about in _SETTLED or (conflict.about == "name" and not self._has_ids)

        return [it for it in self._merged.conflicts if it.entity_id in self._versions[0] and counts(it, it.entity_id)]

    def mended(self, level: Level, clashed: Container[str]) -> Level:
        """Correct what the merged data has come to mean by accident."""
        twins = level if self._has_ids else with_ids_of(level, self._merged.level, "new", self._project)
        misplaced = {id for id in self._outcome if id in self._reparented or self._file_id(id) in clashed}
        entities = []
        for entity, twin in zip(level.entities, twins.entities, strict=True):
            wanted = self._outcome.get(twin.id)
            if wanted and misplaced and not misplaced.isdisjoint(_lineage(wanted.id, self._outcome)):
                entity = Pose.of(wanted).snapped([Pose.of(entity)]).given_to(entity)  # noqa: PLW2901
            entities.append(self._with_meant_values(entity, wanted) if wanted else entity)
        return replace(level, entities=entities)

    def _with_meant_values(self, entity: Entity, wanted: Entity) -> Entity:
        """If both sides add to a table, their index into it comes to name what neither side chose."""
        sides = [version[wanted.id].fields for version in self._versions[1:] if wanted.id in version]
        meant = {
            name: value
            for name, value in wanted.fields.items()
            if isinstance(value, str) and all(side.get(name) != entity.fields.get(name) for side in sides)
        }
        return replace(entity, fields=entity.fields | meant) if meant else entity

    def _agree_on_deletions(self) -> None:
        """What goes is deleted by both sides. What stays is taken out of the base, so that its keeper has added it."""
        disputed = {conflict.entity_id for conflict in self._merged.conflicts if conflict.about == "deleted"}
        for keeper, deleter in ((1, 2), (2, 1)) if disputed else ():
            kept, left = self._versions[keeper], self._versions[deleter]
            deleted = {id: entity for id, entity in kept.items() if id in self._versions[0] and id not in left}
            ids = {id for id in deleted if not disputed.isdisjoint(_lineage(id, deleted))}
            self._delete(0, ids & self._outcome.keys(), left)
            self._delete(keeper, ids - self._outcome.keys(), left)

    def _delete(self, version: int, ids: set[str], deleter: _ById) -> None:
        entities, name = self._edited[version], self._originals[version].name
        for id in ids:
            del entities[id]
        for id, entity in entities.items():
            for target in ids & {entity.parent, *(ref["entity"] for _, ref in entity.refs())}:
                entities[id] = without_links(entities[id], target, deleter.get(id), name)
            if entity.parent in ids:
                self._set_parent(entities, id, entities[id].parent)

    def _agree_on_parents(self) -> None:
        for id, (base, *sides) in self._in_all():
            for side, entities in zip(sides, self._edited[1:], strict=True):
                if side.parent not in (base.parent, self._outcome[id].parent) and entities[id].parent == side.parent:
                    self._set_parent(entities, id, base.parent)

    def _set_parent(self, entities: _ById, id: str, parent: str | None) -> None:
        is_possible = parent in entities and id not in _lineage(parent, entities)
        entities[id] = replace(entities[id], parent=parent if is_possible else None)
        self._reparented.add(id)

    def _agree_on_shapes(self) -> None:
        disputed = {conflict.entity_id for conflict in self._merged.conflicts if conflict.about == SHAPE}
        for id, _ in self._in_all() if disputed else ():
            winner = self._outcome[id]
            for entities in self._edited[1:] if id in disputed else ():
                entities[id] = with_shape_of(winner, entities[id], self._project.kind(winner.kind))

    def _agree_on_names(self) -> None:
        """Entries are paired by name, and links are names, so a rename is made in all three versions."""
        names = {id: self._outcome[id].name for id, _ in self._in_all() if not list_name(self._outcome[id])}
        for entities in self._edited:
            staying = {entity.name for id, entity in entities.items() if names.get(id, entity.name) == entity.name}
            for id, name in names.items():
                if name not in staying and not list_name(entities[id]):
                    entities[id] = replace(entities[id], name=name)

    def _in_all(self) -> Iterator[tuple[str, list[Entity]]]:
        for id in self._outcome:
            if all(id in version for version in self._versions):
                yield id, [version[id] for version in self._versions]

    def _file_id(self, id: str) -> str:
        return id if self._has_ids or id not in self._outcome else self._outcome[id].name


def _lineage(id: str | None, entities: _ById) -> list[str]:
    return [entity.id for entity in lineage(id, entities)]


def clashing_ids(base: Level, ours: Level, theirs: Level) -> dict[str, str]:
    """Return a free id for each of their new entities that has the id of another of ours."""
    if not states_ids(base, ours, theirs):
        return {}
    old, here = {entity.id for entity in base.entities}, ours.by_id()
    clashing = [it.id for it in theirs.entities if it.id not in old and here.get(it.id, it) != it and _is_count(it.id)]
    used = (int(it.id) for level in (base, ours, theirs) for it in level.entities if _is_count(it.id))
    return dict(zip(clashing, map(str, count(max(used, default=0) + 1)), strict=False))


def renumbered(version: Version, index: int, ids: dict[str, str], syntax: Syntax) -> Version:
    """Change ids in a version's data. A number may be a link or an amount, so each key is tried on the level."""
    whole, data = version.document(syntax).data, version.data_of(index, syntax)
    path = [*map(str, version.path_of(index))]  # The file's other scenes count for themselves.

    def changed_under(keys: set[str | None]) -> Version:
        scene = _replaced(data, ids, keys, None)
        return version.with_data(with_value(whole, path, scene) if path else scene, syntax)

    found = dict.fromkeys(_keys_holding(data, ids, None))
    keys = {key for key in found if key is None or role_of(key) in ("id", "members")}
    best = changed_under(keys)
    for key in (key for key in found if key not in keys):
        tried = changed_under(keys | {key})
        if tried.files and _score(tried, index, ids) > _score(best, index, ids):
            best, keys = tried, keys | {key}
    return best if _score(best, index, ids) > 0 else version


def _score(version: Version, index: int, ids: dict[str, str]) -> int:
    """Count the ids, parents and links that have followed."""
    entities = version.files[index].level.entities if version.files else []
    uses = (id for it in entities for id in (it.id, it.parent, *(ref["entity"] for _, ref in it.refs())))
    return sum(id in ids.values() for id in uses)


def _is_count(id: str) -> bool:
    return id.isascii() and id.isdigit() and len(id) < len(str(_LARGEST_COUNT))


def _keys_holding(value: Raw, ids: Container[str], key: str | None) -> Iterator[str | None]:
    """None stands for the keys of a map by id."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from [None] * (name in ids and isinstance(part, dict))
            yield from _keys_holding(part, ids, name)
    elif isinstance(value, list):
        for part in value:
            yield from _keys_holding(part, ids, key)
    elif type(value) in (int, str) and str(value) in ids:
        yield key


def _replaced(value: Raw, ids: dict[str, str], keys: Container[str | None], key: str | None) -> Raw:
    if isinstance(value, dict):
        names = (ids.get(name, str(name)) if isinstance(part, dict) else name for name, part in value.items())
        return Edited(
            value, zip(names, (_replaced(part, ids, keys, name) for name, part in value.items()), strict=True)
        )
    if isinstance(value, list):
        return [_replaced(part, ids, keys, key) for part in value]
    return type(value)(ids[str(value)]) if key in keys and type(value) in (int, str) and str(value) in ids else value
