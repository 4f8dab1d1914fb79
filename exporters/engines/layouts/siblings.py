"""What the entries of a file have in common, which is what a new one is modelled on."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from ....core.geometry.numbers import is_number
from ....core.project.layouts import Keys
from ....core.values import Raw, RawMap
from ...syntax import Edited
from ...syntax.values import with_marks_of
from ..editing import in_order_of, typed_like, value_at
from .ids import UUID
from .numbers import numbers_in
from .words import as_one_word

_NAMES_SOMETHING = re.compile(rf".*[/\\].*|.+\.[a-z]\w{{1,7}}|.*{UUID.pattern}.*")
"""A path or an id, which would make the new entry a copy of another thing."""
_PREFAB_WORDS = ("prefab", "instanceof", "prototype", "template", "archetype", "blueprint", "inherits", "extends")
_WHOLE_DECIMAL = re.compile(r"\d\.0+(?![\d.])")


class Siblings:
    """The values that several entries have at one place."""

    def __init__(self, values: Iterable[Raw], plainest: Callable[[], Raw] | None = None) -> None:
        self._values = values
        self._plainest = plainest or cache(lambda: min(self.values, key=_size))
        """What the entry with the least in it has here."""
        self._below: dict[str, Siblings] = {}

    @cached_property
    def values(self) -> list[Raw]:
        """Most edits ask nothing of most places, so they are gathered on first use."""
        return list(self._values)

    def at(self, *keys: str) -> "Siblings":
        if not keys:
            return self
        key = keys[0]
        if key not in self._below:
            self._below[key] = Siblings(self._under(key), lambda: value_at(self._plainest(), (key,)))
        return self._below[key].at(*keys[1:])

    def _under(self, key: str) -> Iterator[Raw]:
        yield from [value[key] for value in self._maps if key in value]
        if key.isdecimal():
            yield from (it[int(key)] for it in self.values if isinstance(it, list) and int(key) < len(it))

    def all_have(self, keys: Keys) -> bool:
        return len(self.at(*keys).values) == len(self.values)

    @cached_property
    def example(self) -> Raw:
        """The first of those whose shape is the commonest, or None."""
        given = [value for value in self.values if value is not None]
        given = [value for value in given if value != {}] or given
        shapes = [(type(it), len(it)) if isinstance(it, list | dict) else type(it) is str for it in given]
        return given[shapes.index(Counter(shapes).most_common(1)[0][0])] if given else None

    @cached_property
    def writes_decimals(self) -> bool:
        """Whether whole numbers are spelled `1.0`."""
        return any(number.is_integer() for number in _floats(self.values))

    def spelled(self, value: Raw, stored: Raw) -> Raw:
        """For an engine with one type of number: a whole one gets a point only where all others here have one."""
        if value is stored:
            return value
        if isinstance(value, dict):
            old = stored if isinstance(stored, dict) else {}
            return with_marks_of(value, {key: self.at(key).spelled(it, old.get(key)) for key, it in value.items()})
        if isinstance(value, list):
            return [self.spelled(item, None) for item in value]
        if is_number(value) and value % 1 == 0 and self._have_points:
            return typed_like(value, 0.0)
        return float(value) if isinstance(value, float) else value

    @cached_property
    def _have_points(self) -> bool:
        numbers = (it for value in self.values for it in (value if isinstance(value, list) else [value]))
        # A large number, such as 1e+10, is read as a decimal however its like are spelled.
        whole = (number for number in numbers if is_number(number) and number % 1 == 0 and abs(number) < 1e6)
        return isinstance(next(whole, None), float) and all(isinstance(number, float) for number in whole)

    @cached_property
    def common_keys(self) -> list[str]:
        return [key for key in self._order if all(key in value for value in self._maps)]

    @cached_property
    def _keys_for_new(self) -> list[str]:
        """With the name of its siblings' prefab, a new entry would be another instance of that."""
        return [key for key in self.common_keys if not (_names_a_prefab(key) and self.at(key)._are_names)]

    @property
    def _are_names(self) -> bool:
        return all(isinstance(value, str) and value and not _NAMES_SOMETHING.fullmatch(value) for value in self.values)

    def completed(self, data: RawMap, stored: RawMap | None, skips: Callable[[Keys], bool], at: Keys = ()) -> RawMap:
        """Add the keys that all siblings have, at any depth. An edited entry gets back the values that it `stored`."""
        result = dict(data)
        for key, value in data.items():
            old = stored.get(key) if stored else None
            if isinstance(value, dict) and value is not old:
                result[key] = self.at(key).completed(value, old if isinstance(old, dict) else None, skips, (*at, key))
        lacks_nothing = stored is not None and stored.keys() <= result.keys()
        for key in self._keys_for_new if stored is None else () if lacks_nothing else self.common_keys:
            if key in result or skips((*at, key)):
                continue
            if stored is None:
                result[key] = self._typical_at(key)
            elif key in stored and len(self._maps) > 1:
                result[key] = stored[key]
        if stored is not None:
            return Edited(stored, in_order_of(result, stored))
        return in_order_of(result, self._order)

    @cached_property
    def typical(self) -> Raw:
        """A value that says as little as possible: what all have, else the usual one or an empty one."""
        first = self.values[0]
        if isinstance(first, dict):
            return {key: self._typical_at(key) for key in self._keys_for_new}
        if isinstance(first, str):
            # A text that differs between entries, such as a type, is taken from the one with the least in it.
            text = plainest if isinstance(plainest := self._plainest(), str) else first
            return "" if _NAMES_SOMETHING.fullmatch(text) else text
        usual, uses = Counter(map(repr, self.values)).most_common(1)[0]
        value = next(value for value in self.values if repr(value) == usual)
        if isinstance(value, list) and uses < len(self.values) and not any(isinstance(it, float) for it in value):
            return value if 1 < len(value) <= 4 and all(type(it) is int for it in value) else []
        return typed_like(value, None)

    def _typical_at(self, key: str) -> Raw:
        siblings = self.at(key)
        return "" if _names_a_prefab(key) and "" in siblings.values else siblings.typical

    @cached_property
    def _maps(self) -> list[RawMap]:
        return [value for value in self.values if isinstance(value, dict)]

    @cached_property
    def _order(self) -> list[str]:
        """All keys, each after the one that it follows where it is first seen."""
        order: list[str] = []
        for keys in dict.fromkeys(map(tuple, self._maps)):
            known, after = set(order), 0
            for key in keys:
                if key not in known:
                    order.insert(after, key)
                after = order.index(key) + 1 if key in known else after + 1
        return order


def _names_a_prefab(key: str) -> bool:
    return as_one_word(key).removesuffix("name") in _PREFAB_WORDS


def _size(value: Raw, depth: int = 3) -> int:
    if not depth or not isinstance(value, dict):
        return 1
    return 1 + sum(_size(item, depth - 1) for item in value.values())


def _floats(value: Raw) -> Iterator[float]:
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, float):
            yield item
        elif isinstance(item, str) and _WHOLE_DECIMAL.search(item) and len(numbers_in(item) or ()) > 1:
            yield 0.0  # A vector in a text, such as "2.0 0.5 1.0".
        elif isinstance(item, list | dict):
            yield from _floats(item)
