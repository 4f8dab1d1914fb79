"""Brings versions of a level to one name, one space and one set of ids, so that only real changes differ."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from ..conversion import convert_level
from ..level import Entity, Level
from ..links import LevelRename, follow_renames
from ..project import Project
from ..relabelling import list_name, lookalikes, paired, relabelled
from ..space import Space


def aligned(level: Level, name: str, space: Space, project: Project) -> Level:
    if level.name != name:
        level = follow_renames([LevelRename(frozenset([level.id]), level.name, name)])(level)
    return convert_level(level, space, project)


def with_ids_of(level: Level, model: Level, tag: str, project: Project) -> Level:
    """For formats whose ids are only names and list positions: give entities the ids of their twins in `model`.

    The others get ids that `model` doesn't use, marked with `tag`, which no format writes.
    """
    twins = _identical(level.entities, model.entities)
    taken = set(twins.values())
    twins |= paired(
        [entity for entity in level.entities if entity.id not in twins],
        [entity for entity in model.entities if entity.id not in taken],
    )
    twins |= lookalikes(level.entities, model.entities, twins, project)
    ids = {entity.id: twins.get(entity.id, f"{tag}:{entity.id}") for entity in level.entities}
    # An unnamed entry is called after its place in a list, which is no rename when an earlier one goes.
    names = {entity.id: entity.name for entity in model.entities if list_name(entity)}
    level = relabelled(level, {old: new for old, new in ids.items() if old != new})
    entities = [
        replace(entity, name=names[entity.id]) if entity.id in names and list_name(entity) else entity
        for entity in level.entities
    ]
    return replace(level, entities=entities)


def _identical(entities: Sequence[Entity], others: Sequence[Entity]) -> dict[str, str]:
    waiting: defaultdict[str, deque[str]] = defaultdict(deque)
    for other in others:
        waiting[_content(other)].append(other.id)
    return {entity.id: queue.popleft() for entity in entities if (queue := waiting.get(_content(entity)))}


def _content(entity: Entity) -> str:
    return repr(replace(entity, id="", name=list_name(entity) or entity.name))
