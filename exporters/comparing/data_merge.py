"""A three-way merge of any file's data: maps by key, and lists by their items' identities."""

from collections import Counter
from collections.abc import Collection, Container, Hashable, Iterator
from typing import NamedTuple

from ...core.comparing.three_way import Conflict, merge_order
from ...core.model.curve_merge import are_curves, merged_curve
from ...core.model.places import ABSENT
from ...core.values import Raw, RawMap, same_value, spell
from ..syntax import Edited
from ..syntax.values import is_flat, with_points
from .items import have_parts, holds_children, is_transform, marks_of, pair_additions, pair_items, role_of
from .places import Place


class _Record(NamedTuple):
    """An item that can be recognised wherever it is in the file."""

    value: RawMap
    holder: Hashable


class DataMerge:
    """Whatever comes from our version is marked as such, so that patching our text changes only what they did."""

    def __init__(self, for_them: Container[str] = (), placed: Collection[tuple[int, str]] = ()) -> None:
        """`placed` are the entities whose transforms the caller sets afterwards: each level's index, and an id."""
        self.for_them, self.placed = for_them, placed
        self.clashed: set[tuple[int, str]] = set()
        """Those of them whose transforms both sides changed."""
        self.conflicts: list[Conflict] = []
        self.moved: dict[Hashable, list[_Record | None]] = {}
        self.saved: set[str] = set()
        """The ids of the entries that one side deleted, and that stay."""

    def merged(self, base: Raw, ours: Raw, theirs: Raw, root: Place) -> Raw:
        self.moved = _moved_records(base, ours, theirs)
        data = self._value(base, ours, theirs, root)
        if self.saved:  # Only now is it known which ids have to stay in the lists that name them.
            self.conflicts.clear()
            data = self._value(base, ours, theirs, root)
        return data

    def _value(self, base: Raw, ours: Raw, theirs: Raw, place: Place) -> Raw:
        if not self.moved and (same_value(base, theirs) or same_value(ours, theirs)):
            return ours
        if ours is ABSENT or theirs is ABSENT:
            present = theirs if ours is ABSENT else ours
            if holds_children(place.key) and isinstance(base, list) and isinstance(present, list):
                # A list of children is often left out once it is empty.
                here, there = ([], present) if ours is ABSENT else (present, [])
                return self._list(base, here, there, place) or ABSENT
            return self._one_sided(base, ours, theirs, place)
        # A curve's samples are derived, so they must not be merged number by number.
        is_curve = ours is not theirs and are_curves(ours, theirs)
        if ours is not theirs and not is_curve and have_parts(place.key, *_opened(ours, theirs)):
            here, there = _opened(ours, theirs)
            before = base if have_parts(place.key, base, here, there) else type(here)()
            merged = self._parts(before, here, there, place)
            return merged if merged or None not in (ours, theirs) else theirs if same_value(base, ours) else ours
        if same_value(base, theirs) or same_value(ours, theirs):
            return ours
        if same_value(base, ours):
            return _taken(theirs, ours)
        if is_curve:
            if are_curves(base, ours) and (curve := merged_curve(base, ours, theirs)) is not None:
                return curve
        elif place.entity and (place.directory.index, place.entity.id) in self.placed and is_transform(place.keys):
            self.clashed.add((place.directory.index, place.entity.id))
            return ours
        return _taken(theirs, ours) if self._prefers_theirs(place, ours, theirs) else ours

    def _one_sided(self, base: Raw, ours: Raw, theirs: Raw, place: Place, has_moved: bool = False) -> Raw:
        present = theirs if ours is ABSENT else ours
        if present is ABSENT:
            return ABSENT
        if base is not ABSENT:
            if _has_only_lost_children(base, present) and not has_moved:
                return ABSENT
            if self._prefers_theirs(place, ours, theirs) == (present is ours):
                return ABSENT
            self.saved |= {str(id) for id in (marks_of(present).id, place.entity and place.key) if id is not None}
        if self.moved and present and have_parts(place.key, present):  # Something may have been moved into it.
            nothing = type(present)()
            sides = (nothing, present) if ours is ABSENT else (present, nothing)
            return self._parts(nothing, *sides, place)
        return _taken(present) if ours is ABSENT else present

    def _parts(self, base: Raw, ours: Raw, theirs: Raw, place: Place) -> Raw:
        if isinstance(ours, dict):
            return self._map(base, ours, theirs, place)
        is_positional = len(base) == len(ours) == len(theirs) and role_of(place.key) != "members"
        if is_positional and is_flat([*base, *ours, *theirs]) and _keep_places(base, ours, theirs):
            versions = enumerate(zip(base, ours, theirs, strict=True))
            return [self._value(*three, place.of_item(str(index), None, index)) for index, three in versions]
        return self._list(base, ours, theirs, place)

    def _map(self, base: RawMap, ours: RawMap, theirs: RawMap, place: Place) -> RawMap:
        merged = {}
        for key, value in (theirs | ours).items():
            before, here, there = (version.get(key, ABSENT) for version in (base, ours, theirs))
            if self.moved or not same_value(before, there):
                here = self._value(before, here, there, place.of_member(key, value))
            if here is not ABSENT:
                merged[key] = here
        order = merge_order(list(base), list(ours), list(theirs), merged)
        return Edited(ours, {key: merged[key] for key in order})

    def _list(self, base: list[Raw], ours: list[Raw], theirs: list[Raw], place: Place) -> list[Raw]:
        old, here, there = _labelled(base, ours, theirs, place.key, self.moved)
        positions = {label: position for version in (old, there, here) for position, label in enumerate(version)}
        merged = {}
        for label, item in (there | here).items():
            before, own, other = versions = [version.get(label, ABSENT) for version in (old, here, there)]
            if not self.moved and same_value(before, other):
                merged[label] = own
            elif records := self.moved.get(_identity(item)):
                merged[label] = self._moved_item(records, versions, place.of_item(label, item, positions[label]))
            else:
                merged[label] = self._value(before, own, other, place.of_item(label, item, positions[label]))
            if type(item) in (str, int) and str(item) in self.saved:
                merged[label] = item
        kept = {label for label, item in merged.items() if item is not ABSENT}
        return [merged[label] for label in merge_order(list(old), list(here), list(there), kept)]

    def _moved_item(self, records: list[_Record | None], in_this_list: list[Raw], place: Place) -> Raw:
        """Merge an item that isn't in one list in all versions, if this is the list where it ends up."""
        base, ours, theirs = (record.value if record else ABSENT for record in records)
        was, here, there = (record and record.holder for record in records)
        place = Place(place.directory, place.title, (repr(_identity(base)),), (), place.entity)
        if ours is ABSENT or theirs is ABSENT:
            return self._one_sided(base, ours, theirs, place, has_moved=True)
        is_for_them = here == was
        if was not in (here, there) and here != there:
            conflict = Conflict(f"{place.trail} holder", place.title, "moved it", "moved it elsewhere")
            is_for_them = self._ask(conflict)
        return ABSENT if in_this_list[2 if is_for_them else 1] is ABSENT else self._value(base, ours, theirs, place)

    def _prefers_theirs(self, place: Place, ours: Raw, theirs: Raw) -> bool:
        def doing(value: Raw) -> str:
            if not place.keys:
                return "deleted it" if value is ABSENT else "edited it"
            return f"removed {place.part}" if value is ABSENT else f"set {place.part} to {spell(value)}"

        entity_id = place.entity and place.entity.id
        doings, scene = (doing(ours), doing(theirs)), place.directory.scene
        return self._ask(Conflict(repr(place.trail), place.title, *doings, entity_id or None, scene=scene))

    def _ask(self, conflict: Conflict) -> bool:
        if conflict not in self.conflicts:
            self.conflicts.append(conflict)
        return conflict.key in self.for_them


def _opened(ours: Raw, theirs: Raw) -> tuple[Raw, Raw]:
    """YAML spells an emptied block as nothing."""
    if ours is None and isinstance(theirs, list):
        return [], theirs
    return (ours, []) if theirs is None and isinstance(ours, list) else (ours, theirs)


def _has_only_lost_children(old: Raw, new: Raw, key: object = None) -> bool:
    """Tell whether an entry is as it was, but for children that have gone. That is no reason to keep it."""
    if same_value(old, new):
        return True
    are_children = holds_children(key)
    if isinstance(old, dict) and isinstance(new, dict):
        lost = all(are_children or holds_children(name) for name in old.keys() - new.keys())
        return lost and all(name in old and _has_only_lost_children(old[name], new[name], name) for name in new)
    if are_children and isinstance(old, list) and isinstance(new, list):
        sources = pair_items(old, new)
        return len(sources) == len(new) and all(
            _has_only_lost_children(old[was], new[at]) for at, was in sources.items()
        )
    return False


def _keep_places(base: list[Raw], *sides: list[Raw]) -> bool:
    """Tell whether the sides only replaced items, as in a list of material slots, and shifted none."""
    return all(new == old or new not in base or not new for side in sides for old, new in zip(base, side, strict=True))


def _taken(theirs: Raw, ours: Raw = None) -> Raw:
    """Mark their value so that it is written with the types of number that it has."""
    marked = with_points(theirs)
    return Edited(ours, marked) if isinstance(ours, dict) and isinstance(marked, dict) else marked


def _labelled(
    base: list[Raw], ours: list[Raw], theirs: list[Raw], key: object, moved: Collection[Hashable]
) -> list[dict[str, Raw]]:
    """Return the three lists as maps, in which the versions of one item have one label."""

    def is_another(old: Raw, new: Raw) -> bool:
        """What has come from another list, or gone to one, is no renamed lookalike."""
        return bool(moved) and _identity(old) != _identity(new) and (_identity(old) in moved or _identity(new) in moved)

    here, there = (
        {at: f"#{source}" for at, source in pair_items(base, side).items() if not is_another(base[source], side[at])}
        for side in (ours, theirs)
    )
    our_new = [position for position in range(len(ours)) if position not in here]
    their_new = [position for position in range(len(theirs)) if position not in there]
    twins = pair_additions([ours[at] for at in our_new], [theirs[at] for at in their_new], key)
    # Additions at one spot are put in the order of their labels, so that it doesn't matter which side is which.
    here |= {at: f"+{_sort_key(ours[at])} a{at}" for at in our_new}
    for index, at in enumerate(their_new):
        there[at] = here[our_new[twins[index]]] if index in twins else f"+{_sort_key(theirs[at])} b{at}"
    old = {f"#{position}": item for position, item in enumerate(base)}
    return [old, {here[at]: item for at, item in enumerate(ours)}, {there[at]: item for at, item in enumerate(theirs)}]


def _sort_key(item: Raw) -> str:
    marks = marks_of(item)
    return str(marks.id or marks.name or spell(item)).rjust(20 if isinstance(marks.id, int) else 0, "0")


def _identity(item: Raw) -> Hashable:
    marks = marks_of(item)
    return ("id", marks.id) if marks.id is not None else marks.name and ("name", marks.name)


def _moved_records(*versions: Raw) -> dict[Hashable, list[_Record | None]]:
    """Find the items that a side moved to another list, as reparenting does where children are nested."""
    found = [list(_records(version, None, ())) for version in versions]
    repeated = {key for records in found for key, count in Counter(key for key, _ in records).items() if count > 1}
    base, *sides = map(dict, found)
    return {
        key: [record, *(side.get(key) for side in sides)]
        for key, record in base.items()
        if key not in repeated and any(key in side and side[key].holder != record.holder for side in sides)
    }


def _records(value: Raw, owner: Hashable, keys: tuple[str, ...]) -> Iterator[tuple[Hashable, _Record]]:
    """Yield the items of the outermost lists, and their children. What else is inside an item belongs to it."""
    if isinstance(value, dict):
        for key, part in value.items():
            if isinstance(part, list | dict):
                yield from _records(part, owner, (*keys, key))
    elif owner is None or (keys and holds_children(keys[-1])):
        for item in value if isinstance(value, list) else ():
            if isinstance(item, dict):
                if identity := _identity(item):
                    yield identity, _Record(item, (owner, keys))
                yield from _records(item, identity or (owner, keys), ())
