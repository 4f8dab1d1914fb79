"""The entries of one list of entities, in every scene that was given, and what stands at each place in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from ...core.project.layouts import ANY_KEY, HERE, Components, Container, Keys, join_keys
from ...core.values import Raw, RawMap
from ..engines.editing import has_key, members, part_at, value_at
from ..engines.layouts.entities import is_component
from ..engines.layouts.folding import components_in, unfolded, wrapper_of
from ..engines.layouts.ids import style_of
from ..engines.layouts.words import CHILD_WORDS, POSITION_WORDS, as_one_word, ends_in, has_word
from ..syntax import TAG
from .signs import (
    COMPONENT_WORDS,
    ID_WORDS,
    TRANSFORM_WORDS,
    TYPE_WORDS,
    Findings,
    is_collection,
    is_majority,
    is_most,
    maps_in,
    only_given,
    places_of,
)

_ENTITY_TYPE_WORDS = (*TYPE_WORDS, "entitytype", "objecttype", "actortype")
_PART_WORDS = (*TRANSFORM_WORDS, *COMPONENT_WORDS, *POSITION_WORDS)
_DEEPEST_PLACE = 5
_NO_NAME = re.compile(r"\d.*\d|^\d")
"""A key with several digits is an id. `Sprite2D` is a name."""


class Survey:
    def __init__(self, path: Keys, holders: list[Raw], nested: Keys = (), required: Keys = ()) -> None:
        """`holders` are the list or map as each scene has it. An entry without the `required` key is no entity."""
        self.path, self.holders, self.nested, self.required = path, holders, nested, required
        self.is_map = any(isinstance(held, dict) and held for held in holders)
        self.inside = _wrapper([item for held in holders for item in maps_in(held)])
        self._items = [list(self._walk(held)) for held in holders]

    def unwrapped(self, item: RawMap) -> RawMap:
        inner: RawMap = item[key] if (key := wrapper_of(item, self.inside)) else item
        return inner

    def _walk(self, held: Raw) -> Iterator[tuple[Raw, RawMap]]:
        for key, item in members(held):
            if isinstance(item, dict):
                yield key, item
                yield from self._walk(value_at(self.unwrapped(item), self.nested))

    @cached_property
    def listed_components(self) -> Components | None:
        """How components are kept, if they have a list or a map of their own."""
        entries = [self.unwrapped(item) for scene in self._items for _, item in scene]
        entities = [entry for entry in entries if has_key(entry, self.required)]
        return listed_components(entities or entries, self.nested)

    @cached_property
    def container(self) -> Container:
        """As much of the layout as says how entries are folded."""
        return Container(self.path, inside=self.inside, components=self.listed_components)

    def unfolded(self, item: RawMap) -> RawMap:
        return unfolded(item, self.container)

    @cached_property
    def keys_by_scene(self) -> list[list[str]]:
        """Each entry's key or index."""
        return [[str(key) for key, _ in scene] for scene in self._items]

    @cached_property
    def entries_by_scene(self) -> list[list[RawMap]]:
        """Unfolded, whether they are entities or not."""
        return [[self.unfolded(item) for _, item in scene] for scene in self._items]

    def is_entity(self, entry: RawMap) -> bool:
        return not self.required or has_key(entry, self.required)

    @cached_property
    def entries(self) -> list[RawMap]:
        """Those that are entities."""
        return [entry for scene in self.entries_by_scene for entry in scene if self.is_entity(entry)]

    @cached_property
    def other_entries(self) -> list[RawMap]:
        return [entry for scene in self.entries_by_scene for entry in scene if not self.is_entity(entry)]

    @property
    def nests_children(self) -> bool:
        """Under any other name, what an entry holds may be a layer's contents."""
        return bool(self.nested) and has_word(self.nested[-1], CHILD_WORDS)

    @cached_property
    def places(self) -> dict[Keys, list[Raw]]:
        places: defaultdict[Keys, list[Raw]] = defaultdict(list)
        for entry in self.entries:
            for keys, value in places_of(entry, self.nested, _DEEPEST_PLACE):
                places[keys].append(value)
        return dict(places)

    @cached_property
    def top_places(self) -> list[Keys]:
        """The keys of the entries themselves."""
        return [keys for keys in self.places if len(keys) == 1]

    def given(self, keys: Keys) -> list[Raw]:
        return [value for value in self.places.get(keys, ()) if value is not None]

    def is_usual(self, keys: Keys) -> bool:
        return 2 * len(self.places.get(keys, ())) >= len(self.entries)

    def are_alternatives(self, one: Keys, other: Keys) -> bool:
        """Tell whether no entity has a value at both places."""
        return all(value_at(entry, one) is None or value_at(entry, other) is None for entry in self.entries)

    @cached_property
    def type_key(self) -> Keys:
        """The key that says what an entry is."""
        usual = list(filter(self.is_usual, self.top_places))
        texts = {as_one_word(keys[0]): keys for keys in usual if all(type(it) is str for it in self.given(keys))}
        named = (texts[word] for word in _ENTITY_TYPE_WORDS if word in texts)
        return next(named, (TAG,) if (TAG,) in usual else ())

    @cached_property
    def components(self) -> Components | None:
        if self.listed_components:
            return self.listed_components
        filled = filter(self.given, self.top_places)
        maps = [keys[0] for keys in filled if all(is_component(value, ()) for value in self.given(keys))]
        is_named_so = any(has_word(key, ["component"]) for key in maps)
        has_transform = any(has_word(key, TRANSFORM_WORDS) for key in maps)
        return Components(()) if is_named_so or (has_transform and not self.type_key) else None

    @cached_property
    def by_component(self) -> dict[Keys, list[RawMap]]:
        """Each component's values, by its place in an entry."""
        if self.components is None:
            return {}
        at, found = self.components.at, defaultdict[Keys, list[RawMap]](list)
        for entry in self.entries:
            for name, values in members(part_at(entry, at)):
                if isinstance(name, str) and (name,) != self.nested and is_component(values, at):
                    found[*at, name].append(values or {})
        return dict(found)

    def structure(self) -> Findings:
        found, style = Findings(), self.components
        found.add("path", join_keys(self.path), "Where the entities are.")
        if self.inside:
            found.add("inside", self.inside, "An entry may be wrapped in a map of one key.")
        if self.nested:
            found.add("nested", join_keys(self.nested), "An entry holds others here.")
        if style and style.type:
            keys = {"key": join_keys(style.at), "type": style.type, "values": style.values, "id": style.id}
            comment = "Components are told apart by a type. In the keys below, each stands under that name."
            found.add("components", only_given(keys), comment)
        elif style and style.at:
            found.add("components", join_keys(style.at), "Each component stands under its name.")
        elif style:
            found.add("components", HERE, "Each map in an entry is a component.")
        return found


def _wrapper(items: list[RawMap]) -> str:
    """Return the key in which entries are wrapped."""
    wrapped = [(key, item[key]) for item in items if (key := _only_key(item))]
    names = {key for key, _ in wrapped}
    if len(names) == 1 and all(names <= item.keys() for item in items):
        return names.pop()
    # An entity with one component looks wrapped too, but a component hasn't the keys of the entries beside it.
    bare_keys = {key for item in items if not (_only_key(item) or _is_setting(item)) for key in item}
    holds_entries = any(is_majority(key in bare_keys for key in inner) for _, inner in wrapped)
    return ANY_KEY if wrapped and (holds_entries or not bare_keys) else ""


def _is_setting(item: RawMap) -> bool:
    """Such as `{"Skybox": "dusk"}`, in a list of statements. An entity would have a name or a place."""
    return len(item) == 1 and not has_word(next(iter(item)), (*_PART_WORDS, *ID_WORDS, "name", "type"))


def _only_key(item: RawMap) -> str | None:
    key = wrapper_of(item, ANY_KEY)
    return key if isinstance(key, str) and not has_word(key, _PART_WORDS) else None


def listed_components(entries: list[RawMap], nested: Keys) -> Components | None:
    holders: defaultdict[Keys, list[Raw]] = defaultdict(list)
    for entry in entries:
        for keys, value in places_of(entry, nested, 2):
            if is_collection(value):
                holders[keys].append(value)
    named = [keys for keys in holders if _names_components(keys[-1])]
    unnamed = [keys for keys in holders if len(keys) == 1 and any(map(_lists_a_transform, holders[keys]))]
    styles = (_style(keys, holders[keys]) for keys in (*sorted(named, key=len), *unnamed))
    return next(filter(None, styles), None)


def _names_components(key: str) -> bool:
    """`MeshComponent` is just one."""
    return ends_in(key, COMPONENT_WORDS - {"component"}) or as_one_word(key) == "comp"


def _lists_a_transform(held: Raw) -> bool:
    """A list of any name holds components if one of its items is marked as the transform."""
    items = maps_in(held) if isinstance(held, list) else []
    marks = (mark for item in items for mark in (item.keys() if len(item) == 1 else item.values()))
    return any(isinstance(mark, str) and has_word(mark, TRANSFORM_WORDS) for mark in marks)


def _style(at: Keys, holders: list[Raw]) -> Components | None:
    keys = [str(key) for held in holders for key, _ in members(held)]
    items = [item for held in holders for item in maps_in(held)]
    is_map = any(isinstance(held, dict) for held in holders)
    if is_map and not is_majority(map(_NO_NAME.search, keys)):
        return Components(at) if items or not keys else None
    if not keys:
        return Components(at, "type")
    if type := _type_key(items):
        style = Components(at, type, _values_key(items, type))
    elif items and all(wrapper_of(item, ANY_KEY) for item in items):
        style = Components(at, ANY_KEY)
    else:
        return None
    parts = [values for held in holders for _, _, values in components_in(held, style)]
    ids = (key for key in parts[0] if ends_in(key, ID_WORDS) and _is_unique(parts, key))
    return Components(at, style.type, style.values, next(ids, ""))


def _type_key(items: list[RawMap]) -> str:
    counts = Counter(key for item in items for key, value in item.items() if isinstance(value, str | int))
    if is_most(counts[TAG], len(items)):
        return TAG
    common = {as_one_word(key): key for key, count in counts.items() if is_most(count, len(items))}
    values = {key: [item[key] for item in items if key in item] for key in common.values()}
    naming_a_transform = [key for key in values if any(has_word(value, TRANSFORM_WORDS) for value in values[key])]
    called_so = [common[word] for word in (*TYPE_WORDS, "name") if word in common]
    ids_in_words = [key for key in values if ends_in(key, ID_WORDS) and _are_words(values[key])]
    return next(iter(naming_a_transform + called_so + ids_in_words), "")


def _are_words(values: list[Raw]) -> bool:
    return style_of(values) == "text" and not any(_NO_NAME.search(str(value)) for value in values)


def _values_key(items: list[RawMap], type: str) -> str:
    """Components have keys of their own. If all have the same few, their values are in the one that is a map."""
    counts = Counter(key for item in items for key in item if key != type)
    maps = [key for key in counts if all(isinstance(item.get(key, {}), dict) for item in items)]
    if len(maps) != 1 or any(2 * count <= len(items) for count in counts.values()):
        return ""
    owners = [item for item in items if maps[0] in item]
    is_vector = not all(is_component(item[maps[0]], ()) for item in owners)
    is_shared_by_types = len({item.get(type) for item in owners}) > 1
    return maps[0] if not is_vector and (len(counts) == 1 or is_shared_by_types) else ""


def _is_unique(parts: list[RawMap], key: str) -> bool:
    values = [part.get(key) for part in parts]
    return all(isinstance(value, str | int) for value in values) and 2 * len(set(values)) > len(values)
