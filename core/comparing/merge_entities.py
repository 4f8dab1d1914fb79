"""Merges entities by id and then by field."""

from collections.abc import Iterator
from dataclasses import replace

from ..edits.reshaping import corrected_size
from ..geometry.shapes import BOX, POLYGON
from ..geometry.space import Space
from ..model.kinds import Kind
from ..model.level import Entity, Level, is_ref, lineage, same_entity
from ..model.places import ABSENT
from ..model.shape_fields import SHAPE
from ..values import Raw, Values, same_value
from .parts import Speaker, entity_from, entity_parts, is_branch
from .three_way import Owner, Referee, merge_order

_ById = dict[str, Entity]
_USES_NAMED = 3


def merge_entities(base: Level, ours: Level, theirs: Level, referee: Referee) -> list[Entity]:
    old, here, there = (level.by_id() for level in (base, ours, theirs))
    merged: _ById = {}
    for entity_id, entity in (there | here).items():
        if entity_id in here and entity_id in there:
            merged[entity_id] = _merge_entity(old.get(entity_id), here[entity_id], there[entity_id], referee)
        elif entity_id not in old:
            merged[entity_id] = entity
    # What one side deleted goes, unless the other has a use for it and wins.
    for keeper, deleter, we_keep in ((here, there, True), (there, here, False)):
        deleted = {id: entity for id, entity in keeper.items() if id in old and id not in deleter}
        users = _new_users(old, keeper, ours.name) if deleted else {}
        gone = []
        for family in _families(deleted):
            if _is_saved(family, old, users, we_keep, referee):
                merged |= {entity.id: entity for entity in family}
            else:
                gone += family
        for entity in gone:
            for user in users.get(entity.id, ()):
                if user.id in merged:
                    merged[user.id] = without_links(merged[user.id], entity.id, deleter.get(user.id), ours.name)
    _break_loops(merged, here, there, referee)
    return [merged[entity_id] for entity_id in merge_order(list(old), list(here), list(there), merged)]


def _owner(entity: Entity, referee: Referee) -> Owner:
    return Owner(f"entity {entity.id}", referee.speaker.title(entity), referee, entity.id, entity.kind)


def _merge_entity(base: Entity | None, ours: Entity, theirs: Entity, referee: Referee) -> Entity:
    if same_entity(base or ours, theirs):
        return ours
    if base and same_entity(base, ours):
        return theirs
    was = entity_parts(base) if base else ABSENT
    owner = _owner(ours, referee)
    ours, theirs = with_one_shape(base, ours, theirs, owner)
    return entity_from(ours.id, owner.merge(was, entity_parts(ours), entity_parts(theirs)))


def _targets(entity: Entity, level_name: str) -> Iterator[tuple[str, str]]:
    """Yield each field with the id that it links to. Being a child counts."""
    yield from ((field, ref["entity"]) for field, ref in entity.refs() if ref["level"] == level_name)
    if entity.parent is not None:
        yield "parent", entity.parent


def _new_users(old: _ById, side: _ById, level_name: str) -> dict[str, list[Entity]]:
    """Return, for each id, the entities that this side has newly linked to it."""
    users: dict[str, list[Entity]] = {}
    for entity in side.values():
        was = old.get(entity.id)
        if was != entity:
            added = set(_targets(entity, level_name)) - set(_targets(was, level_name) if was else ())
            for target in {target for _, target in added}:
                users.setdefault(target, []).append(entity)
    return users


def _families(deleted: _ById) -> list[list[Entity]]:
    """Group entities that were deleted with their parents: a child can't stay without those. The top one is first."""
    families: dict[str, list[Entity]] = {}
    for entity in deleted.values():
        top = lineage(entity.id, deleted)[-1]
        family = families.setdefault(top.id, [])
        family.insert(0 if entity is top else len(family), entity)
    return list(families.values())


def _is_saved(
    family: list[Entity], old: _ById, users: dict[str, list[Entity]], we_keep: bool, referee: Referee
) -> bool:
    name, uses = referee.speaker.name_of, []
    for entity in family:
        it = "it" if entity is family[0] else f"its child {name(entity.id)}"
        if not same_entity(old[entity.id], entity):
            uses.append(f"edited {it}")
        for doing, is_child in (("linked {} to {}", False), ("put {} under {}", True)):
            if found := [user for user in users.get(entity.id, ()) if (user.parent == entity.id) == is_child]:
                uses.append(doing.format(", ".join(name(user.id) for user in found), it))
    if not uses:
        return False
    doings = (" and ".join(uses[:_USES_NAMED]) + " and more" * (len(uses) > _USES_NAMED), "deleted it")
    return _owner(family[0], referee).prefers_theirs("deleted", *(doings if we_keep else doings[::-1])) != we_keep


def without_links(user: Entity, target: str, other: Entity | None, level_name: str) -> Entity:
    """Take back the links to an entity that stays deleted. Each gets the deleting side's value, if that has one."""

    def is_doomed(value: Raw) -> bool:
        return is_ref(value) and (value["level"], value["entity"]) == (level_name, target)

    def cleaned(value: Raw, fallback: Raw) -> Raw:
        if is_doomed(value):
            return None if is_doomed(fallback) else fallback
        if is_branch(value):
            known = fallback if is_branch(fallback) else {}
            return {key: cleaned(item, known.get(key)) for key, item in value.items()}
        return [cleaned(item, None) for item in value if not is_doomed(item)] if isinstance(value, list) else value

    parts = cleaned(entity_parts(user), other and entity_parts(other))
    if user.parent == target:
        parts["parent"] = other.parent if other and other.parent != target else None
    return entity_from(user.id, parts)


def _break_loops(merged: _ById, here: _ById, there: _ById, referee: Referee) -> None:
    """Each side may have put one of two entities under the other."""
    for entity in list(merged.values()):
        if entity.id not in here or entity.parent == here[entity.id].parent:
            continue
        chain = _loop_from(merged[entity.id], merged)
        ours = [link for link in chain if link.id in there and link.parent != there[link.id].parent]
        if ours:
            name = referee.speaker.name_of
            doings = (f"put {name(link.id)} under {name(link.parent or '')}" for link in (ours[0], entity))
            loser, winners = (
                (ours[0], there) if _owner(entity, referee).prefers_theirs("loop", *doings) else (entity, here)
            )
            merged[loser.id] = replace(loser, parent=winners[loser.id].parent)


def _loop_from(entity: Entity, entities: _ById) -> list[Entity]:
    chain = lineage(entity.id, entities)
    return chain if chain[-1].parent == entity.id else []


def with_one_shape(base: Entity | None, ours: Entity, theirs: Entity, owner: Owner) -> tuple[Entity, Entity]:
    """Return both sides. A size, a shape and an outline describe one thing.

    Shapes that can't be merged field by field are a conflict, and both sides get the winner's.
    """
    speaker = owner.referee.speaker
    kind = speaker.project.kind(theirs.kind if base and base.kind == ours.kind else ours.kind)
    was, here, there = (_shape_in(it.fields if it else {}, kind) for it in (base, ours, theirs))
    if sum(not same_value(here.get(name, ABSENT), there.get(name, ABSENT)) for name in here | there) < 2:
        return ours, theirs  # Any result is all of one side's.
    trial = replace(owner, referee=Referee(speaker, ()))
    mix = trial.merge(was, here, there, ("fields",))
    if not trial.referee.conflicts and (mix in (here, there) or _fits(kind, mix, speaker.project.space)):
        return ours, theirs
    if owner.prefers_theirs(SHAPE, _doing(here, speaker), _doing(there, speaker)):
        return with_shape_of(theirs, ours, kind), theirs
    return ours, with_shape_of(ours, theirs, kind)


def with_shape_of(model: Entity, entity: Entity, kind: Kind) -> Entity:
    old, new = _shape_in(entity.fields, kind), _shape_in(model.fields, kind)
    kept = {name: value for name, value in entity.fields.items() if name in new or name not in old}
    return replace(entity, fields=kept | new)


def _shape_in(fields: Values, kind: Kind) -> Values:
    names = (kind.size_field.name, *kind.shape_fields) if kind.size_field and kind.shape_fields else ()
    return {name: fields[name] for name in names if name in fields}


def _fits(kind: Kind, values: Values, space: Space) -> bool:
    lacks_outline = values.get(SHAPE) == POLYGON and kind.form_in(values) is None
    return not lacks_outline and corrected_size(kind, values, space) is None


def _doing(values: Values, speaker: Speaker) -> str:
    parts = [f"{name} to {speaker.value(value)}" for name, value in ({SHAPE: BOX} | values).items()]
    return f"set {', '.join(parts)}"
