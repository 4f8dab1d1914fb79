"""Finds the lists and maps whose items are entities, and whether a file holds several scenes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...core.layouts import Keys
from ...core.level import Value
from ..engines.editing import has_key, value_at
from ..engines.layouts.entities import is_component
from ..engines.layouts.ids import style_of
from ..engines.layouts.tree import members
from ..engines.layouts.words import CHILD_WORDS, words_in
from .survey import Survey
from .transforms import Place, place_of

_DEEPEST = 8
_ENTITY_WORDS = CHILD_WORDS | {
    "entities",
    "objects",
    "actors",
    "nodes",
    "instances",
    "things",
    "props",
    "items",
    "graph",
}
_SCENE_WORDS = frozenset(("scenes", "levels", "maps", "worlds", "stages"))
_PART_WORDS = frozenset(
    ("points", "vertices", "verts", "waypoints", "path", "keyframes", "keys", "frames", "bones", "joints", "polygon",
     "components", "tiles", "cells", "sprites", "glyphs", "prefabs", "templates", "prototypes", "materials",
     "bookmarks")
)  # fmt: skip
"""What has positions in it without being part of a level."""


class Found(NamedTuple):
    scenes: Keys | None
    """Where the files have their several scenes, if they do."""
    roots: list[Value]
    """Each scene's data."""
    surveys: list[Survey]
    """The largest first."""


class _Hit(NamedTuple):
    path: Keys
    nested: Keys
    count: int  # type: ignore[assignment]


def find_containers(documents: list[Value]) -> Found | None:
    hits = [list(_hits(data, (), is_strict=True)) or list(_hits(data, (), is_strict=False)) for data in documents]
    if not any(hits):
        return None
    scenes = next(filter(lambda it: it is not None, map(_scenes_at, documents, hits)), None)
    roots, nestings = [], defaultdict[Keys, Keys](tuple)
    for data, found in zip(documents, hits, strict=True):
        inside = found
        if scenes is None or _scenes_at(data, found) != scenes:
            roots.append(data)
        else:
            keys = {hit.path[len(scenes)] for hit in found if hit.path[: len(scenes)] == scenes}
            roots += (it for key, it in members(value_at(data, scenes) if scenes else data) if str(key) in keys)
            inside = [
                hit._replace(path=hit.path[len(scenes) + 1 :]) for hit in found if hit.path[: len(scenes)] == scenes
            ]
        for hit in _with_layers_joined(inside):
            nestings[hit.path] = nestings[hit.path] or hit.nested
    surveys = [
        Survey(path, [value_at(root, path) if path else root for root in roots], nested)
        for path, nested in nestings.items()
        if not any(other != path and path[: len(other)] == other for other in nestings)
    ]
    return Found(scenes, roots, sorted(filter(place_of, surveys), key=lambda survey: -len(survey.entries)))


def _hits(value: Value, path: Keys, *, is_strict: bool) -> Iterator[_Hit]:
    """Without `is_strict`, even what is named as a part, or is alone in a map, may be the entities."""
    if (
        not isinstance(value, list | dict)
        or len(path) > _DEEPEST
        or not any(isinstance(it, list | dict) for _, it in members(value))
    ):
        return
    words = set(words_in(path[-1])[-1:]) if path else set()
    if is_strict and words & _PART_WORDS:
        return
    own = _as_container(value, path, bool(words & _ENTITY_WORDS) or not is_strict)
    if own and isinstance(value, list) and own[1].weight == 1:
        yield own[0]
        return
    inner = [
        hit for key, item in members(value) if str(key) for hit in _hits(item, (*path, str(key)), is_strict=is_strict)
    ]
    if own:  # A room or a layer may have a place of its own, and so may a scene's camera.
        rivals = [hit for hit in inner if isinstance(value, dict) or _ENTITY_WORDS.intersection(words_in(hit.path[-1]))]
        inner = inner if sum(hit.count for hit in rivals) > own[0].count else [own[0]]
    yield from inner


def _as_container(held: Value, path: Keys, is_likely: bool) -> tuple[_Hit, Place] | None:
    items = [item for _, item in members(held) if isinstance(item, dict)]
    if not items or (isinstance(held, dict) and (len(items) < len(held) or (len(items) < 2 and not is_likely))):
        return None
    if isinstance(held, dict) and not is_likely and not all(is_component(item, ()) for item in items):
        return None  # Such as a position beside a scale.
    survey = Survey(path, [held])
    survey = Survey(path, [held], nested) if (nested := _nested_key(survey)) else survey
    place = place_of(survey)
    # Nested entries are in lists, so a map with such a tree among its values is only on the way there.
    if place is None or (nested and isinstance(held, dict)):
        return None
    share = 0.6 if isinstance(held, dict) and not is_likely else 0.05 if is_likely else 0.25
    has_own = any(place.value_in(entry) is not None for entry in Survey(path, [held]).entries)
    is_tree = bool(nested) and bool(CHILD_WORDS.intersection(words_in(nested[-1])))
    return (
        (_Hit(path, nested, place.count), place)
        if place.count >= share * len(survey.entries) and (has_own or is_tree)
        else None
    )


def _nested_key(survey: Survey) -> Keys:
    """Find the list whose items are shaped like their holder."""
    at = survey.listed_components.at if survey.listed_components else None
    own = {key for _, item in survey.scenes[0] for key in survey.unwrapped(item)}
    candidates = []
    for keys, values in survey.places.items():
        lists = [value for value in values if isinstance(value, list)]
        items = [survey.unwrapped(item) for held in lists for item in held if isinstance(item, dict)]
        is_named = bool(CHILD_WORDS.intersection(words_in(keys[-1])))
        if len(keys) > 1 or keys == at or not lists or _PART_WORDS.intersection(words_in(keys[-1])):
            continue
        if items and any(
            len(item) > 1 or (is_named and any(isinstance(it, list | dict) for it in item.values())) for item in items
        ):
            shared = sum(key in own for item in items for key in item) / (sum(map(len, items)) or 1)
            is_alike = shared > 0.7 and any(isinstance(it, list | dict) for item in items for it in item.values())
            candidates += [(is_named, len(items), keys)] * (
                is_alike or (is_named and place_of(Survey(keys, lists)) is not None)
            )
    return max(candidates)[2] if candidates else ()


def _scenes_at(data: Value, hits: list[_Hit]) -> Keys | None:
    """Scenes are siblings that each have entities in one place, and that are called so or have names or ids."""
    path = max(hits, key=lambda hit: hit.count).path if hits else ()
    for depth in range(len(path) - 1):
        at, rest = path[:depth], path[depth + 1 :]
        siblings = members(value_at(data, at) if at else data)
        alike = [(key, it) for key, it in siblings if isinstance(it, dict) and has_key(it, rest)]
        if at and _SCENE_WORDS.intersection(words_in(at[-1])):
            return at
        are_known = style_of(key for key, _ in alike) != "text" or all(
            "name" in map(str.lower, map(str, it)) for _, it in alike
        )
        if (
            not at
            and len(alike) == len(siblings)
            and are_known
            and (len(alike) > 1 or style_of(path[:1]) != "text")
            and (isinstance(data, dict) or all("name" in it for _, it in alike))
        ):
            return at
    return None


def _with_layers_joined(hits: list[_Hit]) -> Iterator[_Hit]:
    """Take `layers.0.objects` and `layers.1.objects` for one list whose items hold others, as any file's will."""
    layered = [hit for hit in hits if len(hit.path) > 1 and hit.path[-2].isdecimal()]
    for holder in {hit.path[:-2] for hit in layered}:
        inside = [hit for hit in hits if hit.path[: len(holder)] == holder]
        keys = {hit.path[len(holder) + 1 :] for hit in inside} | {hit.nested for hit in inside if hit.nested}
        if len(keys) == 1 and all(hit in layered for hit in inside):
            hits = [
                *(hit for hit in hits if hit not in inside),
                _Hit(holder, keys.pop(), sum(it.count for it in inside)),
            ]
    yield from hits
