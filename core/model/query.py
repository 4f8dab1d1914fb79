"""Finds entities by their values: `health>50 kind:enemy loot.item:sword`."""

import math
import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..errors import LevelError
from ..names import folded
from ..values import Value, Values, spell
from .fields import defaults_of
from .kinds import Kind
from .level import Entity

_WORD = re.compile(r'(?:[^\s"]|"[^"]*"?)+')
_CONDITION = re.compile(r'((?:[^"<>=:!]|"[^"]*")+)(<=|>=|!=|[<>=:])(.*)')
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_AXES = {"x": 0, "y": 1, "z": 2, "w": 3}


@dataclass(frozen=True)
class Searchable:
    """An entity with what its file leaves out at the defaults filled in."""

    entity: Entity
    level_name: str
    kind: Kind

    def values_at(self, key: str) -> list[Value]:
        """Return all that a key such as `loot.item` leads to. It may start at a component, or at a field of one."""
        entity, steps = self.entity, folded(key).split(".")
        own: Values = {"name": entity.name, "kind": entity.kind, "id": entity.id, "level": self.level_name}
        own |= {"tag": entity.tags, "tags": entity.tags}
        fields = self.kind.defaults | defaults_of(self.kind.shape_fields) | entity.fields
        holders: list[Value] = [own, fields, entity.components, entity.extras]
        holders += entity.components.values()
        return [found for holder in holders for found in _values_at(holder, steps)]

    def text_at(self, key: str) -> str:
        return text_of(self.values_at(key))

    def order_at(self, key: str) -> tuple[int, float, str]:
        """Numbers come before texts, and an entity without the value last."""
        values = self.values_at(key)
        number = _number_of(values[0]) if values else None
        return (0, number, "") if number is not None else (1 if values else 2, 0, folded(self.text_at(key)))


class Condition(NamedTuple):
    key: str
    relation: str
    wanted: str
    word: str
    """All of it, as it was typed."""

    def holds_for(self, subject: Searchable) -> bool:
        """Of a list, one item is enough. For `!=`, none may be equal."""
        values = subject.values_at(self.key)
        if not self.wanted:
            return any(value not in (None, "") for value in values)
        if self.relation in _ORDERS:
            numbers = (number for number in map(_number_of, values) if number is not None)
            return any(_ORDERS[self.relation](number, float(self.wanted)) for number in numbers)
        is_equal = any(map(self._equals, values))
        return bool(values) and not is_equal if self.relation == "!=" else is_equal

    def _equals(self, value: Value) -> bool:
        if (number := _number_of(value)) is not None and _is_numeral(self.wanted):
            return str(value) == self.wanted or (abs(number) < 2**53 and number == float(self.wanted))
        return fnmatchcase(folded(text_of(value)), folded(self.wanted).replace("[", "[[]"))


class Query(NamedTuple):
    words: tuple[str, ...]
    conditions: tuple[Condition, ...]

    @classmethod
    def parse(cls, text: str) -> "Query":
        words, conditions = [], []
        for word in _WORD.findall(re.sub(r'\s*(<=|>=|!=|[<>=])\s*(?=(?:[^"]*"[^"]*")*[^"]*$)', r"\1", text)):
            if parts := _CONDITION.fullmatch(word):
                key, relation, wanted = (part.replace('"', "") for part in parts.groups())
                if relation in _ORDERS and wanted and not _is_numeral(wanted):
                    raise LevelError(f"{word}: {relation} compares numbers, and {spell(wanted)} is none")
                conditions.append(Condition(key, relation, wanted, folded(word)))
            else:
                words.append(folded(word.replace('"', "")))
        return cls(tuple(words), tuple(conditions))

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(condition.key for condition in self.conditions))

    def has_its_words_in(self, text: str) -> bool:
        text = folded(text)
        return all(word in text for word in self.words)

    def holds_for(self, subject: Searchable) -> bool:
        """A name or a tag may itself have a colon in it."""
        text = folded(words_of(subject.entity))
        return all(condition.word in text or condition.holds_for(subject) for condition in self.conditions)


def words_of(entity: Entity) -> str:
    """Return what a search's plain words are looked for in."""
    return " ".join((entity.name, entity.kind, entity.id, *entity.tags))


def text_of(value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(map(text_of, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else spell(value)


def _values_at(value: Value, steps: Sequence[str]) -> Iterator[Value]:
    if isinstance(value, list):
        index = _index_of(steps[0], value) if steps else None
        for item in value if index is None else value[index : index + 1]:
            yield from _values_at(item, steps if index is None else steps[1:])
    elif not steps:
        yield value
    elif isinstance(value, Mapping):
        for key, item in value.items():
            if folded(key) == steps[0]:
                yield from _values_at(item, steps[1:])


def _index_of(step: str, items: Sequence[Value]) -> int | None:
    if step.isdecimal() and len(step) < 10:
        return int(step)
    return _AXES.get(step) if all(_number_of(item) is not None for item in items) else None


def _number_of(value: Value) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _is_numeral(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
