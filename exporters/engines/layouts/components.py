"""Gives a new component what the engine reads of every component: an id, and the keys that all others have."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count

from ....core.project.layouts import Components
from ....core.values import Raw, RawMap
from ...syntax.values import with_marks_of
from ..editing import members, ordered_like, part_at, value_at, with_value
from .entities import is_component
from .ids import IdMaker
from .siblings import Siblings
from .words import has_word, words_in

_FIRST_MADE_UP_TYPE = 100
"""Well above the types that the engine has but the file doesn't show."""
_SWITCH_WORDS = frozenset(("enabled", "active"))


class ComponentFiller:
    def __init__(self, style: Components, entries: list[RawMap], *, omits_defaults: bool) -> None:
        self.style, self._entries, self._omits_defaults = style, entries, omits_defaults
        self._made_up: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def filled(self, data: RawMap, stored: RawMap, seed: str, note: Callable[[str], None]) -> RawMap:
        """Return an entry with its components whole. One that was `stored` gets back what it had."""
        for name, values in self._components(data):
            at = (*self.style.at, name)
            old = value_at(stored, at)
            if isinstance(old, dict) and old.keys() <= values.keys():
                continue
            missing = [key for key in self._shared if key not in values]
            if isinstance(old, dict):
                whole = values | {key: old[key] for key in missing if key in old}
            else:
                whole = {key: self._value(key, name, f"{seed} {at}", note) for key in missing} | values
                whole = ordered_like(whole, next(iter(self._by_type.get(name, ())), {}))
            if len(whole) > len(values):
                data = with_value(data, at, with_marks_of(values, whole))
        return data

    def _components(self, data: RawMap) -> Iterator[tuple[str, RawMap]]:
        at = self.style.at
        held = members(part_at(data, at))
        return ((name, values) for name, values in held if values is not None and is_component(values, at))

    @cached_property
    def _by_type(self) -> dict[str, list[RawMap]]:
        found = defaultdict(list)
        for entry in self._entries:
            for name, values in self._components(entry):
                found[str(name).partition("#")[0]].append(values)
        return dict(found)

    @cached_property
    def _all(self) -> Siblings:
        return Siblings([values for instances in self._by_type.values() for values in instances])

    @cached_property
    def _shared(self) -> list[str]:
        keys = [] if self._omits_defaults else list(filter(self._is_of_any_component, self._all.common_keys))
        return [self.style.id, *keys] if self.style.id and self.style.id not in keys else keys

    def _is_of_any_component(self, key: str) -> bool:
        """Where a file has only one type of component, most of the keys are that type's own."""
        if not all(isinstance(value, str | int) for value in self._all.at(key).values):
            return False
        is_beside_values = bool(self.style.values) and key.startswith("(")
        return len(self._by_type) > 1 or is_beside_values or has_word(key, _SWITCH_WORDS)

    @cached_property
    def _ids(self) -> IdMaker:
        return IdMaker(self._all.at(self.style.id).values)

    def _value(self, key: str, name: str, seed: str, note: Callable[[str], None]) -> Raw:
        if key == self.style.id:
            return self._ids.typed(self._ids.make(seed))
        name, siblings = name.partition("#")[0], self._all.at(key)
        if name in self._by_type:
            return Siblings(self._by_type[name]).at(key).typical
        if not self._tells_types_apart(key):
            return siblings.typical
        if isinstance(siblings.typical, str):
            return name
        made_up = self._made_up[key]
        if name not in made_up:
            taken = {*siblings.values, *made_up.values()}
            made_up[name] = next(number for number in count(_FIRST_MADE_UP_TYPE) if number not in taken)
            note(
                f'the file has no {name} component yet to show its "{key.strip("()")}", so that is {made_up[name]}. '
                "If the engine has another number for it, correct it in the file, and later ones will follow"
            )
        return made_up[name]

    def _tells_types_apart(self, key: str) -> bool:
        """With another type's value there, the engine would load the component as one of that type."""
        values = [{values[key] for values in instances} for instances in self._by_type.values()]
        is_one_each = all(len(own) == 1 for own in values) and len(set().union(*values)) == len(values)
        is_switch = any(isinstance(value, bool) for value in self._all.at(key).values)
        return is_one_each and not is_switch and (len(values) > 1 or "type" in words_in(key))
