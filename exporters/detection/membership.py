"""Tells the entities in a list from what is only listed with them, such as layers, components and settings."""

import re

from ...core.errors import ReadError
from ...core.layouts import Keys, join_keys
from ...core.values import Values
from ..engines.editing import has_key, value_at
from .places import Place, other_positions
from .signs import is_majority, maps_in
from .survey import Survey
from .transforms import Transforms

_NUMBERED = re.compile(r"(\D+)\d+")


def required_key(survey: Survey, transform: Transforms) -> Keys:
    """Return a key that the entities have and the other entries don't, or none if all are entities."""
    place = transform.place
    if layers := _layers(survey, place):
        in_no_layer = (keys for keys in transform.paths if not any(has_key(layer, keys) for layer in layers))
        contents = len(survey.entries) - len(layers)
        in_all_contents = [keys for keys in in_no_layer if len(survey.given(keys)) == contents]
        return next(iter(in_all_contents), place.first)
    unplaced = [entry for entry in survey.entries if not place.is_in(entry)]
    has_several_keys = isinstance(transform.findings.keys.get("position"), dict)
    if not unplaced or has_several_keys:
        return ()
    # A file that writes a position even at the origin doesn't leave it out for being the default.
    writes_origin = any(not any(position) for position in transform.positions)
    holder = place.first[:1] if place.is_packed else place.holder
    if writes_origin and holder:
        return () if all(has_key(entry, holder) for entry in unplaced) else holder
    if _are_of_other_types(survey, place, unplaced) and (writes_origin or len(unplaced) > place.count):
        return holder or place.first
    return ()


def refuse_pools(survey: Survey, place: Place) -> None:
    """Refuse a snapshot that lists each type of component by itself, under keys that only count."""
    numbered = _NUMBERED.fullmatch(place.holder[-1]) if place.holder else None
    if not numbered:
        return
    siblings = [keys[-1] for keys in survey.places if keys[:-1] == place.holder[:-1]]
    are_counted = is_majority(key.startswith(numbered[1]) and _NUMBERED.fullmatch(key) for key in siblings)
    if are_counted and (len(survey.entries) == 1 or other_positions(survey, place)):
        raise ReadError(
            f'no entities were found in it: it has transforms, such as "{join_keys(place.holder)}", but under keys '
            "that only count, apart from the other components. Only the engine's code can tell which belong together. "
            "Have the engine write each entity as one map"
        )


def _layers(survey: Survey, place: Place) -> list[Values]:
    """A layer holds entities without having a place itself. What is listed beside layers is a layer too."""
    if not survey.nested or survey.nests_children:
        return []
    tops = [survey.unfolded(item) for held in survey.holders for item in maps_in(held)]
    holders = [entry for entry in survey.entries if has_key(entry, survey.nested)]
    return tops if holders and not any(map(place.is_in, holders)) else []


def _are_of_other_types(survey: Survey, place: Place, unplaced: list[Values]) -> bool:
    placed_types = {value_at(entry, survey.type_key) for entry in survey.entries if place.is_in(entry)}
    return is_majority(value_at(entry, survey.type_key) not in placed_types for entry in unplaced)
