"""Keys for a table of the project file, and what to tell the user of them."""

from dataclasses import dataclass, field

from ...core.layouts import Keys, join_keys
from ...core.values import Raw, RawMap


@dataclass
class Findings:
    keys: RawMap = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)

    def add(self, key: str, value: Raw, comment: str = "") -> None:
        self.keys[key] = value
        if comment:
            self.comments[key] = comment

    @property
    def has_hierarchy(self) -> bool:
        return bool(self.keys.keys() & {"nested", "parent", "children"})

    def __or__(self, other: "Findings") -> "Findings":
        return Findings(self.keys | other.keys, self.comments | other.comments, self.assumed + other.assumed)


def slot_of(places: list[Keys]) -> RawMap:
    """Spell a value's key, with the others under which some entries have it."""
    first, *others = map(join_keys, places)
    return only_given({"key": first, "or": others[0] if len(others) == 1 else others})


def only_given(table: RawMap) -> RawMap:
    return {key: value for key, value in table.items() if value}


def shortest(table: RawMap) -> Raw:
    """The project file lets a key alone stand for a table that has nothing else."""
    return table["key"] if table.keys() == {"key"} else table
