"""Finds how entries keep their components, where those have a list or a map of their own."""

import re
from collections import Counter, defaultdict

from ...core.project.layouts import ANY_KEY, Components, Keys
from ...core.values import Raw, RawMap
from ..engines.layouts.entities import is_component
from ..engines.layouts.folding import components_in, wrapper_of
from ..engines.layouts.ids import style_of
from ..engines.layouts.tree import members
from ..syntax import TAG
from .signs import (
    COMPONENT_WORDS,
    ID_WORDS,
    TRANSFORM_WORDS,
    TYPE_WORDS,
    as_one_word,
    ends_in,
    has_word,
    is_collection,
    is_majority,
    is_most,
    maps_in,
    places_of,
)

_NO_NAME = re.compile(r"\d.*\d|^\d")
"""A key with several digits is an id. `Sprite2D` is a name."""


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
