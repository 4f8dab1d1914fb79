"""What every step shares: the words that engines have in common, small tests, and the findings that it returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...core.project.layouts import Keys, join_keys
from ...core.values import Raw, RawMap, Value, Values
from ..engines.editing import members

TRANSFORM_WORDS = frozenset(("transform", "transformation", "xform", "trans", "trs", "pose", "spatial", "placement"))
ID_WORDS = frozenset(("id", "uuid", "guid", "uid", "handle", "eid", "iid"))
COMPONENT_WORDS = frozenset(("component", "components", "comps", "behaviours", "behaviors"))
TYPE_WORDS = ("type", "typename", "class", "classname", "componenttype", "component", "kind", "typeid")
"""The most telling first."""


@dataclass
class Findings:
    keys: RawMap = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    """The keys that are only a guess, each with the reason."""

    def add(self, key: str, value: Raw, comment: str = "") -> None:
        self.keys[key] = value
        if comment:
            self.comments[key] = comment

    def doubt(self, key: str, reason: str) -> None:
        self.doubts[key] = reason

    @property
    def has_hierarchy(self) -> bool:
        return bool(self.keys.keys() & {"nested", "parent", "children"})

    def __or__(self, other: "Findings") -> "Findings":
        keys, comments = self.keys | other.keys, self.comments | other.comments
        return Findings(keys, comments, self.assumed + other.assumed, self.doubts | other.doubts)


def slot_of(places: list[Keys]) -> RawMap:
    """Spell a value's key, with the others under which some entries have it."""
    first, *others = map(join_keys, places)
    return only_given({"key": first, "or": others[0] if len(others) == 1 else others})


def only_given(table: RawMap) -> RawMap:
    return {key: value for key, value in table.items() if value}


def shortest(table: RawMap) -> Raw:
    """The project file lets a key alone stand for a table that has nothing else."""
    return table["key"] if table.keys() == {"key"} else table


def is_most(count: int, total: int) -> bool:
    return count > 0 and count >= 0.9 * total


def is_majority(votes: Iterable[object]) -> bool:
    cast = list(map(bool, votes))
    return 2 * sum(cast) > len(cast)


def are_scalars(values: Iterable[Value]) -> bool:
    """Tell whether all could be ids or names."""
    return all(type(value) in (str, int) for value in values)


def is_collection(value: Value) -> bool:
    return isinstance(value, list | dict)


def maps_in(held: Value) -> list[Values]:
    return [item for _, item in members(held) if isinstance(item, dict)]


def places_of(entry: Values, skipped: Keys, depth: int, at: Keys = ()) -> Iterator[tuple[Keys, Value]]:
    """Yield each value of an entry and of the maps in it, with the way to it."""
    for key, value in entry.items():
        if key and (keys := (*at, key)) != skipped:
            yield keys, value
            if isinstance(value, dict) and depth > 1:
                yield from places_of(value, skipped, depth - 1, keys)
