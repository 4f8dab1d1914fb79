"""Finds the lists and maps whose items are entities, and whether a file holds several scenes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...core.project.layouts import Keys, starts_with
from ...core.values import Raw, RawMap
from ..engines.editing import has_key, members, part_at
from ..engines.layouts.entities import is_component
from ..engines.layouts.ids import style_of
from ..engines.layouts.words import CHILD_WORDS, PARENT_WORDS, ends_in, has_word
from .places import Place, place_of
from .signs import is_collection, maps_in
from .survey import Survey

_DEEPEST = 8
CONTAINER_WORDS = frozenset(
    (*CHILD_WORDS, "entities", "objects", "actors", "nodes", "instances", "things", "props", "items", "graph")
)
_SCENE_WORDS = frozenset(("scenes", "levels", "maps", "worlds", "stages"))
_PART_WORDS = frozenset(
    ("points", "vertices", "verts", "waypoints", "path", "keyframes", "keys", "frames", "bones", "joints", "polygon",
     "components", "tiles", "cells", "sprites", "glyphs", "prefabs", "templates", "prototypes", "materials",
     "bookmarks")
)  # fmt: skip
"""What has positions in it without being part of a level."""
_SHARE_IF_LIKELY, _SHARE_OF_A_LIST, _SHARE_OF_A_MAP = 0.05, 0.25, 0.6
"""How many of a container's items need a position."""
_SHARE_OF_KEYS = 0.7
"""How many of a nested entry's keys its holders have too."""


class Found(NamedTuple):
    scenes: Keys | None
    """Where the files have their several scenes, if they do."""
    roots: list[Raw]
    """Each scene's data."""
    surveys: list[Survey]
    """The largest first."""


@dataclass(frozen=True)
class _Hit:
    path: Keys
    nested: Keys
    count: int
    is_certain: bool = False
    """Its entries have a key that can only mean a position."""


def find_containers(documents: list[Raw]) -> Found:
    hits = [_hits(data, (), is_strict=True) or _hits(data, (), is_strict=False) for data in documents]
    places = list(map(_scenes_at, documents, hits))
    scenes = next((place for place in places if place is not None), None)
    roots, nestings = [], dict[Keys, Keys]()
    for data, place, of_file in zip(documents, places, hits, strict=True):
        has_several = scenes is not None and place == scenes
        of_scenes, inside = _split_into_scenes(data, place or (), of_file) if has_several else ([data], of_file)
        roots += of_scenes
        for hit in _with_layers_joined(inside):
            nestings[hit.path] = nestings.get(hit.path) or hit.nested
    outermost = [path for path in nestings if not any(path != it and starts_with(path, it) for it in nestings)]
    surveys = [Survey(path, [part_at(root, path) for root in roots], nestings[path]) for path in outermost]
    return Found(scenes, roots, sorted(filter(place_of, surveys), key=lambda survey: -len(survey.entries)))


def _split_into_scenes(data: Raw, at: Keys, hits: list[_Hit]) -> tuple[list[Raw], list[_Hit]]:
    """Return the scenes that have entities, and the hits with paths that start from a scene."""
    inside = [hit for hit in hits if starts_with(hit.path, at) and len(hit.path) > len(at)]
    keys = {hit.path[len(at)] for hit in inside}
    scenes = [scene for key, scene in members(part_at(data, at)) if str(key) in keys]
    return scenes, [replace(hit, path=hit.path[len(at) + 1 :]) for hit in inside]


def _hits(value: Raw, path: Keys, *, is_strict: bool) -> list[_Hit]:
    """Without `is_strict`, even what is named as a part, or is alone in a map, may be the entities."""
    name = path[-1] if path else ""
    below = [(str(key), item) for key, item in members(value) if is_collection(item)]
    if not below or len(path) > _DEEPEST or (is_strict and ends_in(name, _PART_WORDS)):
        return []
    own = _as_container(value, path, is_likely=ends_in(name, CONTAINER_WORDS) or not is_strict)
    if own and own.is_certain and isinstance(value, list):
        return [own]
    inner = [hit for key, item in below if key for hit in _hits(item, (*path, key), is_strict=is_strict)]
    if own is None:
        return inner
    # A room or a layer may have a place of its own, and so may a scene's camera.
    rivals = [hit for hit in inner if isinstance(value, dict) or has_word(hit.path[-1], CONTAINER_WORDS)]
    return inner if sum(hit.count for hit in rivals) > own.count else [own]


def _as_container(held: Raw, path: Keys, *, is_likely: bool) -> _Hit | None:
    if not maps_in(held) or (isinstance(held, dict) and not _may_be_entities(held, is_likely)):
        return None
    flat = Survey(path, [held])
    survey = Survey(path, [held], nested) if (nested := _nested_key(flat)) else flat
    place = place_of(survey)
    # Nested entries are in lists, so a map with such a tree among its values is only on the way there.
    if place is None or (nested and isinstance(held, dict)):
        return None
    if is_likely or _has_family(survey, place):
        share = _SHARE_IF_LIKELY
    else:
        share = _SHARE_OF_A_MAP if isinstance(held, dict) else _SHARE_OF_A_LIST
    has_own_place = any(map(place.is_in, flat.entries))
    if place.count < share * len(survey.entries) or not (has_own_place or survey.nests_children):
        return None
    return _Hit(path, nested, place.count, is_certain=place.weight == 1)


def _may_be_entities(held: RawMap, is_likely: bool) -> bool:
    items = maps_in(held)
    if len(items) < len(held):
        return False
    are_vectors = not all(is_component(item, ()) for item in items)  # Such as a position beside a scale.
    return is_likely or (len(items) > 1 and not are_vectors)


def _has_family(survey: Survey, place: Place) -> bool:
    """What has a position and a parent or children is an entity, however much else is listed with it."""
    placed = filter(place.is_in, survey.entries)
    return any(has_word(key, PARENT_WORDS | CHILD_WORDS) for entry in placed for key in entry)


def _nested_key(survey: Survey) -> Keys:
    """Find the list whose items are shaped like their holder."""
    components = survey.listed_components and survey.listed_components.at
    own_keys = {key for entry in survey.entries for key in entry}
    candidates = []
    for keys in survey.top_places:
        if keys == components or has_word(keys[0], _PART_WORDS):
            continue
        lists = [value for value in survey.given(keys) if isinstance(value, list)]
        items = [survey.unwrapped(item) for held in lists for item in maps_in(held)]
        is_named = has_word(keys[0], CHILD_WORDS)
        # Empty lists could be for ids too, but an engine that lists those mostly names the parent as well.
        is_unused = is_named and lists and not any(lists) and not any(has_word(key, PARENT_WORDS) for key in own_keys)
        if is_unused or _are_alike(items, own_keys, is_named) or (is_named and items and place_of(Survey(keys, lists))):
            candidates.append((is_named, len(items), keys))
    return max(candidates)[2] if candidates else ()


def _are_alike(items: list[RawMap], own_keys: set[str], is_named: bool) -> bool:
    """Maps that hold only a name or an id are references."""
    has_depth = any(is_collection(value) for item in items for value in item.values())
    if not has_depth or not (is_named or any(len(item) > 1 for item in items)):
        return False
    keys = [key for item in items for key in item]
    return sum(key in own_keys for key in keys) > _SHARE_OF_KEYS * len(keys)


def _scenes_at(data: Raw, hits: list[_Hit]) -> Keys | None:
    """Scenes are siblings that each have entities in one place, and that are called so or have names or ids."""
    path = max(hits, key=lambda hit: hit.count).path if hits else ()
    if len(path) > 1 and _is_list_of_scenes(data, path[1:]):
        return ()
    holders = (path[:depth] for depth in range(1, len(path) - 1))
    return next((at for at in holders if has_word(at[-1], _SCENE_WORDS)), None)


def _is_list_of_scenes(root: Raw, to_entities: Keys) -> bool:
    keys, items = zip(*members(root), strict=True)
    if not all(isinstance(item, dict) and has_key(item, to_entities) for item in items):
        return False
    if isinstance(root, list):
        return all("name" in item for item in items)
    have_names = all("name" in (key.lower() for key in item) for item in items)
    return style_of(keys) != "text" or (have_names and len(items) > 1)


def _with_layers_joined(hits: list[_Hit]) -> Iterator[_Hit]:
    """Take `layers.0.objects` and `layers.1.objects` for one list whose items hold others, as any file's will."""
    layered = [hit for hit in hits if len(hit.path) > 1 and hit.path[-2].isdecimal()]
    joined: set[_Hit] = set()
    for holder in dict.fromkeys(hit.path[:-2] for hit in layered):
        inside = [hit for hit in hits if starts_with(hit.path, holder)]
        keys = {hit.path[len(holder) + 1 :] for hit in inside} | {hit.nested for hit in inside if hit.nested}
        if len(keys) == 1 and all(hit in layered for hit in inside):
            joined.update(inside)
            yield _Hit(holder, keys.pop(), sum(hit.count for hit in inside))
    yield from (hit for hit in hits if hit not in joined)
