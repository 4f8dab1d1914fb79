"""Ids and names that must be unique."""

from collections.abc import Iterator

from ...names import folded
from ..findings import Finding
from ..rule import game_rule, level_rule
from ..subjects import Game, Subject


@level_rule("duplicate-id", "Two entities of a level have one id")
def duplicate_ids(subject: Subject) -> Iterator[Finding]:
    for entity in subject.level.entities if len(subject.by_id) < len(subject.level.entities) else ():
        if (other := subject.by_id[entity.id]) is not entity:
            text = f'it has the id of {subject.describe(other)}, "{entity.id}". Give one of them another id'
            yield subject.finding(entity, text)


@game_rule("duplicate-level", "Two levels have one name, or names that are one file's on Windows or macOS")
def duplicate_levels(game: Game) -> Iterator[Finding]:
    seen: dict[str, str] = {}
    for level in (*(subject.level for subject in game.levels.values()), *game.namesakes):
        if (name := folded(level.name)) in seen:
            text = f'another level is named "{seen[name]}", so links and files could mean either. Rename one of them'
            yield game.levels[level.name].finding(None, text)
        seen.setdefault(name, level.name)
