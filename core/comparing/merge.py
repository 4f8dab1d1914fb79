"""A three-way merge of a level: by entity, by field and by cell."""

from collections.abc import Container
from dataclasses import dataclass

from .. import progress
from ..bulk import without_garbage_collection
from ..model.level import Level
from ..project.settings import Project
from .aligning import aligned, in_common_ids, in_prefab_ids
from .merge_entities import merge_entities
from .merge_layers import merge_layers
from .parts import Speaker, level_parts
from .poses import Riders
from .three_way import Conflict, Owner, Referee


@dataclass(frozen=True)
class Merged:
    level: Level
    conflicts: list[Conflict]
    their_ids: dict[str, str]
    """For each entity that their version has too, the id that it has there."""


@without_garbage_collection()
def merge_levels(
    base: Level,
    ours: Level,
    theirs: Level,
    project: Project,
    has_ids: bool = True,
    for_them: Container[str] = (),
    *,
    children_follow: bool = False,
) -> Merged:
    """Each conflict goes to our side, unless its key is in `for_them`. Our entities keep their ids, or those
    that they have in a prefab which the other side made of them.

    Without `has_ids`, ids are only names and list positions, and entities are first paired by their content.
    With `children_follow`, a parent that one side moved takes along what the other side has under it.
    """
    progress.note("Merging")
    given_ids = [entity.id for entity in theirs.entities]
    referee = Referee(Speaker(project, ours), for_them)
    owner = Owner("level", "The level", referee)
    level_id = owner.merge(base.id, ours.id, theirs.id, ("id",)) if has_ids else ours.id
    name = owner.merge(base.name, ours.name, theirs.name, ("name",))
    space = owner.merge(base.space, ours.space, theirs.space, ("space",))
    project = project.in_space(space)
    base, ours, theirs = (aligned(level, name, space, project) for level in (base, ours, theirs))
    if has_ids:
        base, ours, theirs = in_prefab_ids(base, ours, theirs)
    else:
        base, theirs = in_common_ids(base, ours, theirs, project)
    referee.speaker = Speaker(project, ours, theirs, base)
    if children_follow:
        riders = Riders([base, ours, theirs])
        before, here, there = riders.relative()
        entities = riders.in_world(merge_entities(before, here, there, referee))
    else:
        entities = merge_entities(base, ours, theirs, referee)
    level = Level(
        id=level_id,
        name=name,
        space=space,
        entities=entities,
        layers=merge_layers(base, ours, theirs, project, referee),
        **owner.merge(level_parts(base), level_parts(ours), level_parts(theirs)),
    )
    their_ids = {entity.id: given for entity, given in zip(theirs.entities, given_ids, strict=True)}
    kept = {entity.id: their_ids[entity.id] for entity in level.entities if entity.id in their_ids}
    return Merged(level, referee.conflicts, kept)
