"""Brings versions of a level to one name, one space and one set of ids, so that only real changes differ."""

from collections import defaultdict
from dataclasses import replace

from ..edits.relabelling import (
    LevelRename,
    follow_renames,
    list_name,
    lookalikes,
    own_id,
    paired,
    relabelled,
)
from ..edits.space_conversion import convert_level
from ..geometry.space import Space
from ..model.level import Entity, Level
from ..project.settings import Project


def aligned(level: Level, name: str, space: Space, project: Project) -> Level:
    if level.name != name:
        level = follow_renames([LevelRename(frozenset([level.id]), level.name, name)])(level)
    return convert_level(level, space, project)


def states_ids(*levels: Level) -> bool:
    """Tell whether an engine's file has ids of its own for all entities, which then say who is who."""
    return all(own_id(entity) is not None for level in levels for entity in level.entities)


def in_common_ids(base: Level, ours: Level, theirs: Level, project: Project) -> tuple[Level, Level]:
    """Return the base and their version with our ids, each with its entities in the order that it had."""
    base = with_ids_of(base, ours, "base", project)
    return base, _paired_additions(with_ids_of(theirs, base, "theirs", project), ours, base)


def in_prefab_ids(base: Level, ours: Level, theirs: Level) -> tuple[Level, Level, Level]:
    """An entity that one side has put into a prefab has a longer id there. Give it that id in all three."""
    by_us, by_them = _put_into_prefabs(base, ours, theirs), _put_into_prefabs(base, theirs, ours)
    return relabelled(base, by_us | by_them), relabelled(ours, by_them), relabelled(theirs, by_us)


def _put_into_prefabs(base: Level, side: Level, other: Level) -> dict[str, str]:
    """Of several instances, the one that Make Prefab left stands where the entity stood."""
    in_side, in_other = ({entity.id for entity in level.entities} for level in (side, other))
    gone = {it.id: it for it in base.entities if it.id not in in_side and it.id in in_other}
    known = in_other | {entity.id for entity in base.entities} if gone else in_side
    members = defaultdict(list)
    for entity in (it for it in side.entities if it.id not in known):
        parts = entity.id.split("/")
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        if old := next((tail for tail in tails if tail in gone), None):
            members[old].append(entity)
    ids = {}
    for old, found in members.items():
        in_place = [entity for entity in found if entity.position == gone[old].position] or found
        if len(in_place) == 1:
            ids[old] = in_place[0].id
    return ids


def with_ids_of(level: Level, model: Level, tag: str, project: Project) -> Level:
    """For formats whose ids are only names and list positions: give entities the ids of their twins in `model`.

    The others get ids that `model` doesn't use, marked with `tag`, which no format writes.
    """
    twins = paired(level.entities, model.entities, own_id, _content)
    twins |= lookalikes(level.entities, model.entities, twins, project)
    ids = {entity.id: twins.get(entity.id, f"{tag}:{entity.id}") for entity in level.entities}
    return with_list_names_of(relabelled(level, {old: new for old, new in ids.items() if old != new}), model)


def with_list_names_of(level: Level, model: Level) -> Level:
    """An unnamed entry is called after its place in a list, which is no rename when an earlier one goes."""
    names = {entity.id: entity.name for entity in model.entities if list_name(entity)}
    entities = [
        replace(entity, name=names[entity.id]) if entity.id in names and list_name(entity) else entity
        for entity in level.entities
    ]
    return replace(level, entities=entities)


def _paired_additions(theirs: Level, ours: Level, base: Level) -> Level:
    """Where both sides added an entity of one name, or the same unnamed one, it is one entity."""

    def additions(level: Level) -> dict[str, str]:
        added = (entity for entity in level.entities if entity.id not in old)
        return {repr(replace(it, id="", name="")) if list_name(it) else it.name: it.id for it in added}

    old = {entity.id for entity in base.entities}
    here, there = additions(ours), additions(theirs)
    twins = {there[key]: here[key] for key in here.keys() & there.keys()}
    own = {entity.id: entity.name for entity in ours.entities}
    level = relabelled(theirs, twins)
    taken = set(twins.values())
    return replace(level, entities=[replace(it, name=own[it.id]) if it.id in taken else it for it in level.entities])


def _content(entity: Entity) -> str:
    return repr(replace(entity, id="", name=list_name(entity) or entity.name))
