"""Doors that lead nowhere, or only one way."""

from collections import defaultdict
from collections.abc import Iterator

from ...level import Entity, Ref, is_ref
from ..findings import Finding
from ..fixes import SetValue
from ..rule import game_rule, level_rule
from ..subjects import Game, Subject


@level_rule("door-no-target", "A door leads nowhere, and is not the far end of a one-way door")
def doors_without_targets(subject: Subject) -> Iterator[Finding]:
    doors = [door for door in subject.of_kind("door") if subject.value(door, "target") is None]
    doors = [door for door in doors if not subject.may_say_otherwise(door, "target")]
    leading_here = defaultdict(list)
    for other in subject.game.levels.values() if doors else ():
        for door, target in other.memo(_leads):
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
    exits = {name: {target["level"] for _, target in level.memo(_leads)} for name, level in game.levels.items()}
    for name, subject in game.levels.items():
        for door, target in subject.memo(_leads):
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


def _leads(subject: Subject) -> list[tuple[Entity, Ref]]:
    """Return the doors that have a target, with it."""
    return [(door, target) for door in subject.of_kind("door") if is_ref(target := door.fields.get("target"))]
