"""Links that lead nowhere, or to the wrong thing."""

from collections.abc import Iterator
from itertools import chain

from ..columns import Column, Link
from ..findings import Finding
from ..fixes import SetValue
from ..rule import level_rule
from ..subjects import Game, Subject


@level_rule("broken-link", "A link's level or entity doesn't exist")
def broken_links(subject: Subject) -> Iterator[Finding]:
    game = subject.game
    doubtful = (column for column in subject.columns if not _are_all_there(column, game))
    for link in chain.from_iterable(map(Column.links, doubtful)):
        level, entity_id = link.ref["level"], link.ref["entity"]
        if level in game.levels and entity_id not in game.levels[level].by_id:
            where = "this level" if level == subject.level.name else f'level "{level}"'
            cause = f'{where} has no entity "{entity_id}"'
        elif level not in game.levels and game.is_whole:
            cause = f'there is no level "{level}"'
        else:
            continue
        text = f"{link.column.label} is a broken link: {cause}. Choose another, or clear the field"
        yield subject.finding(link.entity, text, *_clearing(link))


@level_rule("wrong-kind-link", "A link points at a kind that its field doesn't allow")
def links_to_wrong_kinds(subject: Subject) -> Iterator[Finding]:
    for column in subject.columns:
        allowed = column.spec.kinds if column.spec else ()
        if not allowed or _target_kinds(column, subject.game).issubset(allowed):
            continue
        wanted = " or ".join(subject.project.kind(name).label for name in allowed)
        for link in column.links():
            if (target := subject.game.target_of(link.ref)) and target.kind not in allowed:
                cause = f"{column.label} points at {subject.describe(target)}, which is no {wanted}"
                yield subject.finding(link.entity, f"{cause}. Choose another, or clear the field", *_clearing(link))


def _are_all_there(column: Column, game: Game) -> bool:
    return all(level in game.levels and game.levels[level].by_id.keys() >= ids for level, ids in column.targets.items())


def _target_kinds(column: Column, game: Game) -> set[str]:
    known = ((game.levels[level].by_id, ids) for level, ids in column.targets.items() if level in game.levels)
    return {target.kind for by_id, ids in known for target in map(by_id.get, ids) if target}


def _clearing(link: Link) -> Iterator[SetValue]:
    if link.value is link.ref:
        yield link.column.set_to("Clear the Link", None)
    elif isinstance(link.value, list) and link.ref in link.value:
        yield link.column.set_to("Remove the Link", [item for item in link.value if item != link.ref])
