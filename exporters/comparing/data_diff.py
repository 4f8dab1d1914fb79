"""What differs between two versions of any file's data."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...core.comparing.diff import Change
from ...core.model.places import ABSENT
from ...core.values import Raw, spell
from ..syntax.values import is_flat, same
from .items import have_parts, pair_items
from .places import Place


class Difference(NamedTuple):
    place: Place
    old: Raw
    new: Raw

    def as_change(self, level_name: str) -> Change:
        place, (old, new) = self.place, (spell(value) for value in (self.old, self.new))
        action = "added" if self.old is ABSENT else "removed" if self.new is ABSENT else "changed"
        if place.keys:
            said = {"added": f"added, as {new}", "removed": f"removed; it was {old}"}
            text, action = f"{place.part} {said.get(action, f'changed from {old} to {new}')}", "changed"
        else:
            text = f"changed from {old} to {new}" if action == "changed" else action
        details = {key: value for key, value in (("old", self.old), ("new", self.new)) if value is not ABSENT}
        if place.entity:
            details = {"id": place.entity.id, "kind": place.entity.kind} | details
        subject, name = ("entity", place.entity.name) if place.entity else ("level", level_name)
        return Change(action, subject, name, f"{place.title}: {text}", {"field": ".".join(place.keys)} | details)


def differences_beyond(old: Raw, explained: Raw, new: Raw, root: Place) -> Iterator[Difference]:
    """Yield what changed from `old` to `new` in places where nothing changed from `old` to `explained`."""
    told = Counter(difference.place.trail for difference in _differences(old, explained, root))
    for difference in _differences(old, new, root):
        if told[difference.place.trail]:
            told[difference.place.trail] -= 1
        elif not (difference.place.entity and not difference.place.keys):  # The level's own diff has those.
            yield difference


def _differences(old: Raw, new: Raw, place: Place) -> Iterator[Difference]:
    if old is new or (type(old) is type(new) and repr(old) == repr(new)):
        return
    if not have_parts(place.key, old, new) or (isinstance(old, list) and is_flat([*old, *new])):
        if not same(old, new) or _number_types(old) != _number_types(new):
            yield Difference(place, old, new)
    elif isinstance(old, dict):
        for key, value in (old | new).items():
            yield from _differences(old.get(key, ABSENT), new.get(key, ABSENT), place.of_member(key, value))
    else:
        sources = pair_items(old, new)
        for position, item in enumerate(new):
            if position in sources:
                yield from _differences(
                    old[sources[position]], item, place.of_item(f"#{sources[position]}", item, position)
                )
            else:
                yield Difference(place.of_item("+", item, position), ABSENT, item)
        for position in sorted({*range(len(old))} - {*sources.values()}):
            yield Difference(place.of_item(f"#{position}", old[position], position), old[position], ABSENT)


def _number_types(value: Raw) -> Raw:
    """A strict loader takes `2.0` and refuses `2`."""
    if isinstance(value, dict):
        return {key: _number_types(part) for key, part in value.items()}
    return [_number_types(part) for part in value] if isinstance(value, list) else isinstance(value, float)
