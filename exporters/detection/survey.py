"""The entries of one list of entities, in every scene that was given, and what stands at each place in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ...core.layouts import ANY_KEY, HERE, Components, Container, Keys, join_keys
from ...core.level import Value, Values
from ..engines.editing import value_at
from ..engines.layouts.entities import is_component
from ..engines.layouts.folding import components_in, unfolded, wrapper_of
from ..engines.layouts.tree import members
from ..engines.layouts.words import POSITION_WORDS, words_in
from ..syntax import TAG

TRANSFORM_WORDS = frozenset(("transform", "transformation", "xform", "trans", "trs", "pose", "spatial", "placement"))
ID_WORDS = frozenset(("id", "uuid", "guid", "uid", "handle", "eid", "iid"))
_COMPONENT_WORDS = frozenset(("component", "components", "comps", "behaviours", "behaviors"))
_TYPE_WORDS = ("type", "typename", "class", "classname", "componenttype", "component", "kind", "typeid", "name")
_DEEPEST_PLACE = 5


@dataclass
class Findings:
    """Keys for a table of the project file, and what to tell the user of them."""

    keys: Values = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)

    def add(self, key: str, value: Value, comment: str = "") -> None:
        self.keys[key] = value
        if comment:
            self.comments[key] = comment

    def __or__(self, other: "Findings") -> "Findings":
        return Findings(self.keys | other.keys, self.comments | other.comments, self.assumed + other.assumed)


class Survey:
    def __init__(self, path: Keys, holders: list[Value], nested: Keys = ()) -> None:
        """`holders` are the list or map as each scene has it."""
        self.path, self.holders, self.nested = path, holders, nested
        self.is_map = any(isinstance(held, dict) and held for held in holders)
        self.inside = _wrapper([item for held in holders for _, item in members(held) if isinstance(item, dict)])
        self.scenes = [list(self._walk(held)) for held in holders]
        """For each scene: each entry's key and its item."""
        self._inner = [self.unwrapped(item) for scene in self.scenes for _, item in scene]

    def unwrapped(self, item: Values) -> Values:
        inner: Values = item[key] if (key := wrapper_of(item, self.inside)) else item
        return inner

    def _walk(self, held: Value) -> Iterator[tuple[Value, Values]]:
        for key, item in members(held):
            if isinstance(item, dict):
                yield key, item
                yield from self._walk(value_at(self.unwrapped(item), self.nested))

    @cached_property
    def listed_components(self) -> Components | None:
        """How components are kept, if they have a list or a map of their own."""
        held: defaultdict[Keys, list[Value]] = defaultdict(list)
        for entry in self._inner:
            for keys, value in _places(entry, self.nested, 2):
                if isinstance(value, list | dict):
                    held[keys].append(value)
        named = [keys for keys in held if _COMPONENT_WORDS.intersection(words_in(keys[-1])[-1:]) and _is_plural(keys)]
        unnamed = [keys for keys in held if len(keys) == 1 and _holds_transform(held[keys])]
        styles = (_component_style(keys, held[keys]) for keys in (*sorted(named, key=len), *unnamed))
        return next(filter(None, styles), None)

    @cached_property
    def entries(self) -> list[Values]:
        """Unfolded."""
        container = Container(self.path, inside=self.inside, components=self.listed_components)
        return [unfolded(item, container) for scene in self.scenes for _, item in scene]

    @cached_property
    def entries_by_scene(self) -> list[list[Values]]:
        entries = iter(self.entries)
        return [[next(entries) for _ in scene] for scene in self.scenes]

    @cached_property
    def places(self) -> dict[Keys, list[Value]]:
        places: defaultdict[Keys, list[Value]] = defaultdict(list)
        for entry in self.entries:
            for keys, value in _places(entry, self.nested, _DEEPEST_PLACE):
                places[keys].append(value)
        return dict(places)

    def given(self, keys: Keys) -> list[Value]:
        return [value for value in self.places.get(keys, ()) if value is not None]

    @cached_property
    def type_key(self) -> Keys:
        """The key that says what an entry is."""
        tops = [keys for keys in self.places if len(keys) == 1 and 2 * len(self.places[keys]) >= len(self.entries)]
        texts = {"".join(words_in(keys[0])): keys for keys in tops if all(type(it) is str for it in self.given(keys))}
        words = (*_TYPE_WORDS[:-1], "entitytype", "objecttype", "actortype")
        return next((texts[word] for word in words if word in texts), (TAG,) if (TAG,) in tops else ())

    @cached_property
    def components(self) -> Components | None:
        if self.listed_components:
            return self.listed_components
        tops = [keys for keys in self.places if len(keys) == 1]
        maps = [keys[0] for keys in tops if all(is_component(it, ()) for it in self.given(keys)) and self.given(keys)]
        is_named_so = any("component" in words_in(key) for key in maps)
        has_transform = any(TRANSFORM_WORDS.intersection(words_in(key)) for key in maps)
        return Components(()) if is_named_so or (has_transform and not self.type_key) else None

    @cached_property
    def by_component(self) -> dict[str, list[Values]]:
        style, found = self.components, defaultdict[str, list[Values]](list)
        for entry in self.entries if style else ():
            assert style
            for name, values in members(value_at(entry, style.at) if style.at else entry):
                if isinstance(name, str) and (name,) != self.nested and is_component(values, style.at):
                    found[name].append(values or {})
        return dict(found)

    def structure(self) -> Findings:
        found, style = Findings(), self.components
        found.add("path", join_keys(self.path), "Where the entities are.")
        if self.inside:
            found.add("inside", self.inside, "An entry may be wrapped in a map of one key.")
        if self.nested:
            found.add("nested", join_keys(self.nested), "An entry holds its children here.")
        if style and style.type:
            keys = {"key": join_keys(style.at), "type": style.type, "values": style.values, "id": style.id}
            comment = "Components are told apart by a type. In the keys below, each stands under that name."
            found.add("components", {key: value for key, value in keys.items() if value}, comment)
        elif style:
            comment = "Each component stands under its name." if style.at else "Each map in an entry is a component."
            found.add("components", join_keys(style.at) if style.at else HERE, comment)
        return found


def is_most(count: int, total: int) -> bool:
    return count > 0 and count >= 0.9 * total


def slot_of(places: list[Keys]) -> Value:
    """Spell a value's key, with the others under which some entries have it."""
    first, *others = map(join_keys, places)
    return {"key": first, "or": others[0] if len(others) == 1 else others} if others else first


def _places(entry: Values, skipped: Keys, depth: int, at: Keys = ()) -> Iterator[tuple[Keys, Value]]:
    for key, value in entry.items():
        if isinstance(key, str) and key and (keys := (*at, key)) != skipped:
            yield keys, value
            if isinstance(value, dict) and depth > 1:
                yield from _places(value, skipped, depth - 1, keys)


def _wrapper(items: list[Values]) -> str:
    def is_wrapper(key: Value, value: Value) -> bool:
        is_part = (TRANSFORM_WORDS | _COMPONENT_WORDS | set(POSITION_WORDS)).intersection(words_in(key))
        return isinstance(value, dict) and not is_part

    wrapped = Counter(key for item in items if len(item) == 1 for key, value in item.items() if is_wrapper(key, value))
    if not wrapped:
        return ""
    key = wrapped.most_common(1)[0][0]
    return key if len(wrapped) == 1 and all(key in item for item in items) else ANY_KEY


def _is_plural(keys: Keys) -> bool:
    return words_in(keys[-1])[-1] != "component"


def _holds_transform(holders: list[Value]) -> bool:
    """A list of any name holds components if one of its items is marked as the transform."""
    items = (item for held in holders if isinstance(held, list) for item in held if isinstance(item, dict))
    marks = (mark for item in items for mark in (item.keys() if len(item) == 1 else item.values()))
    return any(isinstance(mark, str) and TRANSFORM_WORDS.intersection(words_in(mark)) for mark in marks)


def _component_style(at: Keys, holders: list[Value]) -> Components | None:
    pairs = [(key, item) for held in holders for key, item in members(held)]
    items = [item for _, item in pairs if isinstance(item, dict)]
    is_map = any(isinstance(held, dict) for held in holders)
    if is_map and 2 * sum(not re.search(r"\d\d|\d.*\d|^\d", str(key)) for key, _ in pairs) >= len(pairs):
        return Components(at) if items or not pairs else None
    if not pairs:
        return Components(at, "type")
    type = _type_key(items) or (ANY_KEY if items and all(wrapper_of(item, ANY_KEY) for item in items) else "")
    if not type:
        return None
    style = Components(at, type, "" if type == ANY_KEY else _values_key(items, type))
    parts = [values for held in holders for _, _, values in components_in(held, style)]
    ids = (key for key in parts[0] if ID_WORDS.intersection(words_in(key)[-1:]) and _is_unique(parts, key))
    return Components(at, type, style.values, next(ids, ""))


def _type_key(items: list[Values]) -> str:
    counts = Counter(key for item in items for key, value in item.items() if isinstance(value, str | int))
    common = {"".join(words_in(key)): key for key, count in counts.items() if is_most(count, len(items))}
    if is_most(counts[TAG], len(items)):
        return TAG
    named = (common[word] for word in _TYPE_WORDS if word in common)
    marked = (
        key for key in common.values() if any(TRANSFORM_WORDS.intersection(words_in(it.get(key))) for it in items)
    )
    return next(marked, "") or next(named, "")


def _values_key(items: list[Values], type: str) -> str:
    """Components have keys of their own. If all have the same few, their values are in the one that is a map."""
    keys = Counter(key for item in items for key in item if key != type)
    maps = [key for key in keys if all(isinstance(item.get(key, {}), dict) for item in items)]
    is_shared = len(maps) == 1 and all(2 * count > len(items) for count in keys.values())
    is_vector = is_shared and any(not is_component(item.get(maps[0], {}), ()) for item in items)
    types = {item.get(type) for item in items if is_shared and maps[0] in item}
    return maps[0] if is_shared and not is_vector and (len(keys) == 1 or len(types) > 1) else ""


def _is_unique(parts: Iterable[Values], key: str) -> bool:
    values = [part.get(key) for part in parts]
    return all(isinstance(value, str | int) for value in values) and 2 * len(set(values)) > len(values)
