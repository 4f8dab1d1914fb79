"""Three-way merging of values and of orders, and the record of what conflicted."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, field

from ..edits.relabelling import UniqueNames
from ..model.curve_merge import are_curves, merged_curve
from ..model.fields import Field
from ..model.places import ABSENT, Place
from ..values import Raw, RawMap, same_value
from .parts import KeyPath, Rows, Speaker, is_branch, paired_rows, part_name


@dataclass(frozen=True)
class Conflict:
    key: str
    """The same on each merge of the same three versions."""
    title: str
    ours: str
    theirs: str
    """What each side did, such as `set gold to 5`."""
    entity_id: str | None = None
    about: str = ""
    """`deleted`, `loop`, `cells`, or the name of the part that both sides changed."""
    scene: str = ""
    """The level's name, in a file that has several."""

    @property
    def text(self) -> str:
        return f"{self.title}: we {self.ours}, and they {self.theirs}"


@dataclass
class Referee:
    """Holds the conflicts of one merge. Each goes to our side unless its key is among `for_them`."""

    speaker: Speaker
    for_them: Container[str]
    conflicts: list[Conflict] = field(default_factory=list)


@dataclass(frozen=True)
class Owner:
    """The entity, layer or level whose values are being merged."""

    key: str
    title: str
    referee: Referee
    entity_id: str | None = None
    kind: str = ""

    def prefers_theirs(self, about: str, ours: str, theirs: str) -> bool:
        conflict = Conflict(f"{self.key} {about}", self.title, ours, theirs, self.entity_id, about)
        self.referee.conflicts.append(conflict)
        return conflict.key in self.referee.for_them

    def merge(self, base: Raw, ours: Raw, theirs: Raw, path: KeyPath = ()) -> Raw:
        if same_value(base, theirs) or same_value(ours, theirs):
            return ours
        if same_value(base, ours):
            return theirs
        spec = self.referee.speaker.project.field_at(Place(path[0], path[1:]), self.kind) if path else None
        if spec and (merged := self._merge_field(spec, base, ours, theirs, path)) is not ABSENT:
            return merged
        if is_branch(ours) and is_branch(theirs):
            return self._merge_maps(base if is_branch(base) else {}, ours, theirs, path)
        if are_curves(base, ours, theirs) and (curve := merged_curve(base, ours, theirs)) is not None:
            return curve
        if path == ("tags",):
            base = [] if base is ABSENT else base
            return merge_order(base, ours, theirs, survivors(base, ours, theirs))
        doings = (self._doing(path, value) for value in (ours, theirs))
        return theirs if self.prefers_theirs(path[0] if len(path) == 1 else repr(path), *doings) else ours

    def _merge_field(self, spec: Field, base: Raw, ours: Raw, theirs: Raw, path: KeyPath) -> Raw:
        """Merge flags one by one and records member by member. Return `ABSENT` for any other value."""
        versions = (spec.default if base is ABSENT else base, ours, theirs)
        if not (spec.is_set or spec.record) or any(map(spec.type_problem, versions)):
            return ABSENT
        base, ours, theirs = map(spec.completed, versions)
        if spec.is_set:
            kept = survivors(base, ours, theirs)
            return [flag for flag in dict.fromkeys((*spec.values, *ours, *theirs)) if flag in kept]
        return (self._merge_rows if spec.is_list else self._merge_maps)(base, ours, theirs, path)

    def _merge_rows(self, base: Rows, ours: Rows, theirs: Rows, path: KeyPath) -> Raw:
        """Return `ABSENT` if one side has changed a row that the other lacks, or both have replaced one."""
        old = {str(number): row for number, row in enumerate(base)}
        here, there = _by_origin(base, ours), _by_origin(base, theirs)
        added_here, added_there = here.keys() - old.keys(), there.keys() - old.keys()
        for key, row in old.items():
            left = [side[key] for side in (here, there) if key in side]
            if len(left) == 1 and not same_value(left[0], row):
                return ABSENT
            if not left and added_here != added_there and (added_here or added_there):
                return ABSENT
        return [
            self.merge(old.get(key, ABSENT), here.get(key, ABSENT), there.get(key, ABSENT), (*path, key))
            for key in merge_order(list(old), list(here), list(there), survivors(old, here, there))
        ]

    def _merge_maps(self, base: RawMap, ours: RawMap, theirs: RawMap, path: KeyPath) -> RawMap:
        merged = {
            key: self.merge(base.get(key, ABSENT), ours.get(key, ABSENT), theirs.get(key, ABSENT), (*path, key))
            for key in ours | theirs
        }
        kept = {key for key, value in merged.items() if value is not ABSENT}
        return {key: merged[key] for key in merge_order(list(base), list(ours), list(theirs), kept)}

    def _doing(self, path: KeyPath, value: Raw) -> str:
        name = part_name(path)
        return f"removed {name}" if value is ABSENT else f"set {name} to {self.referee.speaker.value(value, path)}"


def _by_origin(base: Rows, rows: Rows) -> dict[str, RawMap]:
    """Key rows by their numbers in the base. An added one goes by its content, so that both sides may add it."""
    pairs, names = paired_rows(base, rows), UniqueNames()
    return {str(pairs[at]) if at in pairs else names.claim(repr(row)): row for at, row in enumerate(rows)}


def survivors(base: Collection[str], ours: Collection[str], theirs: Collection[str]) -> set[str]:
    """Return what either side added, and what neither removed."""
    return ({*ours, *theirs} - {*base}) | ({*ours} & {*theirs})


def merge_order(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str], kept: Container[str]) -> list[str]:
    """Order the kept keys. Each addition stays after what it followed, and it doesn't matter which side is which."""
    shared = {key for key in {*base} & {*ours} & {*theirs} if key in kept}
    was, here, there = ([key for key in dict.fromkeys(side) if key in shared] for side in (base, ours, theirs))
    runs: list[defaultdict[str | None, list[str]]] = []
    for side in (ours, theirs):
        runs.append(defaultdict(list))
        anchor = None
        for key in side:
            if key in shared:
                anchor = key
            elif key in kept:
                runs[-1][anchor].append(key)
    order = []
    for anchor in (None, *(there if here == was else here)):
        order += [] if anchor is None else [anchor]
        if anchor in runs[0] or anchor in runs[1]:
            order += heapq.merge(runs[0][anchor], runs[1][anchor])
    return list(dict.fromkeys(order))
