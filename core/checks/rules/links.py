"""Links and doors that lead nowhere, only one way, or to the wrong thing."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from ..columns import Column, Link
from ..findings import Finding, SetValue
from ..rule import game_rule, level_rule
from ..subjects import Game, Subject


@level_rule("door-no-target", "A door leads nowhere, and is not the far end of a one-way door")
def doors_without_targets(subject: Subject) -> Iterator[Finding]:
    doors = [door for door in subject.of_kind("door") if subject.value(door, "target") is None]
    doors = [door for door in doors if not subject.may_say_otherwise(door, "target")]
    leading_here = defaultdict(list)
    for other in subject.game.levels.values() if doors else ():
        for door, target in other.door_targets:
            if target["level"] == subject.level.name:
                leading_here[target["entity"]].append((other, door))
    for door in doors:
        sources = leading_here.get(door.id, [])
        if sources and (subject.value(door, "one_way") or all(level.value(one, "one_way") for level, one in sources)):
            continue
        fixes = [
            SetValue(f'Link Back to "{source.name}"', "target", {"level": level.level.name, "entity": source.id})
            for level, source in sources
            if len(sources) == 1
        ]
        yield subject.finding(door, "it leads nowhere. Choose its target", *fixes)


@game_rule("no-way-back", "No door leads back from where a door leads, and it isn't marked one-way")
def doors_with_no_way_back(game: Game) -> Iterator[Finding]:
    exits = {name: {target["level"] for _, target in level.door_targets} for name, level in game.levels.items()}
    for name, subject in game.levels.items():
        for door, target in subject.door_targets:
            there = target["level"]
            far = game.levels[there].by_id.get(target["entity"]) if there in game.levels else None
            if far is None or far.kind != "door" or subject.value(door, "one_way"):
                continue
            if there == name:
                if game.target_of(far.fields.get("target")) is door and far is not door:
                    continue
                cause = (
                    "it leads to itself"
                    if far is door
                    else f"it leads to {subject.describe(far)}, which doesn't lead back"
                )
            elif name in exits[there]:
                continue
            else:
                cause = f'it leads to level "{there}", where no door leads back'
            fix = SetValue("Mark as One-Way", "one_way", True)
            yield subject.finding(door, f"{cause}. Link both ways, or mark it as one-way", fix)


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
