"""Where a value lies in an entity or a level, however deeply."""

import json
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from ..values import Raw, Value

Step = str | int

FIELDS, COMPONENTS, EXTRAS = "fields", "components", "extras"
SETTINGS, LEVEL_EXTRAS = "settings", "level_extras"


class Absent(Enum):
    """Not None, which is a value: a link to nothing."""

    ABSENT = auto()


ABSENT: Final = Absent.ABSENT


@dataclass(frozen=True)
class Place:
    part: str
    path: tuple[Step, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Place":
        """Read what `str` gives. Any other text is the name of an entity's field."""
        try:
            steps = json.loads(text)
        except ValueError:
            steps = None
        return cls(steps[0], tuple(steps[1:])) if steps and isinstance(steps, list) else cls(FIELDS, (text,))

    def __str__(self) -> str:
        return json.dumps([self.part, *self.path])

    def __truediv__(self, step: Step) -> "Place":
        return Place(self.part, (*self.path, step))

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path))

    @property
    def parent(self) -> "Place":
        return Place(self.part, self.path[:-1])

    @property
    def is_in_level(self) -> bool:
        return self.part in (SETTINGS, LEVEL_EXTRAS)

    @property
    def field(self) -> "Place":
        """The field that this is, or is a part of."""
        return Place(self.part, self.path[: 2 if self.part == COMPONENTS else 1])

    @property
    def outermost_list(self) -> "Place | None":
        depth = next((depth for depth, step in enumerate(self.path) if isinstance(step, int)), None)
        return None if depth is None else Place(self.part, self.path[:depth])


def value_at(value: Raw, path: tuple[Step, ...]) -> Value | Absent:
    for step in path:
        is_listed = isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value)
        if not is_listed and not (isinstance(value, dict) and step in value):
            return ABSENT
        value = value[step]
    found: Value = value
    return found


def with_value_at(value: Raw, path: tuple[Step, ...], new: object) -> Raw:
    """Return a copy with one value replaced or added, or removed by `ABSENT`. What holds it must exist."""
    if not path:
        return new
    step, copy = path[0], value.copy()
    copy[step] = with_value_at(value_at(value, (step,)), path[1:], new)
    if copy[step] is ABSENT:
        del copy[step]
    return copy
