"""What changed between two versions of a level, in a designer's words."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from .. import progress
from ..bulk import without_garbage_collection
from ..geometry import rotations
from ..geometry.numbers import round_length, round_lengths, show
from ..model.level import Entity, Level, same_entity
from ..model.places import ABSENT
from ..project.settings import Project
from ..values import Raw, RawMap, same_value, spell
from ..vectors import length, subtract
from ..wording import counted
from .aligning import aligned, with_ids_of
from .cells import NamedLayer
from .parts import KeyPath, Speaker, by_name, differences, entity_parts, level_parts, part_name


@dataclass(frozen=True)
class Change:
    action: str
    """One of added, removed, renamed, moved, turned, changed, painted and reordered."""
    subject: str
    """One of entity, layer and level."""
    name: str
    text: str
    details: RawMap = field(default_factory=dict)
    old: Entity | None = None
    new: Entity | None = None


@without_garbage_collection()
def diff_levels(old: Level, new: Level, project: Project, has_ids: bool = True) -> list[Change]:
    """Lengths are in the new version's space."""
    progress.note("Comparing")
    before, after = ({"id": level.id, "name": level.name, "space": asdict(level.space)} for level in (old, new))
    if not has_ids:
        before["id"] = after["id"]
    project = project.in_space(new.space)
    old = aligned(old, new.name, new.space, project)
    old = old if has_ids else with_ids_of(old, new, "old", project)
    speaker = Speaker(project, new, old)
    changes = [
        _changed("level", new.name, "The level", *difference, speaker)
        for difference in differences(before | level_parts(old), after | level_parts(new))
    ]
    return [*changes, *_entity_changes(old, new, speaker), *_layer_changes(old, new, project, speaker)]


def _entity_changes(old: Level, new: Level, speaker: Speaker) -> Iterator[Change]:
    before, after = (level.by_id() for level in (old, new))
    for entity in new.entities:
        was = before.get(entity.id)
        if was is None:
            yield _came_or_went("added", entity, speaker)
        elif not same_entity(was, entity):
            yield from _edits(was, entity, speaker)
    yield from (_came_or_went("removed", entity, speaker) for entity in old.entities if entity.id not in after)


def _came_or_went(action: str, entity: Entity, speaker: Speaker) -> Change:
    text = f"{speaker.title(entity)}: {action} at {speaker.value(list(entity.position))}"
    versions = (None, entity) if action == "added" else (entity, None)
    return Change(action, "entity", entity.name, text, {"position": list(entity.position)}, *versions)


def _edits(old: Entity, new: Entity, speaker: Speaker) -> Iterator[Change]:
    title = speaker.title(new)
    for path, before, after in differences(entity_parts(old), entity_parts(new)):
        details = {"field": part_name(path), "old": before, "new": after}
        if path == ("name",):
            action, text = "renamed", f"{title}: renamed from {spell(before)}"
        elif path == ("position",):
            offset = subtract(new.position, old.position)
            details |= {"by": round_lengths(offset), "distance": round_length(length(offset))}
            if not any(details["by"]):  # Less than a level file's last decimal.
                continue
            by = f"by {speaker.value(details['by'])} (a distance of {show(details['distance'])})"
            start, end = (speaker.value(round_lengths(position)) for position in (before, after))
            action, text = "moved", f"{title}: moved {by}, from {start} to {end}"
        elif path == ("rotation",):
            turn = rotations.compose(rotations.unit(new.rotation), rotations.inverse(rotations.unit(old.rotation)))
            details["degrees"] = round(math.degrees(2 * math.atan2(length(turn[:3]), abs(turn[3]))), 2)
            if not details["degrees"]:  # Another spelling of the same rotation.
                continue
            action, text = "turned", f"{title}: turned by {show(details['degrees'])} degrees"
        elif path == ("scale",) and all(map(math.isclose, before, after)):  # Worked out through another parent.
            continue
        else:
            change = _changed("entity", new.name, title, path, before, after, speaker)
            action, text, details = change.action, change.text, change.details
        yield Change(action, "entity", new.name, text, details, old, new)


def _changed(subject: str, name: str, title: str, path: KeyPath, old: Raw, new: Raw, speaker: Speaker) -> Change:
    text = f"{title}: {part_name(path)} changed from {speaker.value(old, path)} to {speaker.value(new, path)}"
    if (old, new) in ((ABSENT, None), (None, ABSENT)):
        text = f"{title}: {part_name(path)}, which is empty, is {'now' if old is ABSENT else 'no longer'} in the file"
    values = {key: value for key, value in (("old", old), ("new", new)) if value is not ABSENT}
    return Change("changed", subject, name, text, {"field": part_name(path), **values})


def _layer_changes(old: Level, new: Level, project: Project, speaker: Speaker) -> Iterator[Change]:
    before, after = by_name(old.layers), by_name(new.layers)
    for name in after | before:
        title = f"Layer {spell(name)}"
        if name not in before or name not in after:
            action = "added" if name in after else "removed"
            count = len(NamedLayer.read((before | after)[name], project).cells)
            yield Change(action, "layer", name, f"{title}: {action}, with {counted(count, 'cell')}", {"cells": count})
        elif not same_value(before[name], after[name]):
            was, now = NamedLayer.read(before[name], project), NamedLayer.read(after[name], project)
            for path, old_value, new_value in differences(was.header, now.header):
                if path[0] != "palette" or old_value is not ABSENT or path[2:]:  # Painting is what adds an entry.
                    yield _changed("layer", name, title, path, old_value, new_value, speaker)
            yield from _painting(name, title, was, now)
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield Change("reordered", "level", new.name, "The level: its layers are in another order")


def _painting(name: str, title: str, old: NamedLayer, new: NamedLayer) -> Iterator[Change]:
    counts = Counter(
        "painted" if cell not in old.cells else "erased" if cell not in new.cells else "replaced"
        for cell in old.cells_unlike(new)
    )
    if counts:
        split = ", ".join(f"{counts[how]} {how}" for how in ("painted", "erased", "replaced") if counts[how])
        details = {"cells": counts.total()} | {how: counts[how] for how in ("painted", "erased", "replaced")}
        yield Change("painted", "layer", name, f"{title}: {counted(counts.total(), 'cell')} changed ({split})", details)
