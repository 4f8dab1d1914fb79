"""Tells which item of a list is which in another version of it, from the data alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...core.geometry.numbers import is_number
from ...core.values import Raw
from ..syntax.pairing import Pairs
from ..syntax.values import fingerprint, is_vector

_ROLES = {
    "id": re.compile(r"(entity|object|instance|resource|node|actor)?(id|uid|uuid|guid)"),
    "opening id": re.compile(r"handle|entity"),
    "name": re.compile(r"(entity|object|node|actor|display)?name|tag|label"),
    "type": re.compile(r"(component)?(type|typename|class|kind)|"),  # A YAML tag's key has no letters.
    "place": re.compile(r"(local|world)?(pos|position|translation|location|center|centre)"),
    "pose": re.compile(
        r"(local|world)?(rot|rotation|orientation|quaternion|euler|angles|scale|scaling|matrix|transform)"
    ),
    "name holder": re.compile(r"(tag|name)(component)?"),
    "members": re.compile(r".*(child|root).*|tags|entities|nodes|members|.*ids"),
}
_AXES = frozenset("xyzwrgba")
_MOST_COMPARISONS = 40_000


@lru_cache(maxsize=4096)
def role_of(key: object) -> str | None:
    """Guess from a key's name what its value is for."""
    word = re.sub(r"^m_|[\W_]", "", str(key).lower())
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(word)), None)


class Marks(NamedTuple):
    """What a map is known by."""

    id: str | int | None = None
    name: str | int | None = None
    type: str | int | None = None


def marks_of(item: Raw) -> Marks:
    if not isinstance(item, dict):
        return Marks()
    if len(item) == 1 and isinstance(inner := next(iter(item.values())), dict):  # As in `- Entity: {Id: …}`.
        return marks_of(inner)
    found: dict[str, str | int] = {}
    for key, value in item.items():
        role = role_of(key)
        if role == "opening id" and type(value) is int and key == next(iter(item)):  # Further down it is a field.
            role = "id"
        if role in Marks._fields and type(value) in (str, int) and value != "":
            found.setdefault(role, value)
        elif role in ("name", "name holder") and isinstance(value, dict) and (name := marks_of(value).name):
            found.setdefault("name", name)
    return Marks(**found)


def is_one_value(value: Raw, key: object = None) -> bool:
    """Tell whether a value changes as a whole: a scalar, a vector, a matrix, or a list of points."""
    if isinstance(value, dict):
        axes = [name for name, part in value.items() if is_number(part) and str(name).lower() in _AXES]
        return len(axes) > 1 and all(name in axes or role_of(name) == "type" for name in value)
    if not isinstance(value, list):
        return True
    if is_vector(value):
        return bool(value) and not (role_of(key) == "members" and all(type(part) is int for part in value))
    return all(isinstance(part, list) or (isinstance(part, dict) and is_one_value(part)) for part in value)


def holds_children(key: object) -> bool:
    return role_of(key) == "members" and str(key).lower() != "tags"


def is_transform(keys: Sequence[str]) -> bool:
    return any(role_of(key) in ("place", "pose") for key in keys[-1:])


def have_parts(key: object, *values: Raw) -> bool:
    """Tell whether all are maps, or all lists, that can be compared part by part."""
    is_alike = all(isinstance(value, dict) for value in values) or all(isinstance(value, list) for value in values)
    whole = [is_one_value(value, key) for value in values if value]
    return is_alike and not (whole and all(whole))


def pair_items(old: Sequence[Raw], new: Sequence[Raw]) -> dict[int, int]:
    """Return the old position of each new item that has one: by id, by content, by name, then by likeness."""
    pairs = _MarkedPairs(old, new)
    if pairs.by_ids():
        # What is called an id may be a field, such as the item in a chest, that was given another value.
        pairs.by_unique(lambda item, marks: marks.name and _place_of(item) and (marks.name, _place_of(item)))
        pairs.close_ids()
    pairs.by_equality()
    pairs.by_unique(lambda _, marks: marks.name)
    pairs.by_unique(lambda item, marks: (marks.name, marks.type, _place_of(item)) if _place_of(item) else None)
    pairs.by_unique(lambda item, marks: marks.name and frozenset(_leaves(item, but=marks.name)))
    pairs.by_likeness()
    pairs.by_unique(lambda item, marks: None if marks.name or _place_of(item) else marks.type)
    return pairs.sources


def pair_additions(ours: Sequence[Raw], theirs: Sequence[Raw], key: object) -> dict[int, int]:
    """Return our position of each item that both sides added."""
    pairs = _MarkedPairs(ours, theirs)
    if pairs.by_ids():
        pairs.close_ids()
    pairs.by_equality()
    pairs.by_unique(lambda _, marks: marks.name)
    if "component" in str(key).lower():
        pairs.by_unique(lambda _, marks: None if marks.name else marks.type)
    return pairs.sources


class _MarkedPairs(Pairs):
    def __init__(self, old: Sequence[Raw], new: Sequence[Raw]) -> None:
        super().__init__(old, new)
        self.marks = ([*map(marks_of, old)], [*map(marks_of, new)])

    def by_ids(self) -> bool:
        """Tell whether the items have ids that say who is who."""
        old, new = (self._unique(side, lambda _, marks: marks.id) for side in (0, 1))
        counts = [sum(marks.id is not None for marks in side) for side in self.marks]
        if not (old and new) or counts != [len(old), len(new)] or self._are_renumbered(old, new):
            return False
        for id in old.keys() & new.keys():
            self.pair(old[id], new[id])
        return True

    def close_ids(self) -> None:
        """An item that has an id of its own is no other."""
        for free, marks in zip(self.free, self.marks, strict=True):
            for position in [position for position in free if marks[position].id is not None]:
                del free[position]

    def by_unique(self, sign: Callable[[Raw, Marks], Hashable]) -> None:
        if all(self.free):
            old, new = (self._unique(side, sign) for side in (0, 1))
            for key in old.keys() & new.keys():
                self.pair(old[key], new[key])

    def by_likeness(self) -> None:
        """Pair maps of one name and type. Unnamed ones must also stand between the same neighbours."""
        old, new = self._groups(0, {source: source for source in self.sources.values()}), self._groups(1, self.sources)
        for key in old.keys() & new.keys():
            sources, targets = old[key], new[key]
            candidates = list(zip(sources, targets, strict=False))
            if 1 < len(sources) * len(targets) <= _MOST_COMPARISONS:
                before = [set(_leaves(self.items[0][source])) for source in sources]
                after = [set(_leaves(self.items[1][target])) for target in targets]
                ranked = sorted(
                    (len(one ^ other), abs(i - j), i, j)
                    for i, one in enumerate(before)
                    for j, other in enumerate(after)
                )
                candidates = [(sources[i], targets[j]) for _, _, i, j in ranked]
            for source, target in candidates:
                if source in self.free[0] and target in self.free[1]:
                    self.pair(source, target)

    def _groups(self, side: int, anchors: dict[int, int]) -> dict[Hashable, list[int]]:
        groups: defaultdict[Hashable, list[int]] = defaultdict(list)
        anchor = None
        for position, marks in enumerate(self.marks[side]):
            anchor = anchors.get(position, anchor)
            if position in self.free[side] and isinstance(self.items[side][position], dict):
                groups[marks.name, marks.type, None if marks.name else anchor].append(position)
        return groups

    def _are_renumbered(self, old: dict[Hashable, int], new: dict[Hashable, int]) -> bool:
        """Some engines count their entities afresh at each save, so that deleting one shifts the others' ids."""
        if not all(isinstance(id, int) for id in old):
            return False
        before, after = (self._unique(side, lambda _, marks: marks.name) for side in (0, 1))
        for name in before.keys() & after.keys():
            was, now = self.marks[0][before[name]].id, self.marks[1][after[name]].id
            if was != now and now in old and (was not in new or self.marks[1][new[was]].name in before):
                return True
        return False

    def _unique(self, side: int, sign: Callable[[Raw, Marks], Hashable]) -> dict[Hashable, int]:
        signs = {position: sign(self.items[side][position], self.marks[side][position]) for position in self.free[side]}
        uses = Counter(signs.values())
        return {key: position for position, key in signs.items() if key is not None and uses[key] == 1}


def _leaves(value: Raw, path: tuple[object, ...] = (), but: object = None) -> Iterator[Hashable]:
    if is_one_value(value):
        if but is None or value != but:
            yield path, fingerprint(value)
    else:
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(part, (*path, key), but)


def _place_of(item: Raw) -> Hashable:
    """Return the first position that is in an item, at any depth."""
    for key, part in item.items() if isinstance(item, dict) else enumerate(item) if isinstance(item, list) else ():
        if place := fingerprint(part) if role_of(key) == "place" else _place_of(part):
            return place
    return None
